/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Library settings

    GSL must return its errors, not abort.  BLAS must stay on the calling
    thread, because the work is already spread over the cores above it.
    OpenBLAS starts threads as it is loaded, which spin for longer than most
    commands run, so they are ended.  */

#include "base/libraries.h"

#include "base/temporary.h"

#include <errno.h>
#include <gcrypt.h>
#include <glib.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_errno.h>
#include <jansson.h>
#include <unistd.h>

#ifdef HAVE_OPENBLAS_SET_NUM_THREADS
void openblas_set_num_threads (int threads);
#endif
#ifdef HAVE_BLAS_THREAD_SHUTDOWN_
int blas_thread_shutdown_ (void);
#endif

/** Only GSL calls the CBLAS.  Without a reference of our own the linker would
    drop the one that @command{configure} chose and leave GSL its default.  */

__attribute__ ((used)) static __typeof__ (cblas_sgemm) *const chosen_cblas = cblas_sgemm;

/** GLib ends the process when it gets no memory or no thread.  Jansson goes on, and may drop a
    member or call a sound file invalid.  Here both end it with one plain message.  */

static G_NORETURN void
give_up (const char *cause)
{
  flm_temporary_remove_all ();
  fprintf (stderr, "%s: this machine cannot go on: %s\n", program_invocation_short_name, cause);
  _exit (EXIT_FAILURE);
}

static void
give_up_for_glib (G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                  const char *message, G_GNUC_UNUSED void *data)
{
  give_up (strstr (message, "failed to allocate") ? "out of memory" : message);
}

static void *
allocate_for_jansson (size_t size)
{
  void *memory = malloc (size);
  if (!memory)
    give_up ("out of memory");
  return memory;
}

void
flm_libraries_start (void)
{
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up_for_glib, NULL);
  json_set_alloc_funcs (allocate_for_jansson, free);
  gcry_check_version (NULL);
  gcry_control (GCRYCTL_DISABLE_SECMEM, 0);
  gcry_control (GCRYCTL_INITIALIZATION_FINISHED, 0);
  gsl_set_error_handler_off ();
#ifdef HAVE_OPENBLAS_SET_NUM_THREADS
  openblas_set_num_threads (1);
#endif
#ifdef HAVE_BLAS_THREAD_SHUTDOWN_
  blas_thread_shutdown_ ();
#endif
}
