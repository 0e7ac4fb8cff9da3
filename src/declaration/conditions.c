/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared conditions

    A condition is the study's settings with some of its own laid over them, such as an architecture
    or a switch.  A null with several seeds makes a family:
    one condition for each seed, all with the other switches alike.  */

#include "declaration/parts.h"

enum
{
  MOST_LISTED_NULLS = 4 /* a larger family is summed up in tables */
};

/* Refuses each key of NODE that the architecture of SPEC has no use for.  */
static void
check_keys (FlmYaml *yaml, const FlmNode *node, const FlmRunSpec *spec, const FlmNode *null)
{
  const char *architecture = flm_architecture_names[spec->model.architecture];
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    {
      const char *key = row->setting.key, *dot = strrchr (key, '.');
      const FlmNode *misplaced = dot ? flm_yaml_get (node, dot + 1) : NULL;
      const FlmNode *entry = flm_declare_setting_node (node, key);
      if (misplaced && !(row->setting.aspects & FLM_ASPECT_RULE))
        flm_yaml_refuse (yaml, misplaced, "this stands under '%.*s', as in its key %s",
                         (int)strcspn (key, "."), key, key);
      else if (entry && !flm_setting_applies (row, spec))
        flm_yaml_refuse (yaml, entry, "the architecture %s has no such %s", architecture,
                         dot ? "setting" : "switch");
    }
  const FlmNode *wiring = null ?: flm_yaml_get (node, "graph");
  if (wiring && !flm_traits (spec).reads_graph)
    flm_yaml_refuse (yaml, wiring, "the architecture %s reads no graph", architecture);
  const FlmNames others
      = flm_declare_null_keys (yaml, FLM_WORDS ("title", "graph", "tune", "match"));
  flm_yaml_map (yaml, node, flm_declare_keys (yaml, "", others));
}

static void
read_entry (FlmDeclarationReader *reader, const FlmNode *node, GArray *conditions)
{
  FlmYaml *yaml = &reader->yaml;
  flm_declare_check_name (yaml, node, node->key);
  FlmCondition condition = { .name = node->key, .line = node->line };
  condition.title = flm_yaml_line (yaml, flm_yaml_get (node, "title"), NULL);
  condition.spec = flm_declare_spec (yaml, node, reader->shared);
  const FlmDeclaredNulls nulls = flm_declare_nulls (reader, node);
  check_keys (yaml, node, &condition.spec, nulls.node);
  if (flm_traits (&condition.spec).reads_graph)
    condition.spec.graph = flm_declare_graph_choice (reader, flm_yaml_get (node, "graph"));
  const size_t count = nulls.node ? nulls.members.count : 1;
  if (conditions->len + count > FLM_MOST_CONDITIONS)
    flm_yaml_refuse (yaml, node, "more than %d conditions", FLM_MOST_CONDITIONS);
  for (size_t i = 0; i < count && !yaml->error; i++)
    {
      condition.spec.null = nulls.node ? &nulls.members.items[i] : NULL;
      if (nulls.is_family)
        {
          condition.family = node->key;
          condition.large_family = count > MOST_LISTED_NULLS ? (uint32_t)count : 0;
          condition.name = flm_arena_format (yaml->arena, "%s-%ju", node->key,
                                             (uintmax_t)nulls.members.items[i].seed);
        }
      condition.index = conditions->len;
      g_array_append_val (conditions, condition);
    }
}

static FlmConditionGroup *
add_group (FlmDeclarationReader *reader, const char *name, FlmCondition *first, bool is_family)
{
  FlmConditionGroup *group = flm_arena_allocate (reader->yaml.arena, 1, sizeof *group);
  *group = (FlmConditionGroup){ first, is_family ? 0 : 1, is_family };
  if (!g_hash_table_insert (reader->groups, (char *)name, group))
    flm_yaml_refuse (&reader->yaml, &(FlmNode){ .line = first->line },
                     "'%s' names both a condition and a member of a family", name);
  if (is_family || !first->family)
    g_ptr_array_add (reader->names, (char *)name);
  return group;
}

static void
name_groups (FlmDeclarationReader *reader)
{
  FlmConditionGroup *family = NULL;
  for (size_t i = 0; i < reader->declaration->condition_count; i++)
    {
      FlmCondition *condition = &reader->declaration->conditions[i];
      add_group (reader, condition->name, condition, false);
      if (!condition->family)
        continue;
      if (!family || family->members->family != condition->family)
        family = add_group (reader, condition->family, condition, true);
      family->count++;
    }
}

static void
read_inventory (FlmDeclarationReader *reader, const FlmNode *node)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmConditionGroup *group = flm_declare_find (reader, node, node->key);
  if (!group || !flm_yaml_map (yaml, node, flm_count_names))
    return;
  if (!flm_traits (&group->members->spec).is_network)
    flm_yaml_refuse (yaml, node, "an n-gram has counts, not parameters");
  for (FlmCountKind kind = 0; kind < FLM_COUNT_KINDS; kind++)
    {
      const FlmNode *entry = flm_yaml_get (node, flm_count_names[kind]);
      uint64_t *count = flm_arena_allocate (yaml->arena, 1, sizeof *count);
      *count = flm_yaml_whole (yaml, entry, 0, INT64_MAX, 0);
      for (size_t i = 0; entry && i < group->count; i++)
        {
          if (group->members[i].inventory[kind])
            flm_yaml_refuse (yaml, entry, "declared for both a family and its member");
          group->members[i].inventory[kind] = count;
        }
    }
}

void
flm_declare_conditions (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;

  const FlmNode *map
      = flm_yaml_map (yaml, flm_yaml_require (yaml, reader->root, "conditions"), NULL);
  if (map && map->count == 0)
    flm_yaml_refuse (yaml, map, "there is no condition; begin with 'full: {}'");
  g_autoptr (GArray) conditions = g_array_new (FALSE, FALSE, sizeof (FlmCondition));
  for (const FlmNode *entry = map ? map->first : NULL; entry && !yaml->error; entry = entry->next)
    read_entry (reader, entry, conditions);
  if (yaml->error)
    return;
  reader->declaration->conditions
      = g_array_steal (conditions, &reader->declaration->condition_count);
  flm_arena_take (yaml->arena, reader->declaration->conditions);
  name_groups (reader);

  map = flm_yaml_map (yaml, flm_yaml_get (reader->root, "inventory"), NULL);
  for (const FlmNode *entry = map ? map->first : NULL; entry && !yaml->error; entry = entry->next)
    read_inventory (reader, entry);
}
