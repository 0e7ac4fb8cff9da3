/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making an oracle

    The architecture's core declares its tensors, and each is widened from the given float32 values as
    it is declared.  The first that is missing or misshapen is the error.  */

#include "oracle/core.h"

FlmOracle *
flm_oracle_new (const FlmModelSpec *spec, const FlmGraph *graph, const FlmTensors *parameters,
                GError **error)
{
#define CORE(NAME, name) &flm_oracle_##name,
  static const FlmOracleCore *const cores[] = { FLM_NETWORKS (CORE) };
  g_assert (spec->architecture < G_N_ELEMENTS (cores));
  g_autoptr (FlmOracle) oracle = g_new (FlmOracle, 1);
  *oracle = (FlmOracle){ .spec = *spec,
                         .graph = graph,
                         .core = cores[spec->architecture],
                         .parameters = flm_tensors_new (),
                         .gradients = flm_tensors_new (),
                         .discarded = flm_tensors_new (),
                         .source = parameters };
  oracle->core->declare (oracle);
  oracle->source = NULL;
  oracle->spec.frozen = NULL;
  if (!oracle->fault)
    return g_steal_pointer (&oracle);
  g_propagate_error (error, oracle->fault);
  return NULL;
}

void
flm_oracle_free (FlmOracle *oracle)
{
  if (!oracle)
    return;
  flm_tensors_free (oracle->parameters);
  flm_tensors_free (oracle->gradients);
  flm_tensors_free (oracle->discarded);
  flm_tensors_free (oracle->means);
  flm_tensors_free (oracle->squares);
  g_free (oracle);
}

FlmTensors *
flm_oracle_parameters (FlmOracle *oracle)
{
  return oracle->parameters;
}

const FlmTensors *
flm_oracle_gradients (const FlmOracle *oracle)
{
  return oracle->gradients;
}
