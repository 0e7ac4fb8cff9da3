/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tables from the outline

    Each of an entry's @code{columns} is @code{[@var{alignment}, @var{heading},
    @var{cell}]}.  The alignment is @code{left}, @code{right} or @code{group},
    which leaves a cell blank where it repeats the one above.  A cell that
    cannot be said is a dash, and a column of nothing else is left out.
    An entry may instead have @code{facts}: its headings, then pairs of a label
    and a value, of which those that cannot be said are left out.  */

#include "report/report.h"

static void
clear_row (void *row)
{
  g_ptr_array_unref (((FlmReportRow *)row)->cells);
}

static void
free_cell (void *cell)
{
  flm_prose_free (cell);
}

static FlmReportRow *
add_row (FlmReportTable *table)
{
  const FlmReportRow row = { .cells = g_ptr_array_new_with_free_func (free_cell) };
  g_array_append_val (table->rows, row);
  return &g_array_index (table->rows, FlmReportRow, table->rows->len - 1);
}

static void
add_cell (FlmReportRow *row, json_t *wording, FlmScope scope)
{
  FlmProse *cell = flm_wording_say (wording, scope);
  if (!cell)
    {
      cell = flm_prose_new ();
      flm_prose_add (cell, FLM_SPAN_PLAIN, "–");
    }
  g_ptr_array_add (row->cells, cell);
}

static void
fill_facts (FlmReportTable *table, json_t *facts, FlmScope scope)
{
  g_array_set_size (table->numeric, 2);
  for (size_t i = 0; i < json_array_size (facts); i++)
    {
      json_t *label = json_array_get (json_array_get (facts, i), 0);
      json_t *value = json_array_get (json_array_get (facts, i), 1);
      if (!flm_wording_holds (label, scope) || !flm_wording_holds (value, scope))
        continue;
      FlmReportRow *row = add_row (table);
      add_cell (row, label, scope);
      add_cell (row, value, scope);
    }
}

/* Goes upwards, so that each cell is compared with one that is still there.  */
static void
blank_repeats (FlmReportTable *table, guint column)
{
  FlmReportRow *rows = (FlmReportRow *)table->rows->data;
  bool any = false;
  for (guint i = table->rows->len - 1; i > 1; i--)
    {
      g_autofree char *above = flm_prose_text (rows[i - 1].cells->pdata[column]);
      g_autofree char *own = flm_prose_text (rows[i].cells->pdata[column]);
      const FlmProse *left = column > 0 ? rows[i].cells->pdata[column - 1] : NULL;
      if (strcmp (above, own) != 0 || (left && left->len > 0))
        continue;
      g_array_set_size (rows[i].cells->pdata[column], 0);
      any = true;
    }
  for (guint i = 2; any && i < table->rows->len; i++)
    rows[i].opens_group = ((const FlmProse *)rows[i].cells->pdata[column])->len > 0;
}

static void
add_column (FlmReportTable *table, json_t *column, FlmScope scope, json_t *rows)
{
  const char *alignment = json_string_value (json_array_get (column, 0));
  json_t *cell = json_array_get (column, 2);
  bool wanted = false;
  for (size_t i = 0; i < json_array_size (rows) && !wanted; i++)
    wanted = flm_wording_holds (cell, (FlmScope){ scope.root, json_array_get (rows, i) });
  if (!wanted)
    return;

  const bool numeric = g_strcmp0 (alignment, "right") == 0;
  g_array_append_val (table->numeric, numeric);
  add_cell (&g_array_index (table->rows, FlmReportRow, 0), json_array_get (column, 1), scope);
  for (size_t i = 0; i < json_array_size (rows); i++)
    add_cell (&g_array_index (table->rows, FlmReportRow, i + 1), cell,
              (FlmScope){ scope.root, json_array_get (rows, i) });
  if (g_strcmp0 (alignment, "group") == 0)
    blank_repeats (table, table->numeric->len - 1);
}

FlmReportTable *
flm_report_table_compose (json_t *entry, FlmScope scope, json_t *rows)
{
  FlmReportTable *table = g_new (FlmReportTable, 1);
  table->numeric = g_array_new (FALSE, TRUE, sizeof (bool));
  table->rows = g_array_new (FALSE, FALSE, sizeof (FlmReportRow));
  g_array_set_clear_func (table->rows, clear_row);

  json_t *columns = json_object_get (entry, "columns");
  if (!columns)
    fill_facts (table, json_object_get (entry, "facts"), scope);
  for (size_t i = 0; columns && i <= json_array_size (rows); i++)
    add_row (table);
  for (size_t i = 0; i < json_array_size (columns); i++)
    add_column (table, json_array_get (columns, i), scope, rows);
  if (table->rows->len < 2 || table->numeric->len == 0)
    g_clear_pointer (&table, flm_report_table_free);
  return table;
}

void
flm_report_table_free (FlmReportTable *table)
{
  if (!table)
    return;
  g_array_unref (table->numeric);
  g_array_unref (table->rows);
  g_free (table);
}
