/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Affine maps, normalisation and the lookup  */

#include "model/layers.h"

enum
{
  BAND = 1024,  /* the columns of a bias that one thread sums */
  ROW_WORK = 32 /* a float of memory traffic, in multiply-adds */
};

FlmAffine
flm_affine_of (FlmPass *pass, FlmWeight weight, FlmWeight bias, size_t inputs, size_t outputs)
{
  pass->multiply_adds += (double)(pass->lanes * pass->steps) * (double)inputs * (double)outputs;
  return (FlmAffine){ &pass->engine, weight, bias, inputs, outputs };
}

FlmAffine
flm_affine (FlmPass *pass, const char *name, size_t inputs, size_t outputs)
{
  return flm_affine_of (pass, flm_pass_weight (pass, name, ".weight"),
                        flm_pass_weight (pass, name, ".bias"), inputs, outputs);
}

static FlmMatrix
weight_matrix (const FlmAffine *layer)
{
  return flm_matrix (layer->weight.value, layer->outputs, layer->inputs, layer->inputs);
}

void
flm_affine_forward (const FlmAffine *layer, const float *input, size_t rows, float *output,
                    size_t output_stride)
{
  flm_multiply (layer->engine, flm_matrix (input, rows, layer->inputs, layer->inputs),
                flm_transposed (weight_matrix (layer)), layer->bias.value, output, output_stride);
}

static void
add_rows (const FlmEngine *engine, FlmMatrix rows, float *sum)
{
  FLM_PARALLEL (engine, rows.rows * rows.columns * ROW_WORK)
  for (size_t column = 0; column < rows.columns; column += BAND)
    for (size_t row = 0; row < rows.rows; row++)
      engine->kernels->add (sum + column, rows.data + row * rows.row_stride + column,
                            MIN (BAND, rows.columns - column));
}

void
flm_affine_backward (const FlmAffine *layer, const float *input, FlmMatrix by_output,
                     float *by_input)
{
  if (layer->bias.gradient)
    add_rows (layer->engine, by_output, layer->bias.gradient);
  if (layer->weight.gradient)
    flm_multiply_add (layer->engine, flm_transposed (by_output),
                      flm_matrix (input, by_output.rows, layer->inputs, layer->inputs),
                      layer->weight.gradient, layer->inputs);
  if (by_input)
    flm_multiply (layer->engine, by_output, weight_matrix (layer), NULL, by_input, layer->inputs);
}

FlmNorm
flm_norm (FlmPass *pass, const char *name, size_t size)
{
  const size_t rows = pass->lanes * pass->steps;
  return (FlmNorm){ .engine = &pass->engine,
                    .weight = flm_pass_weight (pass, name, ".weight"),
                    .bias = flm_pass_weight (pass, name, ".bias"),
                    .size = size,
                    .standard = flm_pass_floats (pass, rows, size),
                    .scale = flm_pass_floats (pass, rows, 1),
                    .output = flm_pass_floats (pass, rows, size) };
}

float *
flm_norm_forward (const FlmNorm *layer, const float *input, size_t rows)
{
  const size_t size = layer->size;
  FLM_PARALLEL (layer->engine, rows * size * ROW_WORK)
  for (size_t row = 0; row < rows; row++)
    layer->scale[row] = layer->engine->kernels->normalise (
        input + row * size, layer->weight.value, layer->bias.value, size,
        layer->standard + row * size, layer->output + row * size);
  return layer->output;
}

void
flm_norm_backward (const FlmNorm *layer, float *gradient, size_t rows)
{
  const FlmKernels *kernels = layer->engine->kernels;
  const size_t size = layer->size;
  for (size_t row = 0; row < rows; row++, gradient += size)
    {
      const float *standard = layer->standard + row * size;
      if (layer->bias.gradient)
        kernels->add (layer->bias.gradient, gradient, size);
      if (layer->weight.gradient)
        kernels->add_products (layer->weight.gradient, gradient, standard, size);
      kernels->normalise_back (gradient, standard, layer->weight.value, layer->scale[row], size);
    }
}

static size_t
most_distinct (const FlmPass *pass)
{
  return MIN (pass->lanes * pass->steps, pass->model->spec.vocabulary);
}

FlmDistinct
flm_distinct (FlmPass *pass)
{
  return (FlmDistinct){
    .tokens = flm_pass_take (pass, most_distinct (pass) + pass->lanes, sizeof (uint32_t)),
    .place = flm_pass_take (pass, pass->lanes * pass->steps, sizeof (uint32_t)),
    .seen = flm_pass_take (pass, pass->model->spec.vocabulary, sizeof (uint32_t)),
  };
}

void
flm_distinct_find (FlmDistinct *distinct, const uint32_t *tokens, size_t count)
{
  uint32_t found = 0;
  for (size_t i = 0; i < count; i++)
    {
      if (!distinct->seen[tokens[i]])
        {
          distinct->tokens[found] = tokens[i];
          distinct->seen[tokens[i]] = ++found;
        }
      distinct->place[i] = distinct->seen[tokens[i]] - 1;
    }
  for (uint32_t i = 0; i < found; i++)
    distinct->seen[distinct->tokens[i]] = 0;
  distinct->count = found;
}

/** Rows are an odd number of cache lines apart, so that a column does not fall
    into one set of the cache.  */

FlmLookup
flm_lookup (FlmPass *pass, FlmAffine affine)
{
  const size_t stride = (flm_parts (affine.outputs, FLM_LANES) | 1) * FLM_LANES;
  return (FlmLookup){ .affine = affine,
                      .embedding = flm_pass_weight (pass, "embedding", ".weight"),
                      .distinct = flm_distinct (pass),
                      .embedded = flm_pass_floats (pass, most_distinct (pass), affine.inputs),
                      .table = flm_pass_floats (pass, most_distinct (pass), stride),
                      .stride = stride };
}

void
flm_lookup_forward (FlmLookup *lookup, const FlmBatch *batch)
{
  const size_t width = lookup->affine.inputs;
  flm_distinct_find (&lookup->distinct, batch->tokens, batch->steps * batch->lanes);
  for (size_t i = 0; i < lookup->distinct.count; i++)
    memcpy (lookup->embedded + i * width,
            lookup->embedding.value + lookup->distinct.tokens[i] * width, width * sizeof (float));
  flm_affine_forward (&lookup->affine, lookup->embedded, lookup->distinct.count, lookup->table,
                      lookup->stride);
}

void
flm_lookup_clear (const FlmLookup *lookup)
{
  FLM_PARALLEL (lookup->affine.engine, lookup->distinct.count * lookup->stride)
  for (size_t i = 0; i < lookup->distinct.count; i++)
    memset (lookup->table + i * lookup->stride, 0, lookup->stride * sizeof (float));
}

void
flm_lookup_backward (const FlmLookup *lookup)
{
  const size_t width = lookup->affine.inputs, count = lookup->distinct.count;
  float *const by_embedding = lookup->embedding.gradient;
  flm_affine_backward (&lookup->affine, lookup->embedded,
                       flm_matrix (lookup->table, count, lookup->affine.outputs, lookup->stride),
                       by_embedding ? lookup->embedded : NULL);
  for (size_t i = 0; by_embedding && i < count; i++)
    lookup->affine.engine->kernels->add (by_embedding + lookup->distinct.tokens[i] * width,
                                         lookup->embedded + i * width, width);
}
