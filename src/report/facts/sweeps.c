/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scores against a setting

    A @dfn{sweep} is found, not declared: groups that are alike in all but one number, such as the
    embedding or the size of their graph, make a curve.  What tuning or matching chose follows from
    the design, and keeps no two groups apart.  */

#include "report/facts/parts.h"

#include <math.h>

enum
{
  MOST_POINTS = 60 /* of runs, at one value */
};

static bool
is_chosen (json_t *trait)
{
  return json_is_true (json_object_get (trait, "tuned"))
         || json_is_true (json_object_get (trait, "sized"));
}

/* The value of KEY in GROUP, or NaN; its other traits are added to REST.  */
static double
split_traits (json_t *group, const char *key, json_t *rest)
{
  double value = NAN;
  FLM_EACH_ROW (trait, json_object_get (group, "_traits"))
    if (is_chosen (trait))
      continue;
    else if (!flm_facts_is (trait, "key", key))
      json_array_append (rest, trait);
    else
      value = g_str_equal (key, "graph") ? flm_facts_number (group, "_neurons")
                                         : flm_facts_number (trait, "value");
  return value;
}

/* Each has the traits that its groups share, and a point for each group.  */
static json_t *
gather_curves (const FlmFacts *facts, const char *key)
{
  json_t *curves = json_array ();
  FLM_EACH_ROW (group, json_object_get (facts->root, "_groups"))
    {
      g_autoptr (json_t) rest = json_array ();
      const double x = split_traits (group, key, rest);
      if (isnan (x) || isnan (flm_facts_number (group, "mean")))
        continue;
      json_t *curve = NULL;
      FLM_EACH_ROW (other, curves)
        if (json_equal (json_object_get (other, "traits"), rest))
          curve = other;
      if (!curve)
        json_array_append_new (curves, curve = json_pack ("{sO}", "traits", rest));
      flm_facts_widen (curve, "range", x);
      flm_facts_append (curve, "points", json_pack ("{sf sO}", "x", x, "group", group));
    }
  return curves;
}

static void
add_marks (json_t *sweep, json_t *curve)
{
  g_autoptr (json_t) points = flm_facts_sorted (json_object_get (curve, "points"), "x");
  FLM_EACH_ROW (point, points)
    FLM_EACH_ROW (run, flm_member (point, "group.runs"))
      if (run_index < MOST_POINTS)
        flm_facts_append (sweep, "marks",
                          flm_facts_copy (flm_facts_copy (json_object (), point, "x"), run,
                                          "run y=bits_per_byte"));
  FLM_EACH_ROW (point, points)
    flm_facts_append (
        sweep, "marks",
        flm_facts_copy (flm_facts_copy (json_object (), curve, "traits"), point, "x y=group.mean"));
}

static void
add_sweep (const FlmFacts *facts, const char *key)
{
  g_autoptr (json_t) curves = gather_curves (facts, key);
  g_autoptr (json_t) sweep = json_pack ("{ss}", "key", key);
  FLM_EACH_ROW (curve, curves)
    if (json_is_number (flm_member (curve, "range.1")))
      add_marks (sweep, curve);
  if (json_object_get (sweep, "marks"))
    flm_facts_add (facts, "_sweeps", g_steal_pointer (&sweep));
}

void
flm_facts_add_sweeps (const FlmFacts *facts)
{
  add_sweep (facts, "graph");
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    add_sweep (facts, row->setting.key);
}
