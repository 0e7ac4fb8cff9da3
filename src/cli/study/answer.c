/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Setting the answer as plain text

    Paragraphs are folded to 80 columns, and a table goes without its caption.  The outline's signs
    and quotation marks become ASCII, so that a log reads well in any locale and a number can be
    pasted into a program.  */

#include "cli/study/answer.h"

#include "cli/columns.h"
#include "report/facts.h"
#include "report/outline.h"
#include "report/report.h"

#include <stdio.h>

enum
{
  LINE_WIDTH = 79
};

/* Spaces that do not break are still there.  */
static GString *
plain_text (const FlmProse *prose)
{
  static const char *const spellings[][2]
      = { { "\u00a0×\u00a010^", "e" }, { "−", "-" }, { "±", "+/-" }, { "≥", ">=" }, { "’", "'" } };
  g_autofree char *words = flm_prose_text (prose);
  GString *text = g_string_new (words);
  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
    g_string_replace (text, spellings[i][0], spellings[i][1], 0);
  return text;
}

static void
print_folded (const FlmProse *prose, const char *opening)
{
  g_autoptr (GString) text = plain_text (prose);
  g_auto (GStrv) words = g_strsplit (text->str, " ", 0);
  const int indent = (int)strlen (opening);
  glong column = indent;
  g_string_assign (text, opening);
  for (char **word = words; *word; word++)
    {
      const glong width = g_utf8_strlen (*word, -1);
      const bool folds = word > words && column + 1 + width > LINE_WIDTH;
      if (folds)
        g_string_append_printf (text, "\n%*s", indent, "");
      else if (word > words)
        g_string_append_c (text, ' ');
      column = (folds ? indent : column + (word > words)) + width;
      g_string_append (text, *word);
    }
  g_string_replace (text, "\u00a0", " ", 0);
  puts (text->str);
}

static void
print_table (const FlmReportTable *table)
{
  g_autoptr (GString) rows = g_string_new (NULL);
  g_autoptr (GString) alignment = g_string_new (NULL);
  for (guint k = 0; k < table->numeric->len; k++)
    g_string_append_c (alignment, g_array_index (table->numeric, bool, k) ? 'r' : 'l');
  for (guint i = 0; i < table->rows->len; i++)
    {
      const GPtrArray *cells = g_array_index (table->rows, FlmReportRow, i).cells;
      for (guint k = 0; k < cells->len; k++)
        {
          g_autoptr (GString) cell = plain_text (cells->pdata[k]);
          g_string_append (rows, g_str_equal (cell->str, "–") ? "-" : cell->str);
          g_string_append_c (rows, k + 1 < cells->len ? '\t' : '\n');
        }
    }
  g_string_replace (rows, "\u00a0", " ", 0);
  flm_columns_print (rows->str, alignment->str);
}

bool
flm_print_answer (const FlmStudy *study, json_t *results, GError **error)
{
  g_autoptr (json_t) outline = flm_outline_installed (error);
  g_autoptr (json_t) facts = outline ? flm_facts_of_study (study, results, error) : NULL;
  if (!facts)
    return false;
  g_autoptr (FlmReport) report = flm_report_compose (json_object_get (outline, "terminal"), facts);
  for (guint i = 0; i < report->blocks->len; i++)
    {
      const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, i);
      if (i > 0 && block->kind != FLM_BLOCK_ITEM)
        putchar ('\n');
      if (block->table)
        print_table (block->table);
      else
        print_folded (block->prose, block->kind == FLM_BLOCK_ITEM ? "- " : "");
    }
  return true;
}
