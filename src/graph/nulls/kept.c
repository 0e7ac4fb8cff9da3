/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting partners and blocks

    A @dfn{block} is the edges from one class of a column to one class, the same or another.  A column
    can have nearly as many classes as neurons, so blocks are counted for one class of target at a
    time, and never as a whole matrix.  */

#include "graph/nulls/kept.h"

#include "graph/describe.h"
#include "graph/groups.h"
#include "graph/nulls/measures.h"
#include "graph/selection.h"

static bool
check_reciprocity (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  g_autofree uint32_t *old = flm_graph_mutual_partners (measured);
  g_autofree uint32_t *new = flm_graph_mutual_partners (candidate);
  for (uint32_t i = 0; i < measured->neurons; i++)
    if (old[i] != new[i])
      return FLM_NULL_BREAKS (error, "gives neuron %u %u mutual partners, not %u", i, new[i],
                              old[i]);
  return true;
}

static bool
check_strength (const FlmGraph *measured, const FlmGraph *candidate, GError **error)
{
  const double correlation = flm_totals_correlation (measured, candidate, FLM_OUT_STRENGTH);
  return correlation >= FLM_LEAST_STRENGTH_CORRELATION
         || FLM_NULL_BREAKS (error, "has outgoing strengths of correlation %.3f, under %g",
                             correlation, FLM_LEAST_STRENGTH_CORRELATION);
}

static bool
check_blocks (const FlmGraph *measured, const FlmGraph *candidate, const char *column,
              GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  FlmStringList labels;
  uint32_t *class_of;
  if (!flm_graph_classes (measured, column, &arena, &labels, &class_of, error))
    return false;
  g_autofree uint32_t *keys = g_new (uint32_t, measured->edges);
  for (uint32_t e = 0; e < measured->edges; e++)
    keys[e] = class_of[measured->row[e]];
  g_auto (FlmGroups) inputs = flm_groups_make (keys, measured->edges, (uint32_t)labels.count);
  g_autofree int32_t *gain = g_new0 (int32_t, labels.count); /* zeros again after each class */
  for (uint32_t to = 0; to < labels.count; to++)
    {
      for (uint32_t k = inputs.start[to]; k < inputs.start[to + 1]; k++)
        {
          gain[class_of[measured->col[inputs.item[k]]]]--;
          gain[class_of[candidate->col[inputs.item[k]]]]++;
        }
      for (uint32_t k = inputs.start[to]; k < inputs.start[to + 1]; k++)
        {
          const uint32_t from = class_of[measured->col[inputs.item[k]]];
          if (gain[from] != 0)
            return FLM_NULL_BREAKS (error, "changes the number of edges from %s '%s' to '%s' by %d",
                                    column, labels.items[from], labels.items[to], gain[from]);
        }
    }
  return true;
}

bool
flm_null_check_kept (const FlmGraph *measured, const FlmGraph *candidate, FlmStringList keep,
                     GError **error)
{
  FLM_EACH (what, keep)
    if (!(flm_keep_is_column (*what) ? check_blocks (measured, candidate, *what, error)
          : g_str_equal (*what, FLM_KEEP_STRENGTH)
              ? check_strength (measured, candidate, error)
              : check_reciprocity (measured, candidate, error)))
      return false;
  return true;
}
