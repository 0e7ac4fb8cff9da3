/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Figures from the outline

    An entry names its @code{kind} and the titles of its axes, and lists
    @code{marks}.  Each row of the facts gives one of each such mark whose
    @code{series} and @code{panel} can be said and whose numbers are there.
    @code{x}, @code{y}, @code{lower} and @code{upper} are paths; @code{label},
    @code{note}, @code{faint} and @code{bold} are wording.  The entry's @code{zero} and
    @code{discrete} are wording too, and its @code{margin} is a path.  */

#include "report/report.h"

#include <math.h>

static double
coordinate (json_t *mark, const char *key, FlmScope row)
{
  json_t *value = flm_scope_get (row, json_string_value (json_object_get (mark, key)));
  return json_is_number (value) && fabs (json_number_value (value)) < 1e15
             ? json_number_value (value)
             : NAN;
}

static char *
text (json_t *entry, const char *key, FlmScope scope)
{
  json_t *wording = json_object_get (entry, key);
  return wording ? flm_wording_text (wording, scope) : g_strdup ("");
}

static bool
is_set (json_t *entry, const char *key, FlmScope scope)
{
  json_t *wording = json_object_get (entry, key);
  return wording && flm_wording_holds (wording, scope);
}

static void
add_mark (FlmFigure *figure, json_t *entry, FlmScope row)
{
  g_autofree char *panel = text (entry, "panel", row);
  g_autofree char *series = text (entry, "series", row);
  FlmMark mark = { .x = coordinate (entry, "x", row),
                   .y = coordinate (entry, "y", row),
                   .lower = coordinate (entry, "lower", row),
                   .upper = coordinate (entry, "upper", row) };
  const bool needs_y = figure->kind == FLM_FIGURE_LINES || figure->kind == FLM_FIGURE_POINTS;
  if (!panel || !series || isnan (mark.x) || (needs_y && isnan (mark.y)))
    return;
  mark.label = text (entry, "label", row);
  mark.note = text (entry, "note", row);
  flm_figure_add (figure, panel, series,
                  is_set (entry, "faint", row)  ? FLM_WEIGHT_FAINT
                  : is_set (entry, "bold", row) ? FLM_WEIGHT_BOLD
                                                : FLM_WEIGHT_NORMAL,
                  mark);
}

FlmFigure *
flm_figure_compose (json_t *entry, FlmScope scope, json_t *rows)
{
  static const char *const kinds[] = { "lines", "points", "forest", "strips", "bars" };
  FlmFigureKind kind = FLM_FIGURE_BARS;
  while (kind > 0
         && g_strcmp0 (kinds[kind], json_string_value (json_object_get (entry, "kind"))) != 0)
    kind--;
  g_autofree char *x_title = text (entry, "x_title", scope);
  g_autofree char *y_title = text (entry, "y_title", scope);
  g_autoptr (FlmFigure) figure = flm_figure_new (kind, x_title, y_title);
  figure->zero = is_set (entry, "zero", scope);
  figure->discrete = is_set (entry, "discrete", scope);
  figure->margin = fmax (coordinate (entry, "margin", scope), 0);
  json_t *marks = json_object_get (entry, "marks");
  for (size_t i = 0; i < json_array_size (rows); i++)
    for (size_t k = 0; k < json_array_size (marks); k++)
      add_mark (figure, json_array_get (marks, k),
                (FlmScope){ scope.root, json_array_get (rows, i) });
  return figure->panels->len > 0 ? g_steal_pointer (&figure) : NULL;
}
