/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared runs

    A run is a candidate with a seed.  It is trained here, unless a reference or an extension adopts
    it from another study.  */

#include "declaration/parts.h"

static bool
takes_seed (const FlmCondition *condition)
{
  return flm_traits (&condition->spec).is_network;
}

/* Reads the seeds, and gives the number of runs.  */
static size_t
read_seeds (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  size_t seeded = 0;
  for (size_t i = 0; i < declaration->candidate_count; i++)
    seeded += takes_seed (&declaration->candidates[i]);
  const FlmNode *node = seeded ? flm_yaml_require (yaml, reader->root, "seeds")
                               : flm_yaml_get (reader->root, "seeds");
  if (node)
    {
      const uint64_t *seeds
          = flm_declare_seeds (yaml, node, UINT32_MAX, FLM_MOST_SEEDS, &declaration->seed_count);
      declaration->seeds
          = flm_arena_allocate (yaml->arena, declaration->seed_count, sizeof (uint32_t));
      for (size_t i = 0; i < declaration->seed_count; i++)
        declaration->seeds[i] = (uint32_t)seeds[i];
    }
  const size_t runs = seeded * declaration->seed_count + declaration->candidate_count - seeded;
  if (runs > FLM_MOST_RUNS)
    flm_yaml_refuse (yaml, node, "the study has %zu runs, but the limit is %d", runs,
                     FLM_MOST_RUNS);
  return runs;
}

/** Some file systems take no notice of letter case or of how an accent is
    composed, and a study must survive being copied to one.  */

static void
check_distinct (FlmYaml *yaml, GHashTable *seen, const FlmRun *run)
{
  g_autofree char *folded = g_utf8_casefold (run->name, -1);
  char *key = g_utf8_normalize (folded, -1, G_NORMALIZE_DEFAULT);
  const FlmRun *other = g_hash_table_lookup (seen, key);
  if (other)
    flm_yaml_refuse (yaml, &(FlmNode){ .line = run->condition->line },
                     "the runs '%s' and '%s' could share a folder; rename a condition", other->name,
                     run->name);
  g_hash_table_insert (seen, key, (FlmRun *)run);
}

static void
list_runs (FlmYaml *yaml, FlmDeclaration *declaration)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  uint32_t index = 0;
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      FlmCondition *condition = &declaration->candidates[i];
      const bool seeded = takes_seed (condition);
      condition->first_run = index;
      condition->run_count = seeded ? (uint32_t)declaration->seed_count : 1;
      condition->spec.seed = seeded ? declaration->seeds[0] : 0;
      for (size_t j = 0; j < condition->run_count; j++, index++)
        {
          FlmRun *run = &declaration->runs[index];
          *run = (FlmRun){ condition->name, index, condition, condition->spec, false };
          if (seeded)
            {
              run->spec.seed = declaration->seeds[j];
              run->name = flm_arena_format (yaml->arena, "%s-s%u", condition->name, run->spec.seed);
            }
          check_distinct (yaml, seen, run);
        }
    }
}

/* Which of the study's seeds a reference adopts: those under NODE, or all.  */
static const bool *
read_adopted_seeds (FlmYaml *yaml, const FlmDeclaration *declaration, const FlmNode *node)
{
  bool *adopted = flm_arena_allocate (yaml->arena, declaration->seed_count, sizeof *adopted);
  for (size_t j = 0; j < declaration->seed_count; j++)
    adopted[j] = !node;
  size_t count = 0;
  const uint64_t *seeds
      = node ? flm_declare_seeds (yaml, node, UINT32_MAX, FLM_MOST_SEEDS, &count) : NULL;
  for (size_t i = 0; i < count && !yaml->error; i++)
    {
      size_t j = 0;
      while (j < declaration->seed_count && declaration->seeds[j] != seeds[i])
        j++;
      if (j < declaration->seed_count)
        adopted[j] = true;
      else
        flm_yaml_refuse (yaml, node, "%ju is not one of the study's seeds", (uintmax_t)seeds[i]);
    }
  return adopted;
}

/* ENDING is what a null and a grid add to the condition's NAME.  */
static const FlmAdoption *
adopt_as (FlmYaml *yaml, FlmAdoption adoption, const char *name, const char *ending)
{
  adoption.condition = flm_arena_format (yaml->arena, "%s%s", name, ending);
  return flm_arena_take (yaml->arena, g_memdup2 (&adoption, sizeof adoption));
}

static void
read_adoption (FlmDeclarationReader *reader, const FlmNode *node)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  const FlmConditionGroup *group = flm_declare_find (reader, node, node->key);
  const FlmNode *folder = node;
  if (node->kind != FLM_NODE_SCALAR)
    folder = flm_yaml_require (
        yaml, flm_yaml_map (yaml, node, FLM_WORDS ("study", "condition", "seeds", "identity")),
        "study");
  FlmAdoption shared = { .study = flm_yaml_line (yaml, folder, "") };
  shared.condition = flm_yaml_line (yaml, flm_yaml_get (node, "condition"), node->key);
  shared.identity = flm_declare_digest (yaml, flm_yaml_get (node, "identity"));
  flm_declare_check_name (yaml, node, shared.condition);
  const bool *adopted = read_adopted_seeds (yaml, declaration, flm_yaml_get (node, "seeds"));
  if (yaml->error)
    return;
  const FlmTuning *tuning = group->members->tuning;
  for (size_t i = 0; i < group->count; i++)
    for (uint32_t k = 0; k < (tuning ? tuning->candidate_count : 1); k++)
      {
        FlmCondition *candidate = flm_declaration_candidate (declaration, &group->members[i], k);
        if (candidate->adoption)
          flm_yaml_refuse (yaml, node, "'%s' is adopted twice", candidate->declared);
        candidate->adoption
            = adopt_as (yaml, shared, shared.condition, candidate->name + strlen (node->key));
        for (size_t j = 0; j < candidate->run_count; j++)
          declaration->runs[candidate->first_run + j].adopted
              = !takes_seed (candidate) || adopted[j];
      }
}

/** An extension adopts every run of an earlier study.  Which those are is known once it is prepared.  */

static void
read_extension (FlmYaml *yaml, const FlmNode *node, FlmDeclaration *declaration)
{
  const FlmNode *folder = node;
  if (node->kind != FLM_NODE_SCALAR)
    folder = flm_yaml_require (yaml, flm_yaml_map (yaml, node, FLM_WORDS ("study", "identity")),
                               "study");
  FlmAdoption earlier = { .study = flm_yaml_line (yaml, folder, ""), .inherited = true };
  for (size_t i = 0; i < declaration->candidate_count; i++)
    if (!declaration->candidates[i].adoption)
      declaration->candidates[i].adoption
          = adopt_as (yaml, earlier, declaration->candidates[i].name, "");
  earlier.identity = flm_declare_digest (yaml, flm_yaml_get (node, "identity"));
  declaration->extension = adopt_as (yaml, earlier, "", "");
}

void
flm_declare_runs (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  declaration->run_count = read_seeds (reader);
  if (yaml->error)
    return;
  declaration->runs = flm_arena_allocate (yaml->arena, declaration->run_count, sizeof (FlmRun));
  list_runs (yaml, declaration);
  const FlmNode *map = flm_yaml_map (yaml, flm_yaml_get (reader->root, "references"), NULL);
  for (const FlmNode *entry = map ? map->first : NULL; entry && !yaml->error; entry = entry->next)
    read_adoption (reader, entry);
  if (flm_yaml_get (reader->root, "extends"))
    read_extension (yaml, flm_yaml_get (reader->root, "extends"), declaration);
  flm_declaration_propagate (declaration);
}
