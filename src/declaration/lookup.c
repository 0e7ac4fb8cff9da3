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

const FlmRunSpec *
flm_declaration_lead (const FlmDeclaration *declaration)
{
  for (size_t i = 0; i < declaration->condition_count; i++)
    if (flm_traits (&declaration->conditions[i].spec).is_network)
      return &declaration->conditions[i].spec;
  return &declaration->conditions->spec;
}

const FlmCondition *
flm_declaration_scaling (const FlmDeclaration *declaration, uint32_t graph, const FlmNull *null)
{
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmRunSpec *spec = &declaration->conditions[i].spec;
      if (flm_traits (spec).reads_graph && spec->model.flm.radius > 0 && spec->graph == graph
          && (!null || flm_null_equal (spec->null, null)))
        return &declaration->conditions[i];
    }
  return NULL;
}

FlmPartition
flm_declaration_partition (const FlmDeclaration *declaration, uint32_t aspects, FlmArena *arena)
{
  FlmPartition classes = { 0 };
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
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
