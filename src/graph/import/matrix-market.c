/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Matrix Market

    A banner says how the matrix is stored, and the first row after the comments gives its size.
    Then come the entries with their places, from 1, or every value, column by column.  Of a
    symmetric matrix only the lower triangle is there.  The format is the usual one for graphs, in
    which an entry leads from its row to its column, so it needs no @option{--matrix}.  */

#include "graph/import/numbered.h"

enum
{
  MOST_WORDS = 3
};

typedef struct
{
  bool dense, pattern, symmetric;
} Banner;

static bool
read_banner (const char *head, Banner *banner, GError **error)
{
  g_autofree char *line = g_ascii_strdown (head, (gssize)strcspn (head, "\r\n"));
  *banner = (Banner){ strstr (line, "array") != NULL, strstr (line, "pattern") != NULL,
                      strstr (line, "symmetric") != NULL };
  return g_regex_match_simple (
             "^%%matrixmarket\\s+matrix\\s+(coordinate\\s+pattern|(coordinate|array)"
             "\\s+(real|double|(unsigned-)?integer))\\s+(general|symmetric)\\s*$",
             line, G_REGEX_RAW, 0)
         || flm_fail (error, FLM_ERROR_INPUT,
                      "only a general or symmetric matrix of real numbers is read, not '%.80s'",
                      line);
}

/* Divides ROW at any white space into exactly COUNT numbers.  The first WHOLE are places or
   sizes.  */
static bool
read_numbers (const FlmTable *table, FlmTableRow row, uint32_t count, uint32_t whole,
              int64_t *places, double *value, GError **error)
{
  g_autofree char *line = flm_row_join (row, ' ');
  char *rest = NULL;
  uint32_t found = 0;
  for (const char *word = strtok_r (line, " \t", &rest); word;
       word = strtok_r (NULL, " \t", &rest), found++)
    if (found < whole
        && (flm_cell_whole (word, &places[found]) != FLM_WHOLE_EXACT || places[found] < 0))
      return flm_table_fail (table, error, "'%.60s' is no place or size", word);
    else if (found >= whole && !flm_table_value (table, word, value, error))
      return false;
  return found == count
         || flm_table_fail (table, error, "expected %u numbers, but found %u", count, found);
}

static bool
read_entries (FlmTable *table, Banner banner, const FlmNumbered *matrix, int64_t promised,
              GError **error)
{
  const uint32_t whole = banner.dense ? 0 : 2;
  int64_t place[MOST_WORDS] = { 1, 1 }, entries = 0;
  for (FlmTableRow row; flm_table_next (table, &row); entries++)
    {
      double value = 1;
      if (!read_numbers (table, row, whole + !banner.pattern, whole, place, &value, error))
        return false;
      if (!flm_numbered_add (matrix, place[0] - 1, place[1] - 1, value, error))
        return flm_table_blame (table, error);
      if (banner.dense && (uint64_t)++place[0] > matrix->size)
        {
          place[1]++;
          place[0] = banner.symmetric ? place[1] : 1;
        }
    }
  return flm_table_finish (table, error)
         && ((banner.dense ? (uint64_t)place[1] > matrix->size : entries == promised)
             || flm_table_fail (
                 table, error, "the file has %jd entries, which is not what its first row promises",
                 (intmax_t)entries));
}

bool
flm_connectome_read_matrix_market (FlmConnectome *connectome, FlmTable *table, GError **error)
{
  Banner banner;
  if (!read_banner (flm_table_head (table), &banner, error))
    return flm_table_blame (table, error);
  if (!flm_table_preview (table, " ", '%', error))
    return false;
  const uint32_t sizes = banner.dense ? 2 : 3;
  int64_t size[MOST_WORDS] = { 0 };
  double unused = 0;
  FlmTableRow row = { 0 };
  flm_table_begin (table, 0, 0, NULL);
  flm_table_next (table, &row);
  if (!read_numbers (table, row, sizes, sizes, size, &unused, error))
    return false;
  if (!flm_numbered_check_shape (size[0], size[1], error))
    return flm_table_blame (table, error);
  FlmNumbered matrix = { connectome, (uint64_t)size[0], 1, banner.symmetric };
  return flm_numbered_begin (&matrix, flm_table_record (table), error)
         && read_entries (table, banner, &matrix, size[2], error);
}
