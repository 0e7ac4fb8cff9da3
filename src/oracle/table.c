/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's parameters

    Names, shapes and connection are stated here afresh and not taken from the
    tuned model, so a checkpoint that loads has passed a second opinion on
    them.  */

#include "oracle/core.h"

#include "base/error.h"

#include <math.h>

static bool
widen (const FlmTensor *given, FlmTensor *wide, GError **error)
{
  for (size_t i = 0; i < wide->count; i++)
    {
      if (!isfinite (given->f32[i]))
        return flm_fail (error, FLM_ERROR_NUMERIC, "tensor '%s' holds a value that is not finite",
                         wide->name);
      wide->f64[i] = given->f32[i];
    }
  return true;
}

void
flm_oracle_declare (FlmOracle *oracle, const char *name, FlmShape shape, bool connected)
{
  if (oracle->fault)
    return;
  const FlmTensor *given = flm_tensors_find (oracle->source, name);
  if (!given
      || !flm_tensor_same_layout (given, &(FlmTensor){ .type = FLM_FLOAT32, .shape = shape }))
    {
      g_set_error (&oracle->fault, FLM_ERROR, FLM_ERROR_INPUT, "tensor '%s' %s", name,
                   given ? "has another type or shape than the model's" : "is missing");
      return;
    }
  if (!widen (given, flm_tensors_add (oracle->parameters, name, FLM_FLOAT64, shape),
              &oracle->fault))
    return;
  const bool frozen = oracle->spec.frozen && g_strv_contains (oracle->spec.frozen, name);
  flm_tensors_add (connected && !frozen ? oracle->gradients : oracle->discarded, name, FLM_FLOAT64,
                   shape);
}

static void
declare_layer (FlmOracle *oracle, const char *layer, FlmShape weight_shape)
{
  g_autofree char *weight = g_strconcat (layer, ".weight", NULL);
  g_autofree char *bias = g_strconcat (layer, ".bias", NULL);
  flm_oracle_declare (oracle, weight, weight_shape, true);
  flm_oracle_declare (oracle, bias, (FlmShape){ 1, { weight_shape.extent[0] } }, true);
}

void
flm_oracle_declare_affine (FlmOracle *oracle, const char *layer, size_t outputs, size_t inputs)
{
  declare_layer (oracle, layer, (FlmShape){ 2, { outputs, inputs } });
}

void
flm_oracle_declare_norm (FlmOracle *oracle, const char *layer, size_t width)
{
  declare_layer (oracle, layer, (FlmShape){ 1, { width } });
}

void
flm_oracle_declare_vocabulary (FlmOracle *oracle)
{
  const size_t vocabulary = oracle->spec.vocabulary;
  flm_oracle_declare (oracle, "output_bias", (FlmShape){ 1, { vocabulary } }, true);
  flm_oracle_declare (oracle, "embedding.weight",
                      (FlmShape){ 2, { vocabulary, oracle->spec.embedding } }, true);
}

static gsl_matrix
as_matrix (const FlmTensor *tensor)
{
  const size_t rows = tensor->shape.rank == 2 ? tensor->shape.extent[0] : 1;
  return gsl_matrix_view_array (tensor->f64, rows, tensor->count / rows).matrix;
}

FlmOracleParameter
flm_oracle_parameter (const FlmOracle *oracle, const char *name)
{
  const FlmTensor *gradient = flm_tensors_find (oracle->gradients, name);
  return (FlmOracleParameter){
    .value = as_matrix (flm_tensors_find (oracle->parameters, name)),
    .gradient = as_matrix (gradient ? gradient : flm_tensors_find (oracle->discarded, name)),
  };
}

FlmOracleLayer
flm_oracle_layer (const FlmOracle *oracle, const char *layer)
{
  g_autofree char *weight = g_strconcat (layer, ".weight", NULL);
  g_autofree char *bias = g_strconcat (layer, ".bias", NULL);
  return (FlmOracleLayer){ flm_oracle_parameter (oracle, weight),
                           flm_oracle_parameter (oracle, bias) };
}
