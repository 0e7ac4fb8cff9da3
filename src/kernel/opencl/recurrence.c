/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Launching the recurrence

    A device keeps every state of a batch, in scoring too.  The slow states are needed only until
    they are pooled, so the gradients by the input then take their place.  */

#include "kernel/opencl/stages.h"

enum
{
  LEAST_HUB = 128 /* entries of a row; a hub also has four times the mean */
};

typedef struct
{
  const FlmEngine *engine;
  FlmRecurrence r;
  FlmRecurLaunch launch;
  uint32_t forward_hubs, backward_hubs;
  uint32_t *first_use, *uses; /* on the host */
} Recurrence;

/* Whole slices, since those are in order of length.  ROW is the row of each edge.  */
static uint32_t
count_hubs (const FlmGraph *graph, const uint32_t *row)
{
  g_autofree uint32_t *length = g_new0 (uint32_t, graph->neurons);
  const uint32_t least = MAX (LEAST_HUB, 4 * (graph->edges / graph->neurons));
  size_t hubs = 0;
  for (size_t edge = 0; edge < graph->edges; edge++)
    hubs += ++length[row[edge]] == least;
  return (uint32_t)MIN (flm_round_up (hubs, FLM_WARP_ROWS), graph->neurons);
}

static void
take_port (FlmMemory *memory, const FlmRecurrence *r, FlmRecurLaunch *launch)
{
  uint32_t *const column = flm_memory_host (memory, launch->count, sizeof *column);
  if (!memory->sizing)
    {
      memset (column, 0xff, launch->count * sizeof *column);
      for (uint32_t i = 0; i < r->inputs.count; i++)
        column[r->inputs.items[i]] = i;
    }
  launch->column = flm_memory_mirror (memory, column, launch->count);
  launch->input = flm_memory_mirror (memory, r->inputs.items, r->inputs.count);
}

static void
take_backward (FlmMemory *memory, Recurrence *self)
{
  const FlmRecurrence *r = &self->r;
  FlmRecurLaunch *launch = &self->launch;
  const size_t groups = flm_parts (r->lanes, FLM_LANES), state = (size_t)launch->count * FLM_LANES;
  launch->d_input = launch->d_drive = launch->slow;
  launch->drive_history = r->substeps > 1 ? (uint32_t)r->steps : launch->history;
  if (r->substeps > 1)
    launch->d_drive = flm_memory_floats (memory, groups * r->steps, state);
  launch->adjoints = flm_memory_floats (memory, groups * 3, state);
  launch->shares
      = flm_memory_floats (memory, groups * r->steps, 2 * (r->pools.count + 1) * FLM_LANES);
  launch->terms = flm_memory_floats (memory, groups * launch->history, state / 2);
  launch->target = flm_memory_mirror (memory, r->graph->row, r->edges.count);
  launch->source = flm_memory_mirror (memory, r->graph->col, r->edges.count);
  self->first_use = flm_memory_host (memory, r->most_drives + 2, sizeof (uint32_t));
  self->uses = flm_memory_host (memory, r->lanes * r->steps, sizeof (uint32_t));
  launch->first_use = flm_memory_take (memory, r->most_drives + 1, sizeof (uint32_t));
  launch->uses = flm_memory_take (memory, r->lanes * r->steps, sizeof (uint32_t));
}

void *
flm_opencl_recurrence_new (FlmMemory *memory, const FlmRecurrence *r)
{
  const FlmGraph *graph = r->graph;
  const size_t history = r->steps * r->substeps + 1,
               states = flm_parts (r->lanes, FLM_LANES) * history;
  Recurrence *self = flm_memory_record (memory, sizeof *self);
  *self = (Recurrence){ memory->engine, *r,
                        .launch = { .pools = r->pools,
                                    .neurons = r->rates.neurons,
                                    .bias = r->bias,
                                    .drives = r->drives,
                                    .d_alpha = r->rates.d_alpha,
                                    .d_beta = r->rates.d_beta,
                                    .d_weight = r->edges.d_weight,
                                    .edge = r->edges.edge,
                                    .entry = r->edges.backward_entry,
                                    .count = graph->neurons,
                                    .edges = r->edges.count,
                                    .columns = (uint32_t)r->inputs.count ?: graph->neurons,
                                    .drive_stride = (uint32_t)r->drive_stride,
                                    .history = (uint32_t)history,
                                    .substeps = (uint32_t)r->substeps,
                                    .temporal = r->rates.temporal } };
  self->launch.rows = flm_memory_take (memory, r->lanes * r->steps, sizeof (uint32_t));
  self->launch.fast = flm_memory_floats (memory, states, (size_t)graph->neurons * FLM_LANES);
  self->launch.slow = flm_memory_floats (memory, states, (size_t)graph->neurons * FLM_LANES);
  if (r->inputs.count)
    take_port (memory, r, &self->launch);
  if (r->learning)
    take_backward (memory, self);
  if (r->by_target.count && !memory->sizing)
    {
      self->forward_hubs = count_hubs (graph, graph->row);
      self->backward_hubs = count_hubs (graph, graph->col);
    }
  return self;
}

void
flm_opencl_reset_lane (void *recurrence, size_t lane)
{
  ((Recurrence *)recurrence)->launch.kept_lanes &= ~(1U << lane);
}

void
flm_opencl_read_state (void *recurrence, float *fast, float *slow)
{
  const Recurrence *self = recurrence;
  const FlmEngine *engine = self->engine;
  const FlmRecurLaunch *launch = &self->launch;
  const size_t size = (size_t)launch->count * FLM_LANES, steps = launch->carried_steps;
  g_autofree float *states = g_new0 (float, 2 * size);
  engine->stages->download (engine, states, launch->fast + steps * launch->substeps * size,
                            size * sizeof (float));
  engine->stages->download (engine, states + size, launch->slow + steps * size,
                            size * sizeof (float));
  engine->stages->finish (engine, NULL);
  for (size_t i = 0; i < launch->count; i++)
    {
      fast[i] = states[i * FLM_LANES];
      slow[i] = states[size + i * FLM_LANES];
    }
}

static void
launch_substeps (const Recurrence *self, bool backward)
{
  FlmScript *script = &self->engine->queue->script;
  FlmRecurLaunch launch = self->launch;
  const uint32_t times = launch.steps * launch.substeps;
  const size_t lane_groups = flm_parts (launch.lanes, FLM_LANES);
  launch.matrix = backward ? self->r.by_source : self->r.by_target;
  launch.hubs = backward ? self->backward_hubs : self->forward_hubs;
  launch.backward = backward;
  const bool resident = launch.matrix.count && launch.count <= FLM_RESIDENT_NEURONS;
  const size_t groups
      = resident
            ? FLM_QUADS
            : launch.hubs + flm_parts ((size_t)(launch.count - launch.hubs) * FLM_QUADS, FLM_GROUP);
  launch.times = resident || !launch.matrix.count ? times : 1;
  for (uint32_t done = 0; done < times; done += launch.times)
    {
      launch.time = backward ? times - 1 - done : done;
      flm_script_launch (script, resident ? FLM_LAUNCH_recur_resident : FLM_LAUNCH_recur_global,
                         &launch, lane_groups * groups, false);
    }
}

/* One for each lane of each pool, and of the neurons in none, at each step.  */
static size_t
pool_items (const FlmRecurLaunch *launch)
{
  return flm_round_up (launch->lanes, FLM_LANES) * launch->steps * (launch->pools.count + 1);
}

void
flm_opencl_recur (void *recurrence, const FlmBatch *batch, float *features)
{
  Recurrence *self = recurrence;
  const FlmEngine *engine = self->engine;
  FlmRecurLaunch *launch = &self->launch;
  launch->lanes = (uint32_t)batch->lanes;
  launch->steps = (uint32_t)batch->steps;
  launch->burn_in = (uint32_t)batch->burn_in;
  launch->features = features;
  engine->stages->upload (engine, (uint32_t *)launch->rows, batch->tokens,
                          batch->steps * batch->lanes * sizeof (uint32_t));
  flm_launch_items (engine, FLM_LAUNCH_carry_state, launch,
                    flm_round_up (batch->lanes, FLM_LANES) * launch->count);
  launch_substeps (self, false);
  flm_launch_items (engine, FLM_LAUNCH_pool_means, launch, pool_items (launch));
  launch->carried_steps = launch->steps;
  launch->kept_lanes = self->r.learning ? 0 : UINT32_MAX;
}

/** The gradient of a row of drives is a sum over the places that used it.  The host lists those in
    the CPU's order, by a counting sort.  */

static void
list_uses (const Recurrence *self, const FlmBatch *batch, size_t count)
{
  uint32_t *const next = self->first_use + 1;
  memset (self->first_use, 0, (count + 2) * sizeof (uint32_t));
  for (size_t i = 0; i < batch->steps * batch->lanes; i++)
    next[batch->tokens[i] + 1]++;
  for (size_t row = 1; row < count; row++)
    next[row] += next[row - 1];
  for (size_t first = 0; first < batch->lanes; first += FLM_LANES)
    for (size_t step = batch->steps; step-- > 0;)
      for (uint32_t lane = 0; lane < MIN (FLM_LANES, batch->lanes - first); lane++)
        self->uses[next[batch->tokens[step * batch->lanes + first + lane]]++]
            = (uint32_t)(first * self->launch.drive_history + step * FLM_LANES
                         + flm_lane_place (lane));
}

void
flm_opencl_recur_back (void *recurrence, const FlmBatch *batch, const float *d_features,
                       size_t count)
{
  Recurrence *self = recurrence;
  const FlmEngine *engine = self->engine;
  FlmRecurLaunch *launch = &self->launch;
  launch->features = (float *)d_features;
  list_uses (self, batch, count);
  engine->stages->upload (engine, (uint32_t *)launch->first_use, self->first_use,
                          (count + 1) * sizeof (uint32_t));
  engine->stages->upload (engine, (uint32_t *)launch->uses, self->uses,
                          batch->steps * batch->lanes * sizeof (uint32_t));
  flm_launch_items (engine, FLM_LAUNCH_pool_shares, launch, pool_items (launch));
  launch_substeps (self, true);
  flm_launch_items (engine, FLM_LAUNCH_neuron_gradients, launch, launch->count);
  if (launch->d_weight)
    flm_launch_items (engine, FLM_LAUNCH_edge_gradients, launch, launch->edges);
  flm_launch_items (engine, FLM_LAUNCH_drive_gradients, launch,
                    count * flm_round_up (launch->columns, FLM_GROUP));
}
