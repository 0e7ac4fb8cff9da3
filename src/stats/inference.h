/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Inference over seeds and graphs

    The bootstrap holds two checkpoints fixed.  These methods ask what would
    happen with other seeds, or with other graphs of the same kind.  Every score
    here is in bits per byte, so lower is better, and every level is 5%.

    A score is NaN if its run failed.  No such run is left out: a test over seeds declines, and a rank
    counts the run against the measured graph.

    Student's distribution comes from GSL and so from the C library.  Intervals
    and p-values that use it repeat between machines to about twelve digits, not
    to the bit.  Means and ranks repeat exactly.  */

#pragma once

#include "base/record.h"

#define FLM_TEST_LEVEL 0.05

enum
{
  FLM_LEAST_SEEDS = 3
};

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

/** If the measured graph is just one more draw from its nulls, each rank among
    them is as likely as any other.  So with @math{k} of @math{n} nulls at least
    as good, @math{p = (k + 1) / (n + 1)}.  The test is one-sided, and a tie
    counts against the measured graph.  */

/* clang-format off */
FLM_RECORD (FlmRank,
  (uint64_t, nulls, ONE),
  (uint64_t, rank, ONE), /* k + 1; the best is 1 */
  (uint64_t, ties, ONE), /* nulls with the very same score */
  (double, p, ONE),
  (double, smallest_p, ONE))
/* clang-format on */

FlmRank flm_rank (double measured, const double *nulls, size_t count);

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

FlmWiringEffect flm_wiring_effect (const FlmFamily *family);

/** Wiring and trainability interact if the effect of wiring differs between
    two families on the same graphs and seeds, such as learned and fixed
    dynamics.  That is the effect of wiring on their difference: negative if the
    measured graph gains more from FIRST than its nulls do.  */

FlmWiringEffect flm_interaction (const FlmFamily *first, const FlmFamily *second);
