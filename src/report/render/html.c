/* SPDX-License-Identifier: GPL-3.0-or-later */

/** HTML

    One page that needs no other file and runs no script.  Each figure is an
    image of its own, since Cairo gives the letters of every drawing the same ids.  */

#include "report/render/render.h"

static void
escape (GString *out, const char *text)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);
  g_string_append (out, escaped);
}

static void
set (GString *out, const FlmReport *report, const FlmProse *prose)
{
  static const char *const tags[][2] = { [FLM_SPAN_PLAIN] = { "", "" },
                                         [FLM_SPAN_NAME] = { "<code>", "</code>" },
                                         [FLM_SPAN_STRONG] = { "<strong>", "</strong>" },
                                         [FLM_SPAN_ITALIC] = { "<i>", "</i>" },
                                         [FLM_SPAN_RAISED] = { "<sup>", "</sup>" } };
  for (guint i = 0; i < prose->len; i++)
    {
      const FlmProseSpan *span = &g_array_index (prose, FlmProseSpan, i);
      const FlmBlock *cited = flm_report_cited (report, span);
      if (cited)
        g_string_append_printf (out, " (<a href=\"#%s\">%s&nbsp;%s</a>)", cited->id,
                                flm_block_noun (cited), cited->number);
      if (span->kind == FLM_SPAN_LINK)
        continue;
      g_string_append (out, tags[span->kind][0]);
      escape (out, span->text);
      g_string_append (out, tags[span->kind][1]);
    }
}

/* OPENING is the start tag, or several, and CLOSING the end.  */
static void
enclose (GString *out, const FlmReport *report, const char *opening, const FlmProse *prose,
         const char *closing)
{
  g_string_append (out, opening);
  set (out, report, prose);
  g_string_append (out, closing);
}

static void
add_caption (GString *out, const FlmReport *report, const FlmBlock *block)
{
  g_string_append_printf (out, "<figcaption><b>%s %s.</b> ", flm_block_noun (block), block->number);
  enclose (out, report, "", block->prose, "</figcaption>\n");
}

/** Only a long cell may wrap.  Otherwise a narrow screen would squeeze a table
    until no name could be read, where it should scroll.  */

static void
add_row (GString *out, const FlmReport *report, const FlmReportTable *table, guint index)
{
  const FlmReportRow *row = &g_array_index (table->rows, FlmReportRow, index);
  g_string_append (out, row->opens_group ? "<tr class=\"group\">" : "<tr>");
  for (guint i = 0; i < row->cells->len; i++)
    {
      g_autofree char *text = flm_prose_text (row->cells->pdata[i]);
      const char *style = g_array_index (table->numeric, bool, i) ? " class=\"number\""
                          : g_utf8_strlen (text, -1) > 28         ? " class=\"long\""
                                                                  : "";
      g_string_append_printf (out, index == 0 ? "<th scope=\"col\"%s>" : "<td%s>", style);
      enclose (out, report, "", row->cells->pdata[i], index == 0 ? "</th>" : "</td>");
    }
  g_string_append (out, "</tr>\n");
}

static void
add_table (GString *out, const FlmReport *report, const FlmBlock *block)
{
  g_string_append_printf (out, "<figure id=\"%s\">\n", block->id);
  add_caption (out, report, block);
  g_string_append (out, "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead>");
  add_row (out, report, block->table, 0);
  g_string_append (out, "</thead>\n<tbody>\n");
  for (guint i = 1; i < block->table->rows->len; i++)
    add_row (out, report, block->table, i);
  g_string_append (out, "</tbody>\n</table></div>\n</figure>\n");
}

static void
add_figure (GString *out, const FlmReport *report, const FlmBlock *block)
{
  g_autoptr (GBytes) image = flm_figure_draw (block->figure, FLM_IMAGE_SVG, FLM_WIDTH_PAGE);
  g_autofree char *encoded
      = g_base64_encode (g_bytes_get_data (image, NULL), g_bytes_get_size (image));
  g_autofree char *description = flm_prose_text (block->prose);
  g_string_append_printf (
      out, "<figure id=\"%s\">\n<div class=\"scroll\" tabindex=\"0\"><img alt=\"", block->id);
  escape (out, description);
  g_string_append_printf (out, "\" src=\"data:image/svg+xml;base64,%s\"></div>\n", encoded);
  add_caption (out, report, block);
  g_string_append (out, "</figure>\n");
}

static void
add_contents (GString *out, const FlmReport *report, const FlmBlock *contents)
{
  enclose (out, report, "<nav>\n<h3>", contents->prose, "</h3>\n<ul>\n");
  for (guint i = 0; i < report->blocks->len; i++)
    {
      const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, i);
      if (block->kind != FLM_BLOCK_SECTION && block->kind != FLM_BLOCK_APPENDIX)
        continue;
      g_string_append_printf (out, "<li><a href=\"#%s\"><span>%s</span> ", block->id,
                              block->number);
      enclose (out, report, "", block->prose, "</a></li>\n");
    }
  g_string_append (out, "</ul>\n</nav>\n");
}

static void
add_block (GString *out, const FlmReport *report, guint index)
{
  const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, index);
  switch (block->kind)
    {
    case FLM_BLOCK_SECTION:
    case FLM_BLOCK_APPENDIX:
      g_string_append_printf (out, "<h2 id=\"%s\"><span>%s</span> ", block->id, block->number);
      enclose (out, report, "", block->prose, "</h2>\n");
      break;
    case FLM_BLOCK_HEADING:
      enclose (out, report, "<h3>", block->prose, "</h3>\n");
      break;
    case FLM_BLOCK_CONTENTS:
      add_contents (out, report, block);
      break;
    case FLM_BLOCK_OPINION:
      enclose (out, report, "<p class=\"opinion\">", block->prose, "</p>\n");
      break;
    case FLM_BLOCK_PARAGRAPH:
      enclose (out, report, "<p>", block->prose, "</p>\n");
      break;
    case FLM_BLOCK_ITEM:
      enclose (out, report, flm_report_has_item (report, index - 1) ? "<li>" : "<ul>\n<li>",
               block->prose,
               flm_report_has_item (report, index + 1) ? "</li>\n" : "</li>\n</ul>\n");
      break;
    case FLM_BLOCK_TABLE:
      add_table (out, report, block);
      break;
    case FLM_BLOCK_FIGURE:
      add_figure (out, report, block);
      break;
    }
}

char *
flm_render_html (const FlmReport *report, const char *frame)
{
  g_autoptr (GString) body = g_string_new (NULL);
  for (guint i = 0; i < report->blocks->len; i++)
    add_block (body, report, i);
  return flm_render_frame (report, frame, set, body->str);
}
