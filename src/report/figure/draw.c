/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Drawing a figure

    The legend comes first, and then the panels of the figure's kind.  The same strokes go to
    Cairo's SVG and PDF surfaces.  */

#include "report/figure/canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

enum
{
  KEY_ROOM = 22
};

static void
draw_key (const FlmCanvas *canvas, uint32_t series, double x, double y)
{
  const FlmFigureKind kind = canvas->figure->kind;
  const FlmWeight weight = flm_canvas_weight (canvas, series);
  const bool dotted = weight == FLM_WEIGHT_FAINT && canvas->figure->discrete;
  if (kind == FLM_FIGURE_BARS)
    flm_canvas_bar (canvas, series, x, y, KEY_ROOM - 4);
  else if (kind != FLM_FIGURE_LINES || dotted)
    flm_canvas_marker (canvas, series, x + KEY_ROOM - 8, y);
  else
    {
      cairo_move_to (canvas->cairo, x, y);
      cairo_line_to (canvas->cairo, x + KEY_ROOM - 4, y);
      flm_canvas_stroke (canvas, series);
      if (weight == FLM_WEIGHT_NORMAL)
        flm_canvas_marker (canvas, series, x + (KEY_ROOM - 4) / 2.0, y);
    }
}

static double
draw_legend (const FlmCanvas *canvas)
{
  const GArray *legend = canvas->figure->legend;
  double x = 1, y = 7;
  for (uint32_t i = 0; i < legend->len; i++)
    {
      const char *name = g_array_index (legend, FlmSeries, i).name;
      const double width = KEY_ROOM + flm_canvas_text_width (canvas, name);
      if (x > 1 && x + width > canvas->width)
        {
          x = 1;
          y += FLM_CANVAS_LINE;
        }
      draw_key (canvas, i, x, y);
      flm_canvas_text (canvas, x + KEY_ROOM, y, 0, canvas->width - x - KEY_ROOM, name);
      x += width + 8;
    }
  return y + FLM_CANVAS_LINE - 2;
}

/* Draws on SURFACE, which it then destroys, and gives the height that it took.  */
static double
draw_on (cairo_surface_t *surface, const FlmFigure *figure, double width)
{
  cairo_t *cairo = cairo_create (surface);
  cairo_font_options_t *options = cairo_font_options_create ();
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_set_font_options (cairo, options);
  cairo_font_options_destroy (options);
  cairo_select_font_face (cairo, "Helvetica", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (cairo, 8);
  cairo_set_source_rgb (cairo, 1, 1, 1);
  cairo_paint (cairo);

  const FlmCanvas canvas = { cairo, figure, width };
  const double top = draw_legend (&canvas);
  const double height = figure->kind == FLM_FIGURE_BARS     ? flm_draw_bars (&canvas, top)
                        : figure->kind <= FLM_FIGURE_POINTS ? flm_draw_plot (&canvas, top)
                                                            : flm_draw_rows (&canvas, top);
  cairo_destroy (cairo);
  cairo_surface_destroy (surface);
  return height;
}

static cairo_status_t
append_bytes (void *image, const unsigned char *bytes, unsigned int size)
{
  g_byte_array_append (image, bytes, size);
  return CAIRO_STATUS_SUCCESS;
}

/** The height depends on the font, so a first drawing only measures it.  The PDF is given a fixed
    date, since Cairo would read the clock.  */

GBytes *
flm_figure_draw (const FlmFigure *figure, FlmImageFormat format, FlmFigureWidth width)
{
  const double height
      = draw_on (cairo_recording_surface_create (CAIRO_CONTENT_COLOR, NULL), figure, width);
  GByteArray *image = g_byte_array_new ();
  cairo_surface_t *surface = NULL;
  if (format == FLM_IMAGE_SVG)
    {
      surface = cairo_svg_surface_create_for_stream (append_bytes, image, width, height);
      cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PT);
    }
  else
    {
      surface = cairo_pdf_surface_create_for_stream (append_bytes, image, width, height);
      cairo_pdf_surface_restrict_to_version (surface, CAIRO_PDF_VERSION_1_5);
      cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                      "1970-01-01T00:00:00Z");
    }
  draw_on (surface, figure, width);
  return g_byte_array_free_to_bytes (image);
}
