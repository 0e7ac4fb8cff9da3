/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The canvas

    What all kinds of figure draw with.  Lengths are in points.  */

#pragma once

#include "report/figure/figure.h"

#include <cairo.h>

enum
{
  FLM_CANVAS_WIDTH = 453, /* 160 mm */
  FLM_CANVAS_LINE = 12    /* from one line of text to the next */
};

typedef struct
{
  double least, most; /* of the values; start with FLM_EMPTY_AXIS */
  double from, to;    /* where those two are drawn */
  double step;        /* between ticks */
  int decimals;
} FlmAxis;

#define FLM_EMPTY_AXIS ((FlmAxis){ .least = G_MAXDOUBLE, .most = -G_MAXDOUBLE })

/* Widens AXIS to hold VALUE, unless that is NaN.  */
void flm_axis_hold (FlmAxis *axis, double value);

/* Adds a margin to an axis that holds something, and chooses round ticks.  */
void flm_axis_lay (FlmAxis *axis, double from, double to);
double flm_axis_place (const FlmAxis *axis, double value);

/* Each draws the axis, its TITLE, and a grid as far as the opposite edge.  */
void flm_canvas_x_axis (cairo_t *canvas, const FlmAxis *axis, double top, double bottom,
                        const char *title);
void flm_canvas_y_axis (cairo_t *canvas, const FlmAxis *axis, double left, double right,
                        const char *title);

/* TEXT is centred on Y, and ANCHOR of its width lies left of X.  It is
   condensed, and then cut short, to fit ROOM.  */
void flm_canvas_text (cairo_t *canvas, double x, double y, double anchor, double room,
                      const char *text);
void flm_canvas_title (cairo_t *canvas, double x, double y, double room, const char *text);
double flm_canvas_text_width (cairo_t *canvas, const char *text);

/* A line in a shade of grey, from 0 for black to 1 for white.  */
void flm_canvas_rule (cairo_t *canvas, double x0, double y0, double x1, double y1, double shade);

/* These draw in the style of a SERIES of FIGURE; the first strokes the current path.  */
void flm_canvas_stroke (cairo_t *canvas, const FlmFigure *figure, uint32_t series);
void flm_canvas_marker (cairo_t *canvas, const FlmFigure *figure, uint32_t series, double x,
                        double y);
void flm_canvas_bar (cairo_t *canvas, uint32_t series, double x, double y, double width);

/* Each draws the panels from TOP down, and gives where they end.  */
double flm_draw_plot (cairo_t *canvas, const FlmFigure *figure, double top);
double flm_draw_forest (cairo_t *canvas, const FlmFigure *figure, double top);
double flm_draw_bars (cairo_t *canvas, const FlmFigure *figure, double top);
