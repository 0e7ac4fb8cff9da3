/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Markdown

    CommonMark with GitHub's tables.  Besides CommonMark's own marks, those that
    GitHub and Pandoc read as mathematics, citations or addresses are escaped.  */

#include "report/render/render.h"

static bool
needs_backslash (const GString *out, const char *text)
{
  if (strchr ("\\`*_[]<>|&~$#^@{}", *text) || g_str_has_prefix (text, "://")
      || (*text == '.' && g_str_has_suffix (out->str + out->len - MIN (out->len, 3), "www")))
    return true;
  if (!strchr ("-+=:.)", *text))
    return false;
  /* The rest could open a list or a rule, after only such marks on the line.  */
  const bool ordinal = *text == '.' || *text == ')';
  size_t start = out->len;
  while (start > 0 && strchr (ordinal ? "0123456789 >-" : " >-", out->str[start - 1]))
    start--;
  return start == 0 || out->str[start - 1] == '\n';
}

static void
escape (GString *out, const char *text)
{
  for (; *text; text++)
    {
      /* Four spaces at the start of a line would open a block of code.  */
      if (*text == ' ' && (out->len == 0 || strchr (" \n", out->str[out->len - 1])))
        continue;
      if (needs_backslash (out, text))
        g_string_append_c (out, '\\');
      g_string_append_c (out, *text);
    }
}

/** Within backquotes a bar would still end a table's cell, and nothing can be
    escaped, so a name that holds either is set as plain text.  */

static void
set (GString *out, const FlmReport *report, const FlmProse *prose)
{
  static const char *const marks[][2] = { [FLM_SPAN_PLAIN] = { "", "" },
                                          [FLM_SPAN_NAME] = { "", "" },
                                          [FLM_SPAN_STRONG] = { "**", "**" },
                                          [FLM_SPAN_ITALIC] = { "*", "*" },
                                          [FLM_SPAN_RAISED] = { "<sup>", "</sup>" } };
  for (guint i = 0; i < prose->len; i++)
    {
      const FlmProseSpan *span = &g_array_index (prose, FlmProseSpan, i);
      const FlmBlock *cited = flm_report_cited (report, span);
      if (cited)
        g_string_append_printf (out, " (%s %s)", flm_block_noun (cited), cited->number);
      else if (span->kind == FLM_SPAN_NAME && !strpbrk (span->text, "`|<"))
        g_string_append_printf (out, "`%s`", span->text);
      else if (span->kind != FLM_SPAN_LINK)
        {
          g_string_append (out, marks[span->kind][0]);
          escape (out, span->text);
          g_string_append (out, marks[span->kind][1]);
        }
    }
}

static void
add_paragraph (GString *out, const FlmReport *report, const char *opening, const FlmProse *prose)
{
  g_string_append (out, opening);
  set (out, report, prose);
  g_string_append (out, "\n\n");
}

static void
add_table (GString *out, const FlmReport *report, const FlmReportTable *table)
{
  for (guint i = 0; i < table->rows->len; i++)
    {
      const GPtrArray *cells = g_array_index (table->rows, FlmReportRow, i).cells;
      for (guint k = 0; k < cells->len; k++)
        {
          g_string_append (out, k == 0 ? "| " : " | ");
          set (out, report, cells->pdata[k]);
        }
      g_string_append (out, " |\n");
      for (guint k = 0; i == 0 && k < cells->len; k++)
        g_string_append (out, g_array_index (table->numeric, bool, k) ? "|--:" : "|:--");
      g_string_append (out, i == 0 ? "|\n" : "");
    }
  g_string_append_c (out, '\n');
}

static void
add_block (GString *out, const FlmReport *report, guint index)
{
  static const char *const openings[] = { [FLM_BLOCK_HEADING] = "### ",
                                          [FLM_BLOCK_OPINION] = "> ",
                                          [FLM_BLOCK_PARAGRAPH] = "",
                                          [FLM_BLOCK_ITEM] = "- " };
  const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, index);
  if (block->kind == FLM_BLOCK_CONTENTS)
    return;
  if (block->figure)
    g_string_append_printf (out, "![Figure %s](figures/%s.svg)\n\n", block->number, block->id);
  if (block->table || block->figure)
    g_string_append_printf (out, "**%s %s.** ", flm_block_noun (block), block->number);
  else if (block->number)
    g_string_append_printf (out, "## %s. ", block->number);
  add_paragraph (out, report, block->number ? "" : openings[block->kind], block->prose);
  if (block->table)
    add_table (out, report, block->table);
  if (block->kind == FLM_BLOCK_ITEM && flm_report_has_item (report, index + 1))
    g_string_truncate (out, out->len - 1);
}

char *
flm_render_markdown (const FlmReport *report)
{
  GString *out = g_string_new (NULL);
  add_paragraph (out, report, "# ", report->title);
  add_paragraph (out, report, "", report->subtitle);
  for (guint i = 0; i < report->blocks->len; i++)
    add_block (out, report, i);
  return g_string_free (g_string_truncate (out, out->len - 1), FALSE);
}
