/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Building and drawing a figure  */

#include "report/figure/canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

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
                         g_array_new (FALSE, FALSE, sizeof (FlmSeries)),
                         g_array_new (FALSE, FALSE, sizeof (FlmPanel)) };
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
flm_figure_add (FlmFigure *figure, const char *panel, const char *series, bool faint, FlmMark mark)
{
  for (mark.series = 0; mark.series < figure->legend->len; mark.series++)
    if (strcmp (g_array_index (figure->legend, FlmSeries, mark.series).name, series) == 0)
      break;
  if (mark.series == figure->legend->len)
    g_array_append_vals (figure->legend, &(FlmSeries){ g_strdup (series), faint }, 1);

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

static void
draw_key (cairo_t *canvas, const FlmFigure *figure, uint32_t series, double x, double y)
{
  const bool faint = g_array_index (figure->legend, FlmSeries, series).faint;
  if (figure->kind == FLM_FIGURE_BARS)
    flm_canvas_bar (canvas, series, x, y, 20);
  if (figure->kind == FLM_FIGURE_LINES)
    {
      cairo_move_to (canvas, x, y);
      cairo_line_to (canvas, x + 20, y);
      flm_canvas_stroke (canvas, figure, series);
    }
  if (figure->kind != FLM_FIGURE_BARS && !(figure->kind == FLM_FIGURE_LINES && faint))
    flm_canvas_marker (canvas, figure, series, x + (figure->kind == FLM_FIGURE_LINES ? 10 : 16), y);
}

static double
draw_legend (cairo_t *canvas, const FlmFigure *figure)
{
  static const double indent = 8, key_room = 24;
  double x = indent, y = 8;
  for (uint32_t i = 0; i < figure->legend->len; i++)
    {
      const char *name = g_array_index (figure->legend, FlmSeries, i).name;
      const double width = key_room + flm_canvas_text_width (canvas, name);
      if (x > indent && x + width > FLM_CANVAS_WIDTH)
        {
          x = indent;
          y += FLM_CANVAS_LINE;
        }
      draw_key (canvas, figure, i, x, y);
      flm_canvas_text (canvas, x + key_room, y, 0, FLM_CANVAS_WIDTH - x - key_room, name);
      x += width + 12;
    }
  return y + FLM_CANVAS_LINE;
}

/* Draws on SURFACE, which it then destroys, and gives the height that it took.  */
static double
draw_on (cairo_surface_t *surface, const FlmFigure *figure)
{
  cairo_t *canvas = cairo_create (surface);
  cairo_font_options_t *options = cairo_font_options_create ();
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_set_font_options (canvas, options);
  cairo_font_options_destroy (options);
  cairo_select_font_face (canvas, "Helvetica", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (canvas, 8);
  cairo_set_source_rgb (canvas, 1, 1, 1);
  cairo_paint (canvas);

  const double top = draw_legend (canvas, figure);
  const double height = figure->kind == FLM_FIGURE_FOREST ? flm_draw_forest (canvas, figure, top)
                        : figure->kind == FLM_FIGURE_BARS ? flm_draw_bars (canvas, figure, top)
                                                          : flm_draw_plot (canvas, figure, top);
  cairo_destroy (canvas);
  cairo_surface_destroy (surface);
  return height;
}

static cairo_status_t
collect (void *image, const unsigned char *bytes, unsigned int size)
{
  g_byte_array_append (image, bytes, size);
  return CAIRO_STATUS_SUCCESS;
}

/** The height depends on the font, so a first drawing only measures it.  The
    PDF is given a fixed date, since Cairo would read the clock.  */

GBytes *
flm_figure_draw (const FlmFigure *figure, FlmImageFormat format)
{
  const double height
      = draw_on (cairo_recording_surface_create (CAIRO_CONTENT_COLOR, NULL), figure);
  GByteArray *image = g_byte_array_new ();
  cairo_surface_t *surface = NULL;
  if (format == FLM_IMAGE_SVG)
    {
      surface = cairo_svg_surface_create_for_stream (collect, image, FLM_CANVAS_WIDTH, height);
      cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PT);
    }
  else
    {
      surface = cairo_pdf_surface_create_for_stream (collect, image, FLM_CANVAS_WIDTH, height);
      cairo_pdf_surface_restrict_to_version (surface, CAIRO_PDF_VERSION_1_5);
      cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                      "1970-01-01T00:00:00Z");
    }
  draw_on (surface, figure);
  return g_byte_array_free_to_bytes (image);
}
