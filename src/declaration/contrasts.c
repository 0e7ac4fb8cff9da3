/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared contrasts and inference

    What will be compared, and by which test, is fixed with the rest.  A test
    that could not be made as declared is refused now, before it costs any
    training.  */

#include "declaration/parts.h"

#include "stats/bootstrap.h"
#include "stats/inference.h"

typedef struct
{
  const FlmConditionGroup *first, *second;
} Pair;

static bool
read_pair (FlmDeclarationReader *reader, const FlmNode *node, Pair *pair)
{
  FlmYaml *yaml = &reader->yaml;
  if (node->kind != FLM_NODE_LIST || node->count != 2)
    flm_yaml_refuse (yaml, node, "expected a list of pairs, as in [[full, no_lateral]]");
  if (yaml->error)
    return false;
  pair->first = flm_declare_find (reader, node->first, flm_yaml_line (yaml, node->first, ""));
  pair->second = flm_declare_find (reader, node->last, flm_yaml_line (yaml, node->last, ""));
  return pair->first && pair->second;
}

static bool
have_same_nulls (const FlmConditionGroup *first, const FlmConditionGroup *second)
{
  return first->count == second->count
         && flm_declare_same_nulls (first->members, second->members, first->count);
}

/** A condition against a family is set against each member.  Two families are
    set against each other graph by graph.  */

static void
spell_out (FlmYaml *yaml, const FlmNode *node, Pair pair, GArray *contrasts, GHashTable *seen)
{
  if (pair.first->is_family && pair.second->is_family && !have_same_nulls (pair.first, pair.second))
    flm_yaml_refuse (yaml, node, "two families can be compared only if they have the same nulls");
  for (size_t i = 0; i < MAX (pair.first->count, pair.second->count) && !yaml->error; i++)
    {
      const FlmContrast contrast = { &pair.first->members[pair.first->is_family ? i : 0],
                                     &pair.second->members[pair.second->is_family ? i : 0] };
      const uint32_t low = MIN (contrast.first->index, contrast.second->index);
      const uint32_t high = MAX (contrast.first->index, contrast.second->index);
      if (low == high)
        flm_yaml_refuse (yaml, node, "'%s' is compared with itself", contrast.first->name);
      if (!g_hash_table_add (seen, GUINT_TO_POINTER (high * FLM_MOST_CONDITIONS + low)))
        flm_yaml_refuse (yaml, node, "'%s' and '%s' are compared twice", contrast.first->name,
                         contrast.second->name);
      g_array_append_val (contrasts, contrast);
    }
}

/* ROOM is how many more contrasts the study may have.  */
static FlmContrastFamily
read_family (FlmDeclarationReader *reader, const FlmNode *node, const char *name, size_t room)
{
  FlmYaml *yaml = &reader->yaml;
  g_autoptr (GArray) contrasts = g_array_new (FALSE, FALSE, sizeof (FlmContrast));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  size_t count = 0;
  Pair pair;
  for (const FlmNode *item = flm_yaml_list (yaml, node, &count);
       item && read_pair (reader, item, &pair); item = item->next)
    {
      spell_out (yaml, item, pair, contrasts, seen);
      if (contrasts->len > room)
        flm_yaml_refuse (yaml, item, "more than %d contrasts", FLM_MOST_CONTRASTS);
    }
  if (count == 0 || !*name)
    flm_yaml_refuse (yaml, node, "a family of contrasts has a name and at least one pair");
  FlmContrastFamily family = { .name = name };
  family.contrasts = g_array_steal (contrasts, &family.count);
  flm_arena_take (yaml->arena, family.contrasts);
  return family;
}

void
flm_declare_contrasts (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  const FlmNode *node = flm_yaml_get (reader->root, "contrasts");
  declaration->families
      = flm_arena_allocate (yaml->arena, node ? node->count : 0, sizeof (FlmContrastFamily));
  size_t room = FLM_MOST_CONTRASTS;
  if (node && node->kind == FLM_NODE_LIST && node->count > 0)
    declaration->families[declaration->family_count++]
        = read_family (reader, node, "primary", room);
  else if (node && node->kind != FLM_NODE_LIST && flm_yaml_map (yaml, node, NULL))
    for (const FlmNode *entry = node->first; entry && !yaml->error; entry = entry->next)
      {
        FlmContrastFamily *family = &declaration->families[declaration->family_count++];
        *family = read_family (reader, entry, entry->key, room);
        room -= family->count;
      }

  const FlmNode *bootstrap
      = flm_yaml_map (yaml, flm_yaml_get (reader->root, "bootstrap"), FLM_WORDS ("draws", "seed"));
  if (declaration->family_count > 0 && !bootstrap)
    flm_yaml_refuse (yaml, node, "their intervals need a seed, as in 'bootstrap: {seed: 31415}'");
  declaration->bootstrap_draws
      = flm_yaml_size (yaml, flm_yaml_get (bootstrap, "draws"), FLM_BOOTSTRAP_LEAST_DRAWS,
                       FLM_BOOTSTRAP_MOST_DRAWS, FLM_BOOTSTRAP_DEFAULT_DRAWS);
  declaration->bootstrap_seed
      = flm_yaml_whole (yaml, flm_yaml_require (yaml, bootstrap, "seed"), 0, INT64_MAX, 0);
}

static const FlmWiringTest *
find_wiring_test (const FlmInference *inference, const FlmConditionGroup *family)
{
  for (size_t i = 0; family->is_family && i < inference->wiring_count; i++)
    if (inference->wiring[i].nulls == family->members)
      return &inference->wiring[i];
  return NULL;
}

static void
read_wiring (FlmDeclarationReader *reader, const FlmNode *node)
{
  FlmYaml *yaml = &reader->yaml;
  FlmInference *inference = &reader->declaration->inference;
  size_t count = 0;
  const FlmNode *item = flm_yaml_list (yaml, node, &count);
  inference->wiring = flm_arena_allocate (yaml->arena, count, sizeof (FlmWiringTest));
  for (Pair pair; item && read_pair (reader, item, &pair); item = item->next)
    {
      const FlmCondition *measured = pair.first->members;
      const FlmCondition *nulls = pair.second->members;
      const FlmSetting *difference
          = flm_spec_difference (&measured->spec, &nulls->spec, FLM_ASPECT_ALL);
      if (measured->spec.null || !pair.second->is_family)
        flm_yaml_refuse (yaml, item, "expected a condition without a null, then a family of nulls");
      else if (measured->spec.graph != nulls->spec.graph)
        flm_yaml_refuse (yaml, item, "'%s' are nulls of another graph than that of '%s'",
                         nulls->family, measured->name);
      else if (difference)
        flm_yaml_refuse (yaml, item, "'%s' and '%s' differ in '%s', not only in their graphs",
                         measured->name, nulls->family, difference->key);
      else if (measured->tuning != nulls->tuning || measured->match != nulls->match)
        flm_yaml_refuse (yaml, item, "'%s' and '%s' must be tuned and matched alike",
                         measured->name, nulls->family);
      else if (!measured->spec.model.flm.lateral)
        flm_yaml_refuse (yaml, item, "'%s' does not use the graph's edges", measured->name);
      else if (find_wiring_test (inference, pair.second))
        flm_yaml_refuse (yaml, item, "'%s' is tested twice", nulls->family);
      inference->wiring[inference->wiring_count++]
          = (FlmWiringTest){ measured, nulls->family, nulls, pair.second->count };
    }
}

static void
read_interactions (FlmDeclarationReader *reader, const FlmNode *node)
{
  FlmYaml *yaml = &reader->yaml;
  FlmInference *inference = &reader->declaration->inference;
  size_t count = 0;
  const FlmNode *item = flm_yaml_list (yaml, node, &count);
  inference->interactions = flm_arena_allocate (yaml->arena, count, sizeof (FlmInteraction));
  for (Pair pair; item && read_pair (reader, item, &pair); item = item->next)
    {
      const FlmInteraction interaction
          = { find_wiring_test (inference, pair.first), find_wiring_test (inference, pair.second) };
      if (!interaction.first || !interaction.second || interaction.first == interaction.second)
        flm_yaml_refuse (yaml, item, "expected two families of nulls that stand under 'wiring'");
      else if (!have_same_nulls (pair.first, pair.second))
        flm_yaml_refuse (yaml, item, "the two families must have the same nulls");
      inference->interactions[inference->interaction_count++] = interaction;
    }
}

static void
read_holm (FlmYaml *yaml, const FlmNode *node, FlmDeclaration *declaration)
{
  const char **names
      = flm_arena_allocate (yaml->arena, declaration->family_count + 1, sizeof *names);
  for (size_t i = 0; i < declaration->family_count; i++)
    names[i] = declaration->families[i].name;
  size_t count = 0;
  for (const FlmNode *item = flm_yaml_list (yaml, node, &count); item && !yaml->error;
       item = item->next)
    {
      const char *name = flm_yaml_line (yaml, item, "");
      size_t i = 0;
      while (names[i] && strcmp (names[i], name) != 0)
        i++;
      if (names[i])
        declaration->families[i].holm = true;
      else
        flm_yaml_refuse_unknown (yaml, item, "family of contrasts", name, names);
    }
  if (count > 0 && !declaration->inference.seed_interval)
    flm_yaml_refuse (yaml, node, "the tests to correct come from 'seed_interval: true'");
}

void
flm_declare_inference (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  FlmInference *inference = &declaration->inference;
  const FlmNode *map = flm_yaml_map (
      yaml, flm_yaml_get (reader->root, "inference"),
      FLM_WORDS ("seed_interval", "holm", "equivalence_margin", "wiring", "interactions", "ranks"));
  const FlmNode *interval = flm_yaml_get (map, "seed_interval");
  const FlmNode *margin = flm_yaml_get (map, "equivalence_margin");
  inference->seed_interval = flm_yaml_flag (yaml, interval, false);
  inference->equivalence_margin = flm_yaml_positive (yaml, margin, 8, 0);
  read_holm (yaml, flm_yaml_get (map, "holm"), declaration);
  read_wiring (reader, flm_yaml_get (map, "wiring"));
  read_interactions (reader, flm_yaml_get (map, "interactions"));

  if (inference->seed_interval && declaration->family_count == 0)
    flm_yaml_refuse (yaml, interval, "there is no contrast to test");
  if (margin && !inference->seed_interval && inference->wiring_count == 0)
    flm_yaml_refuse (yaml, margin, "a margin needs 'seed_interval: true' or a test of 'wiring'");
  if ((inference->seed_interval || margin) && declaration->seed_count < FLM_LEAST_SEEDS)
    flm_yaml_refuse (yaml, inference->seed_interval ? interval : margin,
                     "a test over seeds needs at least %d, and the study has %zu", FLM_LEAST_SEEDS,
                     declaration->seed_count);
  if (!yaml->error)
    flm_declare_ranks (reader);
}
