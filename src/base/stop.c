/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Signals

    One handler serves every signal that a terminal, a pipe or a scheduler ends a process with.  It
    calls only functions that are safe in a handler.  */

#include "base/stop.h"

#include "base/temporary.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_bool deferred, requested;
static const char *_Atomic last_words;

static void
handle (int number)
{
  const bool is_request = last_words && (number == SIGINT || number == SIGTERM);
  if (is_request && deferred && !atomic_exchange (&requested, true))
    return;
  flm_temporary_remove_all ();
  if (is_request)
    {
      G_GNUC_UNUSED const ssize_t written = write (STDERR_FILENO, last_words, strlen (last_words));
      _exit (EXIT_FAILURE);
    }
  /* The parent must see that the signal ended the process: a shell's loop stops only then.  */
  sigset_t own;
  sigemptyset (&own);
  sigaddset (&own, number);
  signal (number, SIG_DFL);
  pthread_sigmask (SIG_UNBLOCK, &own, NULL);
  raise (number);
  _exit (EXIT_FAILURE); /* the first process of a container outlives a signal's default */
}

/** A signal that was ignored at the start stays so: that is how a shell
    shields a background job from the Ctrl-C meant for another.  */

void
flm_stop_catch_signals (const char *farewell)
{
  static const int numbers[]
      = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU };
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
