/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared conditions

    A condition is an architecture and a set of switches.  Sizes are declared
    once, under @code{model}, because the conditions of an architecture must
    start from the same tensors.  A null with several seeds makes a family:
    one condition for each seed, all with the other switches alike.  */

#include "study/declaration-parts.h"

#include "model/ngram.h"

enum
{
  MOST_LISTED_NULLS = 4, /* a larger family is a crowd */
  MOST_WIDTH = 1 << 16,
  MOST_LAYERS = 256
};

static void
read_transformer (FlmYaml *yaml, const FlmNode *node, FlmBlueprint *sizes)
{
  const FlmNode *map
      = flm_yaml_map (yaml, node, FLM_WORDS ("width", "heads", "layers", "feed_forward", "window"));
  const uint32_t width = flm_yaml_size (yaml, flm_yaml_get (map, "width"), 2, MOST_WIDTH, 108);
  const uint32_t heads = flm_yaml_size (yaml, flm_yaml_get (map, "heads"), 1, MOST_WIDTH, 6);
  if (width % (2 * heads) != 0)
    flm_yaml_refuse (yaml, map, "a width of %u does not give each of %u heads an even share", width,
                     heads);
  sizes->transformer.width = width;
  sizes->transformer.heads = heads;
  sizes->transformer.layers = flm_yaml_size (yaml, flm_yaml_get (map, "layers"), 1, MOST_LAYERS, 2);
  sizes->transformer.feed_forward
      = flm_yaml_size (yaml, flm_yaml_get (map, "feed_forward"), 1, 4 * MOST_WIDTH, 2 * width);
  sizes->transformer.window = flm_yaml_size (yaml, flm_yaml_get (map, "window"), 1, MOST_WIDTH, 96);
}

static FlmBlueprint
read_sizes (FlmYaml *yaml, const FlmNode *node)
{
  const FlmNode *model
      = flm_yaml_map (yaml, node, FLM_WORDS ("embedding", "gru", "transformer", "ngram"));
  const FlmNode *gru = flm_yaml_map (yaml, flm_yaml_get (model, "gru"), FLM_WORDS ("hidden"));
  const FlmNode *ngram = flm_yaml_map (yaml, flm_yaml_get (model, "ngram"), FLM_WORDS ("context"));
  FlmBlueprint sizes = { 0 };
  sizes.embedding = flm_yaml_size (yaml, flm_yaml_get (model, "embedding"), 1, MOST_WIDTH, 96);
  sizes.gru.hidden = flm_yaml_size (yaml, flm_yaml_get (gru, "hidden"), 1, MOST_WIDTH, 200);
  sizes.ngram.context
      = flm_yaml_size (yaml, flm_yaml_get (ngram, "context"), 0, FLM_NGRAM_MOST_CONTEXT, 4);
  read_transformer (yaml, flm_yaml_get (model, "transformer"), &sizes);
  return sizes;
}

static void
check_keys (FlmYaml *yaml, const FlmNode *node, FlmArchitecture architecture)
{
  const char *const *sizes = FLM_WORDS ("embedding", "hidden", "width", "heads", "layers",
                                        "feed_forward", "window", "context");
  for (const char *const *size = sizes; *size; size++)
    if (flm_yaml_get (node, *size))
      flm_yaml_refuse (yaml, flm_yaml_get (node, *size),
                       "sizes are declared under 'model', for all conditions of an architecture");
  flm_yaml_map (yaml, node,
                FLM_WORDS ("architecture", "freeze", "lateral", "temporal", "slow",
                           flm_null_kind_name (FLM_NULL_REWIRE),
                           flm_null_kind_name (FLM_NULL_REWIRE_PROPOSALS),
                           flm_null_kind_name (FLM_NULL_SHUFFLE_WEIGHTS)));
  for (const FlmNode *entry = node->first; entry && !yaml->error; entry = entry->next)
    if (architecture != FLM_ARCHITECTURE_FLM && entry != flm_yaml_get (node, "architecture")
        && (architecture == FLM_ARCHITECTURE_NGRAM || entry != flm_yaml_get (node, "freeze")))
      flm_yaml_refuse (yaml, entry, "the architecture %s has no such switch",
                       flm_architecture_names[architecture]);
}

static FlmBlueprint
read_switches (FlmYaml *yaml, const FlmNode *node, FlmBlueprint blueprint)
{
  blueprint.architecture = flm_yaml_choice (yaml, flm_yaml_get (node, "architecture"),
                                            flm_architecture_names, FLM_ARCHITECTURE_FLM);
  check_keys (yaml, node, blueprint.architecture);
  const char *const *frozen = flm_yaml_texts (yaml, flm_yaml_get (node, "freeze"), flm_yaml_line);
  blueprint.frozen = *frozen ? frozen : NULL;
  const FlmNode *lateral = flm_yaml_get (node, "lateral");
  blueprint.flm.temporal = flm_yaml_flag (yaml, flm_yaml_get (node, "temporal"), true);
  blueprint.flm.lateral = flm_yaml_flag (yaml, lateral, blueprint.flm.temporal);
  blueprint.flm.slow = flm_yaml_flag (yaml, flm_yaml_get (node, "slow"), true);
  if (blueprint.flm.lateral && !blueprint.flm.temporal)
    flm_yaml_refuse (yaml, lateral, "with 'temporal: false' there is no state for edges to carry");
  return blueprint;
}

/* The entry of NODE that asks for a null, if one does.  */
static const FlmNode *
find_null (FlmYaml *yaml, const FlmNode *node, FlmNullKind *kind)
{
  const FlmNode *found = NULL;
  for (FlmNullKind candidate = 0; candidate < FLM_NULL_KINDS; candidate++)
    {
      const FlmNode *entry = flm_yaml_get (node, flm_null_kind_name (candidate));
      if (entry && found)
        flm_yaml_refuse (yaml, entry, "a condition has one null, and this has '%s' too",
                         found->key);
      else if (entry)
        {
          found = entry;
          *kind = candidate;
        }
    }
  return found;
}

static void
read_entry (FlmYaml *yaml, const FlmNode *node, FlmBlueprint sizes, GArray *conditions)
{
  flm_declare_check_name (yaml, node, node->key);
  FlmCondition condition = { .name = node->key, .line = node->line };
  condition.blueprint = read_switches (yaml, node, sizes);
  FlmNullKind kind = FLM_NULL_REWIRE;
  const FlmNode *null = find_null (yaml, node, &kind);
  size_t count = 1;
  const uint64_t *seeds
      = null ? flm_declare_seeds (yaml, null, INT64_MAX, FLM_MOST_CONDITIONS, &count) : NULL;
  if (conditions->len + count > FLM_MOST_CONDITIONS)
    flm_yaml_refuse (yaml, node, "more than %d conditions", FLM_MOST_CONDITIONS);
  for (size_t i = 0; i < count && !yaml->error; i++)
    {
      if (null)
        {
          FlmNull *member = flm_yaml_allocate (yaml, 1, sizeof *member);
          *member = (FlmNull){ kind, seeds[i] };
          condition.null = member;
        }
      if (null && null->kind != FLM_NODE_SCALAR)
        {
          condition.family = node->key;
          condition.crowd = count > MOST_LISTED_NULLS ? (uint32_t)count : 0;
          condition.name = flm_yaml_format (yaml, "%s-%ju", node->key, (uintmax_t)seeds[i]);
        }
      condition.index = conditions->len;
      g_array_append_val (conditions, condition);
    }
}

static FlmConditionGroup *
add_group (FlmDeclarationReader *reader, const char *name, FlmCondition *first, bool is_family)
{
  FlmConditionGroup *group = flm_yaml_allocate (&reader->yaml, 1, sizeof *group);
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

const FlmConditionGroup *
flm_declare_find (FlmDeclarationReader *reader, const FlmNode *node, const char *name)
{
  const FlmConditionGroup *group = g_hash_table_lookup (reader->groups, name);
  if (!group)
    flm_yaml_refuse_unknown (&reader->yaml, node, "condition", name,
                             (const char *const *)reader->names->pdata);
  return reader->yaml.error ? NULL : group;
}

static void
read_inventory (FlmDeclarationReader *reader, const FlmNode *node)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmConditionGroup *group = flm_declare_find (reader, node, node->key);
  if (!group || !flm_yaml_map (yaml, node, flm_count_names))
    return;
  if (group->members->blueprint.architecture == FLM_ARCHITECTURE_NGRAM)
    flm_yaml_refuse (yaml, node, "an n-gram has counts, not parameters");
  for (FlmCountKind kind = 0; kind < FLM_COUNT_KINDS; kind++)
    {
      const FlmNode *entry = flm_yaml_get (node, flm_count_names[kind]);
      uint64_t *count = flm_yaml_allocate (yaml, 1, sizeof *count);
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
  const FlmBlueprint sizes = read_sizes (yaml, flm_yaml_get (reader->root, "model"));
  const FlmNode *map
      = flm_yaml_map (yaml, flm_yaml_require (yaml, reader->root, "conditions"), NULL);
  if (map && map->count == 0)
    flm_yaml_refuse (yaml, map, "there is no condition; begin with 'full: {}'");
  g_autoptr (GArray) conditions = g_array_new (FALSE, FALSE, sizeof (FlmCondition));
  for (const FlmNode *entry = map ? map->first : NULL; entry && !yaml->error; entry = entry->next)
    read_entry (yaml, entry, sizes, conditions);
  if (yaml->error)
    return;
  reader->declaration->conditions
      = g_array_steal (conditions, &reader->declaration->condition_count);
  g_ptr_array_add (yaml->storage, reader->declaration->conditions);
  name_groups (reader);

  map = flm_yaml_map (yaml, flm_yaml_get (reader->root, "inventory"), NULL);
  for (const FlmNode *entry = map ? map->first : NULL; entry && !yaml->error; entry = entry->next)
    read_inventory (reader, entry);
}
