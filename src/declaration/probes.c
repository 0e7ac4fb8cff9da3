/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared probes

    Unless @code{conditions} names others, the probes apply to every network that is not a null:
    a family of nulls would multiply the work, and its classes of neurons mean little.  The
    defaults here are in no identity, so they are part of the format and must never change.  */

#include "declaration/parts.h"

enum
{
  RANDOM_SETS = 9,
  TOKENS = 16384,
  MOST_RANDOM_SETS = 1000,
  MOST_CONTEXTS = 32
};

static void
read_contexts (FlmYaml *yaml, const FlmNode *node, FlmProbes *probes)
{
  size_t count = 0;
  const FlmNode *item = flm_yaml_list (yaml, node, &count);
  if (count > MOST_CONTEXTS)
    flm_yaml_refuse (yaml, node, "at most %d lengths can be probed", MOST_CONTEXTS);
  for (uint32_t last = 0; item && !yaml->error; item = item->next)
    {
      const uint32_t tokens = flm_yaml_size (yaml, item, 1, FLM_MOST_CONTEXT, 1);
      if (tokens <= last)
        flm_yaml_refuse (yaml, item, "the lengths must rise, but %u follows %u", tokens, last);
      last = *FLM_APPEND (yaml->arena, probes->context) = tokens;
    }
}

static bool
can_be_probed (const FlmProbes *probes, const FlmCondition *condition)
{
  const FlmTraits traits = flm_traits (&condition->spec);
  return (probes->context.count > 0 && traits.is_network)
         || (probes->lesions && traits.reads_graph);
}

static void
read_conditions (FlmDeclarationReader *reader, const FlmNode *node, bool *probed)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmDeclaration *declaration = reader->declaration;
  for (size_t i = 0; !node && i < declaration->condition_count; i++)
    probed[i] = !declaration->conditions[i].spec.null
                && can_be_probed (&declaration->probes, &declaration->conditions[i]);
  size_t count = 0;
  for (const FlmNode *item = flm_yaml_list (yaml, node, &count); item; item = item->next)
    {
      const char *name = flm_yaml_line (yaml, item, "");
      const FlmConditionGroup *group = flm_declare_find (reader, item, name);
      if (group && !can_be_probed (&declaration->probes, group->members))
        flm_yaml_refuse (yaml, item, "none of these probes applies to '%s'", name);
      for (size_t i = 0; group && i < group->count; i++)
        probed[group->members[i].index] = true;
    }
}

void
flm_declare_probes (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  FlmProbes *probes = &declaration->probes;
  bool *probed = flm_arena_allocate (yaml->arena, declaration->condition_count, sizeof *probed);
  probes->applies = probed;
  const FlmNode *map
      = flm_yaml_map (yaml, flm_yaml_get (reader->root, "probes"),
                      FLM_WORDS ("lesions", "random_sets", "context", "tokens", "conditions"));
  if (!map)
    return;
  const FlmNode *lesions = flm_yaml_get (map, "lesions");
  const FlmNode *random_sets = flm_yaml_get (map, "random_sets");
  probes->lesions = flm_yaml_line (yaml, lesions, NULL);
  probes->random_sets = flm_yaml_size (yaml, random_sets, 1, MOST_RANDOM_SETS, RANDOM_SETS);
  probes->tokens = flm_yaml_size (yaml, flm_yaml_get (map, "tokens"), 1, INT32_MAX, TOKENS);
  read_contexts (yaml, flm_yaml_get (map, "context"), probes);
  if (!lesions && probes->context.count == 0)
    flm_yaml_refuse (yaml, map, "expected 'lesions', 'context' or both");
  if (random_sets && !lesions)
    flm_yaml_refuse (yaml, random_sets, "random sets are the controls of 'lesions'");
  read_conditions (reader, flm_yaml_get (map, "conditions"), probed);

  bool any = false, any_graph = false;
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      any = any || probed[i];
      any_graph
          = any_graph || (probed[i] && flm_traits (&declaration->conditions[i].spec).reads_graph);
    }
  if (lesions && !any_graph)
    flm_yaml_refuse (yaml, lesions, "no probed condition has neurons to silence");
  if (!any)
    flm_yaml_refuse (yaml, map, "there is no network to probe");
}
