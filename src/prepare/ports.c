/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparing the ports

    A condition's filters are resolved to neurons once, on the measured graph; its nulls have the same
    neurons.  A null may well leave the ports unjoined, and is kept: discarding such draws would
    favour the nulls.  */

#include "prepare/preparation.h"

#include "graph/selection.h"

static bool
resolve (FlmPreparation *preparation, const FlmRunSpec *spec, const char *key, FlmNames filters,
         GError **error)
{
  if (!filters || flm_identity_port (preparation->identity, spec->graph, filters))
    return true;
  FlmPortRecord *port = FLM_APPEND (preparation->arena, preparation->identity->ports);
  port->graph = spec->graph;
  for (FlmNames filter = filters; *filter; filter++)
    *FLM_APPEND (preparation->arena, port->filters) = *filter;
  if (flm_graph_select (flm_prepared_graph (preparation, spec), filters, preparation->arena,
                        &port->neurons, error))
    return true;
  g_prefix_error (error, "%s: ", key);
  return false;
}

static bool
measure_paths (FlmPreparation *preparation, const FlmConditionClass *class, GError **error)
{
  const FlmRunSpec *spec = &class->first->spec;
  const FlmPathLengths lengths = flm_graph_path_lengths (
      flm_prepared_graph (preparation, spec), spec->model.flm.input_neurons,
      spec->model.flm.readout_neurons, preparation->arena);
  *FLM_APPEND (preparation->arena, preparation->identity->paths)
      = (FlmPathRecord){ class->names, lengths };
  return lengths.by_length.count > 0
         || flm_fail (error, FLM_ERROR_INPUT,
                      "no path leads from the input neurons to the readout neurons");
}

bool
flm_prepare_ports (FlmPreparation *preparation, GError **error)
{
  FlmDeclaration *declaration = preparation->study->declaration;
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      const FlmRunSpec *spec = &declaration->candidates[i].spec;
      if (flm_spec_has_ports (spec)
          && !(resolve (preparation, spec, "model.input", spec->model.flm.input, error)
               && resolve (preparation, spec, "model.readout", spec->model.flm.readout, error)))
        return flm_condition_blame (declaration, &declaration->candidates[i], error);
    }
  flm_identity_complete (preparation->identity, declaration);
  const FlmPartition classes
      = flm_declaration_partition (declaration, FLM_CLASS_START, preparation->arena);
  FLM_EACH (class, classes)
    if (flm_spec_has_ports (&class->first->spec) && !measure_paths (preparation, class, error))
      return flm_condition_blame (declaration, class->first, error);
  return true;
}
