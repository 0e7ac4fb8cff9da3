/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Stopping on request

    SIGINT and SIGTERM end a command with a word on how to go on.  Safety does
    not depend on this: durable files survive any kill.  */

#pragma once

#include <stdbool.h>

/* From now on either signal writes FAREWELL, which is copied, to standard
   error and exits with status 1.  */
void flm_stop_catch_signals (const char *farewell);

/* While DEFERRING, the first signal only asks for a stop, which the work looks
   for between its steps.  */
void flm_stop_defer (bool deferring);
bool flm_stop_requested (void);
