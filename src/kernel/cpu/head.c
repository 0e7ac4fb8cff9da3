/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The softmax on the CPU

    Three products with the embedding are most of an update, so the logits must
    never travel to main memory.  Positions are taken a block at a time and the
    vocabulary a slice at a time; a tile of logits is made and exponentiated
    while it is in the cache, against its own maximum @math{m_s}.

    With @math{m} the largest of those and @math{t_s} a tile's sum, the
    softmax's denominator is @math{Z = \sum_s t_s e^{m_s - m}}, and a tile
    becomes probabilities when multiplied by @math{e^{m_s - m} / Z}.

    Threads take slices.  Each slice owns its rows of the embedding's gradient,
    and the slices' shares of the code's gradient are added in order.  */

#include "kernel/cpu/stages.h"

enum
{
  BLOCK = FLM_HEAD_BLOCK, /* an odd number of cache lines, and of whole panels */
  SHARE_PIECE = 768       /* floats of the code's gradient that are summed at a time */
};

typedef struct
{
  const FlmEngine *engine;
  FlmSoftmax s;
  float *transposed_code;       /* [width][BLOCK] */
  float *tiles;                 /* [word][BLOCK] */
  float *peak, *total, *factor; /* [slice][BLOCK] */
  float *shares;                /* [slice][BLOCK][width] */
} Head;

typedef struct
{
  const Head *head;
  size_t first_row, rows;
  const FlmTarget *targets;
  size_t count;
  double weight; /* of one target in the mean loss */
  FlmTargetScore *scores;
} Block;

void *
flm_cpu_softmax_new (FlmMemory *memory, const FlmSoftmax *s)
{
  Head *head = flm_memory_record (memory, sizeof *head);
  *head = (Head){
    .engine = memory->engine,
    .s = *s,
    .transposed_code = flm_memory_floats (memory, s->width, BLOCK),
    .tiles = flm_memory_floats (memory, s->vocabulary, BLOCK),
    .peak = flm_memory_floats (memory, s->slices, BLOCK),
    .total = flm_memory_floats (memory, s->slices, BLOCK),
    .factor = flm_memory_floats (memory, s->slices, BLOCK),
    .shares = flm_memory_floats (memory, s->learning ? s->slices * BLOCK : 0, s->width),
  };
  return head;
}

static FlmMatrix
slice_embedding (const Head *head, size_t slice)
{
  const size_t first = slice * head->s.slice_words;
  return flm_matrix (head->s.embedding.value + first * head->s.width,
                     MIN (head->s.slice_words, head->s.vocabulary - first), head->s.width,
                     head->s.width);
}

/* The entry of TARGET in the tiles, or NULL if it is in another slice.  */
static float *
target_entry (const Block *block, size_t slice, FlmTarget target)
{
  const Head *head = block->head;
  if (target.token - slice * head->s.slice_words >= head->s.slice_words)
    return NULL;
  return head->tiles + (size_t)target.token * BLOCK + (target.row - block->first_row);
}

static void
exponentiate_slice (const Block *block, size_t slice)
{
  const Head *head = block->head;
  const FlmMatrix embedding = slice_embedding (head, slice);
  const size_t first = slice * head->s.slice_words;
  float *const tile = head->tiles + first * BLOCK;
  flm_multiply (head->engine, embedding,
                flm_matrix (head->transposed_code, head->s.width, block->rows, BLOCK), NULL, tile,
                BLOCK);
  for (size_t i = 0; i < block->count; i++)
    {
      const float *entry = target_entry (block, slice, block->targets[i]);
      if (entry)
        block->scores[i].logit = *entry + head->s.bias.value[block->targets[i].token];
    }
  head->engine->kernels->exponentiate (tile, BLOCK, embedding.rows, block->rows,
                                       head->s.bias.value + first, head->peak + slice * BLOCK,
                                       head->total + slice * BLOCK);
}

/** A row with @math{k} targets counts @math{k} times, so its factors are
    multiplied by @math{k} and by the weight of one target in the mean.  */

static void
join_slices (const Block *block)
{
  const Head *head = block->head;
  float peak[BLOCK];
  double total[BLOCK] = { 0 }, share[BLOCK] = { 0 };
  memcpy (peak, head->peak, sizeof peak);
  for (size_t slice = 1; slice < head->s.slices; slice++)
    for (size_t row = 0; row < BLOCK; row++)
      peak[row] = MAX (peak[row], head->peak[slice * BLOCK + row]);
  for (size_t at = 0; at < head->s.slices * BLOCK; at += BLOCK)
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
      block->scores[i].peak = peak[row];
      block->scores[i].total = total[row];
      share[row] += block->weight / total[row];
    }
  for (size_t at = 0; head->s.learning && at < head->s.slices * BLOCK; at += BLOCK)
    for (size_t row = 0; row < BLOCK; row++)
      head->factor[at + row] *= (float)share[row];
}

static void
differentiate_slice (const Block *block, size_t slice)
{
  const Head *head = block->head;
  const float weight = (float)block->weight;
  const FlmMatrix embedding = slice_embedding (head, slice);
  const size_t first = slice * head->s.slice_words, width = head->s.width;
  float *const tile = head->tiles + first * BLOCK;
  float *const d_bias = head->s.bias.gradient;
  head->engine->kernels->scale_columns (
      tile, BLOCK, embedding.rows, flm_round_up (block->rows, FLM_LANES),
      head->factor + slice * BLOCK, d_bias ? d_bias + first : NULL);
  for (size_t i = 0; i < block->count; i++)
    {
      float *entry = target_entry (block, slice, block->targets[i]);
      if (entry)
        *entry -= weight;
      if (entry && d_bias)
        d_bias[block->targets[i].token] -= weight;
    }

  const FlmMatrix d_logits = flm_matrix (tile, embedding.rows, block->rows, BLOCK);
  if (head->s.embedding.gradient)
    flm_multiply_add (
        head->engine, d_logits,
        flm_matrix (head->s.code + block->first_row * width, block->rows, width, width),
        head->s.embedding.gradient + first * width, width);
  flm_multiply (head->engine, flm_transposed (d_logits), embedding, NULL,
                head->shares + slice * BLOCK * width, width);
}

static void
exponentiate_slices (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first,
                     size_t end)
{
  const Block *block = operands;
  for (size_t slice = first; slice < end; slice++)
    exponentiate_slice (block, slice);
}

static void
differentiate_slices (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first,
                      size_t end)
{
  const Block *block = operands;
  for (size_t slice = first; slice < end; slice++)
    differentiate_slice (block, slice);
}

static void
add_shares (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const Block *block = operands;
  const Head *head = block->head;
  float *const code = head->s.code + block->first_row * head->s.width;
  for (size_t at = first; at < end; at += SHARE_PIECE)
    {
      const size_t count = MIN (SHARE_PIECE, end - at);
      memcpy (code + at, head->shares + at, count * sizeof *code);
      for (size_t slice = 1; slice < head->s.slices; slice++)
        engine->kernels->add (code + at, head->shares + slice * BLOCK * head->s.width + at, count);
    }
}

static void
run_block (const Block *block)
{
  const Head *head = block->head;
  const FlmEngine *engine = head->engine;
  const size_t width = head->s.width, slices = head->s.slices;
  const size_t size = block->rows * width, work = size * head->s.vocabulary;
  engine->kernels->transpose (head->s.code + block->first_row * width, width, block->rows, width,
                              head->transposed_code, BLOCK);
  flm_parallel (engine, (FlmLoop){ exponentiate_slices, block, slices, 1, work });
  join_slices (block);
  if (!head->s.learning)
    return;
  flm_parallel (engine, (FlmLoop){ differentiate_slices, block, slices, 1, 2 * work });
  flm_parallel (engine,
                (FlmLoop){ add_shares, block, size, FLM_LANES, size * slices * FLM_FLOAT_WORK });
}

void
flm_cpu_softmax (void *softmax, size_t rows, const FlmTarget *targets, size_t count,
                 FlmTargetScore *scores)
{
  for (size_t row = 0, done = 0; row < rows; row += BLOCK)
    {
      Block block = { softmax,           row,          MIN (BLOCK, rows - row), targets + done, 0,
                      1 / (double)count, scores + done };
      for (; done < count && targets[done].row < row + BLOCK; done++)
        block.count++;
      run_block (&block);
    }
}
