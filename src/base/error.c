/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The error domain

    A few values of @code{errno} tell what a path names, or fails to name.  Every other is laid to the
    machine, so that an unforeseen one is never held against a study.  */

#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK (flm_error, flm_error)

static const int about_the_path[] = { ENOENT, ENOTDIR, EISDIR, ELOOP, ENAMETOOLONG, EEXIST, ENXIO };

FlmErrorCode
flm_error_code_of (int number)
{
  for (size_t i = 0; i < G_N_ELEMENTS (about_the_path); i++)
    if (number == about_the_path[i])
      return FLM_ERROR_SYSTEM;
  return FLM_ERROR_MACHINE;
}

bool
flm_error_is_machine (const GError *error)
{
  if (!error || error->domain != G_FILE_ERROR)
    return g_error_matches (error, FLM_ERROR, FLM_ERROR_MACHINE);
  for (size_t i = 0; i < G_N_ELEMENTS (about_the_path); i++)
    if (error->code == (int)g_file_error_from_errno (about_the_path[i]))
      return false;
  return true;
}

void
flm_error_set_errno (GError **error, const char *path, const char *action)
{
  const int number = errno;
  g_set_error (error, FLM_ERROR, (int)flm_error_code_of (number), "%s: cannot %s: %s", path, action,
               g_strerror (number));
}
