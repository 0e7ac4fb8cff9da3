/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Affine maps, normalisation and the lookup

    Each is a few stages of the engine.  Only the search for distinct tokens is the host's.  */

#include "model/layers.h"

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

/* Does nothing if SUM is NULL.  */
static void
sum_rows (const FlmEngine *engine, FlmMatrix rows, const float *factors, float *sum)
{
  if (sum)
    engine->stages->sum_rows (engine, &(FlmRowSum){ rows, factors, sum });
}

void
flm_affine_backward (const FlmAffine *layer, const float *input, FlmMatrix d_output, float *d_input)
{
  sum_rows (layer->engine, d_output, NULL, layer->bias.gradient);
  if (layer->weight.gradient)
    flm_multiply_add (layer->engine, flm_transposed (d_output),
                      flm_matrix (input, d_output.rows, layer->inputs, layer->inputs),
                      layer->weight.gradient, layer->inputs);
  if (d_input)
    flm_multiply (layer->engine, d_output, weight_matrix (layer), NULL, d_input, layer->inputs);
}

FlmNorm
flm_norm (FlmPass *pass, const char *name, size_t size)
{
  const size_t rows = pass->lanes * pass->steps;
  return (FlmNorm){ &pass->engine,
                    { .weight = flm_pass_weight (pass, name, ".weight"),
                      .bias = flm_pass_weight (pass, name, ".bias"),
                      .size = size,
                      .standard = flm_pass_floats (pass, rows, size),
                      .scale = flm_pass_floats (pass, rows, 1),
                      .output = flm_pass_floats (pass, rows, size) } };
}

float *
flm_norm_forward (const FlmNorm *layer, const float *input, size_t rows)
{
  layer->engine->stages->normalise (layer->engine, &layer->rows, input, rows);
  return layer->rows.output;
}

void
flm_norm_backward (const FlmNorm *layer, float *gradient, size_t rows)
{
  const FlmNormRows *norm = &layer->rows;
  const FlmMatrix d_output = flm_matrix (gradient, rows, norm->size, norm->size);
  sum_rows (layer->engine, d_output, NULL, norm->bias.gradient);
  sum_rows (layer->engine, d_output, norm->standard, norm->weight.gradient);
  layer->engine->stages->normalise_back (layer->engine, norm, gradient, rows);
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
    .tokens
    = flm_memory_host (&pass->memory, most_distinct (pass) + pass->lanes, sizeof (uint32_t)),
    .place = flm_memory_host (&pass->memory, pass->lanes * pass->steps, sizeof (uint32_t)),
    .seen = flm_memory_host (&pass->memory, pass->model->spec.vocabulary, sizeof (uint32_t)),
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
  const size_t rows = most_distinct (pass);
  const FlmDistinct distinct = flm_distinct (pass);
  return (FlmLookup){ .affine = affine,
                      .embedding = flm_pass_weight (pass, "embedding", ".weight"),
                      .distinct = distinct,
                      .tokens = flm_pass_indices (pass, distinct.tokens, rows),
                      .embedded = flm_pass_floats (pass, rows, affine.inputs),
                      .table = flm_pass_floats (pass, rows, stride),
                      .most_rows = rows,
                      .stride = stride };
}

void
flm_lookup_forward (FlmLookup *lookup, const FlmBatch *batch)
{
  const FlmEngine *engine = lookup->affine.engine;
  flm_distinct_find (&lookup->distinct, batch->tokens, batch->steps * batch->lanes);
  const size_t count = lookup->distinct.count;
  engine->stages->gather_rows (
      engine, &(FlmIndexedRows){ lookup->embedding.value, lookup->embedded,
                                 flm_indices_upload (engine, lookup->tokens, count), count,
                                 lookup->affine.inputs });
  flm_affine_forward (&lookup->affine, lookup->embedded, count, lookup->table, lookup->stride);
}

void
flm_lookup_clear (const FlmLookup *lookup)
{
  const FlmEngine *engine = lookup->affine.engine;
  engine->stages->clear (engine, lookup->table,
                         lookup->distinct.count * lookup->stride * sizeof (float));
}

void
flm_lookup_backward (const FlmLookup *lookup)
{
  const FlmEngine *engine = lookup->affine.engine;
  const size_t count = lookup->distinct.count;
  float *const d_embedding = lookup->embedding.gradient;
  flm_affine_backward (&lookup->affine, lookup->embedded,
                       flm_matrix (lookup->table, count, lookup->affine.outputs, lookup->stride),
                       d_embedding ? lookup->embedded : NULL);
  if (d_embedding)
    engine->stages->scatter_add_rows (engine, &(FlmIndexedRows){ d_embedding, lookup->embedded,
                                                                 lookup->tokens.uploaded, count,
                                                                 lookup->affine.inputs });
}
