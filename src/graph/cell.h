/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The text in a cell

    The same number or word is typed in many ways.  Numbers are read digit by digit, since a FlyWire
    id has more digits than a double.  An import reads its tables with these functions, and a filter
    compares with them.  */

#pragma once

#include "base/json.h"

typedef enum
{
  FLM_WHOLE_EXACT,
  FLM_WHOLE_PADDED,   /* an exponent stands for its last digits, as in 7.2E+17 */
  FLM_WHOLE_FLOATING, /* written as a real, and too large for a double to have held exactly */
  FLM_WHOLE_TOO_LARGE,
  FLM_WHOLE_FRACTION,
  FLM_WHOLE_NOT_A_NUMBER
} FlmWhole;

/* Reads 9, +9, 9.0, 9,0 or 9.0e+00.  VALUE is set for the first three results.  */
FlmWhole flm_cell_whole (const char *text, int64_t *value);

bool flm_cell_is_number (const char *text);

/* Sets FOLDED to TEXT without what typing varies: letter case, the composition and width of
   characters, surrounding space and a final full stop.  Gives its string.  */
const char *flm_cell_fold (GString *folded, const char *text);

/* The same, without the spaces, hyphens and underscores between words either.  */
const char *flm_cell_keyword (GString *folded, const char *text);

/* What a filter compares: a whole number in its plainest form, or else the folded text.  */
const char *flm_cell_key (GString *key, const char *text);

/* Whether two names of columns are one keyword.  */
bool flm_cell_same_name (const char *first, const char *second);

/* Whether TEXT is empty, or what R, pandas, a spreadsheet, a database or the larva's table of
   pairs writes for no value.  */
bool flm_cell_is_missing (const char *text);

/* Whether WORD is one of the WORDS, which are separated by spaces; if so, its offset.  Else -1.  */
int flm_cell_find_word (const char *words, const char *word);

/* TEXT for a record: what is not UTF-8 is replaced.  */
json_t *flm_cell_json (const char *text);

typedef struct
{
  uint32_t count;
  const char *const *cells;
} FlmTableRow;

#define FLM_NO_COLUMN UINT32_MAX

enum
{
  FLM_CELLS_SHOWN = 30
};

/* The number of cells up to the last that is not empty.  */
uint32_t flm_row_width (FlmTableRow row);

/* The first cell that is NAME, or else the first with the same keyword, or FLM_NO_COLUMN.  */
uint32_t flm_row_find (FlmTableRow header, const char *name);

/* The cells with SEPARATOR between them.  */
char *flm_row_join (FlmTableRow row, char separator);

/* The first cells, quoted, for a message.  */
char *flm_row_show (FlmTableRow row);
