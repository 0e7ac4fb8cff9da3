/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparing the graphs

    Each declared graph is stored and described, and so is each null, by the same function.  */

#include "prepare/preparation.h"

#include "graph/card.h"
#include "store/input.h"
#include "store/sources.h"

#include <math.h>

/** @command{graph import} leaves a card beside its graph, which says where the
    graph came from.  The study keeps it, so that this is known when the sources are gone.  */

static bool
stage_card (FlmPreparation *preparation, uint32_t index, const FlmInput *input,
            const FlmGraph *graph, GError **error)
{
  g_autofree char *path = flm_input_locate (preparation->study->folder, input);
  g_autoptr (json_t) card = NULL;
  if (path && !flm_card_read (graph, path, &card, error))
    return false;
  if (!card)
    return true;
  char *text = flm_json_format (card);
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));
  g_autofree char *name = flm_prepared_card_name (index);
  return flm_stage_bytes (preparation, name, bytes, error);
}

/** A graph can be scaled to a radius only if activity circulates in it.  A null has its own radius,
    but preflight runs on the measured graph, which so needs one whenever its nulls do.  */

static bool
check_radius (const FlmDeclaration *declaration, const FlmCondition *scaled, const FlmNull *null,
              double rho, GError **error)
{
  if (!scaled || rho >= FLM_LEAST_RHO)
    return true;
  g_set_error (
      error, FLM_ERROR, FLM_ERROR_INPUT,
      "the graph cannot be scaled to a radius of %g, as its own spectral radius %s; declare "
      "'model: {radius: unscaled}'",
      scaled->spec.model.flm.radius,
      isnan (rho) ? "cannot be found"
                  : "is under " G_STRINGIFY (FLM_LEAST_RHO) " (it may have no cycle)");
  return !null && flm_condition_blame (declaration, scaled, error);
}

bool
flm_prepare_graph (FlmPreparation *preparation, uint32_t index, const FlmNull *null,
                   const FlmGraph *graph, FlmGraphRecord *record, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const FlmCondition *scaled = flm_declaration_scaling (declaration, index, null);
  record->file = flm_arena_take (preparation->arena, flm_prepared_graph_name (index, null));
  record->rho = NAN;
  const FlmGraphDescription description = flm_graph_describe (graph, scaled ? &record->rho : NULL);
  record->description = flm_arena_take_json (
      preparation->arena, flm_record_to_json (FLM_SCHEMA (FlmGraphDescription), &description));
  return check_radius (declaration, scaled, null, record->rho, error)
         && flm_stage_graph (preparation, record->file, graph, error);
}

bool
flm_prepare_graphs (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  FlmIdentity *identity = preparation->identity;
  for (uint32_t i = 0; i < study->declaration->graphs.count; i++)
    {
      const FlmDeclaredGraph *declared = &study->declaration->graphs.items[i];
      FlmGraph *graph = flm_sources_graph (study->folder, declared, error);
      if (!graph)
        return false;
      g_ptr_array_add (preparation->graphs, graph);
      if (graph->edges == 0)
        return flm_fail (error, FLM_ERROR_INPUT, "%s: %s: %s has no edges",
                         study->declaration->source, declared->input->key, declared->input->path);
      FlmGraphRecord *record
          = i == 0 ? &identity->graph : FLM_APPEND (preparation->arena, identity->graphs);
      if (!flm_prepare_graph (preparation, i, NULL, graph, record, error)
          || (declared->input && !stage_card (preparation, i, declared->input, graph, error)))
        return false;
    }
  return true;
}
