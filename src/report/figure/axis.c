/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Axes

    An axis is first made to hold its values, then laid between two places, then drawn.  Its ticks
    are round numbers, or the very values of a setting.  Such values are often a geometric series,
    so they get a logarithmic scale if they span a factor of eight.  */

#include "report/figure/canvas.h"

#include "report/prose.h"

#include <math.h>

void
flm_axis_hold (FlmAxis *axis, double value)
{
  axis->least = fmin (axis->least, value);
  axis->most = fmax (axis->most, value);
}

/** Round ticks are 1, 2 or 5 times a power of ten apart.  The margin never vanishes beside the
    values, so that there are few ticks even when all values are equal.  */

void
flm_axis_lay (FlmAxis *axis, double from, double to)
{
  axis->logarithmic = axis->ticks && axis->least > 0 && axis->most >= 8 * axis->least;
  if (axis->logarithmic)
    {
      axis->least = log (axis->least);
      axis->most = log (axis->most);
    }
  const double span = axis->most - axis->least;
  const double size = fmax (fabs (axis->least), fabs (axis->most));
  const double margin = span > 0 ? fmax (0.05 * span, 1e-7 * size + 1e-9) : 0.01 * size + 1e-3;
  axis->least -= margin;
  axis->most += margin;
  axis->from = from;
  axis->to = to;
  const double ticks = CLAMP (to > from ? (to - from) / 50 : (from - to) / 25, 3, 7);
  const double rough = (axis->most - axis->least) / ticks;
  const double power = pow (10, floor (log10 (rough)));
  axis->step = power
               * (rough > 7 * power     ? 10
                  : rough > 3 * power   ? 5
                  : rough > 1.3 * power ? 2
                                        : 1);
  axis->decimals = (int)fmax (0, ceil (-log10 (axis->step) - 1e-9));
}

double
flm_axis_place (const FlmAxis *axis, double value)
{
  const double scaled = axis->logarithmic ? log (value) : value;
  return axis->from + (scaled - axis->least) / (axis->most - axis->least) * (axis->to - axis->from);
}

/* The label of tick INDEX and its PLACE; NULL after the last.  */
static char *
tick (const FlmAxis *axis, guint index, double *place)
{
  if (axis->ticks && index == axis->ticks->len)
    return NULL;
  const double value = axis->ticks ? g_array_index (axis->ticks, double, index)
                                   : (ceil (axis->least / axis->step) + index) * axis->step;
  if (!axis->ticks && value > axis->most)
    return NULL;
  *place = flm_axis_place (axis, value);
  if (axis->ticks && value != floor (value))
    return g_strdup_printf ("%g", value);
  g_autoptr (FlmProse) label = flm_prose_new ();
  flm_prose_add_rounded (label, value, axis->ticks ? 0 : axis->decimals, false);
  return flm_prose_text (label);
}

static const double grid_shade = 0.88;

/** A label that would touch the one before it is left out.  */

void
flm_canvas_x_axis (const FlmCanvas *canvas, const FlmAxis *axis, double top, double bottom,
                   const char *title)
{
  char *label = NULL;
  double x = 0, taken = -G_MAXDOUBLE;
  for (guint i = 0; (label = tick (axis, i, &x)); i++)
    {
      const double half = flm_canvas_text_width (canvas, label) / 2;
      flm_canvas_rule (canvas, x, top, x, bottom, grid_shade);
      flm_canvas_rule (canvas, x, bottom, x, bottom + 3, 0);
      const double middle = fmin (x, canvas->width - half);
      if (middle - half > taken + 4)
        {
          flm_canvas_text (canvas, middle, bottom + 9, 0.5, canvas->width, label);
          taken = middle + half;
        }
      g_free (label);
    }
  flm_canvas_rule (canvas, axis->from, bottom, axis->to, bottom, 0);
  const double half = fmin (flm_canvas_text_width (canvas, title), canvas->width) / 2;
  flm_canvas_text (canvas, CLAMP ((axis->from + axis->to) / 2, half, canvas->width - half),
                   bottom + 21, 0.5, canvas->width, title);
}

void
flm_canvas_y_axis (const FlmCanvas *canvas, const FlmAxis *axis, double left, double right)
{
  char *label = NULL;
  double y = 0;
  for (guint i = 0; (label = tick (axis, i, &y)); i++)
    {
      flm_canvas_rule (canvas, left, y, right, y, grid_shade);
      flm_canvas_rule (canvas, left - 3, y, left, y, 0);
      flm_canvas_text (canvas, left - 5, y, 1, 32, label);
      g_free (label);
    }
  flm_canvas_rule (canvas, left, axis->from, left, axis->to, 0);
}

void
flm_canvas_y_title (const FlmCanvas *canvas, double x, double top, double bottom, const char *title)
{
  cairo_save (canvas->cairo);
  cairo_translate (canvas->cairo, x, (top + bottom) / 2);
  cairo_rotate (canvas->cairo, -G_PI / 2);
  flm_canvas_text (canvas, 0, 0, 0.5, bottom - top + 30, title);
  cairo_restore (canvas->cairo);
}
