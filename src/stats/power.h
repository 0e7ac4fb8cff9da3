/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Planning a study

    The @dfn{power} of a test is the chance that it finds an effect of a given size, if that is the
    true one.  It follows from how scores vary, which a pilot study estimates.  Scores are taken to
    be normal, as the sum of three independent parts:

    @displaymath
    y_{gs} = a_s + b_g + e_{gs}.
    @end displaymath

    The part @math{a_s} of the seed is the same for all that is compared, and cancels.  More seeds
    average out @math{e_{gs}}, but not the part @math{b_g} of a null graph.  So an effect that is
    small beside the spread of the nulls stays out of reach, however long the study.  */

#pragma once

#include "stats/inference.h"

/* Standard deviations, in bits per byte.  */
/* clang-format off */
FLM_RECORD (FlmVariation,
  (double, over_seeds, ONE), /* of e, or of a paired difference */
  (double, over_graphs, OPTIONAL)) /* of b; NaN for a pair of conditions */
/* clang-format on */

/** A small pilot can show too little variation by chance.  So beside its estimate stands an upper
    one, in which each mean square is raised to its 80% confidence bound.  */

/* clang-format off */
FLM_RECORD (FlmPilot,
  (FlmVariation, estimate, ONE),
  (FlmVariation, upper, ONE))
/* clang-format on */

/* Both need at least two seeds, and the second at least two nulls, as SCORES[nulls][seeds].  */
FlmPilot flm_pilot_of_pair (const double *differences, size_t seeds);
FlmPilot flm_pilot_of_nulls (const double *scores, size_t nulls, size_t seeds);

/* A test as it is planned.  */
typedef struct
{
  double effect; /* the true difference from the other condition, or from the average null */
  FlmVariation variation;
  double level;   /* in one tail */
  uint32_t nulls; /* of a rank test; 0 for the paired t test */
} FlmPlan;

/* Of finding the effect with its right sign.  */
double flm_plan_power (const FlmPlan *plan, uint32_t seeds);

/* The fewest seeds that give POWER, or -1 if MOST do not.  */
FlmCount flm_plan_seeds (const FlmPlan *plan, double power, uint32_t most);
