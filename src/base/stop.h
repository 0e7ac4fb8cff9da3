/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Stopping on request

    A signal that ends the program first removes its temporary files.  A long command can also say how
    to go on, and training can finish its step.  Safety does not depend on any of this: durable files
    survive any kill.  */

#pragma once

#include <stdbool.h>

/* From now on SIGINT and SIGTERM write FAREWELL, which is copied, to standard error and exit with
   status 1.  If it is NULL they end the process as other signals do.  */
void flm_stop_catch_signals (const char *farewell);

/* While DEFERRING, the first signal only asks for a stop, which the work looks
   for between its steps.  */
void flm_stop_defer (bool deferring);
bool flm_stop_requested (void);
