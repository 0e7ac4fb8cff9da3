/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A list that a signal handler can read

    A handler may not take a mutex, so an atomic flag guards the list.  A thread blocks all signals
    while it holds the flag, so a handler that waits for it never waits for its own thread.  Nothing
    is allocated under the flag, since the thread that a handler interrupts may be inside
    @code{malloc}.  */

#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_flag busy = ATOMIC_FLAG_INIT;
static GQueue paths = G_QUEUE_INIT; /* the newest first */

/* Gives the mask of signals to restore.  */
static sigset_t
acquire (void)
{
  sigset_t all, before;
  sigfillset (&all);
  pthread_sigmask (SIG_BLOCK, &all, &before);
  while (atomic_flag_test_and_set (&busy))
    poll (NULL, 0, 1);
  return before;
}

static void
release (const sigset_t *mask)
{
  atomic_flag_clear (&busy);
  pthread_sigmask (SIG_SETMASK, mask, NULL);
}

int
flm_temporary_create (char *pattern)
{
  GList *link = g_list_prepend (NULL, g_strdup (pattern));
  const sigset_t mask = acquire ();
  const int descriptor = g_mkstemp_full (link->data, O_WRONLY | O_CLOEXEC, 0666);
  const int cause = errno;
  g_strlcpy (pattern, link->data, strlen (pattern) + 1);
  if (descriptor >= 0)
    g_queue_push_head_link (&paths, g_steal_pointer (&link));
  release (&mask);
  g_list_free_full (link, g_free);
  errno = cause;
  return descriptor;
}

void
flm_temporary_add (const char *path)
{
  GList *link = g_list_prepend (NULL, g_strdup (path));
  const sigset_t mask = acquire ();
  g_queue_push_head_link (&paths, link);
  release (&mask);
}

void
flm_temporary_forget (const char *path)
{
  const size_t length = strlen (path);
  GQueue forgotten = G_QUEUE_INIT;
  const sigset_t mask = acquire ();
  for (GList *link = paths.head, *next; link; link = next)
    {
      const char *listed = link->data;
      next = link->next;
      if (strncmp (listed, path, length) == 0 && (listed[length] == '\0' || listed[length] == '/'))
        {
          g_queue_unlink (&paths, link);
          g_queue_push_head_link (&forgotten, link);
        }
    }
  release (&mask);
  g_queue_clear_full (&forgotten, g_free);
}

void
flm_temporary_remove_all (void)
{
  acquire ();
  for (const GList *link = paths.head; link; link = link->next)
    if (unlink (link->data) != 0)
      rmdir (link->data);
}
