/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Splitting text into rows

    libcsv pushes cells at its caller and counts no lines.  Fed a line at a time, it gives rows on
    demand, each with its place in the file.  */

#pragma once

#include "base/stream.h"
#include "graph/import/table.h"

#include <csv.h>

enum
{
  FLM_ROW_LIMIT = 1 << 22 /* bytes */
};

typedef struct
{
  FlmSpan unread;
  FlmStream *more; /* what follows unread, or NULL */
  uint64_t line;   /* on which the last row began */
  bool comment;    /* it is one */
  bool quoted;     /* its first cell is */
  const char *fault;

  struct csv_parser parser;
  uint64_t lines_ended;
  char comment_mark, last_byte;
  bool complete;
  uint32_t count;
  size_t size, capacity;
  char *text;         /* the row's cells, each with a NUL */
  const char **cells; /* into text */
} FlmRows;

void flm_rows_start (FlmRows *rows, char separator, char comment_mark, FlmSpan text,
                     FlmStream *more);
void flm_rows_clear (FlmRows *rows);

/* The next row with a cell that is not empty.  False at the end, and when fault is set.  */
bool flm_rows_next (FlmRows *rows, FlmTableRow *row);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmRows, flm_rows_clear)
