/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making a choice

    Scores are summed in rising order, so that not even rounding depends on which graph is the
    measured one.  */

#include "store/choice.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

static const FlmRunSpec *
spec_of (const FlmDeclaration *declaration, const FlmTuning *tuning, uint32_t number)
{
  const FlmCondition *first = &declaration->conditions[tuning->conditions.items[0]];
  return &flm_declaration_candidate (declaration, first, number)->spec;
}

static FlmCandidateResult
assess (const FlmDeclaration *declaration, const FlmTuning *tuning, uint32_t number,
        const double *validation, FlmArena *arena)
{
  FlmCandidateResult result = { .settings = flm_arena_take_json (arena, json_object ()) };
  FLM_EACH (axis, tuning->axes)
    {
      g_autofree char *value = flm_setting_to_text (*axis, spec_of (declaration, tuning, number));
      json_object_set_new (result.settings, (*axis)->key, json_string (value));
    }
  doubleList scores = { 0 };
  FLM_EACH (index, tuning->conditions)
    {
      const FlmCondition *candidate
          = flm_declaration_candidate (declaration, &declaration->conditions[*index], number);
      for (uint32_t i = candidate->first_run; i < candidate->first_run + candidate->run_count; i++)
        if (isnan (validation[i]))
          result.failed_runs++;
        else
          *FLM_APPEND (arena, scores) = validation[i];
    }
  gsl_sort (scores.items, 1, scores.count);
  result.validation_bits_per_byte
      = scores.count ? flm_mean (scores.items, scores.count) : (double)NAN;
  return result;
}

static bool
is_better (const FlmCandidateResult *first, const FlmCandidateResult *second)
{
  return first->failed_runs != second->failed_runs
             ? first->failed_runs < second->failed_runs
             : first->validation_bits_per_byte < second->validation_bits_per_byte;
}

/** A winner is at an edge of the grid if, along a numerical axis, it beats every candidate with
    another value and those all lie on one side.  A value at the end of its range is no edge.  */

static bool
is_at_edge (const FlmDeclaration *declaration, const FlmTuning *tuning,
            const FlmChoiceRecord *choice, const FlmSetting *axis)
{
  if (axis->words || (axis->kind != FLM_SETTING_REAL && axis->kind != FLM_SETTING_WHOLE))
    return false;
  const double own = flm_setting_number (axis, spec_of (declaration, tuning, choice->winner));
  bool closed_below = own <= axis->least, closed_above = own >= axis->most || own < axis->least;
  for (uint32_t k = 0; k < tuning->candidate_count; k++)
    {
      const double other = flm_setting_number (axis, spec_of (declaration, tuning, k));
      if (other != own
          && !is_better (&choice->candidates.items[choice->winner], &choice->candidates.items[k]))
        return false;
      closed_below |= other < own && other >= axis->least;
      closed_above |= other > own;
    }
  return !closed_below || !closed_above;
}

FlmChoiceRecord
flm_choice_make (const FlmDeclaration *declaration, const FlmTuning *tuning,
                 const double *validation, FlmArena *arena)
{
  FlmChoiceRecord choice = { 0 };
  FLM_EACH (index, tuning->conditions)
    *FLM_APPEND (arena, choice.conditions) = declaration->conditions[*index].name;
  for (uint32_t k = 0; k < tuning->candidate_count; k++)
    {
      const FlmCandidateResult result = assess (declaration, tuning, k, validation, arena);
      *FLM_APPEND (arena, choice.candidates) = result;
      if (is_better (&result, &choice.candidates.items[choice.winner]))
        choice.winner = k;
    }
  FLM_EACH (axis, tuning->axes)
    if (is_at_edge (declaration, tuning, &choice, *axis))
      *FLM_APPEND (arena, choice.at_edge) = (*axis)->key;
  return choice;
}
