/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Documents in lanes

    Sixteen documents are scored side by side, a batch of steps at a time.  A
    document begins with a batch, so the cuts fall at the same places in it
    whatever runs beside it.

    The longest documents are assigned first, each to the lane with the least to
    do.  The lanes are then put in order of their load, so that those still at
    work are always the first few and a core can leave out the rest.  */

#include "model/score.h"

#include "kernel/cpu/threads.h"
#include "model/network.h"

typedef struct
{
  size_t document, targets;
} Job;

typedef struct
{
  GArray *jobs;
  size_t batches;
  guint current;
  size_t done; /* targets of the current job */
} Lane;

typedef struct
{
  FlmNetwork *network;
  const FlmSequence *documents;
  Lane lanes[FLM_LANES];
  size_t live;
} Scorer;

static int
longer_first (const void *first, const void *second)
{
  const Job *a = first, *b = second;
  return (a->targets < b->targets) - (a->targets > b->targets);
}

static int
busier_first (const void *first, const void *second)
{
  const Lane *a = first, *b = second;
  return (a->batches < b->batches) - (a->batches > b->batches);
}

static void
assign_documents (Scorer *scorer, size_t count)
{
  g_autofree Job *jobs = g_new (Job, count + 1);
  for (size_t i = 0; i < count; i++)
    jobs[i] = (Job){ i, MAX (scorer->documents[i].length, 1) - 1 };
  qsort (jobs, count, sizeof *jobs, longer_first);
  for (size_t i = 0; i < FLM_LANES; i++)
    scorer->lanes[i].jobs = g_array_new (FALSE, FALSE, sizeof (Job));
  for (size_t i = 0; i < count && jobs[i].targets > 0; i++)
    {
      Lane *idlest = scorer->lanes;
      for (Lane *lane = scorer->lanes; lane < scorer->lanes + FLM_LANES; lane++)
        if (lane->batches < idlest->batches)
          idlest = lane;
      scorer->live += idlest->batches == 0;
      idlest->batches += flm_parts (jobs[i].targets, FLM_SCORING_STEPS);
      g_array_append_val (idlest->jobs, jobs[i]);
    }
  qsort (scorer->lanes, FLM_LANES, sizeof (Lane), busier_first);
}

static Job
current_job (const Lane *lane)
{
  return g_array_index (lane->jobs, Job, lane->current);
}

/* The token at STEP of the batch and its target after it; NULL past the document's end.  */
static const uint32_t *
pair_at (const Scorer *scorer, const Lane *lane, size_t step)
{
  const Job job = current_job (lane);
  return lane->done + step < job.targets ? scorer->documents[job.document].ids + lane->done + step
                                         : NULL;
}

static FlmBatch
next_batch (Scorer *scorer)
{
  FlmNetwork *network = scorer->network;
  FlmBatch batch = { .tokens = network->tokens, .lanes = scorer->live };
  for (size_t i = 0; i < batch.lanes; i++)
    {
      const Lane *lane = &scorer->lanes[i];
      if (lane->done == 0)
        network->kind->reset_lane (network->core, i);
      batch.steps
          = MAX (batch.steps, MIN (FLM_SCORING_STEPS, current_job (lane).targets - lane->done));
    }
  for (size_t row = 0; row < batch.steps * batch.lanes; row++)
    {
      const uint32_t *pair = pair_at (scorer, &scorer->lanes[row % batch.lanes], row / batch.lanes);
      network->tokens[row] = pair ? pair[0] : FLM_TOKEN_CLOSE;
    }
  return batch;
}

/* Rows past a document's end are dropped before the head, where the cost is.  */
static bool
score_batch (Scorer *scorer, const FlmBatch *batch)
{
  FlmNetwork *network = scorer->network;
  const FlmEngine *engine = &network->pass.engine;
  float *const features = network->kind->forward (network->core, batch);
  uint32_t kept = 0;
  for (size_t row = 0; row < batch->steps * batch->lanes; row++)
    {
      const uint32_t *pair
          = pair_at (scorer, &scorer->lanes[row % batch->lanes], row / batch->lanes);
      if (!pair)
        continue;
      network->scored_rows.host[kept] = (uint32_t)row;
      network->targets[kept] = (FlmTarget){ kept, pair[1] };
      kept++;
    }
  engine->stages->gather_rows (
      engine, &(FlmIndexedRows){ features, network->scored_features,
                                 flm_indices_upload (engine, network->scored_rows, kept), kept,
                                 network->pass.model->features });
  flm_head_run (network->head, network->scored_features, kept, network->targets, kept);
  return engine->stages->finish (engine, NULL);
}

static void
advance_lanes (Scorer *scorer)
{
  for (size_t i = scorer->live; i-- > 0;)
    {
      Lane *lane = &scorer->lanes[i];
      lane->done += FLM_SCORING_STEPS;
      if (lane->done < current_job (lane).targets)
        continue;
      lane->done = 0;
      if (++lane->current == lane->jobs->len)
        scorer->live--;
    }
}

void
flm_model_score (const FlmModel *model, const FlmSequence *documents, size_t count,
                 uint32_t threads, double *nll, float *const *by_token)
{
  g_autoptr (FlmNetwork) network
      = flm_network_new (model, CLAMP (count, 1, FLM_LANES), FLM_SCORING_STEPS, false, threads);
  Scorer scorer = { .network = network, .documents = documents };
  for (size_t i = 0; i < count; i++)
    nll[i] = 0;
  FLM_TEAM (&network->pass.engine)
  for (assign_documents (&scorer, count); scorer.live > 0; advance_lanes (&scorer))
    {
      const FlmBatch batch = next_batch (&scorer);
      if (!score_batch (&scorer, &batch))
        break;
      for (size_t row = 0, target = 0; row < batch.steps * batch.lanes; row++)
        {
          const Lane *lane = &scorer.lanes[row % batch.lanes];
          const size_t step = row / batch.lanes, document = current_job (lane).document;
          const uint32_t *pair = pair_at (&scorer, lane, step);
          if (!pair)
            continue;
          const double loss = flm_head_loss (network->head, target++);
          if (pair[1] >= FLM_TOKEN_FIRST_PIECE)
            nll[document] += loss;
          if (by_token)
            by_token[document][lane->done + step] = (float)loss;
        }
    }
  for (size_t i = 0; i < FLM_LANES; i++)
    g_array_unref (scorer.lanes[i].jobs);
}

/** A predictor is a network of one lane and one step.  */

struct FlmPredictor
{
  FlmNetwork *network;
};

FlmPredictor *
flm_predictor_new (const FlmModel *model)
{
  FlmPredictor *predictor = g_new (FlmPredictor, 1);
  predictor->network = flm_network_new (model, 1, 1, false, 1);
  return predictor;
}

const float *
flm_predictor_feed (FlmPredictor *predictor, uint32_t token)
{
  FlmNetwork *network = predictor->network;
  if (token == FLM_TOKEN_OPEN)
    network->kind->reset_lane (network->core, 0);
  const FlmBatch batch = { .tokens = &token, .steps = 1, .lanes = 1 };
  return flm_head_logits (network->head, network->kind->forward (network->core, &batch));
}

void
flm_predictor_state (FlmPredictor *predictor, float *fast, float *slow)
{
  predictor->network->kind->read_state (predictor->network->core, fast, slow);
}

void
flm_predictor_free (FlmPredictor *predictor)
{
  if (predictor)
    flm_network_free (predictor->network);
  g_free (predictor);
}
