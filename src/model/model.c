/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making and sizing a model  */

#include "kernel/cpu/dispatch.h"
#include "model/network.h"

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
  model->spec.frozen = NULL;
  model->features = model->core->declare (model->table, spec, graph);
  flm_declare_affine (model->table, "readout", model->features, spec->embedding,
                      (FlmStart){ FLM_START_NORMAL, 0.025, 0 });
  return model;
}

FlmModel *
flm_model_new (const FlmModelSpec *spec, const FlmGraph *graph, FlmArithmetic arithmetic,
               uint32_t seed, GError **error)
{
  const FlmInstructionSet *set = flm_instruction_set_choose (error);
  g_autoptr (FlmModel) model = declare_model (spec, graph);
  if (!set || !flm_parameters_freeze (model->table, spec->frozen, error))
    return NULL;
  model->engine = (FlmEngine){ set->kernels, arithmetic, 1 };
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

/** A parameter comes with a gradient and two moments.  The way back costs twice
    the way forward, and a multiply-add is two operations.  */

FlmCost
flm_model_cost (const FlmModelSpec *spec, const FlmGraph *graph, const FlmTraining *training)
{
  g_autoptr (FlmModel) model = declare_model (spec, graph);
  g_autoptr (FlmNetwork) learning
      = flm_network_new (model, training->batch, training->sequence, true, 1);
  g_autoptr (FlmNetwork) scoring = flm_network_new (model, FLM_LANES, FLM_SCORING_STEPS, false, 1);
  FlmCost cost = { .update_flops = 6 * learning->pass.multiply_adds };
  for (guint i = 0; i < model->table->len; i++)
    cost.parameters += flm_shape_count (g_array_index (model->table, FlmParameter, i).shape);
  const double bytes
      = 4 * sizeof (float) * (double)cost.parameters + learning->pass.bytes + scoring->pass.bytes;
  cost.memory = (uint64_t)MIN (bytes, 0x1p62);
  return cost;
}
