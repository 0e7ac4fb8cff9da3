/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing under another name  */

#include "base/draft.h"

#include "base/file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

bool
flm_draft_write (const char *path, FlmDraftWriter *writer, const void *context, GError **error)
{
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL);
  const int descriptor = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return flm_fail_errno (error, path, "write");
  const bool written = writer (descriptor, path, context, error)
                       && ((fsync (descriptor) == 0 && g_rename (draft, path) == 0)
                           || flm_fail_errno (error, path, "write"));
  close (descriptor);
  if (!written)
    g_unlink (draft);
  return written && flm_file_sync_name (path, error);
}
