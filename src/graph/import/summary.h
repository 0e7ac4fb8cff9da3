/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What an import says

    The main lines of the card, for the user to check: how each file was read, what was done to its
    rows, and where every contact went.  */

#pragma once

#include "base/json.h"

/* Whole lines.  They hold text from the files, so quote them for a terminal.  */
char *flm_import_summary (const json_t *card);
