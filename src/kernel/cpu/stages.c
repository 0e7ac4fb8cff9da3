/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The CPU's smaller stages

    Each is a parallel loop around a kernel, or around a function of one neuron.  */

#include "kernel/cpu/stages.h"

#include "kernel/connectome.h"

enum
{
  PIECE = 4096,   /* floats that a thread takes at a time */
  EDGE_WORK = 128 /* of the weight of one edge */
};

static void
clear (const FlmEngine *engine, void *buffer, size_t bytes)
{
  const size_t piece = flm_round_up (flm_parts (bytes, engine->threads), PIECE * sizeof (float));
  FLM_PARALLEL (engine, bytes * 2)
  for (size_t i = 0; i < engine->threads; i++)
    if (i * piece < bytes)
      memset ((char *)buffer + i * piece, 0, MIN (piece, bytes - i * piece));
}

static void
copy (G_GNUC_UNUSED const FlmEngine *engine, void *to, const void *from, size_t bytes)
{
  if (to != from)
    memcpy (to, from, bytes);
}

static bool
finish (G_GNUC_UNUSED const FlmEngine *engine, G_GNUC_UNUSED GError **error)
{
  return true;
}

static void
sum_rows (const FlmEngine *engine, const FlmRowSum *sum)
{
  const FlmMatrix rows = sum->rows;
  const size_t work = rows.rows * rows.columns * FLM_FLOAT_WORK;
  const size_t share = flm_parts (rows.columns, (size_t)flm_engine_team (engine, work));
  const size_t band = MIN (PIECE / 4, flm_round_up (share, FLM_LANES));
  FLM_PARALLEL (engine, work)
  for (size_t column = 0; column < rows.columns; column += band)
    for (size_t row = 0; row < rows.rows; row++)
      {
        const size_t at = row * rows.row_stride + column, count = MIN (band, rows.columns - column);
        if (sum->factors)
          engine->kernels->add_products (sum->sum + column, rows.data + at, sum->factors + at,
                                         count);
        else
          engine->kernels->add (sum->sum + column, rows.data + at, count);
      }
}

static void
gather_rows (const FlmEngine *engine, const FlmIndexedRows *rows)
{
  FLM_PARALLEL (engine, rows->count * rows->width * FLM_FLOAT_WORK)
  for (size_t i = 0; i < rows->count; i++)
    memcpy (rows->list + i * rows->width, rows->table + rows->index[i] * rows->width,
            rows->width * sizeof (float));
}

static void
scatter_add_rows (const FlmEngine *engine, const FlmIndexedRows *rows)
{
  FLM_PARALLEL (engine, rows->count * rows->width * FLM_FLOAT_WORK)
  for (size_t i = 0; i < rows->count; i++)
    engine->kernels->add (rows->table + rows->index[i] * rows->width, rows->list + i * rows->width,
                          rows->width);
}

static void
dots (const FlmEngine *engine, const FlmDots *pairs)
{
  const size_t length = pairs->length;
  FLM_PARALLEL (engine, pairs->count * FLM_FLOAT_WORK / 2)
  for (size_t i = 0; i < flm_parts (pairs->count, length); i++)
    pairs->results[i]
        = engine->kernels->dot (pairs->first + i * length, pairs->second + i * pairs->second_stride,
                                MIN (length, pairs->count - i * length));
}

static void
adam (const FlmEngine *engine, const FlmAdamStep *step, const FlmLearned *tensor)
{
  FLM_PARALLEL (engine, tensor->count * 4 * FLM_FLOAT_WORK)
  for (size_t at = 0; at < tensor->count; at += PIECE)
    engine->kernels->adam (step, tensor->weight.gradient + at, MIN (PIECE, tensor->count - at),
                           tensor->weight.value + at, tensor->mean + at, tensor->square + at);
}

static void
normalise (const FlmEngine *engine, const FlmNormRows *norm, const float *input, size_t rows)
{
  const size_t size = norm->size;
  FLM_PARALLEL (engine, rows * size * FLM_FLOAT_WORK)
  for (size_t row = 0; row < rows; row++)
    norm->scale[row]
        = engine->kernels->normalise (input + row * size, norm->weight.value, norm->bias.value,
                                      size, norm->standard + row * size, norm->output + row * size);
}

static void
normalise_back (const FlmEngine *engine, const FlmNormRows *norm, float *gradient, size_t rows)
{
  const size_t size = norm->size;
  FLM_PARALLEL (engine, rows * size * FLM_FLOAT_WORK)
  for (size_t row = 0; row < rows; row++)
    engine->kernels->normalise_back (gradient + row * size, norm->standard + row * size,
                                     norm->weight.value, norm->scale[row], size);
}

static void
rates (const FlmEngine *engine, const FlmRates *all)
{
  engine->kernels->sigmoid (all->alpha_logit.value, all->count, all->alpha_sigmoid);
  engine->kernels->sigmoid (all->beta_logit.value, all->count, all->beta_sigmoid);
  for (size_t i = 0; i < all->count; i++)
    flm_neuron_dynamics (all, i);
}

static void
rates_back (G_GNUC_UNUSED const FlmEngine *engine, const FlmRates *all)
{
  for (size_t i = 0; i < all->count; i++)
    flm_neuron_dynamics_back (all, i);
}

static float
gain_sigmoid (const FlmEngine *engine, const FlmEdges *edges)
{
  float sigmoid = 0;
  engine->kernels->sigmoid (edges->gain_logit.value, 1, &sigmoid);
  return sigmoid;
}

static void
weights (const FlmEngine *engine, const FlmEdges *edges)
{
  const float gain = flm_gain (edges, gain_sigmoid (engine, edges));
  FLM_PARALLEL (engine, (size_t)edges->count * EDGE_WORK)
  for (size_t neuron = 0; neuron < edges->neurons; neuron++)
    {
      const size_t begin = edges->start[neuron], end = edges->start[neuron + 1];
      for (size_t i = begin; i < end; i++)
        edges->normalised[i] = flm_clamped_log_gain (edges, i);
      engine->kernels->exp (edges->normalised + begin, end - begin, edges->normalised + begin);
      flm_neuron_weights (edges, neuron, gain);
    }
}

static void
weights_back (const FlmEngine *engine, const FlmEdges *edges)
{
  const float sigmoid = gain_sigmoid (engine, edges);
  FLM_PARALLEL (engine, (size_t)edges->count * EDGE_WORK)
  for (size_t neuron = 0; neuron < edges->neurons; neuron++)
    flm_neuron_weights_back (edges, neuron, flm_gain (edges, sigmoid));
  if (edges->gain_logit.gradient)
    flm_gain_back (edges, engine->kernels->sum (edges->d_gain, edges->neurons), sigmoid);
}

const FlmStages flm_cpu_stages = {
  .clear = clear,
  .upload = copy,
  .download = copy,
  .finish = finish,
  .product = flm_cpu_product,
  .sum_rows = sum_rows,
  .gather_rows = gather_rows,
  .scatter_add_rows = scatter_add_rows,
  .dots = dots,
  .adam = adam,
  .normalise = normalise,
  .normalise_back = normalise_back,
  .rates = rates,
  .rates_back = rates_back,
  .weights = weights,
  .weights_back = weights_back,
  .slice_rows = FLM_SLICE_ROWS,
  .slice_span = FLM_SPAN,
  .recurrence_new = flm_cpu_recurrence_new,
  .reset_lane = flm_cpu_reset_lane,
  .recur = flm_cpu_recur,
  .recur_back = flm_cpu_recur_back,
  .read_state = flm_cpu_read_state,
  .softmax_new = flm_cpu_softmax_new,
  .softmax = flm_cpu_softmax,
};
