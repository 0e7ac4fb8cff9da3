/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Comparing

    The columns are the graph's first eight annotations that group its neurons, and any others that
    the null keeps.  So the nulls of one graph are measured alike, and can be read as a ladder.  A
    column groups the neurons if it has several values, and on average two neurons or more for each.  */

#include "graph/nulls/comparison.h"

#include "graph/cell.h"
#include "graph/nulls/measures.h"
#include "graph/selection.h"

#include <math.h>

enum
{
  MOST_COLUMNS = 8
};

static double
six_places (double value)
{
  return round (value * 1e6) / 1e6 + 0.0; /* the sum has no negative zero */
}

static double
share_within (const FlmGraph *graph, const uint32_t *class_of)
{
  uint32_t within = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    within += class_of[graph->col[e]] == class_of[graph->row[e]];
  return six_places ((double)within / graph->edges);
}

static void
add_share (const FlmGraph *measured, const FlmGraph *graph, const char *column, FlmArena *arena,
           FlmClassShareList *shares)
{
  FLM_EACH (known, *shares)
    if (flm_cell_same_name (known->column, column))
      return;
  g_auto (FlmArena) scratch = { 0 };
  FlmStringList labels;
  uint32_t *class_of;
  if (flm_graph_classes (measured, column, &scratch, &labels, &class_of, NULL))
    *FLM_APPEND (arena, *shares)
        = (FlmClassShare){ flm_arena_format (arena, "%s", column), (uint32_t)labels.count,
                           share_within (measured, class_of), share_within (graph, class_of) };
}

/* An import may keep one column under two names.  Labels are numbered as they first appear.  */
static bool
groups_anew (const FlmGraph *graph, uint32_t index)
{
  const FlmAnnotation *annotation = flm_graph_annotation (graph, index);
  bool anew = annotation->labels->len > 1 && annotation->labels->len <= graph->neurons / 2;
  for (uint32_t i = 0; anew && i < index; i++)
    anew = memcmp (flm_graph_annotation (graph, i)->label_of, annotation->label_of,
                   graph->neurons * sizeof *annotation->label_of)
           != 0;
  return anew;
}

static double
correlate (const FlmGraph *measured, const FlmGraph *graph, FlmNeuronTotal total)
{
  return six_places (flm_totals_correlation (measured, graph, total));
}

FlmNullComparison
flm_null_compare (const FlmGraph *measured, const FlmGraph *graph, const FlmNull *null,
                  const FlmNullMaking *making, FlmArena *arena)
{
  FlmNullComparison comparison = {
    .edges = graph->edges,
    .surviving_edges = flm_surviving_edges (measured, graph),
    .in_degree_correlation = correlate (measured, graph, FLM_IN_DEGREE),
    .out_degree_correlation = correlate (measured, graph, FLM_OUT_DEGREE),
    .in_strength_correlation = correlate (measured, graph, FLM_IN_STRENGTH),
    .out_strength_correlation = correlate (measured, graph, FLM_OUT_STRENGTH),
    .mixed = making->trace.count > 0 ? json_boolean (flm_null_mixed (making)) : NULL,
  };
  FlmClassShareList *shares = &comparison.within_classes;
  for (uint32_t i = 0; i < measured->annotations->len && shares->count < MOST_COLUMNS; i++)
    if (groups_anew (measured, i))
      add_share (measured, graph, flm_graph_annotation (measured, i)->name, arena, shares);
  FLM_EACH (what, null->keep)
    if (flm_keep_is_column (*what))
      add_share (measured, graph, *what, arena, shares);
  return comparison;
}
