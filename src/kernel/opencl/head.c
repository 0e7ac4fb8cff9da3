/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Launching the softmax

    The embedding's gradient and each slice's share of the code's are independent products, so they
    are one launch.  */

#include "kernel/opencl/stages.h"

typedef struct
{
  const FlmEngine *engine;
  FlmSoftmax s;
  FlmSoftmaxLaunch launch;
  float *shares;          /* [slice][row][width] */
  uint32_t *first_target; /* on the host */
} Head;

void *
flm_opencl_softmax_new (FlmMemory *memory, const FlmSoftmax *s)
{
  Head *head = flm_memory_record (memory, sizeof *head);
  *head = (Head){
    .engine = memory->engine,
    .s = *s,
    .launch = { .logits = flm_memory_floats (memory, s->rows, s->vocabulary),
                .peak = flm_memory_floats (memory, s->rows, s->slices),
                .total = flm_memory_floats (memory, s->rows, s->slices),
                .factor = flm_memory_floats (memory, s->rows, s->slices),
                .bias = s->bias,
                .targets = flm_memory_take (memory, s->rows, sizeof (FlmTarget)),
                .first_target = flm_memory_take (memory, s->rows + 1, sizeof (uint32_t)),
                .scores = flm_memory_take (memory, s->rows, sizeof (FlmTargetScore)),
                .vocabulary = (uint32_t)s->vocabulary,
                .slices = (uint32_t)s->slices,
                .slice_words = (uint32_t)s->slice_words },
    .shares = flm_memory_floats (memory, s->learning ? s->slices * s->rows : 0, s->width),
    .first_target = flm_memory_host (memory, s->rows + 1, sizeof (uint32_t)),
  };
  return head;
}

static void
upload_targets (const Head *head, size_t rows, const FlmTarget *targets, size_t count)
{
  const FlmEngine *engine = head->engine;
  for (uint32_t row = 0, target = 0; row <= rows; row++)
    {
      while (target < count && targets[target].row < row)
        target++;
      head->first_target[row] = target;
    }
  engine->stages->upload (engine, (FlmTarget *)head->launch.targets, targets,
                          count * sizeof *targets);
  engine->stages->upload (engine, (uint32_t *)head->launch.first_target, head->first_target,
                          (rows + 1) * sizeof (uint32_t));
}

static void
differentiate (const Head *head, size_t rows)
{
  const FlmEngine *engine = head->engine;
  const FlmSoftmax *s = &head->s;
  const size_t width = s->width, size = rows * width;
  float *const d_logits = head->launch.logits, *const d_embedding = s->embedding.gradient;
  flm_launch_items (engine, FLM_LAUNCH_logit_gradients, &head->launch, s->vocabulary);
  if (d_embedding)
    flm_launch_product (
        engine,
        &(FlmProduct){ flm_transposed (flm_matrix (d_logits, rows, s->vocabulary, s->vocabulary)),
                       flm_matrix (s->code, rows, width, width), d_embedding, width, d_embedding,
                       width },
        true);
  for (size_t slice = 0; slice < s->slices; slice++)
    {
      const size_t first = slice * s->slice_words,
                   words = MIN (s->slice_words, s->vocabulary - first);
      flm_launch_product (
          engine,
          &(FlmProduct){ flm_matrix (d_logits + first, rows, words, s->vocabulary),
                         flm_matrix (s->embedding.value + first * width, words, width, width), NULL,
                         0, head->shares + slice * size, width },
          true);
    }
  engine->stages->clear (engine, s->code, size * sizeof (float));
  engine->stages->sum_rows (
      engine, &(FlmRowSum){ flm_matrix (head->shares, s->slices, size, size), NULL, s->code });
}

void
flm_opencl_softmax (void *softmax, size_t rows, const FlmTarget *targets, size_t count,
                    FlmTargetScore *scores)
{
  Head *head = softmax;
  const FlmEngine *engine = head->engine;
  const FlmSoftmax *s = &head->s;
  FlmSoftmaxLaunch *launch = &head->launch;
  launch->rows = (uint32_t)rows;
  launch->weight = 1 / (double)count;
  upload_targets (head, rows, targets, count);
  flm_multiply (engine, flm_matrix (s->code, rows, s->width, s->width),
                flm_transposed (flm_matrix (s->embedding.value, s->vocabulary, s->width, s->width)),
                NULL, launch->logits, s->vocabulary);
  flm_launch_items (engine, FLM_LAUNCH_exponentiate, launch,
                    rows * flm_round_up (s->slices * FLM_LANES, FLM_GROUP));
  flm_launch_items (engine, FLM_LAUNCH_join_slices, launch, rows);
  engine->stages->download (engine, scores, launch->scores, count * sizeof *scores);
  if (s->learning)
    differentiate (head, rows);
}
