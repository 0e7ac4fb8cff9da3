/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The separator, the preview and the rows

    The first bytes are kept, so that they can be divided at each separator in turn although a
    compressed stream cannot go back.  */

#include "graph/import/table.h"

#include "graph/import/rows.h"

#include <math.h>

enum
{
  PREVIEW_ROWS = 50
};

#define TABLE_LIMIT (UINT64_C (64) << 30)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct FlmTable
{
  FlmTableSource source;
  FlmDigest digest;
  FlmStream *stream;
  GString *head;
  FlmRows rows;
  FlmArena arena;
  FlmPreview preview;
  size_t next; /* row of the preview */
  FlmTableRow header;
  uint64_t line, first_line;
  uint32_t width;
  GError *failure;
};

void
flm_table_place_error (const FlmTable *table, GError **error)
{
  const char *name = flm_stream_name (table->stream);
  if (table->line > 0)
    g_prefix_error (error, "%s:%ju: ", name, (uintmax_t)table->line);
  else
    g_prefix_error (error, "%s: ", name);
}

uint64_t
flm_table_line (const FlmTable *table)
{
  return table->line;
}

void
flm_table_set_line (FlmTable *table, uint64_t line)
{
  table->line = line;
}

const char *
flm_table_head (const FlmTable *table)
{
  return table->head->str;
}

FlmArena *
flm_table_arena (FlmTable *table)
{
  return &table->arena;
}

static bool
check_signature (const FlmTable *table, GError **error)
{
  const char *head = table->head->str;
  const bool feather = g_str_has_prefix (head, "ARROW1") || g_str_has_prefix (head, "FEA1");
  g_autofree char *path = g_shell_quote (table->source.path);
  if (feather || g_str_has_prefix (head, "PAR1"))
    return flm_table_fail (
        table, error,
        "a %s file; convert it with:\n  python3 -c 'import sys, pandas; "
        "pandas.read_%s(sys.argv[1]).to_csv(sys.argv[1] + \".csv\", index=False)' %s",
        feather ? "Feather" : "Parquet", feather ? "feather" : "parquet", path);
  if (g_str_has_prefix (head, "\xff\xfe") || g_str_has_prefix (head, "\xfe\xff"))
    return flm_table_fail (table, error,
                           "UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8 %s >%s.csv",
                           path, path);
  return true;
}

static bool
check_not_workbook (const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  const char *extension = strrchr (lower, '.');
  return !extension || flm_cell_find_word (".xlsx .xls .ods", extension) < 0
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: a workbook; save the sheet as CSV, with its ids formatted as text",
                      path);
}

FlmTable *
flm_table_open (FlmTableSource source, GError **error)
{
  g_autoptr (FlmTable) table = g_new (FlmTable, 1);
  *table = (FlmTable){ .source = source, .head = g_string_new (NULL) };
  if (!check_not_workbook (source.path, error)
      || !flm_digest_file (source.path, &table->digest, error)
      || !(table->stream = flm_stream_open (source.path, source.member, TABLE_LIMIT, error)))
    return NULL;
  for (FlmSpan block; table->head->len < FLM_ROW_LIMIT && flm_stream_block (table->stream, &block);)
    g_string_append_len (table->head, block.bytes, (gssize)block.size);
  if (!flm_stream_finish (table->stream, error) || !check_signature (table, error))
    return NULL;
  if (g_str_has_prefix (table->head->str, BYTE_ORDER_MARK))
    g_string_erase (table->head, 0, strlen (BYTE_ORDER_MARK));
  return g_steal_pointer (&table);
}

void
flm_table_free (FlmTable *table)
{
  g_clear_pointer (&table->stream, flm_stream_free);
  g_string_free (table->head, TRUE);
  flm_rows_clear (&table->rows);
  flm_arena_clear (&table->arena);
  g_clear_error (&table->failure);
  g_free (table);
}

/** How often a character occurs says little, since names have spaces and numbers have commas.  A
    separator gives neighbouring rows the same number of cells.  Prose above a table can do that for
    the space, so the space must also divide the last of the rows.  */

static uint32_t
score_separator (const FlmTable *table, char separator, char comment_mark)
{
  g_auto (FlmRows) rows = { 0 };
  flm_rows_start (&rows, separator, comment_mark, (FlmSpan){ table->head->str, table->head->len },
                  NULL);
  uint32_t score = 0, cells = 0;
  FlmTableRow row;
  for (uint32_t seen = 0; seen < PREVIEW_ROWS && flm_rows_next (&rows, &row);)
    if (!rows.comment)
      {
        score += row.count > 1 && row.count == cells;
        cells = row.count;
        seen++;
      }
  return cells > 1 ? score + 1 : separator == ' ' ? 0 : score;
}

static FlmPreviewRow
keep_row (FlmTable *table, FlmTableRow row)
{
  const char *text = flm_arena_take (&table->arena, g_memdup2 (row.cells[0], table->rows.size));
  const char **cells = flm_arena_allocate (&table->arena, row.count, sizeof *cells);
  for (uint32_t i = 0; i < row.count; i++)
    cells[i] = text + (row.cells[i] - row.cells[0]);
  return (FlmPreviewRow){ { row.count, cells }, table->rows.line, table->rows.quoted };
}

const FlmPreview *
flm_table_preview (FlmTable *table, const char *separators, char comment_mark, GError **error)
{
  FlmPreview *preview = &table->preview;
  preview->separator = strchr (separators, ',') ? ',' : *separators;
  for (uint32_t best = 0; *separators; separators++)
    {
      const uint32_t score = score_separator (table, *separators, comment_mark);
      if (score > best)
        preview->separator = *separators;
      best = MAX (best, score);
    }
  flm_rows_start (&table->rows, preview->separator, comment_mark,
                  (FlmSpan){ table->head->str, table->head->len }, table->stream);
  for (FlmTableRow row; preview->rows.count < PREVIEW_ROWS && flm_rows_next (&table->rows, &row);)
    if (!table->rows.comment)
      *FLM_APPEND (&table->arena, preview->rows) = keep_row (table, row);
    else if (preview->comments.count < PREVIEW_ROWS)
      *FLM_APPEND (&table->arena, preview->comments) = keep_row (table, row);
  return flm_table_finish (table, error)
                 && (preview->rows.count > 0 || flm_table_fail (table, error, "the file is empty"))
             ? preview
             : NULL;
}

/** A name or a note may begin with @samp{#} too.  A comment that has numbers and words just where
    the data has them could be either, and is refused.  */

static void
check_comment (FlmTable *table, FlmTableRow comment, uint64_t line)
{
  const FlmTableRow data = table->preview.rows.items[table->preview.rows.count - 1].row;
  bool alike = !table->failure && table->preview.separator != ' ' && comment.count == data.count;
  bool numbers = false;
  for (uint32_t i = 0; alike && i < data.count; i++)
    {
      numbers |= flm_cell_is_number (data.cells[i]);
      alike = flm_cell_is_number (data.cells[i]) == flm_cell_is_number (comment.cells[i]);
    }
  if (!alike || !numbers)
    return;
  table->line = line;
  (void)flm_table_fail (table, &table->failure,
                        "this row begins like a comment but looks like data; delete it, or put its "
                        "first cell in quotation marks");
}

void
flm_table_begin (FlmTable *table, size_t first, uint32_t width, const FlmPreviewRow *header)
{
  table->next = first;
  table->width = width;
  table->header = header ? header->row : (FlmTableRow){ 0 };
  table->line = table->first_line = (header ? header : &table->preview.rows.items[first])->line;
  FLM_EACH (comment, table->preview.comments)
    if (!header || comment->line > header->line)
      check_comment (table, comment->row, comment->line);
}

/** Files that were joined end to end repeat their header, perhaps with a byte-order mark.  */

static bool
repeats_header (const FlmTable *table, FlmTableRow row)
{
  const FlmTableRow header = table->header;
  if (row.count != header.count || row.count < 2)
    return false;
  for (uint32_t i = row.count - 1; i > 0; i--)
    if (strcmp (row.cells[i], header.cells[i]) != 0)
      return false;
  const size_t mark
      = g_str_has_prefix (row.cells[0], BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  return !strcmp (row.cells[0] + mark, header.cells[0]) && !flm_cell_is_number (row.cells[1]);
}

static bool
take_row (FlmTable *table, FlmTableRow *row)
{
  if (table->next < table->preview.rows.count && !table->failure)
    {
      *row = table->preview.rows.items[table->next].row;
      table->line = table->preview.rows.items[table->next++].line;
      return true;
    }
  while (!table->failure && flm_rows_next (&table->rows, row))
    {
      table->line = table->rows.line;
      if (!table->rows.comment)
        return true;
      check_comment (table, *row, table->line);
    }
  return false;
}

bool
flm_table_next (FlmTable *table, FlmTableRow *row)
{
  do
    if (!take_row (table, row))
      return false;
  while (repeats_header (table, *row));
  if (table->width == 0 || (row->count >= table->width && flm_row_width (*row) <= table->width))
    return true;
  g_autofree char *shown = flm_row_show (*row);
  return flm_table_fail (table, &table->failure, "expected %u cells, but found %u: %s",
                         table->width, row->count, shown);
}

bool
flm_table_finish (FlmTable *table, GError **error)
{
  if (!flm_stream_finish (table->stream, error))
    return false;
  if (table->failure)
    {
      g_propagate_error (error, g_error_copy (table->failure));
      return false;
    }
  if (!table->rows.fault)
    return true;
  table->line = table->rows.line;
  return flm_table_fail (table, error, "%s", table->rows.fault);
}

/** @samp{1,000} is one or a thousand, by country, and so is @samp{1.000} between semicolons.  */

bool
flm_table_value (const FlmTable *table, const char *cell, double *value, GError **error)
{
  int64_t whole = 0;
  const FlmWhole found = flm_cell_whole (cell, &whole);
  if (found == FLM_WHOLE_NOT_A_NUMBER)
    return flm_table_fail (table, error, "'%.60s' is no count or weight", cell);
  const char *digits = cell + (*cell == '-' || *cell == '+');
  const char *mark = strpbrk (digits, table->preview.separator == ';' ? ",." : ",");
  if (mark && *digits != '0' && mark > digits && mark - digits <= 3 && strlen (mark) == 4)
    return flm_table_fail (
        table, error,
        "the mark in '%.60s' may be decimal or set off thousands; remove it if it "
        "does that, or else write a fourth decimal",
        cell);
  *value = (double)whole;
  if (found > FLM_WHOLE_PADDED)
    {
      g_autofree char *plain = g_strdelimit (g_strdup (cell), ",", '.');
      *value = g_ascii_strtod (plain, NULL);
    }
  return fabs (*value) <= FLM_MOST_CONTACTS
         || flm_table_fail (table, error, "'%.60s' is no count or weight up to the limit of %d",
                            cell, FLM_MOST_CONTACTS);
}

json_t *
flm_source_record (FlmTableSource source, const FlmDigest *digest)
{
  g_autofree char *name = g_path_get_basename (source.path);
  return json_pack ("{so so* ss}", "file", flm_cell_json (name), "member",
                    source.member ? flm_cell_json (source.member) : NULL, "sha256", digest->hex);
}

json_t *
flm_table_record (const FlmTable *table)
{
  json_t *record = flm_source_record (table->source, &table->digest);
  json_object_update_new (record, json_pack ("{ss# sI}", "separator", &table->preview.separator, 1,
                                             "first_line", (json_int_t)table->first_line));
  return record;
}
