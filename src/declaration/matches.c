/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared matches

    A condition that @dfn{matches} another is sized to that one's connected parameters.  The sizes
    follow from the vocabulary and the graph, so preparation finds them.  The identity records them
    among its defaults, and they are read from there like any setting that the declaration leaves
    out.  */

#include "declaration/parts.h"

static bool
is_tuned (const FlmCondition *condition, const FlmSetting *setting, uint32_t aspects)
{
  if (condition->tuning)
    FLM_EACH (axis, condition->tuning->axes)
      if (*axis == setting || (*axis)->aspects & aspects)
        return true;
  return false;
}

/* The candidate of TARGET at the same point as CANDIDATE or, if all are of one size, its first.  */
static const FlmCondition *
find_target (FlmDeclarationReader *reader, const FlmNode *node, const FlmCondition *target,
             const FlmCondition *candidate)
{
  if (!is_tuned (target, NULL, FLM_ASPECT_START))
    return target->candidate;
  for (uint32_t k = 0; k < target->tuning->candidate_count; k++)
    {
      const FlmCondition *other = flm_declaration_candidate (reader->declaration, target, k);
      if (g_str_equal (other->name + strlen (other->declared),
                       candidate->name + strlen (candidate->declared)))
        return other;
    }
  flm_yaml_refuse (&reader->yaml, node,
                   "tuning changes the size of '%s', so the two need the same grid", target->name);
  return NULL;
}

static void
match_candidate (FlmDeclarationReader *reader, const FlmNode *entry, const FlmCondition *target,
                 FlmCondition *candidate)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmNode *node = flm_yaml_get (entry, "match"), *recorded = NULL;
  for (const FlmNode *sizes = reader->matched ? reader->matched->first : NULL; sizes;
       sizes = sizes->next)
    if (g_strcmp0 (sizes->key, candidate->name) == 0)
      recorded = sizes;
  candidate->match = find_target (reader, node, target, candidate);
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (flm_setting_sizes (row, &candidate->spec) && !is_tuned (candidate, &row->setting, 0)
        && !flm_declare_setting_node (entry, row->setting.key))
      {
        *FLM_APPEND (yaml->arena, candidate->sized) = &row->setting;
        const FlmNode *size = flm_yaml_get (recorded, row->setting.key);
        if (size)
          flm_declare_setting (yaml, size, &row->setting, &candidate->spec);
      }
  if (candidate->sized.count == 0)
    flm_yaml_refuse (yaml, node, "the condition has no size that is left to be matched");
  flm_declare_layer (yaml, entry, &candidate->spec);
}

void
flm_declare_matches (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FLM_EACH_ENTRY (entry, reader)
    {
      const FlmNode *node = flm_yaml_get (entry, "match");
      const FlmConditionGroup *group = g_hash_table_lookup (reader->groups, entry->key);
      const FlmConditionGroup *target
          = node ? flm_declare_find (reader, node, flm_yaml_line (yaml, node, "")) : NULL;
      if (!target)
        continue;
      if (!flm_traits (&target->members->spec).is_network)
        flm_yaml_refuse (yaml, node, "an n-gram has counts, not parameters");
      const FlmTuning *tuning = group->members->tuning;
      for (size_t i = 0; i < group->count; i++)
        for (uint32_t k = 0; k < (tuning ? tuning->candidate_count : 1); k++)
          match_candidate (reader, entry, target->members,
                           flm_declaration_candidate (reader->declaration, &group->members[i], k));
    }
  for (size_t i = 0; i < reader->declaration->candidate_count; i++)
    {
      const FlmCondition *candidate = &reader->declaration->candidates[i];
      if (candidate->match && candidate->match->match)
        flm_yaml_refuse (yaml, &(FlmNode){ .line = candidate->line },
                         "'%s' matches '%s', which has no size of its own", candidate->declared,
                         candidate->match->declared);
    }
}
