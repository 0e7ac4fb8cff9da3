/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A softmax without its exponentials

    An exponential for every token would cost more than the model's step.  With
    @math{x \le 0} a token's logit less the highest, over the temperature, the
    token is proposed in proportion to a power of two @math{2^{-h} \ge e^x}, and
    accepted with probability @math{2^h e^x}.  That is exact, and takes fewer
    than two tries on average.  */

#include "use/choice.h"

#include "base/elementary.h"

#include <glib.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

enum
{
  MOST_HALVINGS = 32
};

static uint32_t
halvings (double exponent)
{
  const double exact = -exponent * M_LOG2E;
  return exact < MOST_HALVINGS ? (uint32_t)exact : MOST_HALVINGS;
}

/* The lowest logit that takes part, and how many that equal it do.  */
static float
find_cut (const float *logits, uint32_t count, uint32_t kept, uint32_t *ties)
{
  *ties = 0;
  if (kept == 0 || kept >= count)
    return -INFINITY;
  g_autofree float *ranked = g_memdup2 (logits, count * sizeof *logits);
  const float cut = gsl_stats_float_select (ranked, 1, count, count - kept);
  for (uint32_t i = count - kept; i < count; i++)
    *ties += ranked[i] <= cut;
  return cut;
}

uint32_t
flm_choose (const float *logits, uint32_t count, FlmChoice choice, FlmPcg64 *generator)
{
  const uint32_t best = (uint32_t)gsl_stats_float_max_index (logits, 1, count);
  if (choice.temperature <= 0)
    return best;
  uint32_t ties;
  const float cut = find_cut (logits, count, choice.top_k, &ties);
  const double highest = logits[best];
  g_autofree uint64_t *ends = g_new (uint64_t, count);
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; i++)
    {
      const bool tied = ties > 0 && logits[i] == cut;
      ties -= tied;
      if (tied || logits[i] > cut)
        total += UINT64_C (1) << (MOST_HALVINGS
                                  - halvings ((logits[i] - highest) / choice.temperature));
      ends[i] = total;
    }
  for (;;)
    {
      const uint64_t point = (uint64_t)(flm_pcg64_real (generator) * (double)total);
      uint32_t chosen = 0;
      while (chosen + 1 < count && ends[chosen] <= point)
        chosen++;
      const double exponent = (logits[chosen] - highest) / choice.temperature;
      if (ldexp (flm_pcg64_real (generator), -(int)halvings (exponent)) < flm_exp (exponent))
        return chosen;
    }
}
