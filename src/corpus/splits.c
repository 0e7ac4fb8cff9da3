/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The three splits

    Splits that the user declared are the user's, so an article in two of them is an error to be
    mended at the source.  Named sources are the exception: they are a benchmark's fixed files, and
    get a second set of scores without the documents that overlap.

    Splits that we draw are ours to keep apart.  The division keeps copies together, but an article
    may still lie inside longer documents of two splits.  It is then left out: of the test split
    first, and of the training split last.  */

#include "corpus/corpus.h"

#include "base/machine.h"

/* A split whose documents are looked for, and the split in which.  */
static const FlmSplit comparisons[][2] = {
  { FLM_SPLIT_TEST, FLM_SPLIT_TRAIN },       { FLM_SPLIT_TEST, FLM_SPLIT_VALIDATION },
  { FLM_SPLIT_VALIDATION, FLM_SPLIT_TRAIN }, { FLM_SPLIT_VALIDATION, FLM_SPLIT_TEST },
  { FLM_SPLIT_TRAIN, FLM_SPLIT_TEST },       { FLM_SPLIT_TRAIN, FLM_SPLIT_VALIDATION },
};

static bool
refuse_repeats (FlmSplits *splits, FlmSplit split, FlmSplit other, const GArray *repeats,
                GError **error)
{
  const FlmRepeat first = g_array_index (repeats, FlmRepeat, 0);
  g_autofree char *origin = flm_documents_origin (splits->documents[split], first.document);
  g_autofree char *copy = flm_documents_origin (splits->documents[other], first.known);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s: this %s document also stands in the %s split, at %s; "
                   "keep it in one split only (documents found in both: %u)",
                   origin, flm_split_names[split], flm_split_names[other], copy, repeats->len);
}

static bool
leave_out_repeats (FlmSplits *splits, FlmSplit split, FlmSplit other, const GArray *repeats,
                   GError **error)
{
  const size_t count = flm_documents_count (splits->documents[split]);
  if (repeats->len == count)
    {
      g_autofree char *origin = flm_documents_origin (splits->documents[split], 0);
      return flm_fail (error, FLM_ERROR_INPUT,
                       "%s: this and every other document drawn for the %s split also stands in "
                       "the %s split; the source has too few different documents",
                       origin, flm_split_names[split], flm_split_names[other]);
    }
  g_autofree uint8_t *repeated = g_new0 (uint8_t, count);
  for (size_t i = 0; i < repeats->len; i++)
    repeated[g_array_index (repeats, FlmRepeat, i).document] = true;
  g_autoptr (FlmDocuments) before = splits->documents[split];
  splits->documents[split] = flm_documents_select (before, repeated, false);
  splits->reading.repeats_left_out[split] += repeats->len;
  return true;
}

static bool
keep_apart (FlmSplits *splits, bool declared, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS (comparisons); i++)
    {
      const FlmSplit split = comparisons[i][0], other = comparisons[i][1];
      g_autoptr (GArray) repeats = flm_overlap_find_whole (
          splits->documents[split], splits->documents[other], FLM_OVERLAP_ARTICLE);
      if (repeats->len > 0
          && !(declared ? refuse_repeats : leave_out_repeats) (splits, split, other, repeats,
                                                               error))
        return false;
    }
  return true;
}

static bool
divide (FlmSplits *splits, const FlmDocuments *all, const FlmDivision *division,
        const char *const *names, GError **error)
{
  g_autofree uint8_t *labels = flm_divide (all, division, names, &splits->reading.copies, error);
  for (size_t split = 0; labels && split < FLM_SPLIT_COUNT; split++)
    splits->documents[split] = flm_documents_select (all, labels, (uint8_t)split);
  return labels && keep_apart (splits, false, error);
}

static bool
read_sources (FlmSplits *splits, const FlmCorpusSettings *settings, GError **error)
{
  const size_t lists = settings->kind == FLM_CORPUS_THREE_SOURCES ? FLM_SPLIT_COUNT : 1;
  const size_t each = settings->source_names ? g_strv_length ((char **)settings->source_names) : 1;
  splits->reading.sources
      = (FlmSourceFactsList){ g_new0 (FlmSourceFacts, lists * each), lists * each };
  for (size_t i = 0; i < lists; i++)
    {
      splits->documents[i] = flm_source_read_several (
          settings->sources + i * each, each, &settings->layout, flm_machine_memory (),
          splits->reading.sources.items + i * each, error);
      if (!splits->documents[i])
        return false;
    }
  if (settings->kind == FLM_CORPUS_THREE_SOURCES)
    return settings->source_names || keep_apart (splits, true, error);
  g_autoptr (FlmDocuments) all = g_steal_pointer (&splits->documents[0]);
  const char *paths[FLM_MOST_SOURCES];
  for (size_t i = 0; i < each; i++)
    paths[i] = settings->sources[i].path;
  return divide (splits, all, &settings->division, paths, error);
}

FlmSplits *
flm_splits_read (const FlmCorpusSettings *settings, GError **error)
{
  g_autoptr (FlmSplits) splits = g_new0 (FlmSplits, 1);
  g_autoptr (FlmDocuments) generated
      = settings->kind == FLM_CORPUS_SYNTHETIC ? flm_synthetic_text (&settings->synthetic) : NULL;
  const char *const name = "the synthetic text";
  const bool read = generated ? divide (splits, generated, &settings->division, &name, error)
                              : read_sources (splits, settings, error);
  return read ? g_steal_pointer (&splits) : NULL;
}

void
flm_splits_free (FlmSplits *splits)
{
  if (!splits)
    return;
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    flm_documents_free (splits->documents[split]);
  g_free (splits->reading.sources.items);
  g_free (splits);
}
