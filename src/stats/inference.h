/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Inference over seeds and graphs

    The bootstrap holds two checkpoints fixed.  These methods ask what would
    happen with other seeds, or with other graphs of the same kind.  Every score
    here is in bits per byte, so lower is better.  Tests over seeds have the level 5%.

    A score is NaN if its run failed.  No such run is left out: a test over seeds declines, and a rank
    counts the run against the measured graph.

    Student's distribution comes from GSL and so from the C library.  Intervals
    and p-values that use it repeat between machines to about twelve digits, not
    to the bit.  Means and ranks repeat exactly.  */

#pragma once

#include "stats/ranks.h"

enum
{
  FLM_LEAST_SEEDS = 3
};

/** Differences of scores carry rounding errors near @math{10^{-16}} bits per byte, and no two runs
    that really differ agree to @math{10^{-12}}.  A standard deviation below that is none, and dividing
    by it would make a finding out of rounding.  */

#define FLM_LEAST_DEVIATION 1e-12

/* Summed in order.  COUNT is at least 1.  */
double flm_mean (const double *values, size_t count);

/** The paired t test takes one difference for each seed.  With too few seeds,
    or differences that do not vary, it has no estimate of noise and declines.  */

/* clang-format off */
FLM_RECORD (FlmPairedT,
  (uint64_t, seeds, ONE),
  (double, mean, NULLABLE),
  (double, standard_error, NULLABLE),
  (double, lower, NULLABLE), /* the 95% interval of the mean */
  (double, upper, NULLABLE),
  (double, t, NULLABLE), /* against a mean of zero, two-sided */
  (double, p, NULLABLE),
  (FlmString, no_test, OPTIONAL)) /* why those are NaN, as static text */
/* clang-format on */

FlmPairedT flm_paired_t (const double *differences, size_t seeds);

/** Holm's step-down correction keeps the chance of any false finding in a
    family at the level, however the tests depend on each other.  A test that
    was declined (NaN) stays so, but still counts towards the family's size.  */

void flm_holm (const double *p, size_t count, double *adjusted);

/** Two one-sided tests show equivalence: that the mean lies within a margin
    of zero.  They succeed just when the 90% interval does.  */

/* clang-format off */
FLM_RECORD (FlmEquivalence,
  (double, margin, ONE),
  (double, lower, NULLABLE), /* the 90% interval; like p, NaN if the t test declined */
  (double, upper, NULLABLE),
  (double, p, NULLABLE), /* the larger of the two */
  (bool, equivalent, ONE))
/* clang-format on */

FlmEquivalence flm_equivalence (const FlmPairedT *test, double margin);

/** A family is the measured graph and its nulls, each trained with every seed.  */

typedef struct
{
  size_t nulls, seeds;
  const double *measured; /* [seeds] */
  const double *null;     /* [nulls][seeds] */
} FlmFamily;

/* clang-format off */
FLM_RECORD (FlmWiringEffect,
  (FlmPairedT, over_seeds, ONE), /* of measured less the mean of these nulls */
  (FlmRank, over_graphs, ONE)) /* by each graph's mean over seeds */
/* clang-format on */

/** Wiring and trainability interact if the effect of wiring differs between two families on the same
    graphs and seeds, such as learned and fixed dynamics.  That is the effect of wiring on their
    difference: negative if the measured graph gains more from the first than its nulls do.  */

FlmFamily flm_family_difference (const FlmFamily *first, const FlmFamily *second, FlmArena *arena);

/* FAMILIES and the result have an entry for each test of PLAN.  */
FlmWiringEffect *flm_wiring_effects (const FlmRankPlan *plan, const FlmFamily *families,
                                     FlmArena *arena);
