/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tables for LaTeX

    A table's file needs no command of ours, so that it can be input into any paper that loads
    @code{array}, @code{booktabs} and @code{longtable}.  One that fits half a page or so is a float,
    in one column if it can be and else across both; a taller one runs over pages.

    LaTeX lets a table run off the page, so widths are settled here, in digits.  If the table is too
    wide, first the headings wrap, and then the widest columns of text, all to the same width; at
    last the type shrinks.  */

#include "report/render/render.h"

enum
{
  LINE_WIDTH = 96,   /* digits of nine points in 160 mm */
  COLUMN_WIDTH = 52, /* of eight points in 80 mm */
  GAP = 2,           /* between columns */
  NARROW_HEADING = 10,
  FLOAT_LINES = 28,
  KEPT_ROWS = 8 /* of a group, on one page */
};

static const char packages[]
    = "Needs \\usepackage[T1]{fontenc} and \\usepackage{array,booktabs,longtable}.\n";

typedef struct
{
  glong body, heading; /* what its widest cell and its heading need on one line */
  glong heading_word;  /* the longest */
  glong width;
  bool numeric;
} Column;

/* A guess, in tenths of a digit, that errs on the wide side.  */
static glong
character_width (gunichar character, bool typewriter)
{
  if (!flm_latex_can_print (character))
    return 85;
  if (typewriter)
    return 10;
  if (g_utf8_strchr (" \u00a0.,:;[]()filjt", -1, character))
    return 6;
  return g_unichar_isupper (character) || g_utf8_strchr ("+−×%_mw", -1, character) ? 15 : 10;
}

static glong
measure (const FlmProse *prose)
{
  glong tenths = 9;
  for (guint i = 0; i < prose->len; i++)
    {
      const FlmProseSpan *span = &g_array_index (prose, FlmProseSpan, i);
      for (const char *next = span->text; *next; next = g_utf8_next_char (next))
        tenths += character_width (g_utf8_get_char (next), span->kind == FLM_SPAN_NAME);
    }
  return tenths / 10;
}

static glong
longest_word (const FlmProse *prose)
{
  g_autofree char *text = flm_prose_text (prose);
  g_auto (GStrv) words = g_strsplit (text, " ", 0);
  glong longest = 0;
  for (size_t i = 0; words[i]; i++)
    longest = MAX (longest, g_utf8_strlen (words[i], -1));
  return MIN (longest + 1, 18);
}

/* Sets each width, with headings at most HEADING wide and text at most TEXT;
   gives that of the table.  */
static glong
set_widths (Column *columns, guint count, glong heading, glong text)
{
  glong total = -GAP;
  for (Column *column = columns; column < columns + count; column++)
    {
      const glong wrapped = MIN (column->heading, MAX (column->heading_word, heading));
      column->width = MAX (wrapped, column->numeric ? column->body : MIN (column->body, text));
      total += column->width + GAP;
    }
  return total;
}

static Column *
lay_columns (const FlmReportTable *table, glong *width)
{
  const guint count = table->numeric->len;
  Column *columns = g_new0 (Column, count);
  for (guint k = 0; k < count; k++)
    {
      const FlmProse *heading = g_array_index (table->rows, FlmReportRow, 0).cells->pdata[k];
      columns[k].numeric = g_array_index (table->numeric, bool, k);
      columns[k].heading = measure (heading);
      columns[k].heading_word = longest_word (heading);
      for (guint i = 1; i < table->rows->len; i++)
        {
          const glong cell = measure (g_array_index (table->rows, FlmReportRow, i).cells->pdata[k]);
          columns[k].body = MAX (columns[k].body, cell);
        }
    }
  const glong room = set_widths (columns, count, NARROW_HEADING, LINE_WIDTH) <= COLUMN_WIDTH
                         ? COLUMN_WIDTH
                         : LINE_WIDTH;
  glong heading = 24, text = LINE_WIDTH;
  while ((*width = set_widths (columns, count, heading, text)) > room && text > 17)
    if (heading > NARROW_HEADING)
      heading--;
    else
      text--;
  return columns;
}

static glong
count_lines (const FlmReportTable *table, const Column *columns)
{
  glong lines = 0;
  for (guint i = 0; i < table->rows->len; i++)
    {
      const GPtrArray *cells = g_array_index (table->rows, FlmReportRow, i).cells;
      glong tallest = 1;
      for (guint k = 0; k < cells->len; k++)
        {
          const glong own = (measure (cells->pdata[k]) - 1) / MAX (columns[k].width, 1) + 1;
          tallest = MAX (tallest, own);
        }
      lines += tallest;
    }
  return lines;
}

static double
ems (glong width)
{
  return 0.512 * (double)width;
}

static void
add_preamble (GString *out, const Column *columns, guint count)
{
  g_string_append (out, "{@{}");
  for (const Column *column = columns; column < columns + count; column++)
    if (column->body > column->width)
      g_string_append_printf (out, ">{\\raggedright\\arraybackslash}p{%.1fem}",
                              ems (column->width));
    else
      g_string_append_c (out, column->numeric ? 'r' : 'l');
  g_string_append (out, "@{}}\n");
}

static void
add_headings (GString *out, const FlmReport *report, const FlmReportTable *table,
              const Column *columns)
{
  const GPtrArray *cells = g_array_index (table->rows, FlmReportRow, 0).cells;
  g_string_append (out, "\\toprule\n");
  for (guint k = 0; k < cells->len; k++)
    {
      const bool wraps = columns[k].heading > columns[k].width;
      g_string_append (out, k > 0 ? " & " : "");
      if (wraps)
        g_string_append_printf (out, "\\parbox[b]{%.1fem}{\\ragged%s\\strut ",
                                ems (columns[k].width), columns[k].numeric ? "left" : "right");
      flm_latex_set (out, report, cells->pdata[k], wraps);
      g_string_append (out, wraps ? "\\strut}" : "");
    }
  g_string_append (out, " \\\\\n\\midrule\n");
}

/* A page should not break before row INDEX, which would lose its group's name or
   be nearly the last.  */
static bool
clings (const FlmReportTable *table, guint index)
{
  const FlmReportRow *rows = (const FlmReportRow *)table->rows->data;
  if (index >= table->rows->len || rows[index].opens_group)
    return false;
  if (index + 2 >= table->rows->len)
    return true;
  for (guint back = 1; back < MIN (index, KEPT_ROWS); back++)
    if (rows[index - back].opens_group)
      return true;
  return false;
}

static void
add_rows (GString *out, const FlmReport *report, const FlmReportTable *table, const Column *columns)
{
  const bool airy = count_lines (table, columns) > 3 * (glong)table->rows->len / 2;
  for (guint i = 1; i < table->rows->len; i++)
    {
      const FlmReportRow *row = &g_array_index (table->rows, FlmReportRow, i);
      g_string_append (out, row->opens_group || (airy && i > 1) ? "\\addlinespace[0.35em]\n" : "");
      for (guint k = 0; k < row->cells->len; k++)
        {
          g_string_append (out, k > 0 ? " & " : "");
          flm_latex_set (out, report, row->cells->pdata[k], columns[k].body > columns[k].width);
        }
      g_string_append (out, clings (table, i + 1) ? " \\\\*\n" : " \\\\\n");
    }
}

static void
add_tabular (GString *out, const FlmReport *report, const FlmReportTable *table,
             const Column *columns)
{
  add_preamble (g_string_append (out, "\\begin{tabular}"), columns, table->numeric->len);
  add_headings (out, report, table, columns);
  add_rows (out, report, table, columns);
  g_string_append (out, "\\bottomrule\n\\end{tabular}\n");
}

char *
flm_render_latex_tabular (const FlmReport *report, const FlmBlock *block)
{
  glong width = 0;
  g_autofree Column *columns = lay_columns (block->table, &width);
  GString *out = g_string_new (NULL);
  g_string_printf (out, "%% About %.0f em wide. %s", ems (width), packages);
  add_tabular (out, report, block->table, columns);
  return g_string_free (out, FALSE);
}

/** Only the paper knows its font and the length of its line, so it is LaTeX that steps down through
    the sizes of type until the table fits.  */

static void
add_type_size (GString *out, glong width)
{
  g_string_append (out, "\\fontsize{9}{10.6}\\selectfont\n");
  for (int size = 8; size >= 5; size--)
    g_string_append_printf (out, "\\ifdim\\linewidth<%.1fem \\fontsize{%d}{%d.4}\\selectfont\\fi\n",
                            ems (width), size, size + 1);
  g_string_append (out, "\\setlength{\\tabcolsep}{0.5em}\n");
}

static void
add_caption (GString *out, const FlmReport *report, const FlmBlock *block)
{
  flm_latex_set (g_string_append (out, "\\caption{"), report, block->prose, true);
  g_string_append_printf (out, "}\\label{%s:%s}", report->label_prefix, block->id);
}

/** A long table cannot stand in a column, so a paper that has two goes over to one for its length.  */

static void
add_long_table (GString *out, const FlmReport *report, const FlmBlock *block, const Column *columns,
                glong width)
{
  g_string_append (out, "\\csname if@twocolumn\\endcsname\\def\\flmcolumns{\\twocolumn}\\onecolumn"
                        "\\else\\def\\flmcolumns{}\\fi\n\\begingroup\n");
  add_type_size (out, width);
  add_preamble (g_string_append (out, "\\begin{longtable}"), columns, block->table->numeric->len);
  add_caption (out, report, block);
  add_headings (g_string_append (out, "\\\\\n"), report, block->table, columns);
  g_string_append (out, "\\endfirsthead\n\\caption[]{continued}\\\\\n");
  add_headings (out, report, block->table, columns);
  g_string_append (out, "\\endhead\n\\bottomrule\n\\endfoot\n\\endlastfoot\n");
  add_rows (out, report, block->table, columns);
  g_string_append (out, "\\bottomrule\n\\end{longtable}\n\\endgroup\\flmcolumns\n");
}

char *
flm_render_latex_table (const FlmReport *report, const FlmBlock *block)
{
  glong width = 0;
  g_autofree Column *columns = lay_columns (block->table, &width);
  GString *out = g_string_append (g_string_new ("% "), packages);
  if (count_lines (block->table, columns) > FLOAT_LINES)
    {
      add_long_table (out, report, block, columns, width);
      return g_string_free (out, FALSE);
    }
  const char *environment = width <= COLUMN_WIDTH ? "table" : "table*";
  g_string_append_printf (out, "\\begin{%s}\n\\centering\n", environment);
  add_caption (out, report, block);
  add_type_size (g_string_append (out, "\\smallskip\n"), width);
  add_tabular (out, report, block->table, columns);
  g_string_append_printf (out, "\\end{%s}\n", environment);
  return g_string_free (out, FALSE);
}
