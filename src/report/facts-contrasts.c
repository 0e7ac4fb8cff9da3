/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Contrasts, and what they allow a report to say

    A condition is said to have predicted better only if every seed's interval
    over documents lies on its side of zero.  A difference is said to hold over
    seeds only by a declared test, after any declared correction.  Neither speaks
    of wiring, since each holds the graphs fixed: only a declared rank does.  */

#include "report/facts.h"

#include "stats/inference.h"
#include "stats/scores.h"

#include <math.h>

enum
{
  MOST_BODY_DIFFERENCES = 28, /* with more, the body shows only their means */
  MOST_CLAIMS = 8             /* contrasts that are put into words */
};

static json_t *
add_test_over_seeds (json_t *row, json_t *result)
{
  flm_facts_copy (row, result,
                  "standard_error=over_seeds.standard_error seeds_lower=over_seeds.lower "
                  "seeds_upper=over_seeds.upper t=over_seeds.t p=over_seeds.p holm_p "
                  "no_test=over_seeds.no_test equivalence_margin=equivalence.margin "
                  "equivalence_lower=equivalence.lower equivalence_upper=equivalence.upper "
                  "equivalence_p=equivalence.p equivalent=equivalence.equivalent");
  const double p = fmax (flm_facts_number (row, "p"), flm_facts_number (row, "holm_p"));
  json_object_set_new (row, "_over_seeds",
                       json_string (isnan (p)             ? ""
                                    : p <= FLM_TEST_LEVEL ? "shown"
                                                          : "open"));
  return row;
}

static void
add_verdict (json_t *row, json_t *seeds)
{
  int below = 0, above = 0, intervals = 0;
  for (size_t i = 0; i < json_array_size (seeds); i++)
    {
      const double lower = flm_facts_number (json_array_get (seeds, i), "lower");
      const double upper = flm_facts_number (json_array_get (seeds, i), "upper");
      intervals += lower <= upper;
      below += upper < 0;
      above += lower > 0;
    }
  const int count = (int)json_array_size (seeds);
  const double mean = flm_facts_number (row, "mean");
  json_object_update_new (
      row, json_pack ("{si si si si ss so sb}", "seeds", count, "intervals_below_zero", below,
                      "intervals_across_zero", intervals - below - above, "intervals_above_zero",
                      above, "_verdict",
                      intervals == 0                        ? "no interval"
                      : (mean < 0 ? below : above) == count ? "ordered"
                                                            : "unresolved",
                      "_gap", flm_json_finite (fabs (mean)), "_several", count > 1));
  flm_facts_copy (row, row,
                  mean < 0 ? "_better=first _worse=second" : "_better=second _worse=first");
}

static bool
involves_crowd (const FlmFacts *facts, json_t *contrast)
{
  return flm_facts_in_crowd (facts, flm_facts_string (contrast, "first"))
         || flm_facts_in_crowd (facts, flm_facts_string (contrast, "second"));
}

static bool
has_one_null (const FlmFacts *facts, json_t *contrast)
{
  json_t *first = json_object_get (facts->conditions, flm_facts_string (contrast, "first"));
  json_t *second = json_object_get (facts->conditions, flm_facts_string (contrast, "second"));
  return json_is_string (json_object_get (first, "null_kind"))
         != json_is_string (json_object_get (second, "null_kind"));
}

static void
tally (json_t *crowd, const char *key, bool counts)
{
  json_object_set_new (crowd, key,
                       json_integer (json_integer_value (json_object_get (crowd, key)) + counts));
}

/* Counts ROW into the summary of the contrasts between the same two groups.  */
static void
add_to_crowd (const FlmFacts *facts, json_t *row)
{
  g_autoptr (json_t) fresh = flm_facts_copy (json_object (), row, "family");
  static const char *const sides[][2]
      = { { "first", "first=_group" }, { "second", "second=_group" } };
  for (size_t i = 0; i < G_N_ELEMENTS (sides); i++)
    flm_facts_copy (fresh, json_object_get (facts->conditions, flm_facts_string (row, sides[i][0])),
                    sides[i][1]);
  json_t *crowds = json_object_get (facts->root, "_crowds");
  json_t *crowd = json_array_get (crowds, json_array_size (crowds) - 1);
  if (!json_equal (json_object_get (crowd, "of"), fresh))
    crowd = flm_facts_add (facts, "_crowds", json_pack ("{sO}", "of", fresh));
  const double mean = flm_facts_number (row, "mean");
  tally (crowd, "count", true);
  tally (crowd, "negative", mean < 0);
  if (!isnan (flm_facts_number (row, "p")))
    tally (crowd, "found", g_str_equal (flm_facts_string (row, "_over_seeds"), "shown"));
  if (json_is_boolean (json_object_get (row, "equivalent")))
    tally (crowd, "equivalent", json_is_true (json_object_get (row, "equivalent")));
  json_object_update_new (
      crowd, json_pack ("{so so}", "least",
                        flm_json_finite (fmin (flm_facts_number (crowd, "least"), mean)), "most",
                        flm_json_finite (fmax (flm_facts_number (crowd, "most"), mean))));
}

/** @code{_estimates} has what the forest plot shows: each contrast's seeds and
    then its mean.  @code{_listing} is the same for every contrast.  */

static void
add_contrast (const FlmFacts *facts, json_t *contrast, bool by_seed)
{
  const bool crowd = involves_crowd (facts, contrast);
  json_t *seeds = json_object_get (contrast, "seeds");
  json_t *row = flm_facts_copy (
      json_pack ("{sb sb}", "_crowd", crowd, "_one_null", has_one_null (facts, contrast)), contrast,
      "family first second mean");
  add_verdict (flm_facts_add (facts, "contrasts", row), seeds);
  add_test_over_seeds (row, contrast);
  for (size_t i = 0; i < json_array_size (seeds); i++)
    {
      json_t *difference = flm_facts_copy (json_object (), contrast, "family first second");
      flm_facts_copy (difference, json_array_get (seeds, i),
                      "seed difference lower upper no_interval");
      flm_facts_add (facts, "_listing",
                     json_incref (flm_facts_add (facts, "differences", difference)));
      if (by_seed && !crowd)
        flm_facts_add (facts, "_estimates", json_incref (difference));
    }
  if (json_array_size (seeds) > 1)
    flm_facts_add (facts, "_listing", json_incref (row));
  if (!crowd && (json_array_size (seeds) > 1 || !by_seed))
    flm_facts_add (facts, "_estimates", json_incref (row));
  if (crowd || !by_seed)
    json_object_set_new (facts->root, "_many_differences", json_true ());
  if (crowd)
    add_to_crowd (facts, row);
  else if (json_array_size (json_object_get (facts->root, "_claims")) < MOST_CLAIMS)
    flm_facts_add (facts, "_claims", json_incref (row));
  else
    json_object_set_new (facts->root, "_more_claims", json_true ());
}

static void
add_wiring_tests (const FlmFacts *facts, const char *list, const char *subject)
{
  json_t *results = json_object_get (facts->audit->results, list);
  for (size_t i = 0; i < json_array_size (results); i++)
    {
      json_t *result = json_array_get (results, i);
      json_t *row = flm_facts_copy (json_object (), result, subject);
      flm_facts_copy (row, result,
                      "nulls=over_graphs.nulls rank=over_graphs.rank ties=over_graphs.ties "
                      "rank_p=over_graphs.p smallest_p=over_graphs.smallest_p "
                      "seeds=over_seeds.seeds mean=over_seeds.mean");
      json_object_update_new (
          add_test_over_seeds (row, result),
          json_pack ("{so ss}", "_graphs", flm_json_finite (flm_facts_number (row, "nulls") + 1),
                     "_over_graphs",
                     flm_facts_number (row, "rank_p") <= FLM_TEST_LEVEL      ? "shown"
                     : flm_facts_number (row, "smallest_p") > FLM_TEST_LEVEL ? "powerless"
                                                                             : "open"));
      json_object_set_new (row, "_last", json_boolean (flm_facts_number (row, "rank_p") >= 1));
      flm_facts_add (facts, "_effects", json_incref (flm_facts_add (facts, list, row)));
    }
}

void
flm_facts_add_contrasts (const FlmFacts *facts)
{
  json_t *contrasts = json_object_get (facts->audit->results, "contrasts");
  size_t differences = 0;
  for (size_t i = 0; i < json_array_size (contrasts); i++)
    if (!involves_crowd (facts, json_array_get (contrasts, i)))
      differences += json_array_size (json_object_get (json_array_get (contrasts, i), "seeds"));
  for (size_t i = 0; i < json_array_size (contrasts); i++)
    add_contrast (facts, json_array_get (contrasts, i), differences <= MOST_BODY_DIFFERENCES);
  add_wiring_tests (facts, "wiring", "measured family");
  add_wiring_tests (facts, "interactions", "first second first_family second_family");
}
