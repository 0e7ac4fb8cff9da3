/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The three splits

    Splits that the user declared are the user's, so an article in two of them is
    an error to be mended at the source.  Splits that we draw are ours to keep
    apart: of the copies of an article, those in the test split go first, and
    those in the training split last.  */

#include "corpus/corpus.h"

#include "random/pcg64.h"

#include <math.h>

const char *const flm_split_names[] = { "train", "validation", "test", NULL };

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
  splits->repeats_left_out[split] += repeats->len;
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

/** A division deals out a shuffled pack of labels, so the splits have their sizes
    exactly, and each keeps the order of the source.  */

static size_t
share_of (size_t count, double fraction)
{
  const size_t nearest = (size_t)lround ((double)count * fraction);
  return MAX (nearest, 1);
}

static bool
divide (FlmSplits *splits, const FlmDocuments *all, const FlmDivision *division, const char *name,
        GError **error)
{
  const size_t count = flm_documents_count (all);
  const size_t validation = share_of (count, division->validation);
  const size_t test = share_of (count, division->test);
  if (validation + test >= count)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: too few documents (%zu) to hold out %zu for validation and %zu for test "
                     "and still train%s",
                     name, count, validation, test,
                     count == 1 ? "; 'documents: blank_line' makes one of each paragraph" : "");

  g_autofree uint8_t *labels = memset (g_malloc (count), FLM_SPLIT_TRAIN, count);
  memset (labels, FLM_SPLIT_VALIDATION, validation);
  memset (labels + validation, FLM_SPLIT_TEST, test);
  FlmPcg64 generator = flm_pcg64_seed (division->seed);
  for (size_t i = count - 1; i > 0; i--)
    {
      const size_t j = flm_pcg64_below (&generator, (uint32_t)i + 1);
      const uint8_t label = labels[i];
      labels[i] = labels[j];
      labels[j] = label;
    }
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    splits->documents[split] = flm_documents_select (all, labels, (uint8_t)split);
  return true;
}

static bool
gather (FlmSplits *splits, const FlmCorpusSettings *settings, GError **error)
{
  if (settings->kind == FLM_CORPUS_SYNTHETIC)
    {
      g_autoptr (FlmDocuments) all = flm_synthetic_text (&settings->synthetic);
      return divide (splits, all, &settings->division, "the synthetic text", error);
    }
  splits->source_count = settings->kind == FLM_CORPUS_ONE_SOURCE ? 1 : FLM_SPLIT_COUNT;
  for (size_t i = 0; i < splits->source_count; i++)
    {
      splits->documents[i]
          = flm_source_read (&settings->sources[i], &settings->layout, &splits->sources[i], error);
      if (!splits->documents[i])
        return false;
    }
  if (settings->kind == FLM_CORPUS_THREE_SOURCES)
    return true;
  g_autoptr (FlmDocuments) all = g_steal_pointer (&splits->documents[0]);
  return divide (splits, all, &settings->division, settings->sources[0].path, error);
}

FlmSplits *
flm_splits_read (const FlmCorpusSettings *settings, GError **error)
{
  g_autoptr (FlmSplits) splits = g_new0 (FlmSplits, 1);
  if (!gather (splits, settings, error)
      || !keep_apart (splits, settings->kind == FLM_CORPUS_THREE_SOURCES, error))
    return NULL;
  return g_steal_pointer (&splits);
}

void
flm_splits_free (FlmSplits *splits)
{
  if (!splits)
    return;
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    flm_documents_free (splits->documents[split]);
  g_free (splits);
}
