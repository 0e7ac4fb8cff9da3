/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Feeding libcsv

    The text is cut at the ends of lines, whichever of the three kinds they are, and each row's
    cells are copied side by side into one buffer.  */

#include "graph/import/rows.h"

enum
{
  LENIENT = CSV_EMPTY_IS_NULL,
  STRICT = LENIENT | CSV_STRICT | CSV_STRICT_FINI
};

void
flm_rows_start (FlmRows *rows, char separator, char comment_mark, FlmSpan text, FlmStream *more)
{
  *rows = (FlmRows){ .unread = text, .more = more, .comment_mark = comment_mark };
  csv_init (&rows->parser, 0);
  csv_set_delim (&rows->parser, (unsigned char)separator);
  csv_set_blk_size (&rows->parser, 1 << 16);
}

void
flm_rows_clear (FlmRows *rows)
{
  csv_free (&rows->parser);
  g_free (rows->text);
  g_free (rows->cells);
}

/* The size of the white space, a no-break space included, with which TEXT begins or ends.  */
static size_t
space_at (FlmSpan text, bool end)
{
  if (text.size > 0 && g_ascii_isspace (text.bytes[end ? text.size - 1 : 0]))
    return 1;
  return text.size > 1 && !memcmp (text.bytes + (end ? text.size - 2 : 0), "\xc2\xa0", 2) ? 2 : 0;
}

static FlmSpan
trim (FlmSpan text)
{
  for (size_t space; (space = space_at (text, true));)
    text.size -= space;
  for (size_t space; (space = space_at (text, false));)
    text = (FlmSpan){ text.bytes + space, text.size - space };
  return text;
}

/** Between spaces that line columns up there is no cell.  */

static void
take_cell (void *bytes, size_t size, void *context)
{
  FlmRows *rows = context;
  if (!bytes && rows->parser.delim_char == ' ')
    return;
  const FlmSpan cell = trim ((FlmSpan){ bytes ? bytes : "", size });
  memcpy (rows->text + rows->size, cell.bytes, cell.size);
  rows->size += cell.size;
  rows->text[rows->size++] = '\0';
  rows->count++;
}

static void
end_row (G_GNUC_UNUSED int terminator, void *context)
{
  ((FlmRows *)context)->complete = true;
}

/* Takes the unread text up to and with the next line feed, carriage return or NUL.  */
static FlmSpan
take_piece (FlmRows *rows)
{
  const char *first = rows->unread.bytes, *last = first + rows->unread.size - 1, *at = first;
  while (at < last && ((unsigned char)*at > '\r' || (*at != '\n' && *at != '\r' && *at != '\0')))
    at++;
  const FlmSpan piece = { first, (size_t)(at - first) + 1 };
  rows->unread = (FlmSpan){ at + 1, rows->unread.size - piece.size };
  rows->lines_ended += *at == '\r' || (*at == '\n' && (at > first || rows->last_byte != '\r'));
  rows->last_byte = *at;
  return piece;
}

/** A row's cells and their NULs take at most one byte more than its text.  */

static void
reserve (FlmRows *rows, size_t fed)
{
  if (fed < rows->capacity)
    return;
  rows->capacity = 2 * fed;
  rows->text = g_realloc (rows->text, rows->capacity);
  rows->cells = g_renew (const char *, rows->cells, rows->capacity);
}

/** After @samp{#} a comment has a space, since a name or a colour may begin with that too.  Its
    quotation marks are text.  */

static bool
begins_comment (const FlmRows *rows, const char *text, size_t size)
{
  return size > 0 && *text == rows->comment_mark && (*text != '#' || size == 1 || text[1] == ' ');
}

static void
begin_row (FlmRows *rows, FlmSpan piece)
{
  while (piece.size > 1 && *piece.bytes == ' ')
    piece = (FlmSpan){ piece.bytes + 1, piece.size - 1 };
  rows->quoted = *piece.bytes == '"';
  csv_set_quote (&rows->parser,
                 piece.size > 1 && begins_comment (rows, piece.bytes, piece.size) ? 0 : '"');
}

/** A stray quotation mark within a line is text.  One that carries a cell over the end of a line
    could swallow rows, so from there the row must be strictly right.  */

static bool
read_row (FlmRows *rows)
{
  static const char unclosed[] = "a quotation mark is not closed";
  size_t fed = 0;
  rows->complete = false;
  rows->size = rows->count = 0;
  csv_set_opts (&rows->parser, LENIENT);
  while (!rows->complete && !rows->fault)
    {
      if (fed == 0)
        rows->line = rows->lines_ended + 1;
      if (rows->unread.size == 0 && !(rows->more && flm_stream_block (rows->more, &rows->unread)))
        {
          csv_set_opts (&rows->parser, STRICT);
          if (csv_fini (&rows->parser, take_cell, end_row, rows) != 0)
            rows->fault = unclosed;
          break;
        }
      const FlmSpan piece = take_piece (rows);
      const bool ends_line = rows->last_byte == '\n' || rows->last_byte == '\r';
      if (fed == 0 && ends_line && trim (piece).size == 0)
        continue;
      if (fed == 0)
        begin_row (rows, piece);
      fed += piece.size;
      reserve (rows, MIN (fed, (size_t)FLM_ROW_LIMIT));
      if (rows->last_byte == '\0')
        rows->fault = "a NUL byte: this is not a table in UTF-8 text";
      else if (fed > FLM_ROW_LIMIT)
        rows->fault = "a row is longer than the limit of 4 MiB, or a quotation mark is not closed";
      else if (csv_parse (&rows->parser, piece.bytes, piece.size, take_cell, end_row, rows)
               != piece.size)
        rows->fault = unclosed;
      else if (ends_line && !rows->complete)
        csv_set_opts (&rows->parser, STRICT);
    }
  return rows->complete && !rows->fault;
}

/** A mark by itself before other cells heads a column, and a quoted one is text, except that a
    spreadsheet quotes a comment which holds a comma.  */

static bool
is_comment (const FlmRows *rows, FlmTableRow row)
{
  const size_t size = strlen (row.cells[0]);
  return begins_comment (rows, row.cells[0], size)
         && (flm_row_width (row) == 1
             || (!rows->quoted && (size > 1 || rows->parser.delim_char == ' ')));
}

bool
flm_rows_next (FlmRows *rows, FlmTableRow *row)
{
  while (read_row (rows))
    if (rows->size > rows->count)
      {
        const char *cell = rows->text;
        for (uint32_t i = 0; i < rows->count; cell += strlen (cell) + 1)
          rows->cells[i++] = cell;
        *row = (FlmTableRow){ rows->count, rows->cells };
        rows->comment = *rows->text == rows->comment_mark && is_comment (rows, *row);
        return true;
      }
  return false;
}
