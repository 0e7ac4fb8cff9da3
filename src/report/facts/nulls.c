/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Graphs, and what their nulls kept

    A finding against a family of nulls is about everything that the family lost.  A measure counts
    as @dfn{lost} if the original graph lies outside the family's range, and a tenth or more from
    its mean; or, for a property of each neuron, if its mean correlation with the original is under
    0.9.  The spectral radius counts only where the model does not scale it away.  Where it does, a
    family whose own radius is a tenth from the original's has edges of another @code{_strength}.  */

#include "report/facts/parts.h"

#include "graph/nulls/making.h"
#include "graph/nulls/promises.h"

#include <math.h>

static json_t *
mixed (json_t *record)
{
  g_auto (FlmArena) arena = { 0 };
  FlmNullMaking making;
  json_t *stated = flm_member (record, "comparison.mixed"), *json = flm_member (record, "making");
  if (stated || !json
      || !flm_record_from_json (FLM_SCHEMA (FlmNullMaking), json, "", &arena, &making, NULL)
      || making.trace.count == 0)
    return json_is_boolean (stated) ? stated : json_null ();
  return json_boolean (flm_null_mixed (&making));
}

static json_t *
add_graph (const FlmFacts *facts, json_t *record, const char *name)
{
  json_t *making = json_object_get (record, "making");
  json_t *counts = json_object_get (record, "comparison") ?: making;
  const double edges = flm_facts_number (counts, "edges");
  json_t *row = flm_facts_copy (
      json_object (), record,
      "kind seed proposals=making.proposals accepted=making.accepted "
      "reciprocity=description.reciprocity spectral_radius=description.spectral_radius "
      "largest_strong_component=description.largest_strong_component "
      "wiring_sha256=description.wiring_sha256");
  flm_facts_set (row, "overlap", flm_facts_number (counts, "surviving_edges") / edges);
  flm_facts_copy (row, record,
                  "graph_file=file keep rho neurons=description.neurons edges=description.edges");
  flm_facts_copy (row, json_object_get (record, "comparison"),
                  "in_degree_correlation out_degree_correlation in_strength_correlation "
                  "out_strength_correlation _classes=within_classes");
  json_object_update_new (row, json_pack ("{so ss?}", "mixed", mixed (record), "graph", name));
  FLM_EACH_ROW (step, json_object_get (making, "trace"))
    {
      json_t *point = flm_facts_copy (json_object (), row, "kind seed");
      flm_facts_copy (point, step, "proposals accepted surviving_edges");
      flm_facts_set (point, "_swaps", flm_facts_number (step, "accepted") / edges);
      flm_facts_set (point, "overlap", flm_facts_number (step, "surviving_edges") / edges);
      flm_facts_add (facts, "swaps",
                     flm_facts_copy (point, row, "graph_file _keep=keep _graph=graph"));
    }
  return flm_facts_add (facts, "graphs", row);
}

/* Sets the range of PATH over the members of FAMILY under KEY, and gives their mean.  */
static double
summarize (json_t *family, const char *key, const char *path)
{
  json_t *members = json_object_get (family, "members");
  double sum = 0;
  FLM_EACH_ROW (member, members)
    {
      flm_facts_widen (family, key, flm_facts_number (member, path));
      sum += flm_facts_number (member, path);
    }
  return sum / (double)json_array_size (members);
}

static void
judge_measure (json_t *family, const char *key, const char *path, double original, json_t *column)
{
  const double mean = summarize (family, key, path);
  json_t *range = json_object_get (family, key);
  const double least = flm_facts_number (range, "0");
  const bool outside = original < least || original > fmax (least, flm_facts_number (range, "1"));
  g_autoptr (json_t) measure
      = json_pack ("{ss sO* sO so so}", "measure", key, "column", column, "range", range,
                   "original", flm_json_finite (original), "mean", flm_json_finite (mean));
  if (column)
    flm_facts_append (family, "shares", json_incref (measure));
  if (outside && fabs (mean - original) >= 0.1 * fmax (mean, original))
    flm_facts_append (family, "lost", json_incref (measure));
  json_object_del (family, column ? key : "");
}

static void
judge_family (json_t *family, json_t *original, bool scaled)
{
  static const char *const correlations[]
      = { "in_degree_correlation", "out_degree_correlation", "out_strength_correlation" };
  summarize (family, "overlap", "overlap");
  const double strength = flm_facts_number (original, "rho") / summarize (family, "rho", "rho");
  if (scaled && fabs (strength - 1) >= 0.1 * fmax (strength, 1))
    flm_facts_set (family, "_strength", strength);
  if (scaled)
    summarize (family, "spectral_radius", "spectral_radius");
  else
    judge_measure (family, "spectral_radius", "spectral_radius",
                   flm_facts_number (original, "spectral_radius"), NULL);
  judge_measure (family, "reciprocity", "reciprocity", flm_facts_number (original, "reciprocity"),
                 NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (correlations); i++)
    if (summarize (family, correlations[i], correlations[i]) < 0.9)
      flm_facts_append (family, "lost", json_pack ("{ss}", "measure", correlations[i]));
  FLM_EACH_ROW (share, flm_member (family, "members.0._classes"))
    {
      g_autofree char *path = g_strdup_printf ("_classes.%zu.null", share_index);
      judge_measure (family, "within_classes", path, flm_facts_number (share, "measured"),
                     json_object_get (share, "column") ?: json_null ());
    }
  int unmixed = 0, mixed_chains = 0;
  FLM_EACH_ROW (member, json_object_get (family, "members"))
    {
      unmixed += json_is_false (json_object_get (member, "mixed"));
      mixed_chains += json_is_true (json_object_get (member, "mixed"));
    }
  json_object_update_new (family, json_pack ("{si si}", "unmixed", unmixed, "mixed", mixed_chains));
}

/* The row of the graph of SPEC, which is made when it is first asked for.  */
static json_t *
graph_row (const FlmFacts *facts, json_t *rows, const FlmRunSpec *spec)
{
  json_t *record = flm_facts_graph (facts, spec);
  const char *file = flm_facts_string (record, "file");
  if (record && !json_object_get (rows, file))
    json_object_set (rows, file,
                     add_graph (facts, record, facts->declaration->graphs.items[spec->graph].name));
  return json_object_get (rows, file);
}

/** Families that have the same graphs and scale them alike, such as those with learned and with
    fixed dynamics, are described together.  */

static void
add_family (const FlmFacts *facts, json_t *rows, const FlmCondition *first, size_t count)
{
  FlmRunSpec unrewired = first->spec;
  unrewired.null = NULL;
  json_t *original = graph_row (facts, rows, &unrewired);
  g_autoptr (json_t) members = json_array ();
  for (size_t i = 0; i < count; i++)
    json_array_append (members, graph_row (facts, rows, &first[i].spec));
  if (json_array_size (members) == 0)
    return;
  const bool scaled = first->spec.model.flm.radius > 0;
  json_t *family = NULL;
  FLM_EACH_ROW (other, json_object_get (facts->root, "_families"))
    if (json_equal (json_object_get (other, "members"), members)
        && json_is_true (json_object_get (other, "scaled")) == scaled)
      family = other;
  if (!family)
    {
      g_autofree char *promises = flm_null_promises (first->spec.null);
      family = json_pack ("{sO sb ss ss}", "members", members, "scaled", scaled, "promises",
                          promises, "kind", flm_null_kind_name (first->spec.null->kind));
      judge_family (flm_facts_add (facts, "_families", family), original, scaled);
      flm_facts_add (facts, "_graph_summary", json_incref (family));
      json_object_set_new (family, "names", json_array ());
      FLM_EACH_ROW (share, json_object_get (family, "shares"))
        flm_facts_add (facts, "_class_shares",
                       flm_facts_copy (json_incref (share), family, "names"));
    }
  flm_facts_append (family, "names", json_string (first->family ?: first->name));
}

static void
add_original (const FlmFacts *facts, json_t *row)
{
  json_t *summary = flm_facts_copy (json_object (), row, "graph");
  static const char *const measures[] = { "reciprocity", "spectral_radius", "rho" };
  for (size_t i = 0; i < G_N_ELEMENTS (measures); i++)
    flm_facts_widen (summary, measures[i], flm_facts_number (row, measures[i]));
  flm_facts_add (facts, "_graph_summary", summary);
}

void
flm_facts_add_nulls (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  if (json_object_size (facts->graphs) < 2)
    return;
  g_autoptr (json_t) rows = json_object ();
  for (uint32_t graph = 0; graph < declaration->graphs.count; graph++)
    {
      json_t *original = graph_row (facts, rows, &(FlmRunSpec){ .graph = graph });
      if (original)
        add_original (facts, original);
      for (size_t i = 0, count = 0; i < declaration->condition_count; i += count)
        {
          const FlmCondition *first = &declaration->conditions[i];
          count = 1;
          while (first->family && i + count < declaration->condition_count
                 && first[count].family == first->family)
            count++;
          if (first->spec.null && first->spec.graph == graph)
            add_family (facts, rows, first, count);
        }
    }
}
