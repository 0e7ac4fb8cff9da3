/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The n-gram, straight from its tables

    Nothing is indexed.  A count is found by bisection, and a context's total
    and its number of followers come from running sums over the rows.  */

#include "oracle/ngram.h"

#include <math.h>

enum
{
  OPENING_SYMBOL = 256,
  KEY_BASE = 512
};

typedef struct
{
  size_t rows;
  const int64_t *cells; /* [rows][key, count] */
  double *before;       /* [rows + 1]: the sum of the counts above each row */
} Table;

static void
clear_table (void *table)
{
  g_free (((Table *)table)->before);
}

static bool
append_table (GArray *tables, const FlmTensors *checkpoint, GError **error)
{
  g_autofree char *name = g_strdup_printf ("ngram.counts.%u", tables->len);
  const FlmTensor *tensor = flm_tensors_find (checkpoint, name);
  if (!tensor || tensor->type != FLM_INT64 || tensor->shape.rank != 2
      || tensor->shape.extent[1] != 2)
    return flm_fail (error, FLM_ERROR_INPUT, "tensor '%s' is missing or has another layout", name);
  const size_t rows = tensor->shape.extent[0];
  const Table table = { rows, tensor->i64, g_new0 (double, rows + 1) };
  for (size_t row = 0; row < rows; row++)
    table.before[row + 1] = table.before[row] + (double)table.cells[2 * row + 1];
  g_array_append_val (tables, table);
  return true;
}

/* The first row from LOW whose key is at least KEY; or HIGH.  */
static size_t
first_row (const Table *table, size_t low, size_t high, uint64_t key)
{
  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;
      if ((uint64_t)table->cells[2 * middle] < key)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static double
probability (const GArray *tables, double strength, const uint8_t *text, size_t at)
{
  double p = 0;
  uint64_t context = 0, place = 1;
  for (size_t length = 0; length < tables->len && length <= at + 1; length++, place *= KEY_BASE)
    {
      if (length > 0)
        context += place * (length > at ? OPENING_SYMBOL : text[at - length]);
      const Table *table = &g_array_index (tables, Table, length);
      const size_t first = first_row (table, 0, table->rows, context);
      const size_t end
          = first_row (table, first, MIN (first + KEY_BASE, table->rows), context + KEY_BASE);
      const size_t row = first_row (table, first, end, context + text[at]);
      const bool seen = row < end && (uint64_t)table->cells[2 * row] == context + text[at];
      const double count = seen ? (double)table->cells[2 * row + 1] : 0;
      const double total = table->before[end] - table->before[first];
      const double followers = (double)(end - first);
      if (length == 0)
        p = (count + 0.1) / (total + 25.8);
      else if (followers > 0)
        p = (count + strength * followers * p) / (total + strength * followers);
    }
  return p;
}

bool
flm_oracle_ngram_score (const FlmTensors *checkpoint, uint32_t context, GBytes *const *documents,
                        size_t count, double *nll, GError **error)
{
  const FlmTensor *strength = flm_tensors_find (checkpoint, "ngram.strength");
  if (!strength || strength->type != FLM_FLOAT64 || strength->shape.rank != 0)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "tensor 'ngram.strength' is missing or has another layout");
  g_autoptr (GArray) tables = g_array_new (FALSE, FALSE, sizeof (Table));
  g_array_set_clear_func (tables, clear_table);
  while (tables->len <= context)
    if (!append_table (tables, checkpoint, error))
      return false;
  for (size_t i = 0; i < count; i++)
    {
      size_t length = 0;
      const uint8_t *text = g_bytes_get_data (documents[i], &length);
      nll[i] = 0;
      for (size_t at = 0; at < length; at++)
        nll[i] -= log (probability (tables, strength->f64[0], text, at));
    }
  return true;
}
