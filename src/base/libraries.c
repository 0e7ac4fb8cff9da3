/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Library settings

    GSL must return its errors, not abort.  BLAS must stay on the calling thread, because the work is
    already divided among the cores above it.  OpenBLAS starts threads as it is loaded, which spin for
    longer than most commands run, so they are ended.

    Which BLAS serves is decided when the program is loaded, not when it is built: Debian lets the user
    choose among several.  So whatever only some of them have is a weak symbol, which is null in the
    others.  */

#include "base/libraries.h"

#include "base/machine.h"
#include "base/temporary.h"

#include <errno.h>
#include <gcrypt.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_errno.h>
#include <jansson.h>
#include <malloc.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__ ((weak)) void openblas_set_num_threads (int threads);
__attribute__ ((weak)) int blas_thread_shutdown_ (void);
__attribute__ ((weak)) void *blas_memory_alloc (int position);
__attribute__ ((weak)) void blas_memory_free (void *buffer);

enum
{
  BLAS_BUFFER = 136 << 20, /* at most, in bytes */
  MOST_BLAS_BUFFERS = 48   /* every build of OpenBLAS keeps 50 */
};

/** Only GSL calls the CBLAS.  Without a reference of our own the linker would
    drop the one that @command{configure} chose and leave GSL its default.  */

__attribute__ ((used)) static __typeof__ (cblas_sgemm) *const chosen_cblas = cblas_sgemm;

/** Two libraries act on the environment as they are loaded, before @code{main} could change it.
    Asked to bind threads, as clusters ask, OpenMP binds the first thread to one core, and every
    worker inherits that core.  And in a limited address space, OpenBLAS's threads try for ever to get
    their buffers.  The loader calls the function below before either.  If there is cause, it starts
    the program again with an environment that suits; the affinity that a scheduler gave is kept.  */

static bool
binds_threads (const char *variable)
{
  static const char *const names[]
      = { "OMP_PROC_BIND=", "OMP_PLACES=", "GOMP_CPU_AFFINITY=", "KMP_AFFINITY=" };
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (strncmp (variable, names[i], strlen (names[i])) == 0)
      return true;
  return false;
}

static void
suit_environment (G_GNUC_UNUSED int count, char **arguments, char **environment)
{
  static char one_thread[] = "OPENBLAS_NUM_THREADS=1";
  size_t size = 0, kept = 0;
  while (environment[size])
    size++;
  char **suited = g_newa (char *, size + 2);
  bool bound = false, threaded = true;
  for (char **variable = environment; *variable; variable++)
    if (binds_threads (*variable))
      bound = true;
    else if (strncmp (*variable, one_thread, strlen (one_thread) - 1) == 0)
      threaded = strcmp (*variable, one_thread) != 0;
    else
      suited[kept++] = *variable;
  suited[kept++] = one_thread;
  suited[kept] = NULL;
  if (bound || (threaded && flm_machine_address_space () < UINT64_MAX))
    execve ((const char *)getauxval (AT_EXECFN), arguments, suited);
}

__attribute__ ((used, section (".preinit_array"))) static __typeof__ (suit_environment) *at_load
    = suit_environment;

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
#ifdef M_ARENA_MAX
  /* A thread that has no room for a heap of its own cannot even word a message, and GLib crashes.  */
  if (flm_machine_address_space () < UINT64_MAX)
    mallopt (M_ARENA_MAX, 1);
#endif
  gcry_check_version (NULL);
  gcry_control (GCRYCTL_DISABLE_SECMEM, 0);
  gcry_control (GCRYCTL_INITIALIZATION_FINISHED, 0);
  gsl_set_error_handler_off ();
  if (openblas_set_num_threads)
    openblas_set_num_threads (1);
  if (blas_thread_shutdown_)
    blas_thread_shutdown_ ();
}

/** A call of OpenBLAS borrows a buffer from a pool that only grows, and if the pool cannot grow the
    call never returns.  So in a limited address space the pool gets a buffer for each core at the
    start, when it can still be seen whether there is room.  */

bool
flm_libraries_reserve (GError **error)
{
  const uint64_t limit = flm_machine_address_space ();
  if (limit == UINT64_MAX || !blas_memory_alloc || !blas_memory_free)
    return true;
  const uint32_t count = MIN (flm_machine_cores (), (uint32_t)MOST_BLAS_BUFFERS);
  const size_t size = (size_t)count * BLAS_BUFFER;
  void *room = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED)
    return flm_fail (error, FLM_ERROR_MACHINE,
                     "the address space is limited to %ju MiB, which leaves OpenBLAS no room to "
                     "work; raise 'ulimit -v' or 'ulimit -d' to 1000000 or more",
                     (uintmax_t)(limit >> 20));
  munmap (room, size);
  void *buffers[MOST_BLAS_BUFFERS];
  for (uint32_t i = 0; i < count; i++)
    buffers[i] = blas_memory_alloc (0);
  for (uint32_t i = 0; i < count; i++)
    blas_memory_free (buffers[i]);
  return true;
}
