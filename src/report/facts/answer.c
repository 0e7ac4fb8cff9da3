/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The answer

    A report opens with the three largest effects, the largest first, and counts the rest.  Choosing
    by size must not hide the test that a wiring did not pass.  So all ranks of one condition are
    told together, and the first condition that has any is always among the three.  */

#include "report/facts/parts.h"

#include <math.h>

enum
{
  MOST_ANSWERS = 3
};

/* Adds the RANK to the entry of its condition among CANDIDATES.  */
static void
add_to_ladder (json_t *candidates, json_t *rank)
{
  json_t *ladder = NULL;
  FLM_EACH_ROW (candidate, candidates)
    if (flm_facts_is (candidate, "_kind", "ladder")
        && flm_facts_is (candidate, "measured", flm_facts_string (rank, "measured")))
      ladder = candidate;
  if (!ladder)
    {
      ladder = flm_facts_copy (json_pack ("{ss}", "_kind", "ladder"), rank, "measured");
      json_array_append_new (candidates, ladder);
    }
  flm_facts_append (ladder, "ranks", json_incref (rank));
  flm_facts_append (
      ladder,
      flm_facts_is (rank, "_verdict", "powerless") ? "open" : flm_facts_string (rank, "_verdict"),
      json_incref (rank));
  flm_facts_set (ladder, "_order",
                 fmin (flm_facts_number (ladder, "_order"), flm_facts_number (rank, "_order")));
}

/* Whether a rank was declared for the two sides of SUMMARY, and so speaks for it.  */
static bool
is_ranked (const FlmFacts *facts, json_t *summary)
{
  const char *first = flm_facts_string (summary, "first"),
             *second = flm_facts_string (summary, "second");
  FLM_EACH_ROW (rank, json_object_get (facts->root, "wiring"))
    if ((flm_facts_is (rank, "measured", first) && flm_facts_is (rank, "family", second))
        || (flm_facts_is (rank, "measured", second) && flm_facts_is (rank, "family", first)))
      return true;
  return false;
}

static void
count_untold (const FlmFacts *facts, json_t *candidate)
{
  g_autoptr (json_t) alone = json_pack ("[O]", candidate);
  FLM_EACH_ROW (row, json_object_get (candidate, "ranks") ?: alone)
    {
      flm_facts_add (facts, "_untold", json_incref (row));
      const bool found = json_is_true (json_object_get (row, "_found"))
                         || flm_facts_number (row, "_differing") > 0;
      const bool failed
          = flm_facts_is (row, "_verdict", "failed") || flm_facts_number (row, "failed") > 0;
      flm_facts_add (facts,
                     found    ? "_untold_found"
                     : failed ? "_untold_failed"
                              : "_untold_open",
                     json_incref (row));
    }
}

/** A name means nothing to an outsider, so a side of a contrast is glossed by what sets it apart:
    once, and unless that is what prevails or else the default, or its name or title says so.  */

static void
gloss (const FlmFacts *facts, json_t *contrast, const char *side, json_t *told)
{
  json_t *condition = flm_facts_condition (facts, contrast, side);
  g_autofree char *traits = g_strconcat ("_", side, "_traits", NULL);
  g_autofree char *glossed = g_strconcat ("_", side, "_gloss", NULL);
  FLM_EACH_ROW (trait, json_object_get (contrast, traits))
    {
      g_autoptr (json_t) remark = json_pack ("[sO]", flm_facts_string (contrast, side), trait);
      const bool expected = json_is_true (json_object_get (trait, "prevailing")
                                              ?: json_object_get (trait, "usual"));
      if (flm_member_text (condition, "title") || expected
          || json_is_true (json_object_get (trait, "tuned"))
          || flm_facts_is (trait, "value", flm_facts_string (contrast, side))
          || flm_facts_contains (told, remark))
        continue;
      json_array_append (told, remark);
      flm_facts_append (contrast, glossed, json_incref (trait));
    }
}

/** A table of scores has the digits that its seeds agree on, and two more.  With one seed it
    follows the finest comparison.  */

static void
choose_decimals (const FlmFacts *facts)
{
  double sum = 0, count = 0, finest = NAN;
  FLM_EACH_ROW (group, json_object_get (facts->root, "_groups"))
    if (json_is_number (flm_member (group, "range.1")))
      {
        sum += log (flm_facts_number (group, "range.1") - flm_facts_number (group, "range.0"));
        count++;
      }
  FLM_EACH_ROW (row, json_object_get (facts->root, "_comparisons"))
    finest = fmin (finest, flm_facts_number (row, "_uncertainty"));
  json_object_set_new (facts->root, "_decimals", json_integer (4));
  flm_facts_set_decimals (facts->root, count > 0 ? exp (sum / count) / 2 : finest);
}

void
flm_facts_add_answer (const FlmFacts *facts)
{
  choose_decimals (facts);
  FLM_EACH_ROW (summary, json_object_get (facts->root, "_family_contrasts"))
    if (!is_ranked (facts, summary))
      flm_facts_add (facts, "_comparisons", json_incref (summary));
  g_autoptr (json_t) candidates = json_array ();
  FLM_EACH_ROW (row, json_object_get (facts->root, "_comparisons"))
    if (flm_facts_is (row, "_kind", "rank"))
      add_to_ladder (candidates, row);
    else
      json_array_append (candidates, row);
  json_t *reserved = NULL;
  FLM_EACH_ROW (candidate, candidates)
    if (!reserved && flm_facts_is (candidate, "_kind", "ladder"))
      reserved = candidate;

  g_autoptr (json_t) by_size = flm_facts_sorted (candidates, "_order");
  size_t room = MOST_ANSWERS - (reserved != NULL);
  FLM_EACH_ROW (candidate, by_size)
    if (candidate == reserved || room > 0)
      {
        room -= candidate != reserved;
        flm_facts_add (facts, "_answers", json_incref (candidate));
      }
    else
      count_untold (facts, candidate);
  g_autoptr (json_t) told = json_array ();
  FLM_EACH_ROW (answer, json_object_get (facts->root, "_answers"))
    if (flm_facts_is (answer, "_kind", "contrast"))
      {
        gloss (facts, answer, "first", told);
        gloss (facts, answer, "second", told);
      }
  json_object_set_new (facts->root, "_comparisons",
                       flm_facts_sorted (json_object_get (facts->root, "_comparisons"), "_order"));
  json_object_set_new (facts->root, "_best_first",
                       flm_facts_sorted (json_object_get (facts->root, "_groups"), "mean"));
}
