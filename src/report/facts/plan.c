/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The plan

    Every comparison that the declaration asks for, whether or not it has a result.  With the
    identity's digest, this is what a registration registers.  The contrasts of two groups are one
    row, however many nulls they have.  */

#include "report/facts/parts.h"

static json_t *
add_comparison (const FlmFacts *facts, const char *kind, const char *family, bool corrected,
                const FlmCondition *first, const FlmCondition *second, size_t count)
{
  const char *other = g_str_equal (kind, "rank") ? second->family : flm_facts_group_name (second);
  json_t *row = json_pack ("{ss ss? ss ss? sI sb sb}", "kind", kind, "family", family, "first",
                           flm_facts_group_name (first), "second", other, "count",
                           (json_int_t)count, "corrected", corrected, "_several", count > 1);
  flm_facts_add (facts, "plan", flm_facts_tell_apart (facts, row, first, second));
  return row;
}

static void
add_rank (const FlmFacts *facts, const char *kind, const FlmRankTest *test,
          const FlmCondition *first, const FlmCondition *second)
{
  json_t *row = add_comparison (facts, kind, test->family, test->family != NULL, first, second,
                                test->nulls);
  if (test->place)
    json_object_set_new (row, "place", json_integer ((json_int_t)test->place));
}

static bool
join_same_groups (const FlmContrast *one, const FlmContrast *other)
{
  return g_str_equal (flm_facts_group_name (one->first), flm_facts_group_name (other->first))
         && g_str_equal (flm_facts_group_name (one->second), flm_facts_group_name (other->second));
}

static void
add_contrasts (const FlmFacts *facts, const FlmContrastFamily *family)
{
  for (size_t i = 0, count = 0; i < family->count; i += count)
    {
      const FlmContrast *contrast = &family->contrasts[i];
      count = 1;
      while (i + count < family->count && join_same_groups (contrast, contrast + count))
        count++;
      add_comparison (facts, "contrast", family->name, family->holm, contrast->first,
                      contrast->second, count);
    }
}

void
flm_facts_add_plan (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  const FlmInference *inference = &declaration->inference;
  const FlmRankTest *ranks = inference->ranks.tests.items;
  for (size_t i = 0; i < declaration->family_count; i++)
    add_contrasts (facts, &declaration->families[i]);
  for (size_t i = 0; i < inference->wiring_count; i++)
    {
      const FlmWiringTest *test = &inference->wiring[i];
      add_rank (facts, "rank", &ranks[i], test->measured, test->nulls);
    }
  for (size_t i = 0; i < inference->interaction_count; i++)
    {
      const FlmInteraction *test = &inference->interactions[i];
      add_rank (facts, "interaction", &ranks[inference->wiring_count + i], test->first->measured,
                test->second->measured);
    }
}
