/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding conditions and runs

    A study has at most some thousands of conditions, in a few classes, so plain searches serve.  */

#include "declaration/declaration.h"

const char *const flm_count_names[] = { "allocated", "trainable", "frozen", "connected", NULL };

const FlmCondition *
flm_declaration_condition (const FlmDeclaration *declaration, const char *name)
{
  for (size_t i = 0; i < declaration->condition_count; i++)
    if (strcmp (declaration->conditions[i].name, name) == 0)
      return &declaration->conditions[i];
  for (size_t i = 0; i < declaration->candidate_count; i++)
    if (strcmp (declaration->candidates[i].name, name) == 0)
      return &declaration->candidates[i];
  return NULL;
}

const FlmRun *
flm_declaration_run (const FlmDeclaration *declaration, const char *name)
{
  for (size_t i = 0; i < declaration->run_count; i++)
    if (strcmp (declaration->runs[i].name, name) == 0)
      return &declaration->runs[i];
  return NULL;
}

const FlmRun *
flm_declaration_run_of (const FlmDeclaration *declaration, const FlmCondition *condition,
                        size_t seed_index)
{
  const FlmRun *first = &declaration->runs[condition->first_run];
  return flm_traits (&first->spec).is_network ? first + seed_index : first;
}

FlmCondition *
flm_declaration_candidate (const FlmDeclaration *declaration, const FlmCondition *condition,
                           uint32_t number)
{
  return &declaration
              ->candidates[condition->first_candidate + number * condition->candidate_stride];
}

static void
take_on (FlmCondition *condition, const FlmCondition *candidate)
{
  if (condition != candidate)
    *condition = *candidate;
  condition->name = candidate->declared;
}

void
flm_declaration_choose (FlmDeclaration *declaration, const FlmTuning *tuning, uint32_t number)
{
  FLM_EACH (index, tuning->conditions)
    {
      FlmCondition *condition = &declaration->conditions[*index];
      take_on (condition, flm_declaration_candidate (declaration, condition, number));
    }
}

bool
flm_declaration_has_chosen (const FlmDeclaration *declaration, const FlmRun *run)
{
  return declaration->conditions[run->condition->index].candidate == run->condition;
}

void
flm_declaration_propagate (FlmDeclaration *declaration)
{
  for (size_t i = 0; i < declaration->run_count; i++)
    declaration->runs[i].spec.model = declaration->runs[i].condition->spec.model;
  for (size_t i = 0; i < declaration->condition_count; i++)
    take_on (&declaration->conditions[i], declaration->conditions[i].candidate);
}

const FlmRunSpec *
flm_declaration_lead (const FlmDeclaration *declaration)
{
  for (size_t i = 0; i < declaration->candidate_count; i++)
    if (flm_traits (&declaration->candidates[i].spec).is_network)
      return &declaration->candidates[i].spec;
  return &declaration->candidates->spec;
}

const FlmCondition *
flm_declaration_scaling (const FlmDeclaration *declaration, uint32_t graph, const FlmNull *null)
{
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      const FlmRunSpec *spec = &declaration->candidates[i].spec;
      if (flm_traits (spec).reads_graph && spec->model.flm.radius > 0 && spec->graph == graph
          && (!null || flm_null_equal (spec->null, null)))
        return &declaration->candidates[i];
    }
  return NULL;
}

FlmPartition
flm_declaration_partition (const FlmDeclaration *declaration, uint32_t aspects, FlmArena *arena)
{
  FlmPartition classes = { 0 };
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      const FlmCondition *condition = &declaration->candidates[i];
      if (!flm_traits (&condition->spec).is_network && !(aspects & FLM_ASPECT_SWITCH))
        continue;
      FlmConditionClass *own = NULL;
      FLM_EACH (class, classes)
        if (!own && !flm_spec_difference (&class->first->spec, &condition->spec, aspects)
            && (class->first->spec.graph == condition->spec.graph || !(aspects & FLM_ASPECT_START)))
          own = class;
      if (!own)
        *(own = FLM_APPEND (arena, classes)) = (FlmConditionClass){ .first = condition };
      *FLM_APPEND (arena, own->names) = condition->name;
    }
  return classes;
}

bool
flm_condition_blame (const FlmDeclaration *declaration, const FlmCondition *condition,
                     GError **error)
{
  g_prefix_error (error, "%s:%u: condition '%s': ", declaration->source, condition->line,
                  condition->name);
  return false;
}
