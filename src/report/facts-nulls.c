/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The declared graph among its nulls  */

#include "report/facts.h"

#include "graph/nulls/promises.h"
#include "stats/scores.h"

#include <math.h>

static json_t *
per_edge (json_t *record, const char *count, json_t *making)
{
  return flm_json_finite (flm_facts_number (record, count) / flm_facts_number (making, "edges"));
}

/* GRAPH is an entry of the identity: a null, or the declared graph.  */
static json_t *
add_graph (const FlmFacts *facts, json_t *graph)
{
  json_t *making = json_object_get (graph, "making"), *trace = json_object_get (making, "trace");
  json_t *row = flm_facts_copy (
      json_object (), graph,
      "kind seed proposals=making.proposals accepted=making.accepted "
      "reciprocity=description.reciprocity spectral_radius=description.spectral_radius "
      "largest_strong_component=description.largest_strong_component "
      "wiring_sha256=description.wiring_sha256");
  json_object_set_new (row, "overlap", per_edge (making, "surviving_edges", making));
  for (size_t i = 0; i < json_array_size (trace); i++)
    {
      json_t *step = json_array_get (trace, i);
      json_t *point = flm_facts_copy (json_object (), graph, "kind seed");
      flm_facts_copy (point, step, "proposals accepted surviving_edges");
      json_object_set_new (point, "_swaps", per_edge (step, "accepted", making));
      json_object_set_new (point, "overlap", per_edge (step, "surviving_edges", making));
      flm_facts_add (facts, "swaps", point);
    }
  return flm_facts_add (facts, "graphs", row);
}

/* Counts the null of ROW into the summary of its kind.  */
static void
add_to_kind (const FlmFacts *facts, json_t *kinds, json_t *row)
{
  const char *name = flm_facts_string (row, "kind");
  FlmNullKind kind = FLM_NULL_REWIRE;
  if (!flm_null_kind_parse (name, &kind))
    return;
  g_autofree char *promises = flm_null_promises (&(FlmNull){ .kind = kind });
  if (!json_object_get (kinds, name))
    json_object_set (
        kinds, name,
        flm_facts_add (facts, "_kinds",
                       json_pack ("{ss ss si}", "kind", name, "promises", promises, "count", 0)));
  json_t *summary = json_object_get (kinds, name);
  json_object_set_new (summary, "count", json_real (flm_facts_number (summary, "count") + 1));
  static const char *const measures[] = { "overlap", "reciprocity", "spectral_radius" };
  for (size_t i = 0; i < G_N_ELEMENTS (measures); i++)
    {
      json_t *range = json_object_get (summary, measures[i]);
      const double value = flm_facts_number (row, measures[i]);
      const double least = fmin (flm_facts_number (range, "0"), value);
      const double most
          = fmax (fmax (flm_facts_number (range, "0"), flm_facts_number (range, "1")), value);
      json_object_set_new (
          summary, measures[i],
          json_pack ("[oo]", flm_json_finite (least), flm_json_finite (most > least ? most : NAN)));
    }
}

typedef struct
{
  double value;
  bool declared;
} Ranked;

/* A tie counts against the declared graph, as in its rank.  */
static int
compare_ranked (const void *first, const void *second)
{
  const Ranked *a = first, *b = second;
  return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                              : a->declared - b->declared;
}

static double
mean_score (const FlmFacts *facts, const FlmWiringTest *test, size_t graph)
{
  const FlmCondition *condition = graph < test->null_count ? &test->nulls[graph] : test->measured;
  return flm_facts_number (json_object_get (facts->conditions, condition->name),
                           "mean_bits_per_byte");
}

/* The graphs of TEST in the order of their mean scores, less those of OTHER if there is one.  */
static void
add_distribution (const FlmFacts *facts, const FlmWiringTest *test, const FlmWiringTest *other)
{
  const size_t count = test->null_count + (test->measured != NULL);
  g_autofree Ranked *graphs = g_new (Ranked, count);
  for (size_t i = 0; i < count; i++)
    {
      graphs[i].value = mean_score (facts, test, i) - (other ? mean_score (facts, other, i) : 0);
      graphs[i].declared = i == test->null_count;
      if (!isfinite (graphs[i].value))
        return;
    }
  qsort (graphs, count, sizeof *graphs, compare_ranked);
  for (size_t i = 0; i < count; i++)
    flm_facts_add (facts, other ? "_interaction_ranks" : "_ranks",
                   json_pack ("{ss ss? ss? sf si sb}", "family", test->family, "first",
                              test->measured ? test->measured->name : NULL, "second",
                              other ? other->measured->name : NULL, "value", graphs[i].value,
                              "rank", (int)i + 1, "declared", graphs[i].declared));
}

/** A crowd that no declared test uses is still drawn, but with no graph beside
    it: a rank that was not declared is not reported.  */

static void
add_distributions (const FlmFacts *facts)
{
  const FlmInference *inference = &facts->declaration->inference;
  g_autoptr (GHashTable) tested = g_hash_table_new (g_str_hash, g_str_equal);
  for (size_t i = 0; i < inference->wiring_count; i++)
    {
      add_distribution (facts, &inference->wiring[i], NULL);
      g_hash_table_add (tested, (void *)inference->wiring[i].family);
    }
  for (size_t i = 0; i < inference->interaction_count; i++)
    add_distribution (facts, inference->interactions[i].first, inference->interactions[i].second);
  json_t *groups = json_object_get (facts->root, "_groups");
  for (size_t i = 0, first = 0; i < json_array_size (groups); i++)
    {
      const size_t members
          = (size_t)json_integer_value (json_object_get (json_array_get (groups, i), "members"));
      const FlmCondition *nulls = &facts->declaration->conditions[first];
      if (members > 0 && !g_hash_table_contains (tested, nulls->family))
        add_distribution (facts, &(FlmWiringTest){ NULL, nulls->family, nulls, members }, NULL);
      first += MAX (members, 1);
    }
}

void
flm_facts_add_nulls (const FlmFacts *facts)
{
  json_t *nulls = json_object_get (facts->audit->identity, "nulls");
  if (json_array_size (nulls) > 0)
    {
      json_t *declared = add_graph (facts, json_object_get (facts->audit->identity, "graph"));
      flm_facts_add (facts, "_kinds",
                     json_pack ("{si s[O] s[O]}", "count", 1, "reciprocity",
                                json_object_get (declared, "reciprocity"), "spectral_radius",
                                json_object_get (declared, "spectral_radius")));
    }
  g_autoptr (json_t) kinds = json_object ();
  for (size_t i = 0; i < json_array_size (nulls); i++)
    add_to_kind (facts, kinds, add_graph (facts, json_array_get (nulls, i)));
  add_distributions (facts);
}
