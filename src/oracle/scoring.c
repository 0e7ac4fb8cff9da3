/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's scoring

    Documents are sorted by falling length and read eight at a time, so that
    those which end first are the last lanes and simply drop off.  The groups
    are the same for any number of threads, and so are the scores.  */

#include "oracle/core.h"
#include "oracle/wide.h"

enum
{
  GROUP = FLM_ORACLE_SCORING_LANES,
  FEW_LANES = 2,           /* more go faster as a whole group, with the rest idle */
  MOST_POSITIONS = 128,    /* in a chunk: enough for BLAS, few enough for the cache */
  CHUNK_NUMBERS = 16 << 20 /* fewer positions, where they would need more than this */
};

static int
compare_lengths (const void *first, const void *second)
{
  const FlmSequence *left = *(const FlmSequence *const *)first;
  const FlmSequence *right = *(const FlmSequence *const *)second;
  if (left->length != right->length)
    return left->length > right->length ? -1 : 1;
  return (left > right) - (left < right);
}

static void
score_group (const FlmOracle *oracle, const FlmSequence *const *group, size_t lanes, double *nll)
{
  const size_t positions
      = CLAMP (CHUNK_NUMBERS / oracle->core->footprint (oracle), GROUP, MOST_POSITIONS);
  void *pass = oracle->core->begin (oracle, lanes > FEW_LANES ? GROUP : lanes);
  for (size_t done = 0; done + 1 < group[0]->length;)
    {
      while (done + 1 >= group[lanes - 1]->length)
        lanes--;
      const uint32_t *windows[GROUP];
      const FlmChunk chunk
          = { lanes, MIN (positions / lanes, group[lanes - 1]->length - 1 - done), windows };
      double losses[MOST_POSITIONS];
      for (size_t lane = 0; lane < lanes; lane++)
        windows[lane] = group[lane]->ids + done;
      flm_oracle_run (oracle, pass, chunk, NULL, losses);
      for (size_t lane = 0; lane < lanes; lane++)
        for (size_t step = 0; step < chunk.steps; step++)
          if (windows[lane][step + 1] >= FLM_TOKEN_FIRST_PIECE)
            nll[lane] += losses[lane * chunk.steps + step];
      done += chunk.steps;
    }
  oracle->core->end (pass);
}

void
flm_oracle_score (const FlmOracle *oracle, const FlmSequence *documents, size_t count,
                  uint32_t threads, double *nll)
{
  if (count == 0)
    return;
  g_autofree const FlmSequence **sorted = g_new (const FlmSequence *, count);
  for (size_t i = 0; i < count; i++)
    sorted[i] = &documents[i];
  qsort (sorted, count, sizeof *sorted, compare_lengths);
  g_autoptr (gsl_matrix) table = oracle->core->tabulate ? oracle->core->tabulate (oracle) : NULL;
  FlmOracle scorer = *oracle;
  scorer.only_scores = true;
  scorer.table = table;

#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (size_t first = 0; first < count; first += GROUP)
    {
      const size_t lanes = MIN (GROUP, count - first);
      double sums[GROUP] = { 0 };
      score_group (&scorer, sorted + first, lanes, sums);
      for (size_t lane = 0; lane < lanes; lane++)
        nll[sorted[first + lane] - documents] = sums[lane];
    }
}
