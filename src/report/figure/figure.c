/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Building a figure

    Marks are added one by one, and name their panel and their series, so that whoever adds them
    need not sort or count them first.  Nothing here draws.  */

#include "report/figure/figure.h"

static void
clear_mark (void *mark)
{
  g_free (((FlmMark *)mark)->label);
  g_free (((FlmMark *)mark)->note);
}

static void
clear_panel (void *panel)
{
  g_free (((FlmPanel *)panel)->title);
  g_array_unref (((FlmPanel *)panel)->marks);
}

static void
clear_series (void *series)
{
  g_free (((FlmSeries *)series)->name);
}

FlmFigure *
flm_figure_new (FlmFigureKind kind, const char *x_title, const char *y_title)
{
  FlmFigure *figure = g_new (FlmFigure, 1);
  *figure = (FlmFigure){ kind, g_strdup (x_title), g_strdup (y_title),
                         .legend = g_array_new (FALSE, FALSE, sizeof (FlmSeries)),
                         .panels = g_array_new (FALSE, FALSE, sizeof (FlmPanel)) };
  g_array_set_clear_func (figure->legend, clear_series);
  g_array_set_clear_func (figure->panels, clear_panel);
  return figure;
}

void
flm_figure_free (FlmFigure *figure)
{
  if (!figure)
    return;
  g_free (figure->x_title);
  g_free (figure->y_title);
  g_array_unref (figure->legend);
  g_array_unref (figure->panels);
  g_free (figure);
}

void
flm_figure_add (FlmFigure *figure, const char *panel, const char *series, FlmWeight weight,
                FlmMark mark)
{
  for (mark.series = 0; mark.series < figure->legend->len; mark.series++)
    if (strcmp (g_array_index (figure->legend, FlmSeries, mark.series).name, series) == 0)
      break;
  if (mark.series == figure->legend->len)
    g_array_append_vals (figure->legend, &(FlmSeries){ g_strdup (series), weight }, 1);

  guint index = 0;
  while (index < figure->panels->len
         && strcmp (g_array_index (figure->panels, FlmPanel, index).title, panel) != 0)
    index++;
  if (index == figure->panels->len)
    {
      const FlmPanel fresh = { g_strdup (panel), g_array_new (FALSE, FALSE, sizeof (FlmMark)) };
      g_array_set_clear_func (fresh.marks, clear_mark);
      g_array_append_val (figure->panels, fresh);
    }
  g_array_append_val (g_array_index (figure->panels, FlmPanel, index).marks, mark);
}
