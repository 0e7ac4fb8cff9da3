/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Lesions and sliding windows

    The models have no notion of a limited context.  Each target gets a window of its own, which
    is scored as a document, and only the window's last loss is kept.  The first window of a
    passage serves all its targets, since none of them has more before it.  So a context of
    @math{n} costs @math{n} times an ordinary score.  */

#include "probe/intervention.h"

#include "model/score.h"

#include <math.h>

enum
{
  BLOCK_TARGETS = 1 << 20 /* of the windows that are scored in one call */
};

FlmLearner *
flm_lesioned_learner (const FlmLearner *learner, const FlmGraph *graph, FlmNeuronSet lesion,
                      GError **error)
{
  FlmRunSpec spec = learner->spec;
  spec.model.flm.lesion = lesion;
  g_autoptr (FlmLearner) copy = flm_learner_new (&spec, graph, learner->text, error);
  return copy && flm_learner_load (copy, flm_learner_parameters (learner), learner->update, error)
                 && flm_learner_attach (copy, learner->queue, error)
             ? g_steal_pointer (&copy)
             : NULL;
}

typedef struct
{
  size_t passage, start; /* the window's first id is this one of that passage */
} Place;

/* Windows that wait to be scored, and where their losses go.  */
typedef struct
{
  const FlmModel *model;
  uint32_t context, threads;
  GArray *windows; /* of FlmSequence */
  GArray *places;
  double *nll;
  float *const *by_token;
} Block;

static void
flush (const Block *block)
{
  const size_t count = block->windows->len;
  const FlmSequence *windows = (const FlmSequence *)block->windows->data;
  g_autofree double *sums = g_new (double, count);
  g_autofree float *losses = g_new (float, count * block->context);
  g_autofree float **rows = g_new (float *, count);
  for (size_t i = 0; i < count; i++)
    rows[i] = losses + i * block->context;
  flm_model_score (block->model, windows, count, block->threads, sums, rows);
  for (size_t i = 0; i < count; i++)
    {
      const Place place = g_array_index (block->places, Place, i);
      for (size_t t = place.start ? block->context - 1 : 0; t + 1 < windows[i].length; t++)
        {
          if (windows[i].ids[t + 1] >= FLM_TOKEN_FIRST_PIECE)
            block->nll[place.passage] += (double)rows[i][t];
          if (block->by_token)
            block->by_token[place.passage][place.start + t] = rows[i][t];
        }
    }
  g_array_set_size (block->windows, 0);
  g_array_set_size (block->places, 0);
}

static void
slide (const Block *block, const FlmPassages *passages)
{
  for (size_t i = 0; i < passages->count; i++)
    {
      const FlmSequence passage = passages->sequences[i];
      const size_t length = MIN (passage.length, block->context + (size_t)1);
      for (size_t start = 0; start + length <= passage.length; start++)
        {
          if ((size_t)block->windows->len * block->context >= BLOCK_TARGETS)
            flush (block);
          g_array_append_vals (block->windows, &(FlmSequence){ passage.ids + start, length }, 1);
          g_array_append_vals (block->places, &(Place){ i, start }, 1);
        }
    }
  flush (block);
}

static FlmScores *
score_in_context (const FlmLearner *learner, uint32_t context, const FlmPassages *passages,
                  uint32_t threads, float *const *by_token, GError **error)
{
  g_autoptr (GArray) windows = g_array_new (FALSE, FALSE, sizeof (FlmSequence));
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  g_autofree double *nll = g_new0 (double, passages->count);
  slide (&(Block){ learner->model, context, threads, windows, places, nll, by_token }, passages);
  if (!flm_model_finish (learner->model, error))
    return NULL;
  g_autoptr (FlmScores) scores = flm_scores_new ();
  for (size_t i = 0; i < passages->count; i++)
    {
      if (!isfinite (nll[i]))
        {
          g_set_error (error, FLM_ERROR, FLM_ERROR_NUMERIC,
                       "with a context of %u, the loss on document %s is not finite", context,
                       passages->names[i]);
          return NULL;
        }
      flm_scores_add (scores, passages->names[i], nll[i], passages->tokens[i], passages->bytes[i]);
    }
  return g_steal_pointer (&scores);
}

FlmScores *
flm_intervention_score (const FlmLearner *learner, const FlmGraph *graph,
                        FlmIntervention intervention, const FlmPassages *passages, uint32_t threads,
                        float *const *by_token, GError **error)
{
  const bool has_lesion = intervention.lesion.count > 0;
  g_autoptr (FlmLearner) lesioned
      = has_lesion ? flm_lesioned_learner (learner, graph, intervention.lesion, error) : NULL;
  if (has_lesion && !lesioned)
    return NULL;
  learner = has_lesion ? lesioned : learner;
  return intervention.context > 0
             ? score_in_context (learner, intervention.context, passages, threads, by_token, error)
             : flm_learner_score (learner, passages, threads, by_token, error);
}
