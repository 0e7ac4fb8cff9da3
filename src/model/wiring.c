/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Edge weights and their gradients

    Work on edges goes in the order of their targets, whatever the order of the
    file.  Let @math{W_e} be the normalised weight and @math{G_e} the gradient by
    @math{g W_e}.  Then the gradient by @math{g} is @math{\sum_e G_e W_e}, and
    that by @math{x_e} is @math{g (G_e W_e - |W_e| \sum_f G_f W_f)}, with
    @math{f} over the edges into the same neuron.  */

#include "model/wiring.h"

#include <math.h>

static const float log_gain_limit = 3, least_norm = 1e-8F;
static const float least_gain = 0.05F, gain_range = 2.95F;

enum
{
  EDGE_WORK = 128 /* of refreshing one edge, in multiply-adds */
};

struct FlmWiring
{
  const FlmEngine *engine;
  const FlmGraph *graph;
  FlmWeight log_gain, gain_logit;
  bool learning;
  float scale, gain_sigmoid, gain;
  FlmSliced by_target, by_source;
  FlmGroups inputs;      /* the edges into each neuron */
  float *normalised;     /* in that order */
  float *by_weight;      /* as by_source has them */
  float *norm, *by_gain; /* by neuron */
};

/** The gain starts at 1.525, so this factor makes the declared radius that of the first update.  */

static float
radius_scale (const FlmConnectomeSettings *settings)
{
  return settings->radius > 0 ? (float)(settings->radius / (1.525 * settings->rho)) : 1;
}

FlmWiring *
flm_wiring_build (FlmPass *pass)
{
  const FlmGraph *graph = pass->model->graph;
  pass->multiply_adds += (double)(pass->lanes * pass->steps) * graph->edges;
  FlmWiring *wiring = flm_pass_record (pass, sizeof *wiring);
  *wiring = (FlmWiring){
    .engine = &pass->engine,
    .graph = graph,
    .log_gain = flm_pass_weight (pass, "edge_log_gain", ""),
    .gain_logit = flm_pass_weight (pass, "recurrent_logit", ""),
    .learning = pass->learning,
    .scale = radius_scale (&pass->model->spec.flm),
    .by_target = flm_sliced (pass, graph->row, FLM_SLICE_ROWS),
    .inputs = flm_pass_groups (pass, graph->row, graph->edges, graph->neurons),
    .normalised = flm_pass_floats (pass, graph->edges, 1),
    .norm = flm_pass_floats (pass, graph->neurons, 1),
  };
  if (pass->learning)
    {
      wiring->by_source = flm_sliced (pass, graph->col, FLM_LANES);
      wiring->by_weight = flm_pass_floats (pass, wiring->by_source.entries, 1);
      wiring->by_gain = flm_pass_floats (pass, graph->neurons, 1);
    }
  return wiring;
}

void
flm_wiring_arrange (FlmWiring *wiring)
{
  const FlmGraph *graph = wiring->graph;
  const uint32_t *const order = wiring->inputs.item;
  flm_sliced_arrange (&wiring->by_target, graph->row, graph->col, order, graph->edges);
  if (wiring->learning)
    flm_sliced_arrange (&wiring->by_source, graph->col, graph->row, order, graph->edges);
}

static void
refresh_neuron (FlmWiring *wiring, size_t neuron)
{
  const size_t begin = wiring->inputs.start[neuron], end = wiring->inputs.start[neuron + 1];
  float *const weight = wiring->normalised;
  for (size_t i = begin; i < end; i++)
    weight[i]
        = CLAMP (wiring->log_gain.value[wiring->inputs.item[i]], -log_gain_limit, log_gain_limit);
  wiring->engine->kernels->exp (weight + begin, end - begin, weight + begin);
  double sum = 0;
  for (size_t i = begin; i < end; i++)
    {
      weight[i] *= wiring->graph->weight[wiring->inputs.item[i]];
      sum += fabsf (weight[i]);
    }
  wiring->norm[neuron] = (float)sum;
  const double scale = 1 / MAX (sum, least_norm);
  const float gain = wiring->gain;
  for (size_t i = begin; i < end; i++)
    {
      const float normalised = weight[i] = (float)(weight[i] * scale);
      wiring->by_target.weight[wiring->by_target.entry[i]] = gain * normalised;
      if (wiring->learning)
        wiring->by_source.weight[wiring->by_source.entry[i]] = gain * normalised;
    }
}

static bool
learns (const FlmWiring *wiring)
{
  return wiring->log_gain.gradient || wiring->gain_logit.gradient;
}

void
flm_wiring_refresh (FlmWiring *wiring)
{
  wiring->engine->kernels->sigmoid (wiring->gain_logit.value, 1, &wiring->gain_sigmoid);
  wiring->gain = wiring->scale * (least_gain + gain_range * wiring->gain_sigmoid);
  FLM_PARALLEL (wiring->engine, (size_t)wiring->graph->edges * EDGE_WORK)
  for (size_t neuron = 0; neuron < wiring->graph->neurons; neuron++)
    refresh_neuron (wiring, neuron);
  if (learns (wiring))
    memset (wiring->by_weight, 0, wiring->by_source.entries * sizeof (float));
}

void
flm_wiring_hear (const FlmWiring *wiring, size_t first, const float *state, float *sums)
{
  const FlmSlices span = flm_sliced_span (&wiring->by_target, first);
  wiring->engine->kernels->sparse_product (&span, state, sums);
}

void
flm_wiring_hear_solo (const FlmWiring *wiring, const float *state, float *sums)
{
  FLM_PARALLEL (wiring->engine, (size_t)wiring->graph->edges * FLM_LANES)
  for (size_t first = 0; first < wiring->graph->neurons; first += FLM_SPAN)
    {
      const FlmSlices span = flm_sliced_span (&wiring->by_target, first);
      wiring->engine->kernels->sparse_product_solo (&span, state, sums + first);
    }
}

void
flm_wiring_hear_back (const FlmWiring *wiring, size_t first, const float *by_input, float *sums,
                      const float *state)
{
  const FlmSlices span = flm_sliced_span (&wiring->by_source, first);
  if (learns (wiring))
    wiring->engine->kernels->sparse_product_back (&span, by_input, sums, state, wiring->by_weight);
  else
    wiring->engine->kernels->sparse_product (&span, by_input, sums);
}

static float
edge_term (const FlmWiring *wiring, size_t i)
{
  return wiring->by_weight[flm_gradient_place (wiring->by_source.entry[i])] * wiring->normalised[i];
}

static void
differentiate_neuron (FlmWiring *wiring, size_t neuron)
{
  const size_t begin = wiring->inputs.start[neuron], end = wiring->inputs.start[neuron + 1];
  double sum = 0;
  for (size_t i = begin; i < end; i++)
    sum += edge_term (wiring, i);
  wiring->by_gain[neuron] = (float)sum;
  const float by_norm = wiring->norm[neuron] >= least_norm ? (float)sum : 0, gain = wiring->gain;
  for (size_t i = begin; wiring->log_gain.gradient && i < end; i++)
    if (fabsf (wiring->log_gain.value[wiring->inputs.item[i]]) <= log_gain_limit)
      wiring->log_gain.gradient[wiring->inputs.item[i]]
          += gain * (edge_term (wiring, i) - fabsf (wiring->normalised[i]) * by_norm);
}

void
flm_wiring_backward (FlmWiring *wiring)
{
  if (!learns (wiring))
    return;
  FLM_PARALLEL (wiring->engine, (size_t)wiring->graph->edges * EDGE_WORK)
  for (size_t neuron = 0; neuron < wiring->graph->neurons; neuron++)
    differentiate_neuron (wiring, neuron);
  if (wiring->gain_logit.gradient)
    *wiring->gain_logit.gradient
        += wiring->engine->kernels->sum (wiring->by_gain, wiring->graph->neurons) * gain_range
           * wiring->gain_sigmoid * (1 - wiring->gain_sigmoid) * wiring->scale;
}
