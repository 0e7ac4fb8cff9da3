/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Library settings

    GSL must return its errors, not abort.  BLAS must stay on the calling
    thread, because the work is already spread over the cores above it.
    OpenBLAS starts threads as it is loaded, which spin for longer than most
    commands run, so they are ended.  */

#include "base/libraries.h"

#include <gcrypt.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_errno.h>

#ifdef HAVE_OPENBLAS_SET_NUM_THREADS
void openblas_set_num_threads (int threads);
#endif
#ifdef HAVE_BLAS_THREAD_SHUTDOWN_
int blas_thread_shutdown_ (void);
#endif

/** Only GSL calls the CBLAS.  Without a reference of our own the linker would
    drop the one that @command{configure} chose and leave GSL its default.  */

__attribute__ ((used)) static __typeof__ (cblas_sgemm) *const chosen_cblas = cblas_sgemm;

void
flm_libraries_start (void)
{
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
