/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting, and stepping down

    Every p-value is a quotient of two counts, and the standardising takes only exactly rounded
    operations, so all of them repeat to the bit on any machine.  */

#include "stats/ranks.h"

#include <math.h>

static FlmRank
rank_alone (const FlmRankPlan *plan, const double *scores, size_t nulls)
{
  FlmRank result = { .nulls = nulls, .rank = 1, .level = NAN };
  uint64_t from_worst = 1;
  for (size_t i = 1; i <= nulls; i++)
    {
      result.rank += !(scores[i] > scores[0]);
      from_worst += !(scores[i] < scores[0]);
      result.ties += scores[i] == scores[0];
    }
  const uint64_t count = plan->two_sided ? 2 * MIN (result.rank, from_worst) : result.rank;
  result.p = fmin ((double)count / (double)(nulls + 1), 1);
  result.smallest_p = (plan->two_sided ? 2 : 1) / (double)(nulls + 1);
  if (plan->two_sided)
    result.tail = result.rank == from_worst  ? "neither"
                  : result.rank < from_worst ? "better"
                                             : "worse";
  if (plan->level != FLM_TEST_LEVEL)
    result.level = plan->level;
  return result;
}

/** Tests have different scales, so each graph's score becomes its @dfn{evidence}: the standard
    deviations by which it lies below the mean of all the test's graphs, or with two sides away from
    it.  The measured graph enters that mean like any other, which keeps the graphs exchangeable.  */

static double *
find_evidence (const double *scores, size_t graphs, bool two_sided)
{
  double sum = 0, squares = 0, count = 0;
  for (size_t g = 0; g < graphs; g++)
    if (!isnan (scores[g]))
      {
        sum += scores[g];
        count++;
      }
  const double mean = sum / count;
  for (size_t g = 0; g < graphs; g++)
    if (!isnan (scores[g]))
      squares += (scores[g] - mean) * (scores[g] - mean);
  double *evidence = g_new (double, graphs);
  for (size_t g = 0; g < graphs; g++)
    {
      const double below = squares > 0 ? (mean - scores[g]) / sqrt (squares / count) : 0;
      evidence[g] = two_sided ? fabs (below) : below;
      if (isnan (scores[g]))
        evidence[g] = g == 0 ? -INFINITY : INFINITY;
    }
  return evidence;
}

typedef struct
{
  size_t index; /* in the plan */
  const FlmRankTest *test;
  double *evidence;
  uint64_t count; /* of graphs with as much evidence, in this test or a weaker one on them */
  bool done;
} Member;

/* By their graphs, and then the strongest first.  */
static int
compare_members (const void *first, const void *second)
{
  const Member *a = first, *b = second;
  if (a->test->graphs != b->test->graphs)
    return a->test->graphs < b->test->graphs ? -1 : 1;
  if (a->evidence[0] != b->evidence[0])
    return a->evidence[0] > b->evidence[0] ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

static void
count_maxima (Member *members, size_t size)
{
  for (size_t i = size; i-- > 0;)
    {
      Member *member = &members[i];
      const bool followed = i + 1 < size && member[1].test->graphs == member->test->graphs;
      for (size_t g = 0; g <= member->test->nulls; g++)
        {
          if (followed)
            member->evidence[g] = fmax (member->evidence[g], member[1].evidence[g]);
          member->count += member->evidence[g] >= member->evidence[0];
        }
    }
}

/** Tests on different graphs, such as the rungs of a ladder, have no such exchange between them.  So
    while @math{B} sets of graphs have tests left, the strongest test of each set is held to
    @math{1/B} of the level, as in Holm's method.  The smallest of those p-values is settled, and its
    test leaves the family.  With one set this is Westfall and Young's method, and with one test in
    each it is Holm's.  */

static void
step_down (Member *members, size_t size, FlmRank *ranks)
{
  double largest = 0;
  for (size_t step = 0; step < size; step++)
    {
      Member *next = NULL;
      uint64_t sets = 0;
      for (Member *member = members, *head = NULL; member < members + size; member++)
        if (!member->done && (!head || head->test->graphs != member->test->graphs))
          {
            head = member;
            sets++;
            if (!next
                || head->count * (next->test->nulls + 1) < next->count * (head->test->nulls + 1))
              next = head;
          }
      g_assert (next);
      largest = fmax (largest, (double)(sets * next->count) / (double)(next->test->nulls + 1));
      FlmRank *rank = &ranks[next->index];
      rank->corrected = (FlmCorrectedRank){ next->test->family, size, 0,
                                            .p = fmin (fmax (largest, rank->p), 1) };
      next->done = true;
    }
}

static void
correct_family (const FlmRankPlan *plan, const char *family, const double *const *scores,
                FlmRank *ranks)
{
  g_auto (FlmArena) arena = { 0 };
  FLM_LIST (Member) members = { 0 };
  for (size_t i = 0; i < plan->tests.count; i++)
    {
      const FlmRankTest *test = &plan->tests.items[i];
      if (g_strcmp0 (test->family, family) == 0)
        *FLM_APPEND (&arena, members)
            = (Member){ i, test,
                        .evidence = flm_arena_take (
                            &arena, find_evidence (scores[i], test->nulls + 1, plan->two_sided)) };
    }
  g_assert (members.items);
  qsort (members.items, members.count, sizeof *members.items, compare_members);
  count_maxima (members.items, members.count);
  step_down (members.items, members.count, ranks);
}

static FlmCorrectedRank
correct_in_order (const FlmRankPlan *plan, const FlmRankTest *test, const FlmRank *ranks)
{
  FlmCorrectedRank corrected = { test->family, .place = test->place };
  for (size_t i = 0; i < plan->tests.count; i++)
    if (g_strcmp0 (plan->tests.items[i].family, test->family) == 0)
      {
        corrected.tests++;
        if (plan->tests.items[i].place <= test->place)
          corrected.p = fmax (corrected.p, ranks[i].p);
      }
  return corrected;
}

static void
test_all (const FlmRankPlan *plan, const double *const *scores, FlmRank *ranks)
{
  for (size_t i = 0; i < plan->tests.count; i++)
    ranks[i] = rank_alone (plan, scores[i], plan->tests.items[i].nulls);
  for (size_t i = 0; i < plan->tests.count; i++)
    if (plan->tests.items[i].place)
      ranks[i].corrected = correct_in_order (plan, &plan->tests.items[i], ranks);
    else if (plan->tests.items[i].family && !ranks[i].corrected.family)
      correct_family (plan, plan->tests.items[i].family, scores, ranks);
}

/** The smallest p-values that a plan allows are those of a measured graph that beats every null.  */

void
flm_ranks_test (const FlmRankPlan *plan, const double *const *scores, FlmRank *ranks)
{
  size_t most = 0;
  FLM_EACH (test, plan->tests)
    most = MAX (most, test->nulls);
  g_autofree double *best = g_new0 (double, most + 1);
  best[0] = -1;
  g_autofree const double **best_scores = g_new (const double *, plan->tests.count);
  for (size_t i = 0; i < plan->tests.count; i++)
    best_scores[i] = best;
  g_autofree FlmRank *best_ranks = g_new (FlmRank, plan->tests.count);
  test_all (plan, best_scores, best_ranks);
  test_all (plan, scores ?: best_scores, ranks);
  for (size_t i = 0; i < plan->tests.count; i++)
    ranks[i].corrected.smallest_p = best_ranks[i].corrected.p;
}
