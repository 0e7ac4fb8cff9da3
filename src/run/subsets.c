/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Comparing selections

    Each document's score says where it is from and whether it overlaps.  So a subset is a selection
    from every run's score, and is compared just as the whole is.  */

#include "run/subsets.h"

/* Fills in SUBSET, which names its documents, unless there are none.  */
static bool
compare_subset (const FlmDeclaration *declaration, FlmScores *const *scores,
                FlmSubsetResult *subset, FlmArena *arena, GError **error)
{
  g_autoptr (GPtrArray) selections
      = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_scores_free);
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      FlmScores *selection
          = scores[i] ? flm_scores_select (scores[i], subset->source, subset->without_overlap)
                      : NULL;
      g_ptr_array_add (selections, selection);
      if (!selection)
        continue;
      const FlmTotals totals = flm_scores_totals (selection);
      subset->documents = selection->count;
      subset->bytes = totals.bytes;
      *FLM_APPEND (arena, subset->runs)
          = (FlmSubsetScore){ declaration->runs[i].name, totals.bits_per_byte };
    }
  FlmDeclaration untested = *declaration;
  untested.inference = (FlmInference){ 0 };
  FlmResults results = { 0 };
  if (subset->documents > 0
      && !flm_results_compare (&untested, (FlmScores **)selections->pdata, &results, arena, error))
    return false;
  FLM_EACH (contrast, results.contrasts)
    contrast->holm_p = NULL;
  subset->conditions = results.conditions;
  subset->contrasts = results.contrasts;
  return true;
}

bool
flm_results_add_subsets (const FlmDeclaration *declaration, FlmScores *const *scores,
                         FlmResults *results, FlmArena *arena, GError **error)
{
  const FlmNames names = declaration->corpus.source_names;
  const size_t sources = names ? g_strv_length ((char **)names) : 0;
  for (size_t i = 0; names && i <= 2 * sources; i++)
    {
      /* names[sources] is NULL, which stands for all of them.  */
      FlmSubsetResult subset
          = { .source = names[i % (sources + 1)], .without_overlap = i >= sources };
      if (!compare_subset (declaration, scores, &subset, arena, error))
        return false;
      if (subset.documents > 0)
        *FLM_APPEND (arena, results->subsets) = subset;
    }
  return true;
}
