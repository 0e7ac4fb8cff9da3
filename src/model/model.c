/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making and sizing a model

    A model is first declared, which fixes every shape, and then either drawn or only sized.  */

#include "kernel/connectome.h"
#include "kernel/cpu/dispatch.h"
#include "kernel/cpu/stages.h"
#include "kernel/opencl/stages.h"
#include "model/network.h"

#include <math.h>

static void
own_set (FlmNeuronSet *set)
{
  set->items = g_memdup2 (set->items, set->count * sizeof *set->items);
}

static FlmModel *
declare_model (const FlmModelSpec *spec, const FlmGraph *graph)
{
#define CORE(NAME, name) &flm_core_##name,
  static const FlmCore *const cores[] = { FLM_NETWORKS (CORE) };
  g_assert (spec->architecture < G_N_ELEMENTS (cores));
  FlmModel *model = g_new (FlmModel, 1);
  *model = (FlmModel){ .spec = *spec,
                       .graph = graph,
                       .core = cores[spec->architecture],
                       .table = g_array_new (FALSE, FALSE, sizeof (FlmParameter)) };
  model->engine = (FlmEngine){ &flm_cpu_stages, .threads = 1 };
  model->spec.frozen = NULL;
  own_set (&model->spec.flm.input_neurons);
  own_set (&model->spec.flm.readout_neurons);
  own_set (&model->spec.flm.lesion);
  model->features = model->core->declare (model->table, spec, graph);
  flm_declare_affine (model->table, "readout", model->features, spec->embedding,
                      (FlmStart){ FLM_START_NORMAL, 0.025, 0 });
  return model;
}

static bool
check_set (const char *name, FlmNeuronSet set, FlmNames filters, const FlmGraph *graph,
           GError **error)
{
  if (filters && set.count == 0)
    return flm_fail (error, FLM_ERROR_INPUT, "the %s has filters, but no neurons", name);
  for (size_t i = 0; i < set.count; i++)
    if (set.items[i] >= graph->neurons || (i > 0 && set.items[i] <= set.items[i - 1]))
      return flm_fail (error, FLM_ERROR_INPUT,
                       "the neurons of the %s are not a rising list of the graph's %u", name,
                       graph->neurons);
  return true;
}

/* These come from an identity, which may be damaged.  */
static bool
check_design (const FlmConnectomeSettings *design, const FlmGraph *graph, GError **error)
{
  if (design->lateral && design->radius > 0 && !(design->rho > 0 && isfinite (design->rho)))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "a graph with the spectral radius %g cannot be scaled to another",
                     design->rho);
  return check_set ("input", design->input_neurons, design->input, graph, error)
         && check_set ("readout", design->readout_neurons, design->readout, graph, error)
         && check_set ("lesion", design->lesion, NULL, graph, error);
}

FlmModel *
flm_model_new (const FlmModelSpec *spec, const FlmGraph *graph, FlmArithmetic arithmetic,
               uint32_t seed, GError **error)
{
  if (spec->architecture == FLM_ARCHITECTURE_FLM && !check_design (&spec->flm, graph, error))
    return NULL;
  const FlmInstructionSet *set = flm_instruction_set_choose (error);
  g_autoptr (FlmModel) model = declare_model (spec, graph);
  if (!set || !flm_parameters_freeze (model->table, spec->frozen, error))
    return NULL;
  model->engine.kernels = set->kernels;
  model->engine.arithmetic = arithmetic;
  model->parameters = flm_parameters_draw (model->table, seed, &model->generator, error);
  return model->parameters ? g_steal_pointer (&model) : NULL;
}

void
flm_model_free (FlmModel *model)
{
  if (!model)
    return;
  flm_tensors_free (model->parameters);
  g_array_unref (model->table);
  g_free (model->spec.flm.input_neurons.items);
  g_free (model->spec.flm.readout_neurons.items);
  g_free (model->spec.flm.lesion.items);
  g_free (model);
}

const FlmTensors *
flm_model_parameters (const FlmModel *model)
{
  return model->parameters;
}

bool
flm_model_load (FlmModel *model, const FlmTensors *source, GError **error)
{
  return flm_parameters_load (model->parameters, source, error);
}

bool
flm_model_is_frozen (const FlmModel *model, size_t index)
{
  return g_array_index (model->table, FlmParameter, index).frozen;
}

FlmDigest
flm_model_generator_digest (const FlmModel *model)
{
  return model->generator;
}

void
flm_model_rates (const FlmModel *model, float *alpha, float *beta)
{
  const size_t count = model->graph->neurons;
  model->engine.kernels->sigmoid (flm_tensors_find (model->parameters, "alpha_logit")->f32, count,
                                  alpha);
  model->engine.kernels->sigmoid (flm_tensors_find (model->parameters, "beta_logit")->f32, count,
                                  beta);
  for (size_t i = 0; i < count; i++)
    {
      alpha[i] = flm_alpha (alpha[i]);
      beta[i] = flm_beta (beta[i]);
    }
}

void
flm_model_attach (FlmModel *model, FlmQueue *queue)
{
  g_assert (!queue || model->spec.architecture == FLM_ARCHITECTURE_FLM);
  model->engine.stages = queue ? &flm_opencl_stages : &flm_cpu_stages;
  model->engine.queue = queue;
}

bool
flm_model_finish (const FlmModel *model, GError **error)
{
  return model->engine.stages->finish (&model->engine, error);
}

typedef struct
{
  uint64_t parameters;
  double multiply_adds, host_bytes, device_bytes;
} Sizes;

/* Of a trainer and a scorer together.  */
static Sizes
size_model (const FlmModelSpec *spec, const FlmGraph *graph, const FlmTraining *training,
            const FlmStages *stages)
{
  g_autoptr (FlmModel) model = declare_model (spec, graph);
  model->engine.stages = stages;
  g_autoptr (FlmNetwork) learning
      = flm_network_new (model, training->batch, training->sequence, true, 1);
  g_autoptr (FlmNetwork) scoring = flm_network_new (model, FLM_LANES, FLM_SCORING_STEPS, false, 1);
  Sizes sizes = { 0, learning->pass.multiply_adds,
                  learning->pass.memory.host_bytes + scoring->pass.memory.host_bytes,
                  learning->pass.memory.device_bytes + scoring->pass.memory.device_bytes };
  for (guint i = 0; i < model->table->len; i++)
    sizes.parameters += flm_shape_count (g_array_index (model->table, FlmParameter, i).shape);
  return sizes;
}

/* BYTES and so many COPIES of the parameters.  */
static uint64_t
with_parameters (const Sizes *sizes, double bytes, double copies)
{
  return (uint64_t)MIN (bytes + copies * sizeof (float) * (double)sizes->parameters, 0x1p62);
}

/** A parameter comes with a gradient and two moments.  The backward pass costs twice the forward
    one, and a multiply-add is two operations.  */

FlmCost
flm_model_cost (const FlmModelSpec *spec, const FlmGraph *graph, const FlmTraining *training)
{
  const Sizes sizes = size_model (spec, graph, training, &flm_cpu_stages);
  return (FlmCost){ sizes.parameters, with_parameters (&sizes, sizes.host_bytes, 4),
                    6 * sizes.multiply_adds };
}

FlmDeviceCost
flm_model_device_cost (const FlmModelSpec *spec, const FlmGraph *graph, const FlmTraining *training)
{
  const Sizes sizes = size_model (spec, graph, training, &flm_opencl_stages);
  return (FlmDeviceCost){ with_parameters (&sizes, sizes.device_bytes, 0),
                          with_parameters (&sizes, sizes.host_bytes, 4 + FLM_CHECKPOINT_COPIES) };
}
