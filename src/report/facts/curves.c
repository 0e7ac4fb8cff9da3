/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Paired differences through training

    Two validation curves lie on top of each other long before their difference is settled.  So the
    largest comparisons are drawn as differences, seed by seed, at each update at which both sides
    have a checkpoint.  Sides that read other validation passages cannot be paired.  */

#include "report/facts/parts.h"

#include <math.h>

enum
{
  MOST_PANELS = 6,
  MOST_UPDATES = 100 /* of a curve */
};

typedef struct
{
  const FlmCondition *first, *second; /* the second is the mean of an array */
  size_t count;
} Sides;

static double
validation (const FlmFacts *facts, const FlmCondition *condition, size_t seed, uint32_t update)
{
  json_t *points = json_object_get (flm_facts_run (facts, condition, seed), "_points");
  json_t *point = json_array_get (points, (update - 1) / condition->spec.training.checkpoint_every);
  return flm_facts_number (point, "update") == update
             ? flm_facts_number (point, "validation_bits_per_byte")
             : NAN;
}

/* The mean over the seeds from FIRST up to END.  */
static double
difference (const FlmFacts *facts, Sides sides, size_t first, size_t end, uint32_t update)
{
  double sum = 0;
  for (size_t seed = first; seed < end; seed++)
    for (size_t i = 0; i < sides.count; i++)
      sum += validation (facts, sides.first, seed, update)
             - validation (facts, &sides.second[i], seed, update);
  return sum / (double)((end - first) * sides.count);
}

static void
add_curve (const FlmFacts *facts, json_t *comparison, Sides sides, size_t first, size_t end)
{
  const FlmRunSpec *spec = &sides.first->spec;
  const uint32_t last = flm_spec_last_update (spec);
  const uint32_t stride = 1 + flm_spec_checkpoints (spec, last) / MOST_UPDATES;
  for (uint32_t update = 0, number = 1; update < last; number++)
    {
      update = flm_spec_next_checkpoint (spec, update);
      if (number % stride == 0 || update == last)
        flm_facts_add (facts, "_curves",
                       json_pack ("{sO so? sI so}", "of", comparison, "seed",
                                  end - first < sides.first->run_count
                                      ? json_sprintf ("%u", facts->declaration->seeds[first])
                                      : NULL,
                                  "update", (json_int_t)update, "difference",
                                  flm_json_finite (difference (facts, sides, first, end, update))));
    }
}

static Sides
find_sides (const FlmFacts *facts, json_t *comparison)
{
  if (flm_facts_is (comparison, "_kind", "contrast"))
    return (Sides){ flm_facts_declared (facts, comparison, "first"),
                    flm_facts_declared (facts, comparison, "second"), 1 };
  const FlmWiringTest *test = flm_facts_wiring_test (facts, comparison);
  return test ? (Sides){ test->measured, test->nulls, test->null_count } : (Sides){ 0 };
}

static bool
can_pair (Sides sides)
{
  return sides.first && sides.second && flm_traits (&sides.first->spec).is_network
         && flm_traits (&sides.second->spec).is_network
         && sides.first->spec.training.checkpoint_every < sides.first->spec.training.updates
         && !flm_spec_difference (&sides.first->spec, &sides.second->spec, FLM_ASPECT_VALIDATION);
}

void
flm_facts_add_curves (const FlmFacts *facts)
{
  size_t panels = 0;
  FLM_EACH_ROW (comparison, json_object_get (facts->root, "_comparisons"))
    {
      const Sides sides = find_sides (facts, comparison);
      if (!can_pair (sides) || ++panels > MOST_PANELS)
        continue;
      const size_t seeds = sides.first->run_count;
      for (size_t seed = 0; seeds > 1 && seed < seeds; seed++)
        add_curve (facts, comparison, sides, seed, seed + 1);
      add_curve (facts, comparison, sides, 0, seeds);
    }
  json_object_set_new (facts->root, "_more_curves", json_boolean (panels > MOST_PANELS));
}
