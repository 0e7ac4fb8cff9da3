/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Signals  */

#include "base/stop.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_bool deferred, requested;
static const char *_Atomic last_words;

static void
handle (G_GNUC_UNUSED int number)
{
  if (deferred && !atomic_exchange (&requested, true))
    return;
  G_GNUC_UNUSED const ssize_t written = write (STDERR_FILENO, last_words, strlen (last_words));
  _exit (EXIT_FAILURE);
}

/** A signal that was ignored at the start stays so: that is how a shell
    shields a background job from the Ctrl-C meant for another.  */

void
flm_stop_catch_signals (const char *farewell)
{
  static const int numbers[] = { SIGINT, SIGTERM };
  const struct sigaction action = { .sa_handler = handle, .sa_flags = SA_RESTART };
  last_words = g_intern_string (farewell);
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction present;
      if (sigaction (numbers[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
        sigaction (numbers[i], &action, NULL);
    }
}

void
flm_stop_defer (bool deferring)
{
  deferred = deferring;
}

bool
flm_stop_requested (void)
{
  return requested;
}
