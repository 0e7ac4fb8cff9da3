/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The CPU's smaller stages

    Each is a parallel loop around a kernel, or around a function of one neuron, and stands after
    the body of its loop.  */

#include "kernel/cpu/stages.h"

#include "kernel/connectome.h"

enum
{
  BAND = 1024,    /* columns whose sums stay in the first cache */
  EDGE_WORK = 256 /* of the weight of one edge */
};

static void
clear_part (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  memset ((char *)operands + first, 0, end - first);
}

static void
clear (const FlmEngine *engine, void *buffer, size_t bytes)
{
  flm_parallel (engine,
                (FlmLoop){ clear_part, buffer, bytes, FLM_LANES * sizeof (float), bytes * 2 });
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
sum_columns (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmRowSum *sum = operands;
  const FlmMatrix rows = sum->rows;
  for (size_t column = first; column < end; column += BAND)
    for (size_t row = 0; row < rows.rows; row++)
      {
        const size_t at = row * rows.row_stride + column, count = MIN (BAND, end - column);
        if (sum->factors)
          engine->kernels->add_products (sum->sum + column, rows.data + at, sum->factors + at,
                                         count);
        else
          engine->kernels->add (sum->sum + column, rows.data + at, count);
      }
}

static void
sum_rows (const FlmEngine *engine, const FlmRowSum *sum)
{
  flm_parallel (engine, (FlmLoop){ sum_columns, sum, sum->rows.columns, FLM_LANES,
                                   sum->rows.rows * sum->rows.columns * FLM_FLOAT_WORK });
}

static void
for_rows (const FlmEngine *engine, FlmLoopBody body, const void *operands, size_t rows,
          size_t width)
{
  flm_parallel (engine, (FlmLoop){ body, operands, rows, 1, rows * width * FLM_FLOAT_WORK });
}

static void
gather_part (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmIndexedRows *rows = operands;
  for (size_t i = first; i < end; i++)
    memcpy (rows->list + i * rows->width, rows->table + rows->index[i] * rows->width,
            rows->width * sizeof (float));
}

static void
gather_rows (const FlmEngine *engine, const FlmIndexedRows *rows)
{
  for_rows (engine, gather_part, rows, rows->count, rows->width);
}

static void
scatter_add_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmIndexedRows *rows = operands;
  for (size_t i = first; i < end; i++)
    engine->kernels->add (rows->table + rows->index[i] * rows->width, rows->list + i * rows->width,
                          rows->width);
}

static void
scatter_add_rows (const FlmEngine *engine, const FlmIndexedRows *rows)
{
  for_rows (engine, scatter_add_part, rows, rows->count, rows->width);
}

static void
dots_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmDots *pairs = operands;
  const size_t length = pairs->length;
  for (size_t i = first; i < end; i++)
    pairs->results[i]
        = engine->kernels->dot (pairs->first + i * length, pairs->second + i * pairs->second_stride,
                                MIN (length, pairs->count - i * length));
}

static void
dots (const FlmEngine *engine, const FlmDots *pairs)
{
  for_rows (engine, dots_part, pairs, flm_parts (pairs->count, pairs->length), pairs->length / 2);
}

typedef struct
{
  const FlmAdamStep *step;
  const FlmLearned *tensor;
} Adam;

static void
adam_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const Adam *update = operands;
  const FlmLearned *tensor = update->tensor;
  engine->kernels->adam (update->step, tensor->weight.gradient + first, end - first,
                         tensor->weight.value + first, tensor->mean + first,
                         tensor->square + first);
}

static void
adam (const FlmEngine *engine, const FlmAdamStep *step, const FlmLearned *tensor)
{
  flm_parallel (engine, (FlmLoop){ adam_part, &(Adam){ step, tensor }, tensor->count, FLM_LANES,
                                   tensor->count * 2 * FLM_FLOAT_WORK });
}

typedef struct
{
  const FlmNormRows *norm;
  const float *input;
  float *gradient;
} Norm;

static void
normalise_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const Norm *pass = operands;
  const FlmNormRows *norm = pass->norm;
  const size_t size = norm->size;
  for (size_t row = first; row < end; row++)
    norm->scale[row] = engine->kernels->normalise (
        pass->input + row * size, norm->weight.value, norm->bias.value, size,
        norm->standard + row * size, norm->output + row * size);
}

static void
normalise (const FlmEngine *engine, const FlmNormRows *norm, const float *input, size_t rows)
{
  for_rows (engine, normalise_part, &(Norm){ norm, .input = input }, rows, norm->size);
}

static void
normalise_back_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const Norm *pass = operands;
  const FlmNormRows *norm = pass->norm;
  const size_t size = norm->size;
  for (size_t row = first; row < end; row++)
    engine->kernels->normalise_back (pass->gradient + row * size, norm->standard + row * size,
                                     norm->weight.value, norm->scale[row], size);
}

static void
normalise_back (const FlmEngine *engine, const FlmNormRows *norm, float *gradient, size_t rows)
{
  for_rows (engine, normalise_back_part, &(Norm){ norm, .gradient = gradient }, rows, norm->size);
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
for_neurons (const FlmEngine *engine, FlmLoopBody body, const FlmEdges *edges)
{
  flm_parallel (engine, (FlmLoop){ body, edges, edges->neurons, FLM_LANES,
                                   (size_t)edges->count * EDGE_WORK });
}

static void
weights_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmEdges *edges = operands;
  const float gain = flm_gain (edges, gain_sigmoid (engine, edges));
  for (size_t neuron = first; neuron < end; neuron++)
    {
      const size_t begin = edges->start[neuron], count = edges->start[neuron + 1] - begin;
      for (size_t i = begin; i < begin + count; i++)
        edges->normalised[i] = flm_clamped_log_gain (edges, i);
      engine->kernels->exp (edges->normalised + begin, count, edges->normalised + begin);
      for (size_t i = begin; i < begin + count; i++)
        edges->normalised[i] = flm_edge_value (edges, i, edges->normalised[i]);
      flm_neuron_weights (edges, (FlmEdgeShare){ neuron, 0, 1 }, flm_neuron_norm (edges, neuron),
                          gain);
    }
}

static void
weights (const FlmEngine *engine, const FlmEdges *edges)
{
  for_neurons (engine, weights_part, edges);
}

static void
weights_back_part (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmEdges *edges = operands;
  const float gain = flm_gain (edges, gain_sigmoid (engine, edges));
  for (size_t neuron = first; neuron < end; neuron++)
    flm_neuron_weights_back (edges, (FlmEdgeShare){ neuron, 0, 1 }, gain);
}

static void
weights_back (const FlmEngine *engine, const FlmEdges *edges)
{
  for_neurons (engine, weights_back_part, edges);
  if (edges->gain_logit.gradient)
    flm_gain_back (edges, engine->kernels->sum (edges->d_gain, edges->neurons),
                   gain_sigmoid (engine, edges));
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
  .slice_span = flm_cpu_span_size,
  .recurrence_new = flm_cpu_recurrence_new,
  .reset_lane = flm_cpu_reset_lane,
  .recur = flm_cpu_recur,
  .recur_back = flm_cpu_recur_back,
  .read_state = flm_cpu_read_state,
  .softmax_new = flm_cpu_softmax_new,
  .softmax = flm_cpu_softmax,
};
