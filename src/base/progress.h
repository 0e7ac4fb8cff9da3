/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Progress

    Work reports in two ways.  What it @emph{says} is a plain line that stays.
    What it @emph{shows} is a panel below those lines, redrawn in place, which
    only a terminal gets; so a log holds no control character.  A @emph{detail}, such as a line for
    each checkpoint, is said only to a user who asked for it.  Any thread may report, and a
    @code{NULL} reporter is silent.  */

#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct FlmProgress FlmProgress;

FlmProgress *flm_progress_new (FILE *stream);

/* Takes the panel away.  */
void flm_progress_free (FlmProgress *progress);

/* One line, without its newline.  */
void flm_progress_say (FlmProgress *progress, const char *format, ...) G_GNUC_PRINTF (2, 3);

void flm_progress_detail (FlmProgress *progress, const char *format, ...) G_GNUC_PRINTF (2, 3);
void flm_progress_want_details (FlmProgress *progress, bool wanted);

bool flm_progress_has_panel (const FlmProgress *progress);

/* Replaces the panel with LINES, cut to fit the terminal; "" takes it away.  */
void flm_progress_show (FlmProgress *progress, const char *lines);

/* As in "45 s", "12 min 05 s" or "3 h 20 min".  */
char *flm_format_duration (double seconds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmProgress, flm_progress_free)
