/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Comparisons, and what they allow a report to say

    Each comparison gets a @code{_verdict}, and the outline has a sentence for each.  A contrast is

    @table @code
    @item failed
    if a run of either side failed, whatever the others show;
    @item better
    if every seed's interval over documents lies on one side of zero, and any declared test over
    seeds finds the difference, after any declared correction;
    @item unconfirmed, on average
    if only the intervals say so, and if only that test does;
    @item no interval, open
    otherwise.
    @end table

    None of that speaks of wiring, since it holds the graphs fixed: only a declared rank does.  A
    rank is @code{failed}, @code{better}, @code{worse} if it is two-sided, @code{open}, or @code{powerless} if it could not have
    reached its level.  Digits follow the widest uncertainty that is known.  */

#include "report/facts/parts.h"

#include "stats/inference.h"

#include <math.h>

enum
{
  MOST_BODY_DIFFERENCES = 28 /* with more, the body shows only their means */
};

/* Sets the size of the effect of ROW, and its interval as seen from the better side.  */
static void
add_size (json_t *row, double lower, double upper, double uncertainty)
{
  const double mean = flm_facts_number (row, "mean");
  flm_facts_set (row, "_gap", fabs (mean));
  flm_facts_set (row, "_order", -fabs (mean));
  flm_facts_set (row, "_gap_lower", mean < 0 ? -upper : lower);
  flm_facts_set (row, "_gap_upper", mean < 0 ? -lower : upper);
  flm_facts_set (row, "_uncertainty", uncertainty);
  json_object_set_new (row, "_decimals", json_integer (4));
  flm_facts_set_decimals (row, uncertainty > 0 ? uncertainty : fabs (mean));
}

static void
add_test_over_seeds (json_t *row, json_t *result)
{
  flm_facts_copy (row, result,
                  "standard_error=over_seeds.standard_error seeds_lower=over_seeds.lower "
                  "seeds_upper=over_seeds.upper t=over_seeds.t p=over_seeds.p holm_p "
                  "no_test=over_seeds.no_test equivalence_margin=equivalence.margin "
                  "equivalence_lower=equivalence.lower equivalence_upper=equivalence.upper "
                  "equivalence_p=equivalence.p equivalent=equivalence.equivalent failed_runs");
}

static void
set_verdict (json_t *row, const char *verdict)
{
  if (json_array_size (json_object_get (row, "failed_runs")) > 0)
    verdict = "failed";
  json_object_set_new (row, "_verdict", json_string (verdict));
  json_object_set_new (row, "_found",
                       json_boolean (g_str_equal (verdict, "better")
                                     || g_str_equal (verdict, "worse")
                                     || g_str_equal (verdict, "on average")));
}

static void
judge_contrast (json_t *row, json_t *seeds)
{
  int below = 0, above = 0, intervals = 0;
  double least = NAN, most = NAN, reach = NAN;
  FLM_EACH_ROW (seed, seeds)
    {
      const double lower = flm_facts_number (seed, "lower");
      const double upper = flm_facts_number (seed, "upper");
      intervals += lower <= upper;
      below += upper < 0;
      above += lower > 0;
      reach = fmax (reach, (upper - lower) / 2);
      least = fmin (least, flm_facts_number (seed, "difference"));
      most = fmax (most, flm_facts_number (seed, "difference"));
    }
  const int count = (int)json_array_size (seeds);
  json_object_update_new (row,
                          json_pack ("{si si si si sb}", "seeds", count, "intervals_below_zero",
                                     below, "intervals_across_zero", intervals - below - above,
                                     "intervals_above_zero", above, "_several", count > 1));
  const double p = fmax (flm_facts_number (row, "p"), flm_facts_number (row, "holm_p"));
  const bool ordered = count > 0 && (flm_facts_number (row, "mean") < 0 ? below : above) == count;
  flm_facts_set (row, "_p", p);
  set_verdict (row, ordered               ? (p > FLM_TEST_LEVEL ? "unconfirmed" : "better")
                    : p <= FLM_TEST_LEVEL ? "on average"
                    : intervals == 0      ? "no interval"
                                          : "open");

  /* The interval that goes with the mean is over seeds, or their range, or over documents.  */
  const bool tested = !isnan (flm_facts_number (row, "seeds_lower"));
  const double lower = tested      ? flm_facts_number (row, "seeds_lower")
                       : count > 1 ? least
                                   : flm_facts_number (seeds, "0.lower");
  const double upper = tested      ? flm_facts_number (row, "seeds_upper")
                       : count > 1 ? most
                                   : flm_facts_number (seeds, "0.upper");
  json_object_set_new (row, "_over",
                       json_string (tested      ? "seeds"
                                    : count > 1 ? "range"
                                                : "documents"));
  flm_facts_set (row, "_lower", lower);
  flm_facts_set (row, "_upper", upper);
  add_size (row, lower, upper, fmax ((upper - lower) / 2, tested ? NAN : reach));
}

static void
name_sides (const FlmFacts *facts, json_t *row)
{
  const FlmCondition *first = flm_facts_declared (facts, row, "first");
  const FlmCondition *second = flm_facts_declared (facts, row, "second");
  flm_facts_tell_apart (facts, row, first, second);
  const bool first_wins = flm_facts_number (row, "mean") < 0;
  json_object_set_new (row, "_first_wins", json_boolean (first_wins));
  flm_facts_copy (row, row,
                  first_wins ? "_better=first _worse=second" : "_better=second _worse=first");
  flm_facts_copy (row, row, "condition=first");
  json_t *worse = flm_facts_condition (facts, row, "_worse");
  flm_facts_set (row, "_relative",
                 flm_facts_number (row, "_gap") / flm_facts_number (worse, "mean_bits_per_byte"));
  json_object_update_new (
      row,
      json_pack ("{ss sb sb}", "_kind", "contrast", "_large",
                 (first && first->large_family) || (second && second->large_family), "_one_null",
                 first && second && flm_traits (&first->spec).reads_graph
                     && flm_traits (&second->spec).reads_graph
                     && !first->spec.null != !second->spec.null));
}

static void
tally (json_t *summary, const char *key, bool counts)
{
  json_object_set_new (summary, key,
                       json_integer (json_integer_value (json_object_get (summary, key)) + counts));
}

/* Counts ROW into the summary of the contrasts between the same two groups.  */
static void
add_to_summary (const FlmFacts *facts, json_t *row)
{
  g_autoptr (json_t) sides = flm_facts_copy (json_object (), row, "family");
  flm_facts_copy (sides, flm_facts_condition (facts, row, "first"), "first=_group");
  flm_facts_copy (sides, flm_facts_condition (facts, row, "second"), "second=_group");
  json_t *summaries = json_object_get (facts->root, "_family_contrasts");
  json_t *summary = json_array_get (summaries, json_array_size (summaries) - 1);
  if (!json_equal (json_object_get (summary, "of"), sides))
    summary = flm_facts_add (facts, "_family_contrasts",
                             flm_facts_copy (json_pack ("{sO ss}", "of", sides, "_kind", "family"),
                                             sides, "family first second"));
  const double mean = flm_facts_number (row, "mean");
  tally (summary, "count", true);
  tally (summary, "negative", mean < 0);
  tally (summary, "_differing", json_is_true (json_object_get (row, "_found")));
  tally (summary, "failed", flm_facts_is (row, "_verdict", "failed"));
  if (!isnan (flm_facts_number (row, "p")))
    tally (summary, "found", flm_facts_number (row, "_p") <= FLM_TEST_LEVEL);
  if (json_is_boolean (json_object_get (row, "equivalent")))
    tally (summary, "equivalent", json_is_true (json_object_get (row, "equivalent")));
  flm_facts_set (summary, "least", fmin (flm_facts_number (summary, "least"), mean));
  flm_facts_set (summary, "most", fmax (flm_facts_number (summary, "most"), mean));
  flm_facts_set (summary, "_order",
                 -fabs (flm_facts_number (summary, "least") + flm_facts_number (summary, "most"))
                     / 2);
  flm_facts_copy (summary, row, "_decimals");
}

static json_t *
run_with_seed (const FlmFacts *facts, json_t *row, const char *side)
{
  const FlmCondition *condition = flm_facts_declared (facts, row, side);
  for (size_t i = 0; condition && i < condition->run_count; i++)
    {
      json_t *run = flm_facts_run (facts, condition, i);
      if (condition->run_count == 1
          || flm_facts_number (run, "seed") == flm_facts_number (row, "seed"))
        return run;
    }
  return NULL;
}

/** @code{_estimates} has what the forest plot shows: each contrast's seeds and then its mean.
    @code{_listing} is the same for every contrast.  */

static void
add_contrast (const FlmFacts *facts, json_t *contrast, bool by_seed)
{
  json_t *seeds = json_object_get (contrast, "seeds");
  json_t *row = flm_facts_copy (json_object (), contrast, "family first second mean");
  flm_facts_copy (row, NULL,
                  "seeds intervals_below_zero intervals_across_zero intervals_above_zero");
  add_test_over_seeds (flm_facts_add (facts, "contrasts", row), contrast);
  judge_contrast (row, seeds);
  name_sides (facts, row);
  const bool large = json_is_true (json_object_get (row, "_large"));
  FLM_EACH_ROW (seed, seeds)
    {
      json_t *difference = flm_facts_copy (json_object (), row, "family first second _decimals");
      flm_facts_copy (difference, seed, "seed difference lower upper no_interval");
      flm_facts_set_decimals (
          difference, (flm_facts_number (seed, "upper") - flm_facts_number (seed, "lower")) / 2);
      flm_facts_copy (difference, run_with_seed (facts, difference, "first"), "condition run");
      flm_facts_copy (difference, run_with_seed (facts, difference, "second"), "second_run=run");
      flm_facts_add (facts, "_listing",
                     json_incref (flm_facts_add (facts, "differences", difference)));
      if (by_seed && !large)
        flm_facts_add (facts, "_estimates", json_incref (difference));
    }
  if (json_array_size (seeds) > 1)
    flm_facts_add (facts, "_listing", json_incref (row));
  if (!large && (json_array_size (seeds) > 1 || !by_seed))
    flm_facts_add (facts, "_estimates", json_incref (row));
  if (large || !by_seed)
    json_object_set_new (facts->root, "_many_differences", json_true ());
  if (large)
    add_to_summary (facts, row);
  else
    flm_facts_add (facts, "_comparisons", json_incref (row));
}

static void
judge_rank (json_t *row, json_t *rank)
{
  flm_facts_copy (row, rank,
                  "tail corrected_p=corrected.p corrected_within=corrected.family "
                  "place=corrected.place");
  flm_facts_copy (row, json_object_get (rank, "corrected") ?: rank, "_p=p _smallest_p=smallest_p");
  const double stated = flm_facts_number (rank, "level");
  const double level = isnan (stated) ? FLM_TEST_LEVEL : stated;
  flm_facts_set (row, "level", level);
  json_object_set_new (row, "_alone_found",
                       json_boolean (flm_facts_number (row, "rank_p") <= level));
  flm_facts_set (row, "_unusual_level", stated);
  json_object_set_new (
      row, "_last",
      json_boolean (!flm_member_text (row, "tail") && flm_facts_number (row, "rank_p") >= 1));
  set_verdict (row, flm_facts_number (row, "_p") <= level
                        ? (flm_facts_is (row, "tail", "worse") ? "worse" : "better")
                    : flm_facts_number (row, "_smallest_p") > level ? "powerless"
                                                                    : "open");
}

static void
add_ranks (const FlmFacts *facts, const char *list, const char *kind, const char *subject,
           const char *join)
{
  FLM_EACH_ROW (result, json_object_get (facts->audit->results, list))
    {
      json_t *row = flm_facts_copy (json_pack ("{ss ss}", "_kind", kind, "_over", "seeds"), result,
                                    subject);
      flm_facts_copy (row, result,
                      "nulls=over_graphs.nulls rank=over_graphs.rank ties=over_graphs.ties "
                      "rank_p=over_graphs.p smallest_p=over_graphs.smallest_p "
                      "seeds=over_seeds.seeds mean=over_seeds.mean");
      add_test_over_seeds (row, result);
      flm_facts_copy (row, row, "_lower=seeds_lower _upper=seeds_upper");
      const double lower = flm_facts_number (row, "_lower"),
                   upper = flm_facts_number (row, "_upper");
      add_size (row, lower, upper, (upper - lower) / 2);
      flm_facts_set (row, "_graphs", flm_facts_number (row, "nulls") + 1);
      judge_rank (row, json_object_get (result, "over_graphs"));
      flm_facts_add (facts, list, flm_facts_copy (row, result, join));
      flm_facts_add (facts, "_ranks", json_incref (row));
      flm_facts_add (facts, "_comparisons", json_incref (row));
    }
}

/* Marks each test in order that could not count, since one before it had failed.  */
static void
mark_stopped (const FlmFacts *facts)
{
  json_t *ranks = json_object_get (facts->root, "_ranks");
  FLM_EACH_ROW (row, ranks)
    FLM_EACH_ROW (earlier, ranks)
      if (flm_facts_number (earlier, "place") < flm_facts_number (row, "place")
          && flm_facts_is (earlier, "corrected_within", flm_facts_string (row, "corrected_within"))
          && !json_is_true (json_object_get (earlier, "_found")))
        json_object_set_new (row, "_stopped", json_true ());
}

void
flm_facts_add_contrasts (const FlmFacts *facts)
{
  json_t *contrasts = json_object_get (facts->audit->results, "contrasts");
  size_t differences = 0;
  FLM_EACH_ROW (contrast, contrasts)
    if (!json_is_true (json_object_get (flm_facts_condition (facts, contrast, "first"), "_large"))
        && !json_is_true (
            json_object_get (flm_facts_condition (facts, contrast, "second"), "_large")))
      differences += json_array_size (json_object_get (contrast, "seeds"));
  FLM_EACH_ROW (contrast, contrasts)
    add_contrast (facts, contrast, differences <= MOST_BODY_DIFFERENCES);
  add_ranks (facts, "wiring", "rank", "measured family", "condition=measured");
  add_ranks (facts, "interactions", "interaction", "first second first_family second_family",
             "condition=first");
  mark_stopped (facts);
}
