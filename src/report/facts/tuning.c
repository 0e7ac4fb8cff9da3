/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The grids of tuning

    A grid is known from the declaration, so a registration has it too.  The selection adds each
    candidate's validation score, the winner, and the settings in which that lies at an edge.  */

#include "report/facts/parts.h"

static json_t *
name_groups (const FlmDeclaration *declaration, const FlmTuning *tuning)
{
  json_t *names = json_array ();
  FLM_EACH (index, tuning->conditions)
    {
      const FlmCondition *condition = &declaration->conditions[*index];
      g_autoptr (json_t) name = json_string (condition->family ?: condition->name);
      if (!flm_facts_contains (names, name))
        json_array_append (names, name);
    }
  return names;
}

/** A figure has the first setting of a grid along its axis, and a curve for each choice of the
    others.  */

static void
add_candidate (const FlmFacts *facts, const FlmTuning *tuning, uint32_t number, json_t *names,
               json_t *choice)
{
  const FlmCondition *candidate = flm_declaration_candidate (
      facts->declaration, &facts->declaration->conditions[tuning->conditions.items[0]], number);
  json_t *row
      = json_pack ("{ss ss sO s[] s[] s[] s[]}", "condition", candidate->declared, "candidate",
                   candidate->name, "shared_by", names, "settings", "values", "_axes", "_others");
  FLM_EACH (axis, tuning->axes)
    {
      json_t *trait = json_pack ("{ss so}", "key", (*axis)->key, "value",
                                 flm_setting_to_json (*axis, &candidate->spec));
      flm_facts_append (row, "_axes", trait);
      flm_facts_append (row, "settings", json_string ((*axis)->key));
      flm_facts_append (row, "values", json_incref (json_object_get (trait, "value")));
      if (axis > tuning->axes.items)
        flm_facts_append (row, "_others", json_incref (trait));
    }
  flm_facts_copy (row, json_array_get (json_object_get (choice, "candidates"), number),
                  "validation_bits_per_byte failed_runs");
  const bool won = flm_facts_number (choice, "winner") == number;
  json_object_set_new (row, "winner", choice ? json_boolean (won) : json_null ());
  flm_facts_copy (row, won ? choice : NULL, "at_edge");
  flm_facts_add (facts, "tuning", row);
}

void
flm_facts_add_tuning (const FlmFacts *facts)
{
  json_t *choices = json_object_get (facts->audit->selection, "tuning");
  for (size_t i = 0; i < facts->declaration->tunings.count; i++)
    {
      const FlmTuning *tuning = facts->declaration->tunings.items[i];
      g_autoptr (json_t) names = name_groups (facts->declaration, tuning);
      for (uint32_t number = 0; number < tuning->candidate_count; number++)
        add_candidate (facts, tuning, number, names, json_array_get (choices, i));
    }

  /* The marks of a curve must follow each other, in the order of the axis.  */
  g_autoptr (json_t) rising
      = flm_facts_sorted (json_object_get (facts->root, "tuning"), "values.0");
  g_autoptr (json_t) curves = json_array ();
  FLM_EACH_ROW (row, rising)
    {
      g_autoptr (json_t) curve = flm_facts_copy (json_object (), row, "condition _others");
      if (!flm_facts_contains (curves, curve))
        json_array_append (curves, curve);
    }
  FLM_EACH_ROW (curve, curves)
    FLM_EACH_ROW (row, rising)
      if (flm_facts_is (row, "condition", flm_facts_string (curve, "condition"))
          && json_equal (json_object_get (row, "_others"), json_object_get (curve, "_others")))
        flm_facts_add (facts, "_tuning_curves", json_incref (row));
}
