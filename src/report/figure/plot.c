/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Curves and points

    Panels stand two abreast on a page and one above another in a column, each with scales of its
    own.  The titles of the axes stand once in each stack of panels, which must fit a column of a page.  */

#include "report/figure/canvas.h"

enum
{
  AXIS_ROOM = 50,   /* left of a plot, for its ticks and title */
  TICK_ROOM = 18,   /* below it */
  TALLEST = 480,    /* of all panels together, unless they are very many */
  MOST_MARKERS = 16 /* on a curve; more would hide it */
};

typedef struct
{
  const FlmCanvas *canvas;
  FlmAxis x, y;
} Plot;

/* COUNT marks of one series, which are one curve if the figure has curves.  */
static void
draw_marks (const Plot *plot, const FlmMark *marks, guint count, FlmWeight weight)
{
  const bool joined = plot->canvas->figure->kind == FLM_FIGURE_LINES && count > 1;
  for (guint i = 0; joined && i < count; i++)
    cairo_line_to (plot->canvas->cairo, flm_axis_place (&plot->x, marks[i].x),
                   flm_axis_place (&plot->y, marks[i].y));
  flm_canvas_stroke (plot->canvas, marks->series);
  for (guint i = 0; i < count && (!joined || weight == FLM_WEIGHT_NORMAL);
       i += joined ? 1 + count / MOST_MARKERS : 1)
    flm_canvas_marker (plot->canvas, marks->series, flm_axis_place (&plot->x, marks[i].x),
                       flm_axis_place (&plot->y, marks[i].y));
}

static void
draw_layer (const Plot *plot, const FlmPanel *panel, FlmWeight weight)
{
  const FlmMark *marks = (const FlmMark *)panel->marks->data;
  for (guint first = 0, end = 0; first < panel->marks->len; first = end)
    {
      while (end < panel->marks->len && marks[end].series == marks[first].series
             && g_strcmp0 (marks[end].label, marks[first].label) == 0)
        end++;
      if (flm_canvas_weight (plot->canvas, marks[first].series) == weight)
        draw_marks (plot, marks + first, end - first, weight);
    }
}

/* The values of x in PANEL, each once and in rising order.  */
static GArray *
distinct_values (const FlmPanel *panel)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (double));
  for (guint i = 0; i < panel->marks->len; i++)
    {
      const double x = g_array_index (panel->marks, FlmMark, i).x;
      guint place = 0;
      while (place < values->len && g_array_index (values, double, place) < x)
        place++;
      if (place == values->len || g_array_index (values, double, place) > x)
        g_array_insert_val (values, place, x);
    }
  return values;
}

static void
draw_panel (const FlmCanvas *canvas, const FlmPanel *panel, cairo_rectangle_t box, bool lowest)
{
  const FlmFigure *figure = canvas->figure;
  g_autoptr (GArray) ticks = figure->discrete ? distinct_values (panel) : NULL;
  Plot plot = { canvas, FLM_EMPTY_AXIS, figure->zero ? (FlmAxis){ 0 } : FLM_EMPTY_AXIS };
  plot.x.ticks = ticks;
  for (guint i = 0; i < panel->marks->len; i++)
    {
      flm_axis_hold (&plot.x, g_array_index (panel->marks, FlmMark, i).x);
      flm_axis_hold (&plot.y, g_array_index (panel->marks, FlmMark, i).y);
    }
  const double left = box.x + AXIS_ROOM, right = box.x + box.width - 8;
  const double top = box.y + 16, bottom = box.y + box.height - TICK_ROOM;
  flm_axis_lay (&plot.x, left, right);
  flm_axis_lay (&plot.y, bottom, top);
  const double indent
      = flm_canvas_text_width (canvas, panel->title) > right - left ? 12 : AXIS_ROOM;
  flm_canvas_title (canvas, box.x + indent, box.y + 7, box.width - indent - 2, panel->title);
  flm_canvas_y_axis (canvas, &plot.y, left, right);
  flm_canvas_x_axis (canvas, &plot.x, top, bottom, lowest ? figure->x_title : "");
  if (figure->zero)
    flm_canvas_rule (canvas, left, flm_axis_place (&plot.y, 0), right, flm_axis_place (&plot.y, 0),
                     0);
  for (FlmWeight weight = FLM_WEIGHT_FAINT; weight <= FLM_WEIGHT_BOLD; weight++)
    draw_layer (&plot, panel, weight);
}

double
flm_draw_plot (const FlmCanvas *canvas, double top)
{
  const GArray *panels = canvas->figure->panels;
  const bool column = canvas->width < FLM_WIDTH_PAGE;
  const guint abreast = column ? 1 : MIN (panels->len, 2);
  const guint rows = (panels->len + abreast - 1) / abreast;
  const double width = canvas->width / abreast;
  const double height = rows == 1 ? (column ? 150 : 170) : CLAMP ((double)TALLEST / rows, 80, 120);
  for (guint i = 0; i < panels->len; i++)
    {
      const guint row = i / abreast, place = i % abreast;
      draw_panel (canvas, &g_array_index (panels, FlmPanel, i),
                  (cairo_rectangle_t){ place * width, top + row * height, width, height },
                  i + abreast >= panels->len);
    }
  for (guint place = 0; place < abreast; place++)
    {
      const guint stacked = (panels->len - place + abreast - 1) / abreast;
      flm_canvas_y_title (canvas, place * width + 7, top + 16, top + stacked * height - TICK_ROOM,
                          canvas->figure->y_title);
    }
  return top + rows * height + FLM_CANVAS_LINE;
}
