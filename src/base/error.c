/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The error domain  */

#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK (flm_error, flm_error)

void
flm_error_set_errno (GError **error, const char *path, const char *action)
{
  g_set_error (error, FLM_ERROR, FLM_ERROR_SYSTEM, "%s: cannot %s: %s", path, action,
               g_strerror (errno));
}
