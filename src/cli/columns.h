/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tables on standard output

    A command builds its table as text with tabs, and leaves the alignment to this file.  */

#pragma once

/* ROWS end in line feeds and have tabs between their cells.  ALIGNMENT has a
   letter for each column, "l" or "r".  */
void flm_columns_print (const char *rows, const char *alignment);
