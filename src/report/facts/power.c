/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a study could have found

    ``No difference is shown'' means little until one knows how large a difference would have been.
    The study is taken as its own pilot, and the least effect is sought that its test would find four
    times in five.  A correction for other tests is ignored, so the true figure is no smaller.  */

#include "report/facts/parts.h"

#include "stats/power.h"

#include <math.h>

/* By bisection on a logarithmic scale, to about one per cent.  */
static double
least_effect (FlmPlan plan, uint32_t seeds)
{
  const double noise = hypot (plan.variation.over_seeds, fmax (plan.variation.over_graphs, 0));
  if (!(noise > FLM_LEAST_DEVIATION && noise < 1e6))
    return NAN;
  double low = noise / 100, high = noise * 100;
  for (int step = 0; step < 10; step++)
    {
      plan.effect = sqrt (low * high);
      *(flm_plan_power (&plan, seeds) < 0.8 ? &low : &high) = plan.effect;
    }
  return high;
}

static double
of_rank (const FlmFacts *facts, const FlmWiringTest *test)
{
  const size_t seeds = test->measured->run_count;
  if (seeds < 2 || test->null_count < 2)
    return NAN;
  g_autofree double *scores = g_new (double, test->null_count *seeds);
  for (size_t i = 0; i < test->null_count * seeds; i++)
    scores[i] = flm_facts_number (flm_facts_run (facts, &test->nulls[i / seeds], i % seeds),
                                  "bits_per_byte");
  const FlmRankPlan *ranks = &facts->declaration->inference.ranks;
  return least_effect (
      (FlmPlan){ .variation = flm_pilot_of_nulls (scores, test->null_count, seeds).estimate,
                 .level = ranks->level / (ranks->two_sided ? 2 : 1),
                 .nulls = (uint32_t)test->null_count },
      (uint32_t)seeds);
}

double
flm_facts_detectable (const FlmFacts *facts, json_t *comparison)
{
  const FlmWiringTest *test = flm_facts_wiring_test (facts, comparison);
  if (test)
    return of_rank (facts, test);
  const double seeds = flm_facts_number (comparison, "seeds");
  if (!flm_facts_is (comparison, "_kind", "contrast") || !(seeds >= FLM_LEAST_SEEDS))
    return NAN;
  const double deviation = flm_facts_number (comparison, "standard_error") * sqrt (seeds);
  return least_effect ((FlmPlan){ .variation = { deviation, NAN }, .level = FLM_TEST_LEVEL / 2 },
                       (uint32_t)seeds);
}
