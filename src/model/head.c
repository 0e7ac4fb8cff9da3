/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The head, in blocks and slices

    Three products with the embedding are most of an update, so the logits must
    never travel to main memory.  Positions are taken a block at a time and the
    vocabulary a slice at a time; a tile of logits is made and exponentiated
    while it is in the cache, against its own maximum @math{m_s}.

    With @math{m} the largest of those and @math{t_s} a tile's sum, the
    softmax's denominator is @math{Z = \sum_s t_s e^{m_s - m}}, and a tile
    becomes probabilities when multiplied by @math{e^{m_s - m} / Z}.

    Threads take slices.  Each slice owns its rows of the embedding's gradient,
    and the slices' shares of the code's gradient are added in order.  */

#include "model/head.h"

#include "base/elementary.h"
#include "model/layers.h"

enum
{
  BLOCK = 144,     /* positions; an odd number of cache lines, and of whole panels */
  MOST_WORDS = 256 /* in a slice */
};

typedef struct
{
  size_t first_row, rows;
  const FlmTarget *targets;
  size_t count;
  double *losses;
} Block;

struct FlmHead
{
  const FlmEngine *engine;
  bool learning;
  FlmAffine readout;
  FlmWeight embedding, bias;
  size_t vocabulary, width, slices, slice_words;
  float *code;                  /* [row][width]; block by block it becomes its gradient */
  float *code_across;           /* [width][BLOCK] */
  float *tiles;                 /* [word][BLOCK] */
  float *peak, *total, *factor; /* [slice][BLOCK] */
  float *shares;                /* [slice][BLOCK][width] */
  double *losses;
};

FlmHead *
flm_head_build (FlmPass *pass, size_t features)
{
  const size_t vocabulary = pass->model->spec.vocabulary;
  const size_t width = pass->model->spec.embedding, rows = pass->lanes * pass->steps;
  const size_t words = flm_round_up (flm_parts (vocabulary, flm_parts (vocabulary, MOST_WORDS)), 8);
  const size_t slices = flm_parts (vocabulary, words);
  pass->multiply_adds += (double)rows * (double)vocabulary * (double)width;
  FlmHead *head = flm_pass_record (pass, sizeof *head);
  *head = (FlmHead){
    .engine = &pass->engine,
    .learning = pass->learning,
    .readout = flm_affine (pass, "readout", features, width),
    .embedding = flm_pass_weight (pass, "embedding", ".weight"),
    .bias = flm_pass_weight (pass, "output_bias", ""),
    .vocabulary = vocabulary,
    .width = width,
    .slices = slices,
    .slice_words = words,
    .code = flm_pass_floats (pass, rows, width),
    .code_across = flm_pass_floats (pass, width, BLOCK),
    .tiles = flm_pass_floats (pass, vocabulary, BLOCK),
    .peak = flm_pass_floats (pass, slices, BLOCK),
    .total = flm_pass_floats (pass, slices, BLOCK),
    .factor = flm_pass_floats (pass, slices, BLOCK),
    .shares = flm_pass_floats (pass, pass->learning ? slices * BLOCK : 0, width),
    .losses = flm_pass_take (pass, rows, sizeof (double)),
  };
  return head;
}

static FlmMatrix
slice_embedding (const FlmHead *head, size_t slice)
{
  const size_t first = slice * head->slice_words;
  return flm_matrix (head->embedding.value + first * head->width,
                     MIN (head->slice_words, head->vocabulary - first), head->width, head->width);
}

/* The entry of TARGET in the tiles, or NULL if it is in another slice.  */
static float *
target_entry (const FlmHead *head, const Block *block, size_t slice, FlmTarget target)
{
  if (target.token - slice * head->slice_words >= head->slice_words)
    return NULL;
  return head->tiles + (size_t)target.token * BLOCK + (target.row - block->first_row);
}

static void
exponentiate_slice (const FlmHead *head, const Block *block, size_t slice)
{
  const FlmEngine alone = flm_engine_alone (head->engine);
  const FlmMatrix embedding = slice_embedding (head, slice);
  const size_t first = slice * head->slice_words;
  float *const tile = head->tiles + first * BLOCK;
  flm_multiply (&alone, embedding, flm_matrix (head->code_across, head->width, block->rows, BLOCK),
                NULL, tile, BLOCK);
  for (size_t i = 0; i < block->count; i++)
    {
      const float *entry = target_entry (head, block, slice, block->targets[i]);
      if (entry)
        block->losses[i] = -(*entry + head->bias.value[block->targets[i].token]);
    }
  alone.kernels->exponentiate (tile, BLOCK, embedding.rows, block->rows, head->bias.value + first,
                               head->peak + slice * BLOCK, head->total + slice * BLOCK);
}

/** A row with @math{k} targets counts @math{k} times, so its factors are
    multiplied by @math{k} and by the weight of one target in the mean.  */

static void
join_slices (const FlmHead *head, const Block *block, double weight)
{
  float peak[BLOCK];
  double total[BLOCK] = { 0 }, share[BLOCK] = { 0 };
  memcpy (peak, head->peak, sizeof peak);
  for (size_t slice = 1; slice < head->slices; slice++)
    for (size_t row = 0; row < BLOCK; row++)
      peak[row] = MAX (peak[row], head->peak[slice * BLOCK + row]);
  for (size_t at = 0; at < head->slices * BLOCK; at += BLOCK)
    {
      for (size_t row = 0; row < BLOCK; row++)
        head->factor[at + row] = head->peak[at + row] - peak[row];
      head->engine->kernels->exp (head->factor + at, BLOCK, head->factor + at);
      for (size_t row = 0; row < BLOCK; row++)
        total[row] += (double)head->total[at + row] * head->factor[at + row];
    }
  for (size_t i = 0; i < block->count; i++)
    {
      const size_t row = block->targets[i].row - block->first_row;
      block->losses[i] += peak[row] + (total[row] >= 1 ? flm_log (total[row]) : total[row]);
      share[row] += weight / total[row];
    }
  for (size_t at = 0; head->learning && at < head->slices * BLOCK; at += BLOCK)
    for (size_t row = 0; row < BLOCK; row++)
      head->factor[at + row] *= (float)share[row];
}

static void
differentiate_slice (const FlmHead *head, const Block *block, size_t slice, float weight)
{
  const FlmEngine alone = flm_engine_alone (head->engine);
  const FlmMatrix embedding = slice_embedding (head, slice);
  const size_t first = slice * head->slice_words, width = head->width;
  float *const tile = head->tiles + first * BLOCK;
  float *const by_bias = head->bias.gradient;
  alone.kernels->scale_columns (tile, BLOCK, embedding.rows, flm_round_up (block->rows, FLM_LANES),
                                head->factor + slice * BLOCK, by_bias ? by_bias + first : NULL);
  for (size_t i = 0; i < block->count; i++)
    {
      float *entry = target_entry (head, block, slice, block->targets[i]);
      if (entry)
        *entry -= weight;
      if (entry && by_bias)
        by_bias[block->targets[i].token] -= weight;
    }

  const FlmMatrix by_logits = flm_matrix (tile, embedding.rows, block->rows, BLOCK);
  if (head->embedding.gradient)
    flm_multiply_add (&alone, by_logits,
                      flm_matrix (head->code + block->first_row * width, block->rows, width, width),
                      head->embedding.gradient + first * width, width);
  flm_multiply (&alone, flm_transposed (by_logits), embedding, NULL,
                head->shares + slice * BLOCK * width, width);
}

static void
run_block (const FlmHead *head, const Block *block, double weight)
{
  const FlmKernels *kernels = head->engine->kernels;
  const size_t size = block->rows * head->width, work = size * head->vocabulary;
  float *const code = head->code + block->first_row * head->width;
  kernels->transpose (code, head->width, block->rows, head->width, head->code_across, BLOCK);
  FLM_PARALLEL (head->engine, work)
  for (size_t slice = 0; slice < head->slices; slice++)
    exponentiate_slice (head, block, slice);
  join_slices (head, block, weight);
  if (!head->learning)
    return;

  FLM_PARALLEL (head->engine, work)
  for (size_t slice = 0; slice < head->slices; slice++)
    differentiate_slice (head, block, slice, (float)weight);
  memcpy (code, head->shares, size * sizeof *code);
  for (size_t slice = 1; slice < head->slices; slice++)
    kernels->add (code, head->shares + slice * BLOCK * head->width, size);
}

const double *
flm_head_run (FlmHead *head, float *features, size_t rows, const FlmTarget *targets, size_t count)
{
  flm_affine_forward (&head->readout, features, rows, head->code, head->width);
  for (size_t row = 0, done = 0; row < rows; row += BLOCK)
    {
      Block block = { row, MIN (BLOCK, rows - row), targets + done, 0, head->losses + done };
      for (; done < count && targets[done].row < row + BLOCK; done++)
        block.count++;
      run_block (head, &block, 1 / (double)count);
    }
  if (head->learning)
    flm_affine_backward (&head->readout, features,
                         flm_matrix (head->code, rows, head->width, head->width), features);
  return head->losses;
}

const float *
flm_head_logits (FlmHead *head, const float *features)
{
  const size_t width = head->width;
  flm_affine_forward (&head->readout, features, 1, head->code, width);
  for (size_t word = 0; word < head->vocabulary; word++)
    head->tiles[word]
        = head->engine->kernels->dot (head->embedding.value + word * width, head->code, width)
          + head->bias.value[word];
  return head->tiles;
}
