/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Forest plots, strips and bars

    These have one horizontal scale, and a row for each label, with its numbers written at the end.
    In a column, numbers that would leave no room for the scale are left to the tables.  */

#include "report/figure/canvas.h"

#include <math.h>

enum
{
  AXIS_HEIGHT = 30,
  WIDEST_NOTE_IN_COLUMN = 42
};

/* Where the scale begins and ends, so that labels and notes fit beside it.  */
typedef struct
{
  double left, right;
  bool notes;
} Margins;

static Margins
measure_margins (const FlmCanvas *canvas)
{
  double label = 0, note = 0;
  for (guint i = 0; i < canvas->figure->panels->len; i++)
    {
      const GArray *marks = g_array_index (canvas->figure->panels, FlmPanel, i).marks;
      for (guint k = 0; k < marks->len; k++)
        {
          const FlmMark *mark = &g_array_index (marks, FlmMark, k);
          label = fmax (label, flm_canvas_text_width (canvas, mark->label));
          note = fmax (note, flm_canvas_text_width (canvas, mark->note));
        }
    }
  const bool notes = note > 0 && (canvas->width >= FLM_WIDTH_PAGE || note <= WIDEST_NOTE_IN_COLUMN);
  return (Margins){ fmin (label, 0.38 * canvas->width) + 9,
                    canvas->width - (notes ? fmin (note, 150) + 7 : 3), notes };
}

static void
write_label (const FlmCanvas *canvas, Margins margins, const FlmMark *mark, double y)
{
  flm_canvas_text (canvas, 3, y, 0, margins.left - 7, mark->label);
}

static void
write_note (const FlmCanvas *canvas, Margins margins, const FlmMark *mark, double y)
{
  if (margins.notes)
    flm_canvas_text (canvas, margins.right + 6, y, 0, canvas->width - margins.right - 6,
                     mark->note);
}

/* The mark after those from FIRST on that share a row.  */
static guint
row_end (const FlmFigure *figure, const GArray *marks, guint first)
{
  guint end = first + 1;
  while (figure->kind != FLM_FIGURE_FOREST && end < marks->len
         && g_strcmp0 (g_array_index (marks, FlmMark, end).label,
                       g_array_index (marks, FlmMark, first).label)
                == 0)
    end++;
  return end;
}

static double
row_pitch (const FlmFigure *figure)
{
  return figure->kind == FLM_FIGURE_FOREST ? FLM_CANVAS_LINE : 15;
}

static double
panel_height (const FlmFigure *figure, const FlmPanel *panel)
{
  double height = *panel->title ? 1.25 * FLM_CANVAS_LINE : 0;
  for (guint i = 0; i < panel->marks->len; i = row_end (figure, panel->marks, i))
    height += row_pitch (figure);
  return height;
}

/** On one scale, an effect of 0.006 beside one of 0.12 would be a dot.  So in a forest plot,
    neighbouring panels share a scale only while the reach of each from zero is within a factor of
    four of the others'.  Strips are there to be compared, and always share theirs.  */

static guint
share_scale (const FlmFigure *figure, guint first, FlmAxis *shared)
{
  double shortest = G_MAXDOUBLE, longest = 0;
  guint end = first;
  for (; end < figure->panels->len; end++)
    {
      const GArray *marks = g_array_index (figure->panels, FlmPanel, end).marks;
      FlmAxis own = FLM_EMPTY_AXIS;
      for (guint i = 0; i < marks->len; i++)
        {
          flm_axis_hold (&own, g_array_index (marks, FlmMark, i).x);
          flm_axis_hold (&own, g_array_index (marks, FlmMark, i).lower);
          flm_axis_hold (&own, g_array_index (marks, FlmMark, i).upper);
        }
      shortest = fmin (shortest, fmax (-own.least, own.most));
      longest = fmax (longest, fmax (-own.least, own.most));
      if (figure->kind == FLM_FIGURE_FOREST && longest > 4 * shortest)
        break;
      flm_axis_hold (shared, own.least);
      flm_axis_hold (shared, own.most);
    }
  return end;
}

static void
draw_estimate (const FlmCanvas *canvas, const FlmAxis *axis, const FlmMark *mark, double y)
{
  if (!isnan (mark->lower) && !isnan (mark->upper))
    {
      const double ends[]
          = { flm_axis_place (axis, mark->lower), flm_axis_place (axis, mark->upper) };
      cairo_move_to (canvas->cairo, ends[0], y);
      cairo_line_to (canvas->cairo, ends[1], y);
      for (size_t i = 0; i < G_N_ELEMENTS (ends); i++)
        {
          cairo_move_to (canvas->cairo, ends[i], y - 2);
          cairo_line_to (canvas->cairo, ends[i], y + 2);
        }
      flm_canvas_stroke (canvas, mark->series);
    }
  flm_canvas_marker (canvas, mark->series, flm_axis_place (axis, mark->x), y);
}

/** Points that share a row are staggered by the golden ratio, so that equal values stay apart.  */

static void
draw_row (const FlmCanvas *canvas, const FlmAxis *axis, const FlmMark *marks, guint count, double y)
{
  static const double heights[]
      = { [FLM_WEIGHT_FAINT] = 8, [FLM_WEIGHT_NORMAL] = 4, [FLM_WEIGHT_BOLD] = 0 };
  for (FlmWeight weight = FLM_WEIGHT_FAINT; weight <= FLM_WEIGHT_BOLD; weight++)
    for (guint i = 0; i < count; i++)
      if (flm_canvas_weight (canvas, marks[i].series) == weight)
        draw_estimate (canvas, axis, &marks[i],
                       y + heights[weight] * (fmod (0.5 + 0.618 * i, 1) - 0.5));
}

/* The panel's title takes a line that the grid does not cross.  */
static void
draw_panel (const FlmCanvas *canvas, const FlmPanel *panel, const FlmAxis *axis, Margins margins,
            double y)
{
  const FlmMark *marks = (const FlmMark *)panel->marks->data;
  const double pitch = row_pitch (canvas->figure);
  if (*panel->title)
    {
      flm_canvas_shade (canvas, (cairo_rectangle_t){ 0, y, canvas->width, FLM_CANVAS_LINE }, 0.93);
      flm_canvas_title (canvas, 3, y + 0.5 * FLM_CANVAS_LINE, canvas->width - 6, panel->title);
      y += 1.1 * FLM_CANVAS_LINE;
    }
  for (guint first = 0, end = 0; first < panel->marks->len; first = end)
    {
      end = row_end (canvas->figure, panel->marks, first);
      write_label (canvas, margins, &marks[first], y + pitch / 2);
      for (guint i = first; i < end; i++)
        write_note (canvas, margins, &marks[i], y + pitch / 2);
      draw_row (canvas, axis, marks + first, end - first, y + pitch / 2);
      y += pitch;
    }
}

double
flm_draw_rows (const FlmCanvas *canvas, double top)
{
  const FlmFigure *figure = canvas->figure;
  const Margins margins = measure_margins (canvas);
  const FlmPanel *panels = (const FlmPanel *)figure->panels->data;
  for (guint first = 0, end = 0; first < figure->panels->len; first = end)
    {
      FlmAxis axis = figure->zero ? (FlmAxis){ .least = -figure->margin, .most = figure->margin }
                                  : FLM_EMPTY_AXIS;
      end = share_scale (figure, first, &axis);
      flm_axis_lay (&axis, margins.left, margins.right);
      double bottom = top;
      for (guint i = first; i < end; i++)
        bottom += panel_height (figure, &panels[i]);
      const double zero = flm_axis_place (&axis, 0);
      const double reach = flm_axis_place (&axis, figure->margin) - zero;
      if (figure->zero && reach > 0)
        flm_canvas_shade (canvas, (cairo_rectangle_t){ zero - reach, top, 2 * reach, bottom - top },
                          0.95);
      flm_canvas_x_axis (canvas, &axis, top, bottom, figure->x_title);
      if (figure->zero)
        flm_canvas_rule (canvas, zero, top, zero, bottom, 0);
      for (guint i = first; i < end; i++)
        {
          draw_panel (canvas, &panels[i], &axis, margins, top);
          top += panel_height (figure, &panels[i]);
        }
      top += AXIS_HEIGHT;
    }
  return top - 2;
}

double
flm_draw_bars (const FlmCanvas *canvas, double top)
{
  const FlmFigure *figure = canvas->figure;
  const Margins margins = measure_margins (canvas);
  const GArray *parts = g_array_index (figure->panels, FlmPanel, 0).marks;
  const FlmMark *marks = (const FlmMark *)parts->data;
  g_autofree double *starts = g_new0 (double, parts->len);
  g_autofree double *middles = g_new0 (double, parts->len);
  FlmAxis axis = { 0 };
  double bottom = top;
  for (guint first = 0, end = 0; first < parts->len; first = end)
    {
      const double middle = bottom + row_pitch (figure) / 2;
      double sum = 0;
      end = row_end (figure, parts, first);
      write_label (canvas, margins, &marks[first], middle);
      write_note (canvas, margins, &marks[first], middle);
      for (guint i = first; i < end; i++)
        {
          starts[i] = sum;
          middles[i] = middle;
          sum += fmax (marks[i].x, 0);
        }
      flm_axis_hold (&axis, sum);
      bottom += row_pitch (figure);
    }
  flm_axis_lay (&axis, margins.left, margins.right);
  axis.least = 0;
  flm_canvas_x_axis (canvas, &axis, top, bottom, figure->x_title);
  for (guint i = 0; i < parts->len; i++)
    if (marks[i].x > 0)
      flm_canvas_bar (canvas, marks[i].series, flm_axis_place (&axis, starts[i]), middles[i],
                      flm_axis_place (&axis, marks[i].x) - axis.from);
  return bottom + AXIS_HEIGHT - 2;
}
