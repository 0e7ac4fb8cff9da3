/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The outline

    @file{audit/outline.yaml} gives the order of a report, and names its @code{parts}: files in
    @file{audit/outline/} that each define some wordings and lists of blocks.  Anywhere in those,
    @samp{@{use: @var{name}@}} stands for such a definition, so that the report and the terminal can
    say one thing in one way.  */

#pragma once

#include "base/json.h"

/* The outline at PATH as one value, with every use spelt out and every scalar a string.  */
json_t *flm_outline_read (const char *path, GError **error);

/* The same of the one in the package's data folder.  */
json_t *flm_outline_installed (GError **error);
