/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Ranks among nulls

    If the measured graph is just one more draw from its nulls, each rank among them is as likely as
    any other.  So with @math{k} of @math{n} nulls at least as good, @math{p = (k + 1) / (n + 1)}.
    A two-sided test takes the same count from the other end too, and doubles the smaller.

    Several tests on the same graphs, such as with learned and with fixed dynamics, are strongly
    dependent, and Holm's correction would ask for twice the nulls for two of them.  The correction
    here is Westfall and Young's, which puts each null in turn in the measured graph's place in all
    those tests at once.

    Tests may instead be declared @dfn{in order}, as suits a ladder of ever stricter nulls.  Each then
    has the whole level, but counts only if all before it succeed.  Any false finding needs the first
    true hypothesis to be rejected, so the level is kept.

    @enumerate
    @item A tie, and a score that is NaN, count against the measured graph, in either direction.
    @item The chance of any false finding among tests that are corrected together is at most the
    level, whichever of their hypotheses are true.
    @item No corrected p-value is below the uncorrected one.
    @end enumerate  */

#pragma once

#include "base/record.h"

#define FLM_TEST_LEVEL 0.05

typedef struct
{
  size_t nulls;
  size_t graphs;      /* the same number for tests on the same graphs, in the same order */
  const char *family; /* the tests with this name are corrected together; or NULL */
  size_t place;       /* in its family, from 1, if that is tested in order; else 0 */
} FlmRankTest;

/* A study's rank tests, as they are declared.  */
typedef struct
{
  bool two_sided;
  double level;
  FLM_LIST (FlmRankTest) tests;
} FlmRankPlan;

/* clang-format off */
FLM_RECORD (FlmCorrectedRank,
  (FlmString, family, ONE),
  (uint64_t, tests, ONE),
  (uint64_t, place, OPTIONAL),
  (double, p, ONE),
  (double, smallest_p, ONE))

FLM_RECORD (FlmRank,
  (uint64_t, nulls, ONE),
  (uint64_t, rank, ONE), /* k + 1; the best is 1 */
  (uint64_t, ties, ONE), /* nulls with the very same score */
  (double, p, ONE),
  (double, smallest_p, ONE),
  (FlmString, tail, OPTIONAL), /* of a two-sided test: "better", "worse" or "neither" */
  (double, level, OPTIONAL), /* NaN for the usual one */
  (FlmCorrectedRank, corrected, OPTIONAL))
/* clang-format on */

/* SCORES and RANKS have an entry for each test.  One of SCORES is the measured graph's score and then
   those of its nulls.  If SCORES is NULL, the measured graph is best in every test.  */
void flm_ranks_test (const FlmRankPlan *plan, const double *const *scores, FlmRank *ranks);
