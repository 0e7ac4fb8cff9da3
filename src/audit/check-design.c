/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Ports and matched sizes

    Training takes both from the identity, where an author could have written other neurons, or a
    smaller rival, than the declaration asks for.  */

#include "audit/checks.h"

#include "graph/selection.h"

/* Gives the neurons that FILTERS name.  SEEN collects the identity's entries.  */
static FlmNeuronSet
check_port (FlmExaminer examiner, const FlmRunSpec *spec, FlmNames filters, GHashTable *seen,
            FlmArena *arena)
{
  if (!filters)
    return (FlmNeuronSet){ 0 };
  const FlmSite site = FLM_SITE (examiner, PORTS, FLM_IDENTITY_FILE);
  const FlmPortRecord *recorded = flm_identity_port (examiner.exam->identity, spec->graph, filters);
  FlmPortRecord expected
      = { spec->graph, .filters = recorded ? recorded->filters : (FlmStringList){ 0 } };
  g_autoptr (GError) error = NULL;
  const char *subject = flm_arena_format (arena, "port %s", *filters);
  if (!flm_graph_select (examiner.exam->graphs->pdata[spec->graph], filters, arena,
                         &expected.neurons, &error))
    flm_expect_success (site, subject, "filters that name neurons", error);
  else if (g_hash_table_add (seen, (void *)recorded))
    flm_expect_record (site, subject, FLM_SCHEMA (FlmPortRecord), &expected, recorded);
  return expected.neurons;
}

static void
check_ports (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  const FlmIdentity *identity = exam->identity;
  const FlmSite site = FLM_SITE (examiner, PORTS, FLM_IDENTITY_FILE);
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  const FlmPartition classes
      = flm_declaration_partition (exam->declaration, FLM_CLASS_START, &arena);
  size_t paths = 0;
  FLM_EACH (class, classes)
    {
      const FlmRunSpec *spec = &class->first->spec;
      if (!flm_spec_has_ports (spec))
        continue;
      if (!exam->graphs->pdata[spec->graph])
        return;
      FlmNeuronSet input = { 0 }, readout = { 0 };
      FLM_EACH (name, class->names)
        {
          const FlmRunSpec *own = &flm_declaration_condition (exam->declaration, *name)->spec;
          input = check_port (examiner, own, own->model.flm.input, seen, &arena);
          readout = check_port (examiner, own, own->model.flm.readout, seen, &arena);
        }
      const FlmPathRecord expected
          = { class->names,
              flm_graph_path_lengths (exam->graphs->pdata[spec->graph], input, readout, &arena) };
      flm_expect_record (site, flm_arena_format (&arena, "paths of %s", class->first->name),
                         FLM_SCHEMA (FlmPathRecord), &expected,
                         paths < identity->paths.count ? &identity->paths.items[paths] : NULL);
      paths++;
    }
  if (paths + identity->paths.count + identity->ports.count > 0)
    flm_expect_count (site, "entries in ports and paths", g_hash_table_size (seen) + paths,
                      identity->ports.count + identity->paths.count);
}

/** The inventories themselves are held to the models and the checkpoints by other checks.  */

static void
check_match (FlmExaminer examiner, const FlmCondition *candidate)
{
  const FlmInventory *own = flm_identity_inventory (examiner.exam->identity, candidate);
  const FlmInventory *target = flm_identity_inventory (examiner.exam->identity, candidate->match);
  const uint64_t found = own ? own->total.connected : 0;
  const uint64_t wanted = target ? target->total.connected : 0;
  g_autofree char *subject = g_strconcat ("connected parameters of ", candidate->name, NULL);
  g_autofree char *expected = g_strdup_printf ("about %ju", (uintmax_t)wanted);
  g_autofree char *seen = g_strdup_printf ("%ju", (uintmax_t)found);
  flm_expect (FLM_SITE (examiner, MATCH, FLM_IDENTITY_FILE), subject,
              own && target && flm_counts_match (found, wanted), expected, seen);
}

void
flm_check_design (FlmExaminer examiner)
{
  const FlmDeclaration *declaration = examiner.exam->declaration;
  if (!examiner.exam->identity)
    return;
  check_ports (examiner);
  for (size_t i = 0; i < declaration->candidate_count; i++)
    if (declaration->candidates[i].match)
      check_match (examiner, &declaration->candidates[i]);
}
