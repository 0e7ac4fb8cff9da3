/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a null promises

    These checks share nothing with the code that makes a null.  They sort and compare, and would
    hold a graph from any other program to the same promises.  */

#include "graph/null.h"

const char *
flm_null_promises (FlmNullKind kind)
{
  return kind == FLM_NULL_SHUFFLE_WEIGHTS
             ? "the neurons with their signs and pools, every edge with its sign, and each "
               "neuron's set of incoming weights"
             : "the neurons with their signs and pools, each neuron's in-degree and out-degree, "
               "each edge's target, weight and sign, and the self-loops";
}

/* False, for the first broken promise.  */
#define broken(error, ...) flm_fail (error, FLM_ERROR_PROTOCOL, "the null " __VA_ARGS__)

static bool
may_change (const char *array, FlmNullKind kind)
{
  return kind == FLM_NULL_SHUFFLE_WEIGHTS ? !strcmp (array, "weight") || !strcmp (array, "contacts")
                                          : !strcmp (array, "col");
}

static bool
check_fixed_arrays (const FlmGraph *measured, const FlmGraph *candidate, FlmNullKind kind,
                    GError **error)
{
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const FlmGraphArray old = flm_graph_array (measured, i), new = flm_graph_array (candidate, i);
      if (old.count != new.count)
        return broken (error, "has %u entries in '%s', not %u", new.count, new.name, old.count);
      if (old.count > 0 && !may_change (old.name, kind)
          && memcmp (old.data, new.data, (size_t)old.count * old.width) != 0)
        return broken (error, "changes the array '%s'", old.name);
    }
  return flm_graph_check (candidate, "the null", error);
}

static bool
check_degrees (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  g_autofree int32_t *gain = g_new0 (int32_t, measured->neurons);
  for (uint32_t e = 0; e < measured->edges; e++)
    {
      const uint32_t old = measured->col[e], new = candidate->col[e], target = measured->row[e];
      if (measured->source_sign[old] != measured->source_sign[new])
        return broken (error, "changes the sign of edge %u", e);
      if ((old == target) != (new == target))
        return broken (error, "%s a self-loop at edge %u", old == target ? "loses" : "adds", e);
      gain[old]--;
      gain[new]++;
    }
  for (uint32_t i = 0; i < measured->neurons; i++)
    if (gain[i] != 0)
      return broken (error, "changes the out-degree of neuron %u by %d", i, gain[i]);
  return true;
}

/** An input is an edge as its target sees it: who speaks, or else how strongly.  */

typedef struct
{
  uint32_t target;
  int32_t source; /* its number, or only its sign */
  double weight;
  int64_t contacts;
} Input;

static int
compare_inputs (const void *first, const void *second)
{
  const Input *a = first, *b = second;
  if (a->target != b->target)
    return a->target < b->target ? -1 : 1;
  if (a->source != b->source)
    return a->source < b->source ? -1 : 1;
  if (a->weight != b->weight)
    return a->weight < b->weight ? -1 : 1;
  return (a->contacts > b->contacts) - (a->contacts < b->contacts);
}

static Input *
sort_inputs (const FlmGraph *graph, bool by_weight)
{
  Input *inputs = g_new (Input, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    inputs[e] = by_weight ? (Input){ graph->row[e], graph->source_sign[graph->col[e]],
                                     graph->weight[e], graph->contacts[e] }
                          : (Input){ .target = graph->row[e], .source = (int32_t)graph->col[e] };
  qsort (inputs, graph->edges, sizeof *inputs, compare_inputs);
  return inputs;
}

/* The first neuron whose inputs differ, or the count of neurons.  */
static uint32_t
find_other_inputs (const FlmGraph *measured, const FlmGraph *candidate, bool by_weight)
{
  g_autofree Input *old = sort_inputs (measured, by_weight);
  g_autofree Input *new = sort_inputs (candidate, by_weight);
  for (uint32_t e = 0; e < measured->edges; e++)
    if (compare_inputs (old + e, new + e) != 0)
      return old[e].target;
  return measured->neurons;
}

static bool
check_shuffled (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  const uint32_t neuron = find_other_inputs (measured, candidate, true);
  if (neuron < measured->neurons)
    return broken (error, "changes the set of weights into neuron %u", neuron);
  for (uint32_t e = 0; e < measured->edges; e++)
    if (measured->weight[e] != candidate->weight[e])
      return true;
  return broken (error, "has the measured weights");
}

bool
flm_null_check (const FlmGraph *measured, const FlmGraph *candidate, FlmNullKind kind,
                GError **error)
{
  if (!check_fixed_arrays (measured, candidate, kind, error))
    return false;
  if (measured->edges == 0)
    return broken (error, "has no edges");
  if (kind == FLM_NULL_SHUFFLE_WEIGHTS)
    return check_shuffled (measured, candidate, error);
  return check_degrees (measured, candidate, error)
         && (find_other_inputs (measured, candidate, false) < measured->neurons
             || broken (error, "has the measured edges"));
}
