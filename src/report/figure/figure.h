/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Figures

    A figure is panels of marks, and a legend that names their series.  No
    series is told from another by colour alone: each also has its own marker
    and dashes, or its own hatching.  One drawing gives both the SVG and the
    PDF, at the width of the printed page, so that its letters keep their size.  */

#pragma once

#include "base/error.h"

typedef enum
{
  FLM_FIGURE_LINES,  /* (x, y), joined where marks share a label */
  FLM_FIGURE_POINTS, /* (x, y) */
  FLM_FIGURE_FOREST, /* a row for each mark: x from lower to upper */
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

typedef struct
{
  char *name;
  bool faint; /* a crowd, such as the nulls, drawn in grey behind the others */
} FlmSeries;

typedef struct
{
  FlmFigureKind kind;
  char *x_title, *y_title;
  GArray *legend; /* of FlmSeries */
  GArray *panels; /* of FlmPanel; at least one */
} FlmFigure;

typedef enum
{
  FLM_IMAGE_SVG,
  FLM_IMAGE_PDF
} FlmImageFormat;

FlmFigure *flm_figure_new (FlmFigureKind kind, const char *x_title, const char *y_title);
void flm_figure_free (FlmFigure *figure);

/* Adds MARK, whose strings the figure takes, to the panel and the series of
   those names, which begin with their first mark.  */
void flm_figure_add (FlmFigure *figure, const char *panel, const char *series, bool faint,
                     FlmMark mark);

GBytes *flm_figure_draw (const FlmFigure *figure, FlmImageFormat format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFigure, flm_figure_free)
