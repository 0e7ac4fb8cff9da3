/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What threatens the answer

    Each threat is found by a rule, and only where it applies, so that a reader who finds one on the
    first page knows that it is about this study.  What holds of every study is left to the limits.
    @code{_threats} has a list of what is affected under the name of each.  */

#include "report/facts/parts.h"

#include "store/identity.h"

#include <math.h>

enum
{
  MOST_POWERS = 40 /* comparisons whose power is computed */
};

static void
raise_to (json_t *threats, const char *key, double value)
{
  flm_facts_set (threats, key, fmax (flm_facts_number (threats, key), value));
}

static void
add_once (json_t *threats, const char *list, json_t *name)
{
  if (name && !flm_facts_contains (json_object_get (threats, list), name))
    flm_facts_append (threats, list, json_incref (name));
}

/* Under the name of each side of a comparison, the least that is at stake in any of them.  */
static json_t *
find_stakes (const FlmFacts *facts)
{
  json_t *stakes = json_object ();
  FLM_EACH_ROW (row, json_object_get (facts->root, "_comparisons"))
    {
      const bool rank = flm_facts_is (row, "_kind", "rank");
      const char *const sides[] = { flm_facts_string (row, rank ? "measured" : "first"),
                                    flm_facts_string (row, rank ? "family" : "second") };
      const double stake
          = fmax (-flm_facts_number (row, "_order"), flm_facts_number (row, "_uncertainty"));
      for (size_t i = 0; i < G_N_ELEMENTS (sides); i++)
        flm_facts_set (stakes, sides[i],
                       fmin (flm_facts_number (json_object_get (stakes, sides[i]), ""), stake));
    }
  return stakes;
}

/** Training has not converged, as far as a comparison goes, if the validation score of one side was
    still falling at the last checkpoint by more than the effect and its uncertainty.  */

static void
find_unconverged (const FlmFacts *facts, json_t *threats)
{
  g_autoptr (json_t) stakes = find_stakes (facts);
  FLM_EACH_ROW (group, json_object_get (facts->root, "_groups"))
    {
      json_t *runs = json_object_get (group, "runs");
      double fall = 0;
      FLM_EACH_ROW (run, runs)
        fall += flm_facts_number (run, "_fall") / (double)json_array_size (runs);
      json_t *own = json_object_get (stakes, flm_facts_string (group, "name"));
      json_t *shared = json_object_get (stakes, flm_facts_string (group, "family"));
      if (!(fall > fmin (flm_facts_number (own, ""), flm_facts_number (shared, ""))))
        continue;
      add_once (threats, "unconverged",
                json_object_get (group, flm_member_text (group, "family") ? "family" : "name"));
      raise_to (threats, "fall", fall);
    }
}

static void
find_in_nulls (const FlmFacts *facts, json_t *threats)
{
  FLM_EACH_ROW (family, json_object_get (facts->root, "_families"))
    {
      if (json_object_get (family, "lost"))
        flm_facts_append (threats, "lost", json_incref (family));
      if (flm_json_find (family, "lost", "measure", "spectral_radius"))
        flm_facts_append (threats, "other_radius", json_incref (family));
      if (json_object_get (family, "_strength"))
        {
          flm_facts_append (threats, "rescaled", json_incref (family));
          flm_facts_widen (threats, "strength", flm_facts_number (family, "_strength"));
        }
      if (flm_facts_number (family, "unmixed") > 0)
        flm_facts_append (threats, "unmixed", json_incref (family));
      if (flm_facts_is (family, "kind", "supplied"))
        flm_facts_append (threats, "supplied", json_incref (family));
    }
  const FlmInference *inference = &facts->declaration->inference;
  for (size_t i = 0; i < inference->wiring_count; i++)
    if (inference->wiring[i].measured->spec.model.flm.time_constants == FLM_TIME_CONSTANTS_ORDERED)
      {
        g_autoptr (json_t) name = json_string (inference->wiring[i].measured->declared);
        add_once (threats, "ordered", name);
      }
}

/** A contrast is not matched for size if its better side has more connected parameters than
    matching would allow.  */

static void
find_in_contrast (const FlmFacts *facts, json_t *row, json_t *threats)
{
  const bool found = json_is_true (json_object_get (row, "_found"));
  const double better = flm_facts_number (flm_facts_condition (facts, row, "_better"), "connected");
  const double worse = flm_facts_number (flm_facts_condition (facts, row, "_worse"), "connected");
  const double excess = better / worse - 1;
  if (found && 100 * excess > FLM_MATCH_PERCENT)
    {
      flm_facts_append (threats, "larger", json_incref (row));
      raise_to (threats, "excess", excess);
    }
  if (found && json_is_true (json_object_get (row, "_one_null")))
    json_object_set_new (threats, "one_null", json_true ());
  if (!flm_facts_is (row, "_over", "seeds") && !flm_facts_is (row, "_verdict", "failed")
      && facts->declaration->seed_count > 0)
    json_object_set_new (threats, "untested", json_true ());
}

static void
find_in_comparisons (const FlmFacts *facts, json_t *threats)
{
  FLM_EACH_ROW (row, json_object_get (facts->root, "_comparisons"))
    {
      if (flm_facts_is (row, "_kind", "contrast"))
        find_in_contrast (facts, row, threats);
      else if (json_is_true (json_object_get (row, "_found"))
               && flm_member (facts->root, "_ranks.1")
               && !flm_member_text (row, "corrected_within"))
        json_object_set_new (threats, "uncorrected", json_true ());
      if (flm_facts_is (row, "_verdict", "powerless"))
        flm_facts_append (threats, "powerless", json_incref (row));
      if (flm_facts_is (row, "_verdict", "open") && !json_object_get (row, "_stopped")
          && !json_is_true (json_object_get (row, "_last"))
          && !json_is_true (json_object_get (row, "equivalent")) && row_index < MOST_POWERS)
        flm_facts_widen (threats, "detectable", flm_facts_detectable (facts, row));
    }
}

void
flm_facts_add_threats (const FlmFacts *facts)
{
  json_t *threats = json_object ();
  json_object_set_new (facts->root, "_threats", threats);
  FLM_EACH_ROW (run, json_object_get (facts->root, "runs"))
    if (json_is_string (json_object_get (run, "failure"))
        && !json_is_true (json_object_get (run, "_lost")))
      flm_facts_append (threats, "failed", json_incref (run));
  FLM_EACH_ROW (candidate, json_object_get (facts->root, "tuning"))
    FLM_EACH_ROW (setting, json_object_get (candidate, "at_edge"))
      {
        add_once (threats, "edge", flm_member (candidate, "shared_by.0"));
        add_once (threats, "edge_settings", setting);
      }
  find_unconverged (facts, threats);
  find_in_nulls (facts, threats);
  find_in_comparisons (facts, threats);
}
