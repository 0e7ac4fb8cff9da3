/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Letters, axes and markers  */

#include "report/figure/canvas.h"

#include "report/prose.h"

#include <math.h>

/** Cairo stops drawing for good when it meets a noncharacter, so labels are
    rid of what Unicode does not define.  */

static char *
drawable (const char *text)
{
  GString *kept = g_string_new (NULL);
  for (; text && *text; text = g_utf8_next_char (text))
    {
      const gunichar character = g_utf8_get_char (text);
      g_string_append_unichar (kept, g_unichar_isdefined (character) ? character : 0xfffd);
    }
  return g_string_free (kept, FALSE);
}

double
flm_canvas_text_width (cairo_t *canvas, const char *text)
{
  g_autofree char *shown = drawable (text);
  cairo_text_extents_t extents;
  cairo_text_extents (canvas, shown, &extents);
  return extents.x_advance;
}

void
flm_canvas_text (cairo_t *canvas, double x, double y, double anchor, double room, const char *text)
{
  static const double narrowest = 0.8;
  g_autofree char *whole = drawable (text);
  const double wanted = flm_canvas_text_width (canvas, whole) * narrowest;
  const glong length = g_utf8_strlen (whole, -1);
  g_autofree char *start = g_utf8_substring (
      whole, 0, wanted > room ? (glong)((double)length * room / wanted) : length);
  g_autofree char *shown = g_strconcat (start, wanted > room ? "…" : "", NULL);
  const double width = flm_canvas_text_width (canvas, shown);
  cairo_save (canvas);
  cairo_set_source_rgb (canvas, 0, 0, 0);
  cairo_move_to (canvas, x - anchor * MIN (width, room), y + 2.9);
  if (width > room)
    cairo_scale (canvas, room / width, 1);
  cairo_show_text (canvas, shown);
  cairo_new_path (canvas);
  cairo_restore (canvas);
}

void
flm_canvas_title (cairo_t *canvas, double x, double y, double room, const char *text)
{
  cairo_save (canvas);
  cairo_select_font_face (canvas, cairo_toy_font_face_get_family (cairo_get_font_face (canvas)),
                          CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
  flm_canvas_text (canvas, x, y, 0, room, text);
  cairo_restore (canvas);
}

void
flm_canvas_rule (cairo_t *canvas, double x0, double y0, double x1, double y1, double shade)
{
  cairo_set_source_rgb (canvas, shade, shade, shade);
  cairo_set_line_width (canvas, 0.5);
  cairo_move_to (canvas, x0, y0);
  cairo_line_to (canvas, x1, y1);
  cairo_stroke (canvas);
}

void
flm_axis_hold (FlmAxis *axis, double value)
{
  axis->least = fmin (axis->least, value);
  axis->most = fmax (axis->most, value);
}

/** Ticks are 1, 2 or 5 times a power of ten apart.  The margin never vanishes
    beside the values, so that there are few ticks even when all values are equal.  */

void
flm_axis_lay (FlmAxis *axis, double from, double to)
{
  const double span = axis->most - axis->least;
  const double size = fmax (fabs (axis->least), fabs (axis->most));
  const double margin = span > 0 ? fmax (0.05 * span, 1e-7 * size + 1e-9) : 0.01 * size + 1e-3;
  axis->least -= margin;
  axis->most += margin;
  axis->from = from;
  axis->to = to;
  const double ticks = CLAMP (to > from ? (to - from) / 50 : (from - to) / 25, 4, 7);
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
  return axis->from + (value - axis->least) / (axis->most - axis->least) * (axis->to - axis->from);
}

/* The label of tick INDEX and its PLACE; NULL after the last.  */
static char *
tick (const FlmAxis *axis, int index, double *place)
{
  const double value = (ceil (axis->least / axis->step) + index) * axis->step;
  if (value > axis->most)
    return NULL;
  *place = flm_axis_place (axis, value);
  if (axis->decimals > 0)
    return g_strdup_printf ("%s%.*f", value < 0 ? "−" : "", axis->decimals, fabs (value));
  g_autoptr (FlmProse) label = flm_prose_new ();
  g_autoptr (json_t) whole = json_real (value);
  flm_prose_add_value (label, whole, "count");
  return flm_prose_text (label);
}

static const double grid_shade = 0.9;

void
flm_canvas_x_axis (cairo_t *canvas, const FlmAxis *axis, double top, double bottom,
                   const char *title)
{
  const double spacing = flm_axis_place (axis, axis->least + axis->step) - axis->from;
  char *label = NULL;
  double x = 0;
  for (int i = 0; (label = tick (axis, i, &x)); i++)
    {
      flm_canvas_rule (canvas, x, top, x, bottom, grid_shade);
      flm_canvas_rule (canvas, x, bottom, x, bottom + 3, 0);
      flm_canvas_text (canvas, x, bottom + 9, 0.5, spacing - 3, label);
      g_free (label);
    }
  flm_canvas_rule (canvas, axis->from, bottom, axis->to, bottom, 0);
  flm_canvas_text (canvas, (axis->from + axis->to) / 2, bottom + 22, 0.5, FLM_CANVAS_WIDTH, title);
}

void
flm_canvas_y_axis (cairo_t *canvas, const FlmAxis *axis, double left, double right,
                   const char *title)
{
  char *label = NULL;
  double y = 0;
  for (int i = 0; (label = tick (axis, i, &y)); i++)
    {
      flm_canvas_rule (canvas, left, y, right, y, grid_shade);
      flm_canvas_rule (canvas, left - 3, y, left, y, 0);
      flm_canvas_text (canvas, left - 5, y, 1, 32, label);
      g_free (label);
    }
  flm_canvas_rule (canvas, left, axis->from, left, axis->to, 0);
  cairo_save (canvas);
  cairo_translate (canvas, left - 43, (axis->from + axis->to) / 2);
  cairo_rotate (canvas, -G_PI / 2);
  flm_canvas_text (canvas, 0, 0, 0.5, axis->from - axis->to + 20, title);
  cairo_restore (canvas);
}

/** The colours are from Okabe and Ito's set for readers without colour vision.
    There are six of them, seven markers and five dashes, so that combinations
    do not soon repeat.  Faint series use up no style but among themselves.  */

static void
set_colour (cairo_t *canvas, uint32_t style)
{
  static const double colours[][3]
      = { { 0, 0.447, 0.698 }, { 0.835, 0.369, 0 },   { 0, 0.62, 0.451 },
          { 0, 0, 0 },         { 0.8, 0.475, 0.655 }, { 0.902, 0.624, 0 } };
  const double *colour = colours[style % G_N_ELEMENTS (colours)];
  cairo_set_source_rgb (canvas, colour[0], colour[1], colour[2]);
}

/* Sets the colour of SERIES, and gives its number among those as faint as it.  */
static uint32_t
take_style (cairo_t *canvas, const FlmFigure *figure, uint32_t series)
{
  const FlmSeries *legend = (const FlmSeries *)figure->legend->data;
  uint32_t style = 0;
  for (uint32_t i = 0; i < series; i++)
    style += legend[i].faint == legend[series].faint;
  if (legend[series].faint)
    cairo_set_source_rgb (canvas, 0.55, 0.55, 0.55);
  else
    set_colour (canvas, style);
  return style;
}

void
flm_canvas_stroke (cairo_t *canvas, const FlmFigure *figure, uint32_t series)
{
  static const double dashes[][4]
      = { { 1, 0, 1, 0 }, { 4, 2, 4, 2 }, { 1, 1.5, 1, 1.5 }, { 5, 1.5, 1, 1.5 }, { 8, 2, 8, 2 } };
  cairo_save (canvas);
  const uint32_t dash = take_style (canvas, figure, series) % G_N_ELEMENTS (dashes);
  if (dash > 0 && figure->kind == FLM_FIGURE_LINES)
    cairo_set_dash (canvas, dashes[dash], 4, 0);
  cairo_set_line_width (canvas,
                        g_array_index (figure->legend, FlmSeries, series).faint ? 0.5 : 0.9);
  cairo_stroke (canvas);
  cairo_restore (canvas);
}

/* A point among a faint crowd is the one that the reader looks for.  */
static double
prominence (const FlmFigure *figure, uint32_t series)
{
  const FlmSeries *legend = (const FlmSeries *)figure->legend->data;
  for (guint i = 0; figure->kind == FLM_FIGURE_POINTS && i < figure->legend->len; i++)
    if (legend[i].faint && !legend[series].faint)
      return 1.8;
  return figure->kind == FLM_FIGURE_FOREST ? 1.2 : 1;
}

void
flm_canvas_marker (cairo_t *canvas, const FlmFigure *figure, uint32_t series, double x, double y)
{
  static const struct
  {
    double radius, first_turn;
    int corners; /* none for a circle */
    bool filled;
  } shapes[] = { { 1.9, 0, 0, true },    { 2.5, 0.125, 4, false }, { 2.5, 0.75, 3, true },
                 { 2.6, 0, 4, false },   { 2.5, 0.25, 3, true },   { 2.1, 0, 0, false },
                 { 2.3, 0.125, 4, true } };
  const uint32_t shape = take_style (canvas, figure, series) % G_N_ELEMENTS (shapes);
  const double radius = shapes[shape].radius * prominence (figure, series);
  if (shapes[shape].corners == 0)
    cairo_arc (canvas, x, y, radius, 0, 2 * G_PI);
  for (int i = 0; i < shapes[shape].corners; i++)
    {
      const double angle
          = 2 * G_PI * (shapes[shape].first_turn + (double)i / shapes[shape].corners);
      cairo_line_to (canvas, x + radius * cos (angle), y + radius * sin (angle));
    }
  cairo_close_path (canvas);
  if (shapes[shape].filled && !g_array_index (figure->legend, FlmSeries, series).faint)
    cairo_fill_preserve (canvas);
  cairo_set_line_width (canvas, 0.7);
  cairo_stroke (canvas);
}

/** The first part of a bar is solid, the second hatched and the third open.  */

void
flm_canvas_bar (cairo_t *canvas, uint32_t series, double x, double y, double width)
{
  static const double height = 9;
  cairo_save (canvas);
  cairo_set_source_rgb (canvas, 1, 1, 1);
  if (series % 3 == 0)
    set_colour (canvas, series);
  cairo_rectangle (canvas, x, y - height / 2, width, height);
  cairo_fill_preserve (canvas);
  cairo_set_source_rgb (canvas, 0, 0, 0);
  cairo_set_line_width (canvas, 0.5);
  cairo_stroke_preserve (canvas);
  cairo_clip (canvas);
  for (int offset = 0; series % 3 == 1 && offset < width + height; offset += 3)
    {
      cairo_move_to (canvas, x + offset, y - height / 2);
      cairo_rel_line_to (canvas, -height, height);
    }
  set_colour (canvas, series);
  cairo_set_line_width (canvas, 0.8);
  cairo_stroke (canvas);
  cairo_restore (canvas);
}
