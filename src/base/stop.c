/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Signals  */

#include "base/stop.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_bool requested;

static void
request (G_GNUC_UNUSED int number)
{
  requested = true;
}

/** A signal that was ignored at the start stays so: that is how a shell
    shields a background job from the Ctrl-C meant for another.  */

void
flm_stop_catch_signals (bool catching)
{
  static const int numbers[] = { SIGINT, SIGTERM };
  const struct sigaction action = { .sa_handler = catching ? request : SIG_DFL,
                                    .sa_flags = (int)(SA_RESTART | SA_RESETHAND) };
  requested = false;
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction present;
      if (sigaction (numbers[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
        sigaction (numbers[i], &action, NULL);
    }
}

bool
flm_stop_requested (void)
{
  return requested;
}
