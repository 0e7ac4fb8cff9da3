/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Figures

    A figure is panels of marks, and a legend that names their series.  No series is told from
    another by colour alone: each also has its own marker and dashes, or its own hatching.  A figure
    is laid out anew for each width, and never scaled, so that its letters keep their size.  */

#pragma once

#include "base/error.h"

typedef enum
{
  FLM_FIGURE_LINES,  /* (x, y), joined where marks share a label */
  FLM_FIGURE_POINTS, /* (x, y) */
  FLM_FIGURE_FOREST, /* a row for each mark: x from lower to upper */
  FLM_FIGURE_STRIPS, /* a row for each label, with all its marks, and one scale for all panels */
  FLM_FIGURE_BARS    /* a row for each label: its marks' x, stacked */
} FlmFigureKind;

typedef struct
{
  uint32_t series; /* an index into the legend */
  char *label;
  char *note;                /* the numbers at the end of a row */
  double x, y, lower, upper; /* under 1e15 in size; NaN where the kind or the mark has none */
} FlmMark;

typedef struct
{
  char *title;
  GArray *marks; /* of FlmMark; at least one */
} FlmPanel;

typedef enum
{
  FLM_WEIGHT_FAINT, /* one of many, such as a null: grey, and behind the others */
  FLM_WEIGHT_NORMAL,
  FLM_WEIGHT_BOLD /* a summary, such as a mean: black, and in front */
} FlmWeight;

typedef struct
{
  char *name;
  FlmWeight weight;
} FlmSeries;

typedef struct
{
  FlmFigureKind kind;
  char *x_title, *y_title;
  bool zero;      /* its values are differences, so their scale holds and marks zero */
  double margin;  /* of equivalence, shaded on both sides of zero; or 0 */
  bool discrete;  /* x takes a few chosen values, which are its ticks */
  GArray *legend; /* of FlmSeries */
  GArray *panels; /* of FlmPanel; at least one */
} FlmFigure;

FlmFigure *flm_figure_new (FlmFigureKind kind, const char *x_title, const char *y_title);
void flm_figure_free (FlmFigure *figure);

/* Adds MARK, whose strings the figure takes, to the panel and the series of those names, which
   begin with their first mark.  */
void flm_figure_add (FlmFigure *figure, const char *panel, const char *series, FlmWeight weight,
                     FlmMark mark);

typedef enum
{
  FLM_IMAGE_SVG,
  FLM_IMAGE_PDF
} FlmImageFormat;

/* In points.  */
typedef enum
{
  FLM_WIDTH_COLUMN = 227, /* 80 mm */
  FLM_WIDTH_PAGE = 453    /* 160 mm */
} FlmFigureWidth;

GBytes *flm_figure_draw (const FlmFigure *figure, FlmImageFormat format, FlmFigureWidth width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFigure, flm_figure_free)
