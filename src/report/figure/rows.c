/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Forest plots and bars

    Both have a row for each label, with the numbers written at its end.  */

#include "report/figure/canvas.h"

#include <math.h>

/* Where the scale begins and ends, so that labels and notes fit beside it.  */
typedef struct
{
  double left, right;
} Margins;

static Margins
measure_margins (cairo_t *canvas, const FlmFigure *figure)
{
  double label = 0, note = 0;
  for (guint i = 0; i < figure->panels->len; i++)
    {
      const GArray *marks = g_array_index (figure->panels, FlmPanel, i).marks;
      for (guint k = 0; k < marks->len; k++)
        {
          label = fmax (label,
                        flm_canvas_text_width (canvas, g_array_index (marks, FlmMark, k).label));
          note
              = fmax (note, flm_canvas_text_width (canvas, g_array_index (marks, FlmMark, k).note));
        }
    }
  return (Margins){ fmin (label, 130) + 18, FLM_CANVAS_WIDTH - fmin (note, 150) - 14 };
}

static void
write_row (cairo_t *canvas, Margins margins, const FlmMark *mark, double y)
{
  flm_canvas_text (canvas, 8, y, 0, margins.left - 14, mark->label);
  flm_canvas_text (canvas, margins.right + 10, y, 0, FLM_CANVAS_WIDTH - margins.right - 10,
                   mark->note);
}

/** On one scale, an effect of 0.006 beside one of 0.12 would be a dot.  So
    neighbouring panels share a scale only while the reach of each from zero is
    within a factor of four of the others'.  Every scale includes zero.  */

static guint
share_scale (const FlmFigure *figure, guint first, FlmAxis *shared)
{
  double shortest = G_MAXDOUBLE, longest = 0;
  guint end = first;
  for (; end < figure->panels->len; end++)
    {
      const GArray *marks = g_array_index (figure->panels, FlmPanel, end).marks;
      FlmAxis own = { 0 };
      for (guint i = 0; i < marks->len; i++)
        {
          flm_axis_hold (&own, g_array_index (marks, FlmMark, i).x);
          flm_axis_hold (&own, g_array_index (marks, FlmMark, i).lower);
          flm_axis_hold (&own, g_array_index (marks, FlmMark, i).upper);
        }
      shortest = fmin (shortest, fmax (-own.least, own.most));
      longest = fmax (longest, fmax (-own.least, own.most));
      if (longest > 4 * shortest)
        break;
      flm_axis_hold (shared, own.least);
      flm_axis_hold (shared, own.most);
    }
  return end;
}

static void
draw_estimate (cairo_t *canvas, const FlmFigure *figure, const FlmAxis *axis, const FlmMark *mark,
               double y)
{
  if (!isnan (mark->lower) && !isnan (mark->upper))
    {
      const double ends[]
          = { flm_axis_place (axis, mark->lower), flm_axis_place (axis, mark->upper) };
      cairo_move_to (canvas, ends[0], y);
      cairo_line_to (canvas, ends[1], y);
      for (size_t i = 0; i < G_N_ELEMENTS (ends); i++)
        {
          cairo_move_to (canvas, ends[i], y - 2);
          cairo_line_to (canvas, ends[i], y + 2);
        }
      flm_canvas_stroke (canvas, figure, mark->series);
    }
  flm_canvas_marker (canvas, figure, mark->series, flm_axis_place (axis, mark->x), y);
}

/* The panel's title takes a line that the grid does not cross.  */
static double
draw_estimates (cairo_t *canvas, const FlmFigure *figure, const FlmPanel *panel,
                const FlmAxis *axis, double y)
{
  cairo_set_source_rgb (canvas, 0.94, 0.94, 0.94);
  cairo_rectangle (canvas, 0, y, FLM_CANVAS_WIDTH, FLM_CANVAS_LINE);
  cairo_fill (canvas);
  flm_canvas_title (canvas, 3, y + 0.5 * FLM_CANVAS_LINE, FLM_CANVAS_WIDTH - 6, panel->title);
  for (guint i = 0; i < panel->marks->len; i++)
    {
      const FlmMark *mark = &g_array_index (panel->marks, FlmMark, i);
      const double middle = y + (i + 1.6) * FLM_CANVAS_LINE;
      write_row (canvas, (Margins){ axis->from, axis->to }, mark, middle);
      draw_estimate (canvas, figure, axis, mark, middle);
    }
  return y + (panel->marks->len + 1.25) * FLM_CANVAS_LINE;
}

double
flm_draw_forest (cairo_t *canvas, const FlmFigure *figure, double top)
{
  const Margins margins = measure_margins (canvas, figure);
  const FlmPanel *panels = (const FlmPanel *)figure->panels->data;
  for (guint first = 0, end = 0; first < figure->panels->len; first = end)
    {
      FlmAxis axis = { 0 };
      end = share_scale (figure, first, &axis);
      flm_axis_lay (&axis, margins.left, margins.right);
      double bottom = top;
      for (guint i = first; i < end; i++)
        bottom += (panels[i].marks->len + 1.25) * FLM_CANVAS_LINE;
      flm_canvas_x_axis (canvas, &axis, top, bottom, figure->x_title);
      flm_canvas_rule (canvas, flm_axis_place (&axis, 0), top, flm_axis_place (&axis, 0), bottom,
                       0);
      for (guint i = first; i < end; i++)
        top = draw_estimates (canvas, figure, &panels[i], &axis, top);
      top += 34;
    }
  return top - 4;
}

double
flm_draw_bars (cairo_t *canvas, const FlmFigure *figure, double top)
{
  static const double pitch = 15;
  const Margins margins = measure_margins (canvas, figure);
  const GArray *parts = g_array_index (figure->panels, FlmPanel, 0).marks;
  const FlmMark *marks = (const FlmMark *)parts->data;
  g_autofree double *starts = g_new (double, parts->len);
  g_autofree double *middles = g_new (double, parts->len);
  FlmAxis axis = { 0 };
  double bottom = top, sum = 0;
  for (guint i = 0; i < parts->len; i++)
    {
      if (i == 0 || g_strcmp0 (marks[i].label, marks[i - 1].label) != 0)
        {
          sum = 0;
          bottom += pitch;
          write_row (canvas, margins, &marks[i], bottom - pitch / 2);
        }
      starts[i] = sum;
      middles[i] = bottom - pitch / 2;
      sum += fmax (marks[i].x, 0);
      flm_axis_hold (&axis, sum);
    }
  flm_axis_lay (&axis, margins.left, margins.right);
  axis.least = 0;
  flm_canvas_x_axis (canvas, &axis, top, bottom, figure->x_title);
  for (guint i = 0; i < parts->len; i++)
    if (marks[i].x > 0)
      flm_canvas_bar (canvas, marks[i].series, flm_axis_place (&axis, starts[i]), middles[i],
                      flm_axis_place (&axis, marks[i].x) - axis.from);
  return bottom + 30;
}
