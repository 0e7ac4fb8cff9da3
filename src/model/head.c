/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Readout and softmax

    The vocabulary is cut into slices of equal size, which fix the order of the softmax's sums on
    every engine.  The last step of each loss, a logarithm in double precision, is the host's.  */

#include "model/head.h"

#include "base/elementary.h"
#include "model/layers.h"

struct FlmHead
{
  const FlmPass *pass;
  FlmAffine readout;
  FlmSoftmax operands;
  void *softmax;
  FlmTargetScore *scores;
  float *logits, *host_logits;
};

FlmHead *
flm_head_build (FlmPass *pass, size_t features)
{
  FlmMemory *memory = &pass->memory;
  const size_t vocabulary = pass->model->spec.vocabulary;
  const size_t width = pass->model->spec.embedding, rows = pass->lanes * pass->steps;
  const size_t words
      = flm_round_up (flm_parts (vocabulary, flm_parts (vocabulary, FLM_HEAD_WORDS)), 8);
  pass->multiply_adds += (double)rows * (double)vocabulary * (double)width;
  FlmHead *head = flm_memory_record (memory, sizeof *head);
  *head = (FlmHead){
    .pass = pass,
    .readout = flm_affine (pass, "readout", features, width),
    .operands = { .embedding = flm_pass_weight (pass, "embedding", ".weight"),
                  .bias = flm_pass_weight (pass, "output_bias", ""),
                  .vocabulary = vocabulary,
                  .width = width,
                  .rows = rows,
                  .slices = flm_parts (vocabulary, words),
                  .slice_words = words,
                  .learning = pass->learning,
                  .code = flm_pass_floats (pass, rows, width) },
    .scores = flm_memory_host (memory, rows, sizeof (FlmTargetScore)),
    .logits = flm_pass_floats (pass, vocabulary, 1),
    .host_logits = flm_memory_host (memory, vocabulary, sizeof (float)),
  };
  head->softmax = pass->engine.stages->softmax_new (memory, &head->operands);
  return head;
}

void
flm_head_run (FlmHead *head, float *features, size_t rows, const FlmTarget *targets, size_t count)
{
  float *const code = head->operands.code;
  const size_t width = head->operands.width;
  flm_affine_forward (&head->readout, features, rows, code, width);
  head->pass->engine.stages->softmax (head->softmax, rows, targets, count, head->scores);
  if (head->operands.learning)
    flm_affine_backward (&head->readout, features, flm_matrix (code, rows, width, width), features);
}

/* The total is at least 1, unless it is NaN.  */
double
flm_head_loss (const FlmHead *head, size_t target)
{
  const FlmTargetScore score = head->scores[target];
  return -score.logit + (score.peak + (score.total >= 1 ? flm_log (score.total) : score.total));
}

const float *
flm_head_logits (FlmHead *head, const float *features)
{
  const FlmEngine *engine = &head->pass->engine;
  const FlmSoftmax *s = &head->operands;
  flm_affine_forward (&head->readout, features, 1, s->code, s->width);
  engine->stages->dots (engine, &(FlmDots){ s->embedding.value, s->code, s->vocabulary * s->width,
                                            s->width, 0, head->logits });
  engine->stages->download (engine, head->host_logits, head->logits,
                            s->vocabulary * sizeof (float));
  engine->stages->finish (engine, NULL);
  engine->kernels->add (head->host_logits,
                        flm_tensors_find (head->pass->model->parameters, "output_bias")->f32,
                        s->vocabulary);
  return head->host_logits;
}
