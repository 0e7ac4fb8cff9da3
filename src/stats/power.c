/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Variances and integrals

    The variances come from the usual two-way analysis without replication.  Each power is one
    integral of a known distribution, so nothing here is simulated.  */

#include "stats/power.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double
upper_bound (double mean_square, size_t freedom)
{
  return mean_square * (double)freedom / gsl_cdf_chisq_Pinv (0.2, (double)freedom);
}

FlmPilot
flm_pilot_of_pair (const double *differences, size_t seeds)
{
  const double variance = gsl_stats_variance (differences, 1, seeds);
  return (FlmPilot){ { sqrt (variance), NAN }, { sqrt (upper_bound (variance, seeds - 1)), NAN } };
}

/** The variance of the graphs' means estimates @math{\sigma_b^2 + \sigma_e^2 / k} over @math{k}
    seeds, and the residuals give @math{\sigma_e^2}.  A difference below zero is taken for zero.  */

FlmPilot
flm_pilot_of_nulls (const double *scores, size_t nulls, size_t seeds)
{
  g_autofree double *means = g_new (double, nulls);
  for (size_t graph = 0; graph < nulls; graph++)
    means[graph] = flm_mean (scores + graph * seeds, seeds);
  g_autofree double *offsets = g_new (double, nulls);
  double squares = 0;
  for (size_t seed = 0; seed < seeds; seed++)
    {
      for (size_t graph = 0; graph < nulls; graph++)
        offsets[graph] = scores[graph * seeds + seed] - means[graph];
      squares += gsl_stats_tss (offsets, 1, nulls);
    }
  const size_t freedom = (nulls - 1) * (seeds - 1);
  const double residual = squares / (double)freedom, noise = residual / (double)seeds;
  const double between = gsl_stats_variance (means, 1, nulls);
  return (FlmPilot){
    { sqrt (residual), sqrt (fmax (between - noise, 0)) },
    { sqrt (upper_bound (residual, freedom)),
      sqrt (fmax (upper_bound (between, nulls - 1) - noise, 0)) },
  };
}

static double
integrate (double (*integrand) (double, void *), void *parameters, double from, double to)
{
  gsl_integration_cquad_workspace *workspace = gsl_integration_cquad_workspace_alloc (100);
  double integral = NAN;
  gsl_integration_cquad (&(gsl_function){ integrand, parameters }, from, to, 1e-9, 0, workspace,
                         &integral, NULL, NULL);
  gsl_integration_cquad_workspace_free (workspace);
  return integral;
}

/** The t test succeeds if @math{Z + \lambda > t S}.  Here @math{Z} is standard normal,
    @math{\lambda} is the effect in standard errors, and @math{\nu S^2} has the @math{\chi^2}
    distribution with @math{\nu} degrees of freedom.  The integral is over @math{S}.  */

typedef struct
{
  double freedom, critical, shift;
} TTest;

static double
t_integrand (double s, void *parameters)
{
  const TTest *test = parameters;
  const double density
      = 2 * test->freedom * s * gsl_ran_chisq_pdf (test->freedom * s * s, test->freedom);
  return density * gsl_cdf_ugaussian_P (test->shift - test->critical * s);
}

static double
t_power (const FlmPlan *plan, uint32_t seeds)
{
  TTest test = { .freedom = seeds - 1,
                 .critical = gsl_cdf_tdist_Qinv (plan->level, seeds - 1),
                 .shift = plan->effect * sqrt (seeds) / plan->variation.over_seeds };
  const double reach = 8 / sqrt (test.freedom);
  return integrate (t_integrand, &test, fmax (1 - reach, 0), 1 + reach);
}

/** Given the measured graph's mean over seeds, the number of nulls that do as well is binomial.  The
    integral is over that mean, which lies the effect below the average null, and varies with
    @math{e} alone: there is only one measured graph.  */

typedef struct
{
  double effect, noise, null_deviation;
  uint32_t nulls, last_rank; /* that is significant */
} RankTest;

static double
rank_integrand (double z, void *parameters)
{
  const RankTest *test = parameters;
  const double as_good
      = gsl_cdf_ugaussian_P ((test->noise * z - test->effect) / test->null_deviation);
  return gsl_ran_ugaussian_pdf (z) * gsl_cdf_binomial_P (test->last_rank - 1, as_good, test->nulls);
}

static double
rank_power (const FlmPlan *plan, uint32_t seeds)
{
  const double noise = plan->variation.over_seeds / sqrt (seeds);
  RankTest test = { plan->effect, noise, hypot (noise, plan->variation.over_graphs), plan->nulls,
                    (uint32_t)(plan->level * (plan->nulls + 1) + 1e-9) };
  return test.last_rank == 0 ? 0 : integrate (rank_integrand, &test, -8, 8);
}

double
flm_plan_power (const FlmPlan *plan, uint32_t seeds)
{
  return plan->nulls > 0 ? rank_power (plan, seeds) : t_power (plan, seeds);
}

FlmCount
flm_plan_seeds (const FlmPlan *plan, double power, uint32_t most)
{
  uint32_t too_few = plan->nulls > 0 ? 0 : FLM_LEAST_SEEDS - 1, enough = most;
  if (!(flm_plan_power (plan, most) >= power))
    return -1;
  while (enough - too_few > 1)
    {
      const uint32_t middle = (too_few + enough) / 2;
      *(flm_plan_power (plan, middle) >= power ? &enough : &too_few) = middle;
    }
  return enough;
}
