/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Names, digests and seeds

    These kinds of value stand in several parts of a declaration, and are read alike in each.  */

#include "declaration/parts.h"

enum
{
  LONGEST_NAME = 100
};

void
flm_declare_check_name (FlmYaml *yaml, const FlmNode *node, const char *name)
{
  if (!*name || *name == '.' || strchr (name, '/') || strlen (name) > LONGEST_NAME)
    flm_yaml_refuse (yaml, node,
                     "a name becomes part of a file's name, so it has 1 to %d bytes, no '/' and "
                     "no '.' at its start",
                     LONGEST_NAME);
}

const FlmDigest *
flm_declare_digest (FlmYaml *yaml, const FlmNode *node)
{
  if (!node)
    return NULL;
  FlmDigest *digest = flm_arena_allocate (yaml->arena, 1, sizeof *digest);
  if (!flm_digest_parse (flm_yaml_line (yaml, node, ""), digest))
    flm_yaml_refuse (yaml, node, "expected a SHA-256 digest of 64 hexadecimal digits");
  return digest;
}

static uint64_t *
read_seed_range (FlmYaml *yaml, const FlmNode *node, uint64_t most, uint32_t most_count,
                 size_t *count)
{
  flm_yaml_map (yaml, node, FLM_WORDS ("first", "count"));
  *count = flm_yaml_size (yaml, flm_yaml_require (yaml, node, "count"), 1, most_count, 1);
  const uint64_t first
      = flm_yaml_whole (yaml, flm_yaml_require (yaml, node, "first"), 0, most - (*count - 1), 0);
  uint64_t *seeds = flm_arena_allocate (yaml->arena, *count, sizeof *seeds);
  for (size_t i = 0; i < *count; i++)
    seeds[i] = first + i;
  return seeds;
}

uint64_t *
flm_declare_seeds (FlmYaml *yaml, const FlmNode *node, uint64_t most, uint32_t most_count,
                   size_t *count)
{
  if (node->kind == FLM_NODE_MAP)
    return read_seed_range (yaml, node, most, most_count, count);
  const FlmNode *item = flm_yaml_list (yaml, node, count);
  if (*count < 1 || *count > most_count)
    flm_yaml_refuse (yaml, node, "expected from 1 to %u seeds", most_count);
  uint64_t *seeds = flm_arena_allocate (yaml->arena, *count, sizeof *seeds);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (uint64_t *seed = seeds; item && !yaml->error; item = item->next, seed++)
    {
      *seed = flm_yaml_whole (yaml, item, 0, most, 0);
      if (!g_hash_table_add (seen, seed))
        flm_yaml_refuse (yaml, item, "the seed %ju is repeated", (uintmax_t)*seed);
    }
  return seeds;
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
