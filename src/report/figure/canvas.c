/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Letters, rules and markers

    Text that does not fit its room is condensed and then cut, so that no name can run over a plot.
    A series gets its style from its place in the legend.  */

#include "report/figure/canvas.h"

#include <math.h>

/** Cairo stops drawing for good when it meets a noncharacter, so labels are rid of what Unicode
    does not define.  */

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
flm_canvas_text_width (const FlmCanvas *canvas, const char *text)
{
  g_autofree char *shown = drawable (text);
  cairo_text_extents_t extents;
  cairo_text_extents (canvas->cairo, shown, &extents);
  return extents.x_advance;
}

void
flm_canvas_text (const FlmCanvas *canvas, double x, double y, double anchor, double room,
                 const char *text)
{
  static const double narrowest = 0.8;
  cairo_t *cairo = canvas->cairo;
  g_autofree char *whole = drawable (text);
  const double wanted = flm_canvas_text_width (canvas, whole) * narrowest;
  const glong length = g_utf8_strlen (whole, -1);
  g_autofree char *start = g_utf8_substring (
      whole, 0, wanted > room ? (glong)((double)length * room / wanted) : length);
  g_autofree char *shown = g_strconcat (start, wanted > room ? "…" : "", NULL);
  const double width = flm_canvas_text_width (canvas, shown);
  cairo_save (cairo);
  cairo_set_source_rgb (cairo, 0, 0, 0);
  cairo_move_to (cairo, x - anchor * MIN (width, room), y + 2.9);
  if (width > room)
    cairo_scale (cairo, room / width, 1);
  cairo_show_text (cairo, shown);
  cairo_new_path (cairo);
  cairo_restore (cairo);
}

void
flm_canvas_title (const FlmCanvas *canvas, double x, double y, double room, const char *text)
{
  cairo_t *cairo = canvas->cairo;
  cairo_save (cairo);
  cairo_select_font_face (cairo, cairo_toy_font_face_get_family (cairo_get_font_face (cairo)),
                          CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
  flm_canvas_text (canvas, x, y, 0, room, text);
  cairo_restore (cairo);
}

void
flm_canvas_rule (const FlmCanvas *canvas, double x0, double y0, double x1, double y1, double shade)
{
  cairo_set_source_rgb (canvas->cairo, shade, shade, shade);
  cairo_set_line_width (canvas->cairo, 0.5);
  cairo_move_to (canvas->cairo, x0, y0);
  cairo_line_to (canvas->cairo, x1, y1);
  cairo_stroke (canvas->cairo);
}

void
flm_canvas_shade (const FlmCanvas *canvas, cairo_rectangle_t box, double shade)
{
  cairo_set_source_rgb (canvas->cairo, shade, shade, shade);
  cairo_rectangle (canvas->cairo, box.x, box.y, box.width, box.height);
  cairo_fill (canvas->cairo);
}

FlmWeight
flm_canvas_weight (const FlmCanvas *canvas, uint32_t series)
{
  return g_array_index (canvas->figure->legend, FlmSeries, series).weight;
}

/** The colours are from Okabe and Ito's set for readers without colour vision.  There are six of
    them, seven markers and five dashes, so that combinations do not soon repeat.  */

static void
set_colour (cairo_t *cairo, uint32_t style)
{
  static const double colours[][3]
      = { { 0, 0.447, 0.698 }, { 0.835, 0.369, 0 },   { 0, 0.62, 0.451 },
          { 0, 0, 0 },         { 0.8, 0.475, 0.655 }, { 0.902, 0.624, 0 } };
  const double *colour = colours[style % G_N_ELEMENTS (colours)];
  cairo_set_source_rgb (cairo, colour[0], colour[1], colour[2]);
}

/* Sets the colour of SERIES, and gives its number among those of its weight.  */
static uint32_t
take_style (const FlmCanvas *canvas, uint32_t series)
{
  const FlmWeight weight = flm_canvas_weight (canvas, series);
  uint32_t style = 0;
  for (uint32_t i = 0; i < series; i++)
    style += flm_canvas_weight (canvas, i) == weight;
  const double shade = weight == FLM_WEIGHT_FAINT ? 0.5 : 0;
  if (weight == FLM_WEIGHT_NORMAL)
    set_colour (canvas->cairo, style);
  else
    cairo_set_source_rgb (canvas->cairo, shade, shade, shade);
  return style;
}

void
flm_canvas_stroke (const FlmCanvas *canvas, uint32_t series)
{
  static const double dashes[][4]
      = { { 1, 0, 1, 0 }, { 4, 2, 4, 2 }, { 1, 1.5, 1, 1.5 }, { 5, 1.5, 1, 1.5 }, { 8, 2, 8, 2 } };
  static const double widths[]
      = { [FLM_WEIGHT_FAINT] = 0.5, [FLM_WEIGHT_NORMAL] = 0.9, [FLM_WEIGHT_BOLD] = 1.2 };
  cairo_save (canvas->cairo);
  const uint32_t dash = take_style (canvas, series) % G_N_ELEMENTS (dashes);
  if (dash > 0 && canvas->figure->kind == FLM_FIGURE_LINES)
    cairo_set_dash (canvas->cairo, dashes[dash], 4, 0);
  cairo_set_line_width (canvas->cairo, widths[flm_canvas_weight (canvas, series)]);
  cairo_stroke (canvas->cairo);
  cairo_restore (canvas->cairo);
}

/** A bold marker is an upright stroke, which hides none of the points that it sums up.  */

void
flm_canvas_marker (const FlmCanvas *canvas, uint32_t series, double x, double y)
{
  static const struct
  {
    double radius, first_angle; /* in revolutions */
    int corners;                /* none for a circle */
    bool filled;
  } shapes[] = { { 1.9, 0, 0, true },    { 2.5, 0.125, 4, false }, { 2.5, 0.75, 3, true },
                 { 2.6, 0, 4, false },   { 2.5, 0.25, 3, true },   { 2.1, 0, 0, false },
                 { 2.3, 0.125, 4, true } };
  cairo_t *cairo = canvas->cairo;
  const FlmWeight weight = flm_canvas_weight (canvas, series);
  if (weight == FLM_WEIGHT_BOLD)
    {
      cairo_move_to (cairo, x, y - 5);
      cairo_line_to (cairo, x, y + 5);
      flm_canvas_stroke (canvas, series);
      return;
    }
  const uint32_t shape = take_style (canvas, series) % G_N_ELEMENTS (shapes);
  const double radius = shapes[shape].radius;
  if (shapes[shape].corners == 0)
    cairo_arc (cairo, x, y, radius, 0, 2 * G_PI);
  for (int i = 0; i < shapes[shape].corners; i++)
    {
      const double angle
          = 2 * G_PI * (shapes[shape].first_angle + (double)i / shapes[shape].corners);
      cairo_line_to (cairo, x + radius * cos (angle), y + radius * sin (angle));
    }
  cairo_close_path (cairo);
  if (shapes[shape].filled && weight == FLM_WEIGHT_NORMAL)
    cairo_fill_preserve (cairo);
  cairo_set_line_width (cairo, 0.7);
  cairo_stroke (cairo);
}

/** The first part of a bar is solid, the second hatched and the third open.  */

void
flm_canvas_bar (const FlmCanvas *canvas, uint32_t series, double x, double y, double width)
{
  static const double height = 9;
  cairo_t *cairo = canvas->cairo;
  cairo_save (cairo);
  cairo_set_source_rgb (cairo, 1, 1, 1);
  if (series % 3 == 0)
    set_colour (cairo, series);
  cairo_rectangle (cairo, x, y - height / 2, width, height);
  cairo_fill_preserve (cairo);
  cairo_set_source_rgb (cairo, 0, 0, 0);
  cairo_set_line_width (cairo, 0.5);
  cairo_stroke_preserve (cairo);
  cairo_clip (cairo);
  for (int offset = 0; series % 3 == 1 && offset < width + height; offset += 3)
    {
      cairo_move_to (cairo, x + offset, y - height / 2);
      cairo_rel_line_to (cairo, -height, height);
    }
  set_colour (cairo, series);
  cairo_set_line_width (cairo, 0.8);
  cairo_stroke (cairo);
  cairo_restore (cairo);
}
