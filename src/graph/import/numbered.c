/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Entries by number

    An entry comes from a file as it is, so it is held to the matrix's shape and to the limit of a
    count here.  */

#include "graph/import/numbered.h"

#include <math.h>

bool
flm_numbered_check_shape (int64_t rows, int64_t columns, GError **error)
{
  return (rows == columns && rows > 0)
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "a matrix without labels must be square, but this has %jd rows and %jd columns",
             (intmax_t)rows, (intmax_t)columns);
}

bool
flm_numbered_begin (FlmNumbered *matrix, json_t *record, GError **error)
{
  const bool read = flm_connectome_read_neurons (matrix->connectome, false, error);
  json_object_update_new (flm_connectome_add_source (matrix->connectome, "edges", record),
                          json_pack ("{s{sI sI sb sb}}", "matrix", "rows", (json_int_t)matrix->size,
                                     "columns", (json_int_t)matrix->size, "labels", false, "sums",
                                     false));
  matrix->first_id = flm_connectome_first_id (matrix->connectome, matrix->size, matrix->first_id);
  return read;
}

bool
flm_numbered_add (const FlmNumbered *matrix, int64_t row, int64_t column, double value,
                  GError **error)
{
  if ((uint64_t)row >= matrix->size || (uint64_t)column >= matrix->size)
    return flm_fail (error, FLM_ERROR_INPUT, "an entry lies outside the %ju rows and columns",
                     (uintmax_t)matrix->size);
  if (!(fabs (value) <= FLM_MOST_CONTACTS))
    return flm_fail (error, FLM_ERROR_INPUT, "%g is no count or weight up to the limit of %d",
                     value, FLM_MOST_CONTACTS);
  uint32_t first = 0, second = 0;
  return flm_connectome_admit_number (matrix->connectome, matrix->first_id + row, &first, error)
         && flm_connectome_admit_number (matrix->connectome, matrix->first_id + column, &second,
                                         error)
         && flm_connectome_add_entry (matrix->connectome, first, second, value, matrix->symmetric,
                                      error);
}
