/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Accounting for the documents

    A document that was read is in a split, or was empty, or was left out as a repeat.  The identity
    counts each of these, so their sum is the number read.  */

#include "cli/study/text-summary.h"

#include "cli/columns.h"

static void
print_splits (const FlmSplitFacts *const *splits, bool synthetic)
{
  g_autoptr (GString) rows = g_string_new (synthetic ? "synthetic text" : "text");
  g_string_append (rows, "\tdocuments\ttokens\tbytes\talso in train\n");
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      const FlmTextCount count = splits[split]->count;
      g_string_append_printf (rows, "%s\t%ju\t%ju\t%ju", flm_split_names[split],
                              (uintmax_t)count.documents, (uintmax_t)count.tokens,
                              (uintmax_t)count.bytes);
      if (splits[split]->overlap)
        g_string_append_printf (rows, "\t%.2f%%",
                                100 * flm_member_number (splits[split]->overlap, "share"));
      g_string_append_c (rows, '\n');
    }
  flm_columns_print (rows->str, "lrrrr");
  putchar ('\n');
}

static void
print_sources (FlmNamedSourceList sources)
{
  g_autoptr (GString) rows = g_string_new ("documents of\ttrain\tvalidation\ttest\toverlapping\n");
  FLM_EACH (source, sources)
    g_string_append_printf (rows, "%s\t%ju\t%ju\t%ju\t%ju\n", source->name,
                            (uintmax_t)source->train.documents,
                            (uintmax_t)source->validation.documents,
                            (uintmax_t)source->test.documents, (uintmax_t)source->overlapping);
  flm_columns_print (rows->str, "lrrrr");
  putchar ('\n');
}

static void
print_account (const FlmCorpusFacts *corpus, const FlmSplitFacts *const *splits)
{
  uintmax_t kept = 0, empty = 0, repeats = 0;
  FLM_EACH (source, corpus->sources)
    empty += source->empty_documents;
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      kept += splits[split]->count.documents;
      repeats += splits[split]->repeats_left_out;
    }
  printf ("documents:   %ju read, ", kept + empty + repeats);
  if (empty + repeats == 0)
    fputs ("all in the splits", stdout);
  else
    printf ("%ju in the splits", kept);
  if (empty > 0)
    printf (", %ju empty", empty);
  if (repeats > 0)
    printf (", %ju left out because another split holds their text", repeats);
  putchar ('\n');
  const FlmCopyCount copies = corpus->copies;
  if (copies.groups > 0)
    printf ("copies:      %ju documents are copies or near-copies of %ju text%s, each kept in one "
            "split\n",
            (uintmax_t)copies.documents, (uintmax_t)copies.groups, copies.groups > 1 ? "s" : "");
  putchar ('\n');
}

void
flm_print_text_summary (const FlmStudy *study)
{
  g_auto (FlmArena) arena = { 0 };
  FlmCorpusFacts corpus; /* checked when the identity was read */
  flm_record_from_json (FLM_SCHEMA (FlmCorpusFacts), study->identity.corpus, FLM_IDENTITY_FILE,
                        &arena, &corpus, NULL);
  const FlmSplitFacts *const splits[]
      = { &corpus.splits.train, &corpus.splits.validation, &corpus.splits.test };
  print_splits (splits, study->declaration->corpus.kind == FLM_CORPUS_SYNTHETIC);
  if (corpus.named_sources.count > 0)
    print_sources (corpus.named_sources);
  print_account (&corpus, splits);
}
