/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Curves and points

    Panels stand two abreast, each with scales of its own.  */

#include "report/figure/canvas.h"

enum
{
  AXIS_ROOM = 50,   /* left of a plot, for its ticks and title */
  MOST_MARKERS = 16 /* on a curve; more would hide it */
};

typedef struct
{
  cairo_t *canvas;
  const FlmFigure *figure;
  FlmAxis x, y;
} Plot;

/* COUNT marks of one series, which are one curve if the figure has curves.  */
static void
draw_marks (const Plot *plot, const FlmMark *marks, guint count, bool faint)
{
  const bool joined = plot->figure->kind == FLM_FIGURE_LINES && count > 1;
  for (guint i = 0; joined && i < count; i++)
    cairo_line_to (plot->canvas, flm_axis_place (&plot->x, marks[i].x),
                   flm_axis_place (&plot->y, marks[i].y));
  flm_canvas_stroke (plot->canvas, plot->figure, marks->series);
  for (guint i = 0; i < count && !(joined && faint); i += joined ? 1 + count / MOST_MARKERS : 1)
    flm_canvas_marker (plot->canvas, plot->figure, marks->series,
                       flm_axis_place (&plot->x, marks[i].x),
                       flm_axis_place (&plot->y, marks[i].y));
}

static void
draw_layer (const Plot *plot, const FlmPanel *panel, bool faint)
{
  const FlmMark *marks = (const FlmMark *)panel->marks->data;
  for (guint first = 0, end = 0; first < panel->marks->len; first = end)
    {
      while (end < panel->marks->len && marks[end].series == marks[first].series
             && g_strcmp0 (marks[end].label, marks[first].label) == 0)
        end++;
      if (g_array_index (plot->figure->legend, FlmSeries, marks[first].series).faint == faint)
        draw_marks (plot, marks + first, end - first, faint);
    }
}

static void
draw_panel (cairo_t *canvas, const FlmFigure *figure, const FlmPanel *panel, cairo_rectangle_t box)
{
  Plot plot = { canvas, figure, FLM_EMPTY_AXIS, FLM_EMPTY_AXIS };
  for (guint i = 0; i < panel->marks->len; i++)
    {
      flm_axis_hold (&plot.x, g_array_index (panel->marks, FlmMark, i).x);
      flm_axis_hold (&plot.y, g_array_index (panel->marks, FlmMark, i).y);
    }
  const double left = box.x + AXIS_ROOM, right = box.x + box.width - 10;
  const double top = box.y + 16, bottom = box.y + box.height - 32;
  flm_axis_lay (&plot.x, left, right);
  flm_axis_lay (&plot.y, bottom, top);
  flm_canvas_title (canvas, left, box.y + 7, right - left, panel->title);
  flm_canvas_y_axis (canvas, &plot.y, left, right, figure->y_title);
  flm_canvas_x_axis (canvas, &plot.x, top, bottom, figure->x_title);
  if (figure->kind == FLM_FIGURE_POINTS && plot.y.least < 0 && plot.y.most > 0)
    flm_canvas_rule (canvas, left, flm_axis_place (&plot.y, 0), right, flm_axis_place (&plot.y, 0),
                     0);
  draw_layer (&plot, panel, true);
  draw_layer (&plot, panel, false);
}

double
flm_draw_plot (cairo_t *canvas, const FlmFigure *figure, double top)
{
  const guint count = figure->panels->len, abreast = MIN (count, 2);
  const guint rows = (count + abreast - 1) / abreast;
  const double width = (double)FLM_CANVAS_WIDTH / abreast, height = rows == 1 ? 190 : 150;
  for (guint i = 0; i < count; i++)
    {
      const guint row = i / abreast, column = i % abreast;
      draw_panel (canvas, figure, &g_array_index (figure->panels, FlmPanel, i),
                  (cairo_rectangle_t){ column * width, top + row * height, width, height });
    }
  return top + rows * height;
}
