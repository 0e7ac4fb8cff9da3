/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared ranks

    Each test of wiring, and then each interaction, is one rank test of the study's plan.  The key
    @code{ranks} says which of them are corrected together and whether in order, and gives
    their sides and level.  */

#include "declaration/ranks.h"

#include "declaration/parts.h"

#include <math.h>

/* The test of wiring that gives the graphs of the plan's test INDEX.  */
static const FlmWiringTest *
wiring_of (const FlmInference *inference, size_t index)
{
  return index < inference->wiring_count
             ? &inference->wiring[index]
             : inference->interactions[index - inference->wiring_count].first;
}

static bool
have_same_graphs (const FlmWiringTest *first, const FlmWiringTest *second)
{
  return first->null_count == second->null_count
         && first->measured->spec.graph == second->measured->spec.graph
         && flm_declare_same_nulls (first->nulls, second->nulls, first->null_count);
}

static void
list_tests (FlmInference *inference, FlmArena *arena)
{
  for (size_t i = 0; i < inference->wiring_count + inference->interaction_count; i++)
    {
      const FlmWiringTest *test = wiring_of (inference, i);
      size_t graphs = 0;
      while (!have_same_graphs (&inference->wiring[graphs], test))
        graphs++;
      *FLM_APPEND (arena, inference->ranks.tests)
          = (FlmRankTest){ test->null_count, graphs, NULL, 0 };
    }
}

/* ITEM names a family of nulls for its test of wiring, or two for their interaction.  */
static bool
is_named (FlmYaml *yaml, const FlmInference *inference, size_t index, const FlmNode *item)
{
  if (index < inference->wiring_count)
    return item->kind == FLM_NODE_SCALAR
           && g_str_equal (flm_yaml_line (yaml, item, ""), inference->wiring[index].family);
  const FlmInteraction *interaction = &inference->interactions[index - inference->wiring_count];
  return item->kind == FLM_NODE_LIST && item->count == 2
         && g_str_equal (flm_yaml_line (yaml, item->first, ""), interaction->first->family)
         && g_str_equal (flm_yaml_line (yaml, item->last, ""), interaction->second->family);
}

static void
read_family (FlmYaml *yaml, FlmInference *inference, const FlmNode *node, const char *name,
             bool in_order)
{
  size_t count = 0, place = 0;
  const FlmNode *item = flm_yaml_list (yaml, node, &count);
  if (count < 2 || !*name)
    flm_yaml_refuse (yaml, node, "a corrected family has a name and at least two tests");
  for (; item && !yaml->error; item = item->next)
    {
      size_t i = 0;
      while (i < inference->ranks.tests.count && !is_named (yaml, inference, i, item))
        i++;
      if (i == inference->ranks.tests.count)
        flm_yaml_refuse (yaml, item,
                         "expected a family of nulls that stands under 'wiring', or a pair that "
                         "stands under 'interactions'");
      else if (inference->ranks.tests.items[i].family)
        flm_yaml_refuse (yaml, item, "this test is corrected twice");
      else
        {
          inference->ranks.tests.items[i].family = name;
          inference->ranks.tests.items[i].place = in_order ? ++place : 0;
        }
    }
}

void
flm_declare_ranks (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmInference *inference = &reader->declaration->inference;
  const FlmNode *map
      = flm_yaml_map (yaml, flm_yaml_get (flm_yaml_get (reader->root, "inference"), "ranks"),
                      FLM_WORDS ("correct", "in_order", "two_sided", "level"));
  const FlmNode *correct = flm_yaml_get (map, "correct");
  if (map && inference->wiring_count == 0)
    flm_yaml_refuse (yaml, map, "there is no test of 'wiring'");
  inference->ranks.two_sided = flm_yaml_flag (yaml, flm_yaml_get (map, "two_sided"), false);
  inference->ranks.level
      = flm_yaml_positive (yaml, flm_yaml_get (map, "level"), 0.5, FLM_TEST_LEVEL);
  list_tests (inference, yaml->arena);
  const bool in_order = flm_yaml_flag (yaml, flm_yaml_get (map, "in_order"), false);
  if (correct && correct->kind == FLM_NODE_LIST)
    read_family (yaml, inference, correct, "primary", in_order);
  else if (correct && correct->kind == FLM_NODE_MAP)
    for (const FlmNode *entry = correct->first; entry; entry = entry->next)
      read_family (yaml, inference, entry, entry->key, in_order);
  else if (flm_yaml_flag (yaml, correct, in_order))
    for (size_t i = 0; i < inference->ranks.tests.count; i++)
      {
        inference->ranks.tests.items[i].family = "primary";
        inference->ranks.tests.items[i].place = in_order ? i + 1 : 0;
      }
  else if (in_order)
    flm_yaml_refuse (yaml, correct, "'in_order' is a way to correct, so this cannot be false");
}

/* The sets of graphs with which TEST shares the level.  */
static size_t
count_sets (const FlmRankPlan *plan, const FlmRankTest *test)
{
  g_autoptr (GHashTable) sets = g_hash_table_new (NULL, NULL);
  FLM_EACH (other, plan->tests)
    if (other == test
        || (test->family && !test->place && g_strcmp0 (other->family, test->family) == 0))
      g_hash_table_add (sets, GSIZE_TO_POINTER (other->graphs));
  return g_hash_table_size (sets);
}

bool
flm_declaration_check_ranks (const FlmDeclaration *declaration, GError **error)
{
  const FlmRankPlan *plan = &declaration->inference.ranks;
  g_autofree FlmRank *best = g_new (FlmRank, plan->tests.count);
  flm_ranks_test (plan, NULL, best);
  for (size_t i = 0; i < plan->tests.count; i++)
    {
      const FlmRankTest *test = &plan->tests.items[i];
      const double smallest = test->family ? best[i].corrected.p : best[i].p;
      if ((test->place ? best[i].p : smallest) <= plan->level)
        continue;
      const FlmWiringTest *wiring = wiring_of (&declaration->inference, i);
      const size_t sets = count_sets (plan, test), shares = MAX (sets, plan->two_sided ? 2U : 1U);
      return flm_fail (
          error, FLM_ERROR_INPUT,
          "%s:%u: with the %zu null%s of '%s', the %srank test%s cannot give a p-value "
          "under %.3g, and so could never reach its level of %g; declare at least "
          "%.0f nulls%s, or compare the two under 'contrasts' alone",
          declaration->source, wiring->nulls->line, test->nulls, test->nulls == 1 ? "" : "s",
          wiring->family, plan->two_sided ? "two-sided " : "", sets > 1 ? ", once corrected," : "",
          smallest, plan->level, ceil ((double)shares / plan->level - 1e-9) - 1,
          sets > 1 ? " in each family, or test them 'in_order'" : "");
    }
  return true;
}
