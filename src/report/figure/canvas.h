/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The canvas

    What all kinds of figure draw with: letters, rules, axes, and the style of each series.  Lengths
    are in points, and @math{y} grows downwards.  */

#pragma once

#include "report/figure/figure.h"

#include <cairo.h>

enum
{
  FLM_CANVAS_LINE = 12 /* from one line of text to the next */
};

typedef struct
{
  cairo_t *cairo;
  const FlmFigure *figure;
  double width;
} FlmCanvas;

/* TEXT is centred on Y, and ANCHOR of its width lies left of X.  It is condensed, and then cut
   short, to fit ROOM.  */
void flm_canvas_text (const FlmCanvas *canvas, double x, double y, double anchor, double room,
                      const char *text);
void flm_canvas_title (const FlmCanvas *canvas, double x, double y, double room, const char *text);
double flm_canvas_text_width (const FlmCanvas *canvas, const char *text);

/* A line, and a box, in a shade of grey from 0 for black to 1 for white.  */
void flm_canvas_rule (const FlmCanvas *canvas, double x0, double y0, double x1, double y1,
                      double shade);
void flm_canvas_shade (const FlmCanvas *canvas, cairo_rectangle_t box, double shade);

/* These draw in the style of a SERIES; the first strokes the current path.  */
void flm_canvas_stroke (const FlmCanvas *canvas, uint32_t series);
void flm_canvas_marker (const FlmCanvas *canvas, uint32_t series, double x, double y);
void flm_canvas_bar (const FlmCanvas *canvas, uint32_t series, double x, double y, double width);
FlmWeight flm_canvas_weight (const FlmCanvas *canvas, uint32_t series);

typedef struct
{
  double least, most;  /* of the values; start with FLM_EMPTY_AXIS, or with zeros to hold zero */
  const GArray *ticks; /* of double, rising; or NULL, for round numbers */
  bool logarithmic;
  double from, to; /* where the least and the most are drawn */
  double step;     /* between round ticks */
  int decimals;
} FlmAxis;

#define FLM_EMPTY_AXIS ((FlmAxis){ .least = G_MAXDOUBLE, .most = -G_MAXDOUBLE })

/* Widens AXIS to hold VALUE, unless that is NaN.  */
void flm_axis_hold (FlmAxis *axis, double value);

/* Adds a margin to an axis that holds something, and chooses its scale and ticks.  */
void flm_axis_lay (FlmAxis *axis, double from, double to);
double flm_axis_place (const FlmAxis *axis, double value);

/* Each draws the axis, and a grid as far as the opposite edge.  */
void flm_canvas_x_axis (const FlmCanvas *canvas, const FlmAxis *axis, double top, double bottom,
                        const char *title);
void flm_canvas_y_axis (const FlmCanvas *canvas, const FlmAxis *axis, double left, double right);
void flm_canvas_y_title (const FlmCanvas *canvas, double x, double top, double bottom,
                         const char *title);

/* Each draws the panels from TOP down, and gives where they end.  */
double flm_draw_plot (const FlmCanvas *canvas, double top);
double flm_draw_rows (const FlmCanvas *canvas, double top);
double flm_draw_bars (const FlmCanvas *canvas, double top);
