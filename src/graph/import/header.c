/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Weighing the first rows

    Every question is answered from the preview, so a table is read once.  */

#include "graph/import/header.h"

enum
{
  FITS = 100 /* what it adds to a header's score to be as wide as the data */
};

static FlmTableRow
row_at (const FlmPreview *preview, size_t index)
{
  return preview->rows.items[index].row;
}

static uint32_t
count_filled (FlmTableRow row)
{
  uint32_t filled = 0;
  for (uint32_t i = 0; i < row.count; i++)
    filled += *row.cells[i] != '\0';
  return filled;
}

size_t
flm_preview_skip_titles (const FlmPreview *preview)
{
  for (size_t i = 0; i < preview->rows.count; i++)
    if (flm_row_width (row_at (preview, i)) > 1
        || flm_cell_is_number (row_at (preview, i).cells[0]))
      return flm_row_width (row_at (preview, i)) > 1 ? i : 0;
  return 0;
}

static bool
is_value (const char *cell, int64_t wanted)
{
  int64_t value = 0;
  return flm_cell_whole (cell, &value) == FLM_WHOLE_EXACT && value == wanted;
}

bool
flm_row_counts_from (FlmTableRow row, int64_t start)
{
  for (uint32_t i = 0; i < row.count; i++)
    if (!is_value (row.cells[i], start + i))
      return false;
  return true;
}

bool
flm_row_is_unnamed (FlmTableRow row)
{
  const bool index = row.count > 0 && !*row.cells[0];
  return flm_row_counts_from ((FlmTableRow){ row.count - index, row.cells + index }, 0);
}

bool
flm_preview_is_numbered (const FlmPreview *preview, size_t first)
{
  for (size_t i = first; i < preview->rows.count; i++)
    if (!is_value (row_at (preview, i).cells[0],
                   (int64_t)(i - first) + !is_value (row_at (preview, first).cells[0], 0)))
      return false;
  return true;
}

typedef enum
{
  IS_UNCLEAR,
  IS_HEADER,
  IS_DATA
} Verdict;

/* Cell COLUMN of row BELOW; empty if there is none, or if that row repeats ROW.  */
static const char *
cell_below (const FlmPreview *preview, FlmTableRow row, size_t below, uint32_t column)
{
  const FlmTableRow other = row_at (preview, below);
  bool same = other.count >= row.count;
  for (uint32_t i = 0; same && i < MIN (row.count, 3U); i++)
    same = !strcmp (row.cells[i], other.cells[i]);
  return same || column >= other.count ? "" : other.cells[column];
}

/** A 0 is no evidence of data, since it is what pandas calls a column of counts.  */

static Verdict
judge (const FlmPreview *preview, size_t index)
{
  FlmTableRow row = row_at (preview, index);
  row.count = MIN (flm_row_width (row), (uint32_t)FLM_MOST_COLUMNS);
  const bool corner = !*row.cells[0];
  if (flm_row_is_unnamed (row))
    return corner ? IS_HEADER : IS_UNCLEAR;
  bool heads = corner, number = false, recurs = false;
  g_autoptr (GHashTable) words = g_hash_table_new (g_str_hash, g_str_equal);
  for (uint32_t i = 0; i < row.count; i++)
    if (flm_cell_is_number (row.cells[i]))
      number |= strcmp (row.cells[i], "0") != 0;
    else if (!flm_cell_is_missing (row.cells[i]))
      {
        bool over_number = false, over_word = false;
        for (size_t k = index + 1; k < preview->rows.count; k++)
          {
            const char *cell = cell_below (preview, row, k, i);
            over_number |= flm_cell_is_number (cell);
            over_word |= !flm_cell_is_number (cell) && !flm_cell_is_missing (cell);
          }
        heads |= over_number && !over_word;
        g_hash_table_add (words, (char *)row.cells[i]);
      }
  if (heads)
    return number ? IS_UNCLEAR : IS_HEADER;
  for (size_t k = index + 1; k < preview->rows.count; k++)
    for (uint32_t i = 0; i < row.count; i++)
      recurs |= g_hash_table_contains (words, cell_below (preview, row, k, i));
  return number || recurs || g_hash_table_size (words) == 0 ? IS_DATA : IS_UNCLEAR;
}

/** NumPy and SNAP write a header as a comment.  Were it passed over, @samp{# post pre count} would
    be read backwards.  */

static FlmTableRow
uncomment (FlmArena *arena, FlmTableRow comment, char separator)
{
  const char joint[] = { separator, '\0' };
  g_autofree char *line = flm_row_join (comment, separator);
  const char *colon = strchr (line, ':');
  const char *text = colon ? colon + 1 : line + 1;
  g_auto (GStrv) parts
      = g_strsplit_set (text, strchr (text, separator) ? joint : FLM_ANY_SEPARATOR, 0);
  FLM_LIST (const char *) cells = { 0 };
  for (char **part = parts; *part; part++)
    if (*g_strstrip (g_strdelimit (*part, "\"", ' ')))
      *FLM_APPEND (arena, cells) = flm_arena_format (arena, "%s", *part);
  return (FlmTableRow){ (uint32_t)cells.count, cells.items };
}

typedef struct
{
  FlmPreviewRow header;
  size_t first; /* row of the preview below it */
  bool comment;
  uint32_t score;
} Candidate;

/** Prose can hold a name or two, as @samp{from A to B} does.  So a row counts for more if it is as
    wide as the next, and a comment that is not counts only if it is little else but names.  */

static void
consider (const FlmPreview *preview, const FlmImport *import, FlmHeaderRule rule, Candidate own,
          Candidate *best)
{
  const uint32_t width = flm_row_width (own.header.row);
  uint32_t named = 0;
  for (uint32_t i = 0; rule.roles[i] != FLM_COLUMN_ROLES; i++)
    if (flm_column_is_named (own.header.row, rule.roles[i], import))
      named++;
    else if (i < rule.needed)
      return;
  const FlmTableRow next
      = own.first < preview->rows.count ? row_at (preview, own.first) : own.header.row;
  const bool fits = next.count >= width && flm_row_width (next) <= width + !own.comment;
  if (own.comment && !fits && named < MIN (width, 3U))
    return;
  own.score = (fits ? FITS : 0) + 2 * named + !own.comment;
  if (own.score > best->score)
    *best = own;
}

static Candidate
find_named (FlmTable *table, const FlmPreview *preview, const FlmImport *import, FlmHeaderRule rule)
{
  Candidate best = { 0 };
  const size_t first = flm_preview_skip_titles (preview);
  FLM_EACH (comment, preview->comments)
    if (comment->line < preview->rows.items[first].line)
      consider (preview, import, rule,
                (Candidate){ .header = { uncomment (flm_table_arena (table), comment->row,
                                                    preview->separator),
                                         comment->line, false },
                             .first = first,
                             .comment = true },
                &best);
  for (size_t i = 0; i < preview->rows.count; i++)
    consider (preview, import, rule, (Candidate){ preview->rows.items[i], i + 1, false, 0 }, &best);
  return best;
}

static bool
has_full_row_above (const FlmPreview *preview, const Candidate *found)
{
  const uint32_t width = flm_row_width (found->header.row);
  for (size_t i = 0; i + 1 < found->first; i++)
    if (width > 1 && count_filled (row_at (preview, i)) == width)
      return true;
  return false;
}

/** One name is slight evidence, since @samp{neuron} and @samp{cell} are values too.  */

static bool
is_chance (const FlmPreview *preview, const FlmImport *import, FlmHeaderRule rule,
           const Candidate *found)
{
  const FlmTableRow lead = { 1, found->header.row.cells };
  return rule.needed == 1 && !found->comment && !flm_column_is_named (lead, rule.roles[0], import)
         && (has_full_row_above (preview, found) || judge (preview, found->first - 1) == IS_DATA);
}

static bool
fail_unclear (FlmTable *table, FlmTableRow row, FlmHeaderRule rule, GError **error)
{
  g_autofree char *shown = flm_row_show (row);
  return flm_table_fail (table, error, "the row %s may be a header or data; %s", shown,
                         rule.advice);
}

/** Names that the user gave may be cells of data, copied from a file without a header.  */

static bool
check_named (FlmTable *table, const FlmPreview *preview, FlmHeaderRule rule, const Candidate *found,
             GError **error)
{
  const FlmTableRow row = found->header.row;
  if (found->comment)
    return found->score >= FITS
           || flm_table_fail (
               table, error,
               "this comment names columns, but not as many as the rows have; mend it "
               "or delete it");
  if (rule.choice == FLM_HEADER_INFERRED && !flm_column_is_named (row, rule.roles[0], NULL)
      && judge (preview, found->first - 1) == IS_DATA)
    return flm_table_fail (table, error,
                           "this row has the names that were given, but it looks like data; give "
                           "the columns by number, from 1%s",
                           rule.needed > 1 ? ", or add --header if it is one" : "");
  return !has_full_row_above (preview, found)
         || flm_table_fail (table, error,
                            "this is the header, but a full row stands above it; remove that row, "
                            "or begin it with '# '");
}

/** R writes each row's name before it, and nothing above those in the header.  The names are quoted
    or count the rows, which tells them from a last column that the header forgot.  */

static bool
has_row_names (const FlmPreview *preview, FlmTableRow header, size_t first)
{
  bool wider = false, quoted = true;
  for (size_t i = first; i < preview->rows.count; i++)
    {
      if (row_at (preview, i).count != header.count + 1)
        return false;
      wider |= flm_row_width (row_at (preview, i)) > header.count;
      quoted &= preview->rows.items[i].quoted;
    }
  return wider && (quoted || flm_preview_is_numbered (preview, first));
}

static void
begin_below (FlmTable *table, const FlmPreview *preview, const Candidate *found, FlmHeader *header)
{
  const FlmTableRow row = found->header.row;
  const bool shift = has_row_names (preview, row, found->first);
  const char **names = flm_arena_allocate (flm_table_arena (table), row.count + 1, sizeof *names);
  names[0] = "";
  for (uint32_t i = 0; i < row.count; i++)
    names[i + shift] = row.cells[i];
  *header = (FlmHeader){ { flm_row_width (row) + shift, names }, true, found->first };
  flm_table_begin (table, found->first, header->names.count, &found->header);
}

static void
begin_bare (FlmTable *table, const FlmPreview *preview, size_t first, FlmHeader *header)
{
  FlmArena *arena = flm_table_arena (table);
  uint32_t width = 0;
  for (size_t i = first; i < preview->rows.count; i++)
    width = MAX (width, MIN (flm_row_width (row_at (preview, i)), row_at (preview, first).count));
  const char **names = flm_arena_allocate (arena, width, sizeof *names);
  for (uint32_t i = 0; i < width; i++)
    names[i] = i < FLM_MOST_COLUMNS ? flm_arena_format (arena, "%u", i + 1) : "";
  *header = (FlmHeader){ { width, names }, false, first };
  flm_table_begin (table, first, width, NULL);
}

bool
flm_header_read (FlmTable *table, const FlmPreview *preview, const FlmImport *import,
                 FlmHeaderRule rule, FlmHeader *header, GError **error)
{
  Candidate found = { 0 };
  if (rule.choice != FLM_HEADER_ABSENT)
    found = find_named (table, preview, import, rule);
  if (found.score > 0 && !is_chance (preview, import, rule, &found))
    {
      flm_table_set_line (table, found.header.line);
      if (!check_named (table, preview, rule, &found, error))
        return false;
      begin_below (table, preview, &found, header);
      return true;
    }
  const size_t first = flm_preview_skip_titles (preview);
  const Verdict verdict = rule.choice == FLM_HEADER_INFERRED  ? judge (preview, first)
                          : rule.choice == FLM_HEADER_PRESENT ? IS_HEADER
                                                              : IS_DATA;
  flm_table_set_line (table, preview->rows.items[first].line);
  if (verdict == IS_HEADER)
    begin_below (table, preview, &(Candidate){ preview->rows.items[first], first + 1, false, 0 },
                 header);
  else if (verdict == IS_DATA)
    begin_bare (table, preview, first, header);
  return verdict != IS_UNCLEAR || fail_unclear (table, row_at (preview, first), rule, error);
}
