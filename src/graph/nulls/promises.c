/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The promises of each kind

    A table says which arrays a kind may change.  Those are then compared as sets, neuron by neuron or
    sign by sign, and the others byte for byte.  */

#include "graph/nulls/promises.h"

#include "graph/cell.h"
#include "graph/nulls/kept.h"

static const char rewiring_phrase[] = "each neuron's in-degree and out-degree, each edge's target, "
                                      "weight and sign, and the self-loops";

static const struct
{
  const char *changed_arrays, *phrase;
} kinds[FLM_NULL_KINDS] = {
  [FLM_NULL_REWIRE] = { "col", rewiring_phrase },
  [FLM_NULL_REWIRE_PROPOSALS] = { "col", rewiring_phrase },
  [FLM_NULL_SHUFFLE_WEIGHTS]
  = { "weight contacts", "every edge with its sign, and each neuron's set of incoming weights" },
  [FLM_NULL_RANDOM]
  = { "row col weight contacts", "the number of edges from each sign, and their contact counts" },
  [FLM_NULL_SUPPLIED] = { "row col weight contacts", "and the number of edges" },
};

char *
flm_null_promises (const FlmNull *null)
{
  GString *phrase = g_string_new ("the neurons with their signs and pools, ");
  g_string_append (phrase, kinds[null->kind].phrase);
  FLM_EACH (what, null->keep)
    {
      g_string_append (phrase, "; also ");
      if (flm_keep_is_column (*what))
        g_string_append_printf (phrase, "the number of edges from each value of '%s' to each",
                                *what);
      else
        g_string_append (phrase, g_str_equal (*what, FLM_KEEP_STRENGTH)
                                     ? "each neuron's outgoing contacts, nearly"
                                     : "each neuron's number of mutual partners");
    }
  return g_string_free (phrase, FALSE);
}

static bool
check_fixed_arrays (const FlmGraph *measured, const FlmGraph *candidate, FlmNullKind kind,
                    GError **error)
{
  if (candidate->neurons != measured->neurons || candidate->edges != measured->edges)
    return FLM_NULL_BREAKS (error, "has %u neurons and %u edges, not %u and %u", candidate->neurons,
                            candidate->edges, measured->neurons, measured->edges);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const FlmGraphArray old = flm_graph_array (measured, i), new = flm_graph_array (candidate, i);
      if (old.count > 0 && flm_cell_find_word (kinds[kind].changed_arrays, old.name) < 0
          && memcmp (old.data, new.data, (size_t)old.count * old.width) != 0)
        return FLM_NULL_BREAKS (error, "changes the array '%s'", old.name);
    }
  return flm_graph_check (candidate, "the null", error);
}

static bool
have_same_values (const FlmAnnotation *old, const FlmAnnotation *new, uint32_t neurons)
{
  bool same = true;
  for (uint32_t i = 0; same && i < neurons; i++)
    same = g_str_equal (old->labels->pdata[old->label_of[i]], new->labels->pdata[new->label_of[i]]);
  return same;
}

/* Each annotation of MEASURED is the same in CANDIDATE, or is absent there and need not be ALL.  */
static bool
check_annotations (const FlmGraph *measured, const FlmGraph *candidate, bool all, GError **error)
{
  for (uint32_t i = 0; i < measured->annotations->len; i++)
    {
      const FlmAnnotation *old = flm_graph_annotation (measured, i), *new = NULL;
      for (uint32_t k = 0; !new &&k < candidate->annotations->len; k++)
        if (g_str_equal (flm_graph_annotation (candidate, k)->name, old->name))
          new = flm_graph_annotation (candidate, k);
      if (new ? !have_same_values (old, new, measured->neurons) : all)
        return FLM_NULL_BREAKS (error, "%s the annotation '%s'", new ? "changes" : "lacks",
                                old->name);
    }
  return true;
}

static bool
check_degrees (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  g_autofree int32_t *gain = g_new0 (int32_t, measured->neurons);
  for (uint32_t e = 0; e < measured->edges; e++)
    {
      const uint32_t old = measured->col[e], new = candidate->col[e], target = measured->row[e];
      if (measured->source_sign[old] != measured->source_sign[new])
        return FLM_NULL_BREAKS (error, "changes the sign of edge %u", e);
      if ((old == target) != (new == target))
        return FLM_NULL_BREAKS (error, "%s a self-loop at edge %u",
                                old == target ? "loses" : "adds", e);
      gain[old]--;
      gain[new]++;
    }
  for (uint32_t i = 0; i < measured->neurons; i++)
    if (gain[i] != 0)
      return FLM_NULL_BREAKS (error, "changes the out-degree of neuron %u by %d", i, gain[i]);
  return true;
}

/** Edges are compared as sets by sorting what is asked of them, and leaving the rest zero.  */

typedef enum
{
  TARGET = 1 << 0,
  SOURCE = 1 << 1,
  CONTACTS = 1 << 2,
  WEIGHT = 1 << 3
} Parts;

typedef struct
{
  uint32_t target;
  int32_t source; /* its number, or only its sign */
  double weight;
  int64_t contacts;
} Edge;

static int
compare_edges (const void *first, const void *second)
{
  const Edge *a = first, *b = second;
  if (a->target != b->target)
    return a->target < b->target ? -1 : 1;
  if (a->source != b->source)
    return a->source < b->source ? -1 : 1;
  if (a->weight != b->weight)
    return a->weight < b->weight ? -1 : 1;
  return (a->contacts > b->contacts) - (a->contacts < b->contacts);
}

static Edge *
sort_edges (const FlmGraph *graph, uint32_t parts)
{
  Edge *edges = g_new (Edge, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    edges[e] = (Edge){
      .target = parts & TARGET ? graph->row[e] : 0,
      .source = parts & SOURCE ? (int32_t)graph->col[e] : graph->source_sign[graph->col[e]],
      .weight = parts & WEIGHT ? graph->weight[e] : 0,
      .contacts = parts & CONTACTS ? graph->contacts[e] : 0,
    };
  qsort (edges, graph->edges, sizeof *edges, compare_edges);
  return edges;
}

/* The target of the first edge that differs in PARTS, or the count of neurons if none does.  */
static uint32_t
find_difference (const FlmGraph *measured, const FlmGraph *candidate, uint32_t parts)
{
  g_autofree Edge *old = sort_edges (measured, parts), *new = sort_edges (candidate, parts);
  for (uint32_t e = 0; e < measured->edges; e++)
    if (compare_edges (old + e, new + e) != 0)
      return old[e].target;
  return measured->neurons;
}

static bool
check_shuffled (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  const uint32_t neuron = find_difference (measured, candidate, TARGET | WEIGHT | CONTACTS);
  return neuron == measured->neurons
         || FLM_NULL_BREAKS (error, "changes the set of weights into neuron %u", neuron);
}

static bool
check_random (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  if (find_difference (measured, candidate, CONTACTS) < measured->neurons)
    return FLM_NULL_BREAKS (error, "changes the set of contact counts from one sign");
  g_autoptr (FlmGraph) reweighted = flm_graph_copy (candidate);
  flm_graph_assign_weights (reweighted);
  for (uint32_t e = 0; e < candidate->edges; e++)
    if (candidate->weight[e] != reweighted->weight[e])
      return FLM_NULL_BREAKS (error, "has a weight at edge %u that its contacts do not give", e);
  return true;
}

static bool
check_kind (const FlmGraph *measured, const FlmGraph *candidate, const FlmNull *null,
            GError **error)
{
  switch (null->kind)
    {
    case FLM_NULL_SHUFFLE_WEIGHTS:
      return check_shuffled (measured, candidate, error);
    case FLM_NULL_RANDOM:
      return check_random (measured, candidate, error);
    case FLM_NULL_SUPPLIED:
      return true;
    default:
      return check_degrees (measured, candidate, error)
             && flm_null_check_kept (measured, candidate, null->keep, error);
    }
}

bool
flm_null_check (const FlmGraph *measured, const FlmGraph *candidate, const FlmNull *null,
                GError **error)
{
  if (!check_fixed_arrays (measured, candidate, null->kind, error)
      || !check_annotations (measured, candidate, true, error))
    return false;
  if (measured->edges == 0)
    return FLM_NULL_BREAKS (error, "has no edges");
  const bool by_weight = null->kind == FLM_NULL_SHUFFLE_WEIGHTS || null->kind == FLM_NULL_SUPPLIED;
  return check_kind (measured, candidate, null, error)
         && (find_difference (measured, candidate, TARGET | SOURCE | (by_weight ? WEIGHT : 0))
                 < measured->neurons
             || FLM_NULL_BREAKS (error, "has the measured %s",
                                 by_weight ? "edges and weights" : "edges"));
}

FlmGraph *
flm_null_admit (const FlmGraph *measured, const FlmGraph *supplied, GError **error)
{
  const FlmNull null = { .kind = FLM_NULL_SUPPLIED };
  if (!check_fixed_arrays (measured, supplied, null.kind, error))
    return NULL;
  g_autoptr (FlmGraph) graph = flm_graph_copy (measured);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const FlmGraphArray array = flm_graph_array (supplied, i);
      if (array.count > 0)
        memcpy (flm_graph_array (graph, i).data, array.data, (size_t)array.count * array.width);
    }
  return check_annotations (measured, supplied, false, error)
                 && flm_null_check (measured, graph, &null, error)
             ? g_steal_pointer (&graph)
             : NULL;
}
