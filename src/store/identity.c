/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Looking into the identity

    Entries are found by the names that they hold, never by their place.  So a stored identity does
    not depend on how a later release would divide its conditions into classes.  */

#include "store/identity.h"

#define FIND(list, test)                                                                           \
  if (identity)                                                                                    \
    FLM_EACH (entry, identity->list)                                                               \
      if (test)

const FlmGraphRecord *
flm_identity_graph (const FlmIdentity *identity, uint32_t graph, const FlmNull *null)
{
  g_autofree char *file = flm_prepared_graph_name (graph, null);
  FIND (nulls, g_str_equal (entry->graph.file, file))
  return &entry->graph;
  FIND (graphs, g_str_equal (entry->file, file))
  return entry;
  return identity && g_strcmp0 (identity->graph.file, file) == 0 ? &identity->graph : NULL;
}

static bool
are_filters (FlmStringList recorded, FlmNames filters)
{
  size_t i = 0;
  while (filters && i < recorded.count && g_strcmp0 (filters[i], recorded.items[i]) == 0)
    i++;
  return filters && i == recorded.count && !filters[i];
}

const FlmPortRecord *
flm_identity_port (const FlmIdentity *identity, uint32_t graph, FlmNames filters)
{
  FIND (ports, entry->graph == graph && are_filters (entry->filters, filters))
  return entry;
  return NULL;
}

const FlmInventory *
flm_identity_inventory (const FlmIdentity *identity, const FlmCondition *condition)
{
  FIND (inventories, g_str_equal (entry->condition, condition->candidate->name))
  return &entry->inventory;
  return NULL;
}

const FlmStartRecord *
flm_identity_start (const FlmIdentity *identity, const char *condition, uint32_t seed)
{
  FIND (starts, entry->seed == seed && flm_strings_contain (entry->conditions, condition))
  return entry;
  return NULL;
}

const FlmSamplerAudit *
flm_identity_sampler (const FlmIdentity *identity, const char *condition, uint32_t seed)
{
  FIND (sampler, entry->seed == seed && flm_strings_contain (entry->conditions, condition))
  return entry;
  return NULL;
}

const FlmAdoptionRecord *
flm_identity_adoption (const FlmIdentity *identity, const FlmRun *run)
{
  FIND (references, g_str_equal (entry->run, run->name))
  return entry;
  return NULL;
}

FlmDigest
flm_identity_file (const FlmIdentity *identity, const char *name)
{
  FlmDigest digest = { "" };
  const char *text = identity ? json_string_value (json_object_get (identity->files, name)) : NULL;
  if (text)
    flm_digest_parse (text, &digest);
  return digest;
}

const FlmTrialRecord *
flm_identity_trial (const FlmIdentity *identity, const char *condition, bool *whole)
{
  *whole = false;
  FIND (trials, flm_strings_contain (entry->conditions, condition))
  return entry;
  *whole = true;
  FIND (preflight, flm_strings_contain (entry->trial.conditions, condition))
  return &entry->trial;
  return NULL;
}

static FlmNeuronSet
find_port (const FlmIdentity *identity, uint32_t graph, FlmNames filters)
{
  const FlmPortRecord *port = flm_identity_port (identity, graph, filters);
  return port ? port->neurons : (FlmNeuronSet){ 0 };
}

void
flm_identity_complete_spec (const FlmIdentity *identity, FlmRunSpec *spec)
{
  spec->model.vocabulary = identity->vocabulary;
  if (!flm_traits (spec).reads_graph)
    return;
  FlmConnectomeSettings *settings = &spec->model.flm;
  const FlmGraphRecord *graph
      = settings->radius > 0 ? flm_identity_graph (identity, spec->graph, spec->null) : NULL;
  settings->rho = graph ? graph->rho : 0;
  settings->input_neurons = find_port (identity, spec->graph, settings->input);
  settings->readout_neurons = find_port (identity, spec->graph, settings->readout);
}

void
flm_identity_complete (const FlmIdentity *identity, FlmDeclaration *declaration)
{
  for (size_t i = 0; i < declaration->candidate_count; i++)
    flm_identity_complete_spec (identity, &declaration->candidates[i].spec);
  flm_declaration_propagate (declaration);
  for (size_t i = 0; declaration->extension && i < declaration->run_count; i++)
    {
      FlmRun *run = &declaration->runs[i];
      run->adopted |= run->condition->adoption->inherited && flm_identity_adoption (identity, run);
    }
}
