/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Text that stays text

    Names, documents and what a model writes are other people's text.  A
    terminal obeys the control characters in it, and a spreadsheet evaluates a
    cell that begins like a formula.  */

#pragma once

#include "base/error.h"

/* Valid UTF-8 that a terminal only displays.  Line feeds and tabs stay; other
   control characters, and those that reorder a line, are spelt as in "\u001b";
   a byte that belongs to no character becomes U+FFFD.  */
char *flm_quote_terminal (const char *text, size_t size);

/* Appends TEXT to ROW as one field of RFC 4180, in quotes if it needs them.
   Text that would be taken for a formula, or that begins with an apostrophe,
   gets an apostrophe before it: to get the text back, drop a leading one.
   This is for text alone; write numbers as they are.  */
void flm_quote_csv (GString *row, const char *text);
