/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Laying out the edges

    The gain starts at 1.525.  Dividing by that and by the graph's own spectral radius makes the
    declared radius that of the first update.  */

#include "model/wiring.h"

#include "kernel/slices.h"

static float
radius_scale (const FlmConnectomeSettings *settings)
{
  return settings->radius > 0 ? (float)(settings->radius / (1.525 * settings->rho)) : 1;
}

void
flm_wiring_build (FlmPass *pass, FlmRecurrence *recurrence)
{
  FlmMemory *memory = &pass->memory;
  const FlmGraph *graph = pass->model->graph;
  pass->multiply_adds += (double)(pass->lanes * pass->steps * recurrence->substeps) * graph->edges;
  const FlmGroups into = flm_memory_groups (memory, graph->row, graph->edges, graph->neurons);
  const FlmSliced forward
      = flm_sliced (memory, graph, graph->row, graph->col, into.item, FLM_SLICE_ROWS);
  FlmEdges *edges = &recurrence->edges;
  recurrence->by_target = forward.slices;
  *edges = (FlmEdges){
    .start = flm_memory_mirror (memory, into.start, (size_t)graph->neurons + 1),
    .edge = flm_memory_mirror (memory, into.item, graph->edges),
    .base = flm_memory_mirror (memory, graph->weight, graph->edges),
    .log_gain = flm_pass_weight (pass, "edge_log_gain", ""),
    .gain_logit = flm_pass_weight (pass, "recurrent_logit", ""),
    .normalised = flm_pass_floats (pass, graph->edges, 1),
    .forward_entry = forward.entry,
    .forward_weight = forward.slices.weight,
    .norm = flm_pass_floats (pass, graph->neurons, 1),
    .neurons = graph->neurons,
    .count = graph->edges,
    .scale = radius_scale (&pass->model->spec.flm),
  };
  if (!pass->learning)
    return;

  const FlmSliced backward
      = flm_sliced (memory, graph, graph->col, graph->row, into.item, FLM_LANES);
  float *const d_weight = flm_pass_floats (pass, backward.entries, 1);
  recurrence->by_source = backward.slices;
  recurrence->backward_entries = backward.entries;
  edges->backward_entry = backward.entry;
  edges->backward_weight = backward.slices.weight;
  edges->d_weight = edges->log_gain.gradient || edges->gain_logit.gradient ? d_weight : NULL;
  edges->d_gain = flm_pass_floats (pass, graph->neurons, 1);
}
