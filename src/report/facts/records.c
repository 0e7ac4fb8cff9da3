/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The order of the parts

    A report and the terminal go through the same parts, so that they give the same answer.  The
    terminal stops before those that only fill figures and appendices.  */

#include "report/facts/parts.h"

static json_t *
index_graphs (json_t *identity)
{
  g_autoptr (json_t) records = json_pack ("[O*]", json_object_get (identity, "graph"));
  json_array_extend (records, json_object_get (identity, "graphs"));
  json_array_extend (records, json_object_get (identity, "nulls"));
  return flm_facts_index (records, "file");
}

void
flm_facts_add_records (json_t *root, const FlmAudit *audit, bool whole)
{
  g_autoptr (json_t) conditions = json_object ();
  g_autoptr (json_t) graphs = index_graphs (audit->identity);
  const FlmFacts facts = { audit, audit->declaration, root, conditions, graphs };
  if (facts.declaration)
    flm_facts_add_study (&facts);
  flm_facts_add_identity (&facts);
  if (!facts.declaration)
    return;
  flm_facts_add_settings (&facts);
  flm_facts_add_runs (&facts);
  flm_facts_add_conditions (&facts);
  flm_facts_add_tuning (&facts);
  flm_facts_add_nulls (&facts);
  flm_facts_add_plan (&facts);
  flm_facts_add_contrasts (&facts);
  flm_facts_add_answer (&facts);
  flm_facts_add_threats (&facts);
  if (!whole)
    return;
  flm_facts_add_strips (&facts);
  flm_facts_add_curves (&facts);
  flm_facts_add_sweeps (&facts);
  flm_facts_add_subsets (&facts);
  flm_facts_add_probes (&facts);
  flm_facts_add_documents (&facts);
}
