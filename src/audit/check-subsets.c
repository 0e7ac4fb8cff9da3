/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Deriving the subsets again

    A run's recorded losses were joined to the test cache's own sources and marks of overlap, so
    nothing that the score files say of those counts here.  Each subset is compared in a copy of the
    examination whose runs have only its documents.  */

#include "audit/check-subsets.h"

/* Appends nothing to SUBSETS if this one is empty.  */
static void
derive_subset (const FlmExamination *exam, const char *source, bool without_overlap,
               FlmComparer compare, json_t *subsets)
{
  const size_t count = exam->declaration->run_count;
  FlmExamination part = *exam;
  g_autofree FlmRunFacts *facts = part.runs = g_memdup2 (exam->runs, count * sizeof *facts);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_scores_free);
  g_autoptr (json_t) runs = json_array ();
  for (size_t i = 0; i < count; i++)
    if (facts[i].test && !facts[i].audited->failure)
      {
        facts[i].test = flm_scores_select (facts[i].test, source, without_overlap);
        g_ptr_array_add (kept, facts[i].test);
        const FlmSubsetScore score
            = { facts[i].run->name, flm_scores_totals (facts[i].test).bits_per_byte };
        json_array_append_new (runs, flm_record_to_json (FLM_SCHEMA (FlmSubsetScore), &score));
      }
  const FlmScores *documents = kept->len > 0 ? kept->pdata[0] : NULL;
  if (!documents || documents->count == 0)
    return;
  json_t *subset = json_pack ("{ss? sb sI sI sO}", "source", source, "without_overlap",
                              without_overlap, "documents", (json_int_t)documents->count, "bytes",
                              (json_int_t)flm_scores_totals (documents).bytes, "runs", runs);
  json_object_update_new (subset, compare (&part));
  json_array_append_new (subsets, subset);
}

void
flm_check_subsets (FlmExaminer examiner, FlmComparer compare)
{
  const FlmExamination *exam = examiner.exam;
  const FlmNames names = exam->declaration->corpus.source_names;
  g_autoptr (json_t) expected = json_array ();
  for (FlmNames name = names; name && *name; name++)
    derive_subset (exam, *name, false, compare, expected);
  if (names)
    derive_subset (exam, NULL, true, compare, expected);
  for (FlmNames name = names; name && *name; name++)
    derive_subset (exam, *name, true, compare, expected);
  json_t *found = json_object_get (exam->audit->results, "subsets");
  if (found || json_array_size (expected) > 0)
    flm_expect_json (FLM_SITE (examiner, CONTRASTS, FLM_RESULTS_FILE), "subsets", expected, found,
                     0);
}
