/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparing the nulls

    Each null is made, or read from the user's folder, once, however many conditions train on it, and
    only one is in memory at a time.  It is stored like a declared graph, and compared with the graph
    that it stands for.  */

#include "prepare/preparation.h"

#include "declaration/nulls.h"
#include "graph/nulls/promises.h"
#include "store/sources.h"

static FlmGraph *
read_supplied (const FlmStudy *study, const FlmGraph *measured, const FlmNull *null, GError **error)
{
  const FlmDeclaredGraph file = { .input = flm_declaration_null_input (study->declaration, null) };
  g_autoptr (FlmGraph) supplied = flm_sources_graph (study->folder, &file, error);
  FlmGraph *graph = supplied ? flm_null_admit (measured, supplied, error) : NULL;
  if (supplied && !graph)
    g_prefix_error (error, "%s: ", null->source);
  return graph;
}

static bool
prepare_null (FlmPreparation *preparation, const FlmRunSpec *spec, GError **error)
{
  const FlmNull *null = spec->null;
  const FlmGraph *measured = flm_prepared_graph (preparation, spec);
  FlmNullRecord *record = FLM_APPEND (preparation->arena, preparation->identity->nulls);
  *record = (FlmNullRecord){ flm_null_kind_name (null->kind), null->seed, null->keep,
                             .source = null->source };
  g_autofree char *label = flm_null_label (null);
  flm_progress_detail (preparation->progress, "prepare: %s the null %s",
                       null->source ? "reading" : "making", label);
  g_autoptr (FlmGraph) graph
      = null->source ? read_supplied (preparation->study, measured, null, error)
                     : flm_null_make (measured, null, preparation->arena, &record->making, error);
  if (!graph)
    return false;
  record->comparison
      = flm_null_compare (measured, graph, null, &record->making, preparation->arena);
  return flm_prepare_graph (preparation, spec->graph, null, graph, &record->graph, error);
}

/** A rank counts each member of a family as one draw, so a copy would count one twice.  */

static bool
list_supplied (FlmPreparation *preparation, const FlmCondition *member, json_t *files,
               GHashTable *sources, GError **error)
{
  const FlmNull *null = member->spec.null;
  if (null->seed == 1)
    {
      json_object_set_new (files, member->family, json_array ());
      g_hash_table_remove_all (sources);
    }
  g_autofree char *name = g_path_get_basename (null->source);
  json_array_append_new (json_object_get (files, member->family), json_string (name));
  const FlmGraphRecord *record
      = flm_identity_graph (preparation->identity, member->spec.graph, null);
  const char *wiring = flm_member_text (record->description, "wiring_sha256");
  const char *twin = g_hash_table_lookup (sources, wiring);
  g_hash_table_insert (sources, (char *)wiring, (char *)null->source);
  return !twin
         || flm_fail (error, FLM_ERROR_INPUT, "%s and %s hold the same graph", twin, null->source);
}

static void
note_unmixed (FlmPreparation *preparation)
{
  const FlmNullRecordList nulls = preparation->identity->nulls;
  size_t count = 0;
  FLM_EACH (record, nulls)
    count += json_is_false (record->comparison.mixed);
  if (count > 0)
    *FLM_APPEND (preparation->arena, preparation->identity->notices) = flm_arena_format (
        preparation->arena,
        "The chains of %zu of the %zu nulls had not mixed when they stopped.  Those nulls stay "
        "nearer to the measured graph than true draws would, so its rank among them is doubtful.",
        count, nulls.count);
}

bool
flm_prepare_nulls (FlmPreparation *preparation, GError **error)
{
  FlmDeclaration *declaration = preparation->study->declaration;
  for (size_t i = 0; i < declaration->condition_count; i++)
    if (declaration->conditions[i].spec.null)
      {
        flm_progress_say (preparation->progress, "prepare: making the nulls");
        break;
      }
  g_autoptr (json_t) files = json_object ();
  g_autoptr (GHashTable) sources = g_hash_table_new (g_str_hash, g_str_equal); /* by wiring */
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
      const FlmRunSpec *spec = &condition->spec;
      if (!spec->null)
        continue;
      if ((!flm_identity_graph (preparation->identity, spec->graph, spec->null)
           && !prepare_null (preparation, spec, error))
          || (spec->null->source && !list_supplied (preparation, condition, files, sources, error)))
        return flm_condition_blame (declaration, condition, error);
    }
  if (json_object_size (files) > 0)
    json_object_set (preparation->identity->defaults, FLM_NULL_FILES, files);
  note_unmixed (preparation);
  flm_identity_complete (preparation->identity, declaration);
  return true;
}
