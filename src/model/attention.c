/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Heads of attention

    Each head of each lane is a small problem of its own, and threads share
    those out.  Queries are taken a block at a time against the keys that any of
    them can see, so time and memory grow with the window and not with the
    square of the sequence.  As in the vocabulary head, the weights lie with a
    row for each key and a column for each query.

    A pass that scores caches the last keys and values of each lane,
    unrotated.  Rotary attention depends only on the distance between positions,
    so each batch rotates them again by their place in the cache, and
    no angle grows with the length of a document.  */

#include "model/attention.h"

#include "base/elementary.h"
#include "kernel/cpu/threads.h"

#include <math.h>

enum
{
  QUERIES = 32 /* in a block */
};

/* One head of one lane.  All but the weights are [place][size].  */
typedef struct
{
  float *unrotated, *keys, *values, *queries;
  float *d_keys, *d_values, *d_weights;
  float *weights; /* [block][key][QUERIES] */
} Head;

struct FlmAttention
{
  const FlmPass *pass;
  size_t width, heads, size, window;
  size_t places; /* for the cached and the new */
  size_t reach;  /* the most keys that a block sees */
  size_t head_floats;
  size_t *cached;         /* by lane */
  float *cosines, *sines; /* [place][size]; the first sine of each pair is negated */
  float *memory, *zeros;
};

/** Pair @math{i} of a head of size @math{d} is rotated by @math{10000^{-2i/d}}
    radians a place.  The sign of the sine is in the table and not in the code:
    GCC 12 takes a difference beside a sum for a complex product, and fuses it
    in spite of @option{-ffp-contract=off}.  */

static void
tabulate_angles (const FlmAttention *attention)
{
  const size_t size = attention->size;
  for (size_t i = 0; i < size; i += 2)
    {
      const double frequency = flm_exp (-flm_log (10000) * (double)i / (double)size) / (2 * G_PI);
      for (size_t place = 0; place < attention->places; place++)
        {
          float *const cosines = attention->cosines + place * size + i;
          float *const sines = attention->sines + place * size + i;
          cosines[0] = cosines[1] = (float)flm_cos_turns ((double)place * frequency);
          sines[1] = (float)flm_sin_turns ((double)place * frequency);
          sines[0] = -sines[1];
        }
    }
}

FlmAttention *
flm_attention_build (FlmPass *pass)
{
  const FlmModelSpec *spec = &pass->model->spec;
  const size_t width = spec->transformer.width, heads = spec->transformer.heads;
  const size_t window = spec->transformer.window, size = width / heads;
  const size_t places = pass->steps + (pass->learning ? 0 : window - 1);
  const size_t reach = MIN (places, window - 1 + QUERIES);
  const size_t head_floats = flm_round_up (6 * places * size, FLM_LANES)
                             + (flm_parts (pass->steps, QUERIES) + 1) * reach * QUERIES;
  pass->multiply_adds
      += 2 * (double)(pass->lanes * pass->steps) * (double)(MIN (window, places) * width);
  FlmAttention *attention = flm_memory_record (&pass->memory, sizeof *attention);
  *attention = (FlmAttention){
    .pass = pass,
    .width = width,
    .heads = heads,
    .size = size,
    .window = window,
    .places = places,
    .reach = reach,
    .head_floats = head_floats,
    .cached = flm_memory_host (&pass->memory, pass->lanes, sizeof (size_t)),
    .cosines = flm_pass_floats (pass, places, size),
    .sines = flm_pass_floats (pass, places, size),
    .memory = flm_pass_floats (pass, pass->lanes * heads, head_floats),
    .zeros = flm_pass_floats (pass, reach, 1),
  };
  if (!pass->memory.sizing)
    tabulate_angles (attention);
  return attention;
}

void
flm_attention_reset_lane (FlmAttention *attention, size_t lane)
{
  attention->cached[lane] = 0;
}

static Head
head_at (const FlmAttention *attention, size_t index)
{
  const size_t part = attention->places * attention->size;
  float *const tiles = attention->memory + index * attention->head_floats;
  float *const rows = tiles + attention->head_floats - 6 * part;
  return (Head){ rows,
                 rows + part,
                 rows + 2 * part,
                 rows + 3 * part,
                 rows + 4 * part,
                 rows + 5 * part,
                 tiles,
                 tiles + attention->reach * QUERIES };
}

/* The rotary embedding of FROM at PLACE (DIRECTION 1) or its inverse (-1), times SCALE.  */
static void
rotate (const FlmAttention *attention, const float *from, size_t place, float direction,
        float scale, float *to)
{
  const float *const cosines = attention->cosines + place * attention->size;
  const float *const sines = attention->sines + place * attention->size;
  for (size_t i = 0; i < attention->size; i += 2)
    {
      const float x = from[i], y = from[i + 1];
      const float first = x * (cosines[i] * scale) + y * (sines[i] * (direction * scale));
      const float second = y * (cosines[i + 1] * scale) + x * (sines[i + 1] * (direction * scale));
      to[i] = first;
      to[i + 1] = second;
    }
}

static float
query_scale (const FlmAttention *attention)
{
  return 1 / sqrtf ((float)attention->size);
}

/* A block of queries and the keys that it sees, by their places.  */
typedef struct
{
  size_t first_query, first_key;
  FlmMatrix queries, keys, values, weights;
  float *tile;
} Block;

static Block
block_at (const FlmAttention *attention, const Head *head, size_t past, size_t step, size_t steps)
{
  const size_t size = attention->size, count = MIN (QUERIES, steps - step), query = past + step;
  const size_t key = query - MIN (query, attention->window - 1), keys = query + count - key;
  float *const tile = head->weights + step * attention->reach;
  return (Block){ .first_query = query,
                  .first_key = key,
                  .queries = flm_matrix (head->queries + step * size, count, size, size),
                  .keys = flm_matrix (head->keys + key * size, keys, size, size),
                  .values = flm_matrix (head->values + key * size, keys, size, size),
                  .weights = flm_matrix (tile, keys, count, QUERIES),
                  .tile = tile };
}

static void
attention_weights (const FlmAttention *attention, const FlmEngine *engine, const Block *block)
{
  const size_t keys = block->keys.rows, count = block->queries.rows;
  flm_multiply (engine, block->keys, flm_transposed (block->queries), NULL, block->tile, QUERIES);
  for (size_t row = 0; row < keys; row++)
    {
      const size_t key = block->first_key + row, end = key + attention->window;
      for (size_t query = block->first_query; query < key; query++)
        block->tile[row * QUERIES + query - block->first_query] = -INFINITY;
      for (size_t query = end; query < block->first_query + count; query++)
        block->tile[row * QUERIES + query - block->first_query] = -INFINITY;
    }
  float peak[QUERIES], total[QUERIES] = { 0 };
  engine->kernels->exponentiate (block->tile, QUERIES, keys, count, attention->zeros, peak, total);
  for (size_t i = 0; i < count; i++)
    total[i] = 1 / total[i];
  engine->kernels->scale_columns (block->tile, QUERIES, keys, QUERIES, total, NULL);
}

static size_t
cached_after (const FlmAttention *attention, size_t places)
{
  return attention->pass->learning ? 0 : MIN (places, attention->window - 1);
}

static void
head_forward (const FlmAttention *attention, const FlmBatch *batch, size_t index, const float *qkv,
              float *mixed)
{
  const FlmEngine *engine = &attention->pass->engine;
  const Head head = head_at (attention, index);
  const size_t size = attention->size, width = attention->width, bytes = size * sizeof (float);
  const size_t lane = index / attention->heads, column = index % attention->heads * size;
  const size_t past = attention->cached[lane], places = past + batch->steps;
  for (size_t step = 0; step < batch->steps; step++)
    {
      const float *const row = qkv + (step * batch->lanes + lane) * 3 * width + column;
      rotate (attention, row, past + step, 1, query_scale (attention), head.queries + step * size);
      memcpy (head.unrotated + (past + step) * size, row + width, bytes);
      memcpy (head.values + (past + step) * size, row + 2 * width, bytes);
    }
  for (size_t place = 0; place < places; place++)
    rotate (attention, head.unrotated + place * size, place, 1, 1, head.keys + place * size);
  for (size_t step = 0; step < batch->steps; step += QUERIES)
    {
      const Block block = block_at (attention, &head, past, step, batch->steps);
      attention_weights (attention, engine, &block);
      flm_multiply (engine, flm_transposed (block.weights), block.values, NULL,
                    mixed + (step * batch->lanes + lane) * width + column, batch->lanes * width);
    }
  const size_t kept = cached_after (attention, places);
  memmove (head.unrotated, head.unrotated + (places - kept) * size, kept * bytes);
  memmove (head.values, head.values + (places - kept) * size, kept * bytes);
}

/* A batch on its way through every head: from qkv to mixed, or from d_mixed to d_qkv.  */
typedef struct
{
  const FlmAttention *attention;
  const FlmBatch *batch;
  void (*for_head) (const FlmAttention *attention, const FlmBatch *batch, size_t index,
                    const float *input, float *output);
  const float *input;
  float *output;
} Sweep;

static void
sweep_part (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const Sweep *sweep = operands;
  for (size_t index = first; index < end; index++)
    sweep->for_head (sweep->attention, sweep->batch, index, sweep->input, sweep->output);
}

static void
sweep_heads (const Sweep *sweep)
{
  const FlmAttention *attention = sweep->attention;
  const size_t lanes = sweep->batch->lanes;
  flm_parallel (&attention->pass->engine,
                (FlmLoop){ sweep_part, sweep, lanes * attention->heads, 1,
                           lanes * sweep->batch->steps * attention->reach * attention->width * 4 });
}

void
flm_attention_forward (FlmAttention *attention, const FlmBatch *batch, const float *qkv,
                       float *mixed)
{
  sweep_heads (&(Sweep){ attention, batch, head_forward, qkv, mixed });
  for (size_t lane = 0; lane < batch->lanes; lane++)
    attention->cached[lane] = cached_after (attention, attention->cached[lane] + batch->steps);
}

/** With weights @math{p} and the gradient @math{g} by them, that by a query's
    scores is @math{p g - p \sum p g}, the sum running over its keys.  */

static void
block_backward (const FlmEngine *engine, const Head *head, const Block *block, FlmMatrix d_mixed,
                float *d_queries, size_t stride)
{
  const size_t keys = block->keys.rows, count = block->queries.rows, size = block->keys.columns;
  float *const d_scores = head->d_weights;
  flm_multiply_add (engine, block->weights, d_mixed, head->d_values + block->first_key * size,
                    size);
  flm_multiply (engine, block->values, flm_transposed (d_mixed), NULL, d_scores, QUERIES);
  engine->kernels->multiply (d_scores, block->tile, keys * QUERIES, d_scores);
  float sums[QUERIES] = { 0 };
  for (size_t row = 0; row < keys; row++)
    for (size_t i = 0; i < QUERIES; i++)
      sums[i] -= d_scores[row * QUERIES + i];
  for (size_t row = 0; row < keys; row++)
    engine->kernels->add_products (d_scores + row * QUERIES, block->tile + row * QUERIES, sums,
                                   count);
  const FlmMatrix scores = flm_matrix (d_scores, keys, count, QUERIES);
  flm_multiply_add (engine, scores, block->queries, head->d_keys + block->first_key * size, size);
  flm_multiply (engine, flm_transposed (scores), block->keys, NULL, d_queries, stride);
}

static void
head_backward (const FlmAttention *attention, const FlmBatch *batch, size_t index,
               const float *d_mixed, float *d_qkv)
{
  const FlmEngine *engine = &attention->pass->engine;
  const Head head = head_at (attention, index);
  const size_t size = attention->size, width = attention->width, stride = batch->lanes * width;
  const size_t lane = index / attention->heads, column = index % attention->heads * size;
  d_mixed += lane * width + column;
  d_qkv += lane * 3 * width + column;
  memset (head.d_keys, 0, batch->steps * size * sizeof (float));
  memset (head.d_values, 0, batch->steps * size * sizeof (float));
  for (size_t step = 0; step < batch->steps; step += QUERIES)
    {
      const Block block = block_at (attention, &head, 0, step, batch->steps);
      block_backward (engine, &head, &block,
                      flm_matrix (d_mixed + step * stride, block.queries.rows, size, stride),
                      d_qkv + step * 3 * stride, 3 * stride);
    }
  for (size_t step = 0; step < batch->steps; step++)
    {
      float *const row = d_qkv + step * 3 * stride;
      rotate (attention, row, step, -1, query_scale (attention), row);
      rotate (attention, head.d_keys + step * size, step, -1, 1, row + width);
      memcpy (row + 2 * width, head.d_values + step * size, size * sizeof (float));
    }
}

void
flm_attention_backward (FlmAttention *attention, const FlmBatch *batch, const float *d_mixed,
                        float *d_qkv)
{
  sweep_heads (&(Sweep){ attention, batch, head_backward, d_mixed, d_qkv });
}
