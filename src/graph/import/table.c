/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding the header, and keeping rows to it  */

#include "graph/import/table.h"

#include "graph/cell.h"
#include "graph/import/rows.h"

enum
{
  HEADER_ROWS = 50, /* among which the header is sought */
  MOST_CONTACTS = 1000000000
};

/** Within these limits no sum of contacts can overflow 63 bits.  */

#define TABLE_LIMIT (UINT64_C (64) << 30)

struct FlmTable
{
  FlmTableSource source;
  FlmDigest digest;
  FlmStream *stream;
  GString *head; /* the first bytes, which are read again for each separator */
  FlmRows rows;
  uint64_t header_line;
  uint32_t width;
  GError *failure;
};

void
flm_table_set_error (const FlmTable *table, GError **error, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s:%ju: %s", flm_stream_name (table->stream),
               (uintmax_t)table->rows.line, cause);
}

static bool
check_signature (const FlmTable *table, GError **error)
{
  const char *name = flm_stream_name (table->stream), *head = table->head->str;
  const bool feather = g_str_has_prefix (head, "ARROW1") || g_str_has_prefix (head, "FEA1");
  g_autofree char *path = g_shell_quote (table->source.path);
  if (feather || g_str_has_prefix (head, "PAR1"))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: a %s file; convert it with:\n  python3 -c 'import sys, pandas; "
                     "pandas.read_%s(sys.argv[1]).to_csv(sys.argv[1] + \".csv\", index=False)' %s",
                     name, feather ? "Feather" : "Parquet", feather ? "feather" : "parquet", path);
  if (g_str_has_prefix (head, "\xff\xfe") || g_str_has_prefix (head, "\xfe\xff"))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8 %s", name, path);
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

static void
rewind_rows (FlmTable *table, char separator, FlmStream *more)
{
  flm_rows_clear (&table->rows);
  flm_rows_start (&table->rows, separator, (FlmSpan){ table->head->str, table->head->len }, more);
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
  if (g_str_has_prefix (table->head->str, "\xef\xbb\xbf"))
    g_string_erase (table->head, 0, 3);
  rewind_rows (table, ',', table->stream);
  return g_steal_pointer (&table);
}

void
flm_table_free (FlmTable *table)
{
  g_clear_pointer (&table->stream, flm_stream_free);
  g_string_free (table->head, TRUE);
  flm_rows_clear (&table->rows);
  g_clear_error (&table->failure);
  g_free (table);
}

static bool
is_comment (FlmTableRow row)
{
  return row.cells[0][0] == '#' && (row.cells[0][1] == ' ' || row.cells[0][1] == '\0');
}

/** NumPy writes a header as a comment.  Were it passed over, @samp{# post pre count} would be read
    backwards.  */

static FlmTableRow
uncomment (FlmTable *table, FlmTableRow row)
{
  if (!strcmp (row.cells[0], "#") && table->rows.parser.delim_char == ' ')
    return (FlmTableRow){ row.count - 1, row.cells + 1 };
  table->rows.cells[0] += strspn (row.cells[0], "# ");
  return row;
}

typedef struct
{
  uint32_t score;
  char separator;
  uint32_t index;
} Candidate;

static Candidate
find_candidate (FlmTable *table, FlmHeaderScore *score, const void *context)
{
  Candidate best = { 0, ',', 0 };
  for (const char *separator = "\t;, "; *separator; separator++)
    {
      rewind_rows (table, *separator, NULL);
      FlmTableRow row;
      for (uint32_t i = 0, plain = 0; i < HEADER_ROWS && flm_rows_next (&table->rows, &row); i++)
        {
          const bool first = !is_comment (row) && plain++ == 0;
          const uint32_t own = score (uncomment (table, row), first, context);
          if (own > best.score)
            best = (Candidate){ own, *separator, i };
        }
    }
  return best;
}

/** Titles above the header are passed over.  A full row there may be data, and is refused.  */

bool
flm_table_find_header (FlmTable *table, FlmHeaderScore *score, const void *context,
                       FlmTableRow *header)
{
  const Candidate best = find_candidate (table, score, context);
  rewind_rows (table, best.separator, table->stream);
  uint32_t fullest = 0;
  *header = (FlmTableRow){ 0 };
  for (uint32_t i = 0; flm_rows_next (&table->rows, header) && i < best.index; i++)
    {
      uint32_t filled = 0;
      for (uint32_t k = 0; k < header->count && !is_comment (*header); k++)
        filled += *header->cells[k] != '\0';
      fullest = MAX (fullest, filled);
    }
  if (header->count > 0)
    *header = uncomment (table, *header);
  table->header_line = table->rows.line;
  if (fullest > 1 && fullest == flm_row_width (*header))
    flm_table_set_error (table, &table->failure,
                         "this is the header, but a full row stands above it; remove that row, or "
                         "begin it with '# '");
  return best.score > 0;
}

void
flm_table_set_width (FlmTable *table, uint32_t width)
{
  table->width = width;
}

bool
flm_table_check_width (FlmTable *table, FlmTableRow row)
{
  if (table->width == 0 || (row.count >= table->width && flm_row_width (row) <= table->width))
    return true;
  g_autofree char *shown = flm_row_show (row);
  return flm_table_fail (table, &table->failure, "expected %u cells, but found %u: %s",
                         table->width, row.count, shown);
}

bool
flm_table_next (FlmTable *table, FlmTableRow *row)
{
  do
    if (table->failure || !flm_rows_next (&table->rows, row))
      return false;
  while (is_comment (*row));
  return flm_table_check_width (table, *row);
}

bool
flm_table_fail_header (FlmTable *table, FlmTableRow header, const char *wanted, GError **error)
{
  if (!flm_table_finish (table, error))
    return false;
  if (header.count == 0)
    return flm_table_fail (table, error, "the file is empty");
  g_autofree char *shown = flm_row_show (header);
  return flm_table_fail (table, error, "the header has %s, but not %s", shown, wanted);
}

bool
flm_table_finish (FlmTable *table, GError **error)
{
  if (!flm_stream_finish (table->stream, error))
    return false;
  if (table->failure)
    g_propagate_error (error, g_error_copy (table->failure));
  else if (table->rows.fault)
    flm_table_set_error (table, error, "%s", table->rows.fault);
  return !table->failure && !table->rows.fault;
}

/** @samp{1,000} is one or a thousand, by country, and so is @samp{1.000} between semicolons.  */

bool
flm_table_contacts (const FlmTable *table, const char *cell, uint32_t *contacts, GError **error)
{
  int64_t value = 0;
  const FlmWhole found = flm_cell_whole (cell, &value);
  const char *mark = strchr (cell, ',');
  if (!mark && table->rows.parser.delim_char == ';')
    mark = strchr (cell, '.');
  if (mark && found != FLM_WHOLE_NOT_A_NUMBER && *cell != '0' && strlen (mark) == 4)
    return flm_table_fail (
        table, error, "the mark in '%.60s' may be decimal or set off thousands; remove it", cell);
  if (found > FLM_WHOLE_PADDED || value < 0 || value > MOST_CONTACTS)
    return flm_table_fail (table, error,
                           "'%.60s' is no count of contacts, which is a whole number from 0 to %d",
                           cell, MOST_CONTACTS);
  *contacts = (uint32_t)value;
  return true;
}

json_t *
flm_table_record (const FlmTable *table)
{
  g_autofree char *name = g_path_get_basename (table->source.path);
  return json_pack ("{so so* ss ss# sI}", "file", flm_cell_json (name), "member",
                    table->source.member ? flm_cell_json (table->source.member) : NULL, "sha256",
                    table->digest.hex, "separator", (const char *)&table->rows.parser.delim_char, 1,
                    "first_line", (json_int_t)table->header_line);
}
