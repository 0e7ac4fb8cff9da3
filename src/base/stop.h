/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Stopping on request

    Long work asks between its steps whether it should stop, so that it can say
    how to go on.  Safety does not depend on this: durable files survive any
    kill.  */

#pragma once

#include <stdbool.h>

/* While CATCHING, the first SIGINT or SIGTERM asks for a stop, and a second
   of the same kind kills as usual.  Either call forgets an earlier request.  */
void flm_stop_catch_signals (bool catching);
bool flm_stop_requested (void);
