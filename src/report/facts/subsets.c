/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Results on parts of the test set

    With named sources, the results are repeated for each source and without the documents that
    overlap the training text.  Nothing is tested there, so nothing is judged.  The exported lists
    have every run and seed, and the tables only means.  */

#include "report/facts/parts.h"

static json_t *
about (json_t *subset)
{
  return flm_facts_copy (json_object (), subset, "source without_overlap documents bytes");
}

static void
add_scores (const FlmFacts *facts, json_t *subset, json_t *runs)
{
  FLM_EACH_ROW (score, json_object_get (subset, "runs"))
    {
      json_t *run = json_object_get (runs, flm_facts_string (score, "run"));
      json_t *row = flm_facts_copy (about (subset), run, "run condition seed");
      flm_facts_add (facts, "subsets", flm_facts_copy (row, score, "bits_per_byte"));
    }
  json_t *means = json_object_get (subset, "conditions");
  size_t next = 0;
  FLM_EACH_ROW (group, json_object_get (facts->root, "_groups"))
    {
      const size_t count = MAX (1, flm_facts_declared (facts, group, "condition")->large_family);
      double sum = 0;
      for (const size_t end = next + count; next < end; next++)
        sum += flm_facts_number (json_array_get (means, next), "mean_bits_per_byte");
      json_t *row = flm_facts_copy (about (subset), group, "name members");
      flm_facts_set (flm_facts_add (facts, "_subset_scores", row), "mean", sum / (double)count);
    }
}

static void
add_contrast (const FlmFacts *facts, json_t *subset, json_t *contrast, json_t *whole)
{
  json_t *seeds = json_object_get (contrast, "seeds");
  g_autoptr (json_t) summary = flm_facts_copy (about (subset), contrast, "first second mean");
  flm_facts_copy (summary, whole, "_decimals");
  flm_facts_copy (summary, json_array_size (seeds) == 1 ? json_array_get (seeds, 0) : NULL,
                  "lower upper");
  FLM_EACH_ROW (seed, seeds)
    {
      json_t *row
          = flm_facts_copy (about (subset), contrast, "family first second condition=first");
      flm_facts_add (facts, "subset_differences",
                     flm_facts_copy (row, seed, "seed difference lower upper"));
      flm_facts_widen (summary, "range", flm_facts_number (seed, "difference"));
    }
  if (!json_is_true (json_object_get (whole, "_large")))
    flm_facts_add (facts, "_subset_contrasts", json_incref (summary));
}

void
flm_facts_add_subsets (const FlmFacts *facts)
{
  json_t *subsets = json_object_get (facts->audit->results, "subsets");
  g_autoptr (json_t) runs = flm_facts_index (json_object_get (facts->root, "runs"), "run");
  FLM_EACH_ROW (subset, subsets)
    add_scores (facts, subset, runs);
  FLM_EACH_ROW (whole, json_object_get (facts->root, "contrasts"))
    FLM_EACH_ROW (subset, subsets)
      add_contrast (facts, subset,
                    json_array_get (json_object_get (subset, "contrasts"), whole_index), whole);
}
