/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing under another name

    The order is: the bytes, their sync, the rename, and the sync of the folder.  Were the rename to
    reach the disk before the bytes, a loss of power would leave an empty file under the name.  */

#include "base/draft.h"

#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

bool
flm_draft_put (int descriptor, const char *path, const void *bytes, size_t size, GError **error)
{
  for (size_t done = 0; done < size;)
    {
      const ssize_t written = write (descriptor, (const char *)bytes + done, size - done);
      if (written < 0)
        return flm_fail_errno (error, path, "write");
      done += (size_t)written;
    }
  return true;
}

bool
flm_file_sync_name (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  const int descriptor = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    return flm_fail_errno (error, folder, "open");
  /* EINVAL is a file system's way to say that its folders need no sync.  */
  const bool synced
      = fsync (descriptor) == 0 || errno == EINVAL || flm_fail_errno (error, folder, "sync");
  close (descriptor);
  return synced;
}

bool
flm_draft_write (const char *path, FlmDraftWriter *writer, const void *context, GError **error)
{
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL);
  const int descriptor = flm_temporary_create (draft);
  if (descriptor < 0)
    return flm_fail_errno (error, path, "write");
  const bool written = writer (descriptor, path, context, error)
                       && ((fsync (descriptor) == 0 && g_rename (draft, path) == 0)
                           || flm_fail_errno (error, path, "write"));
  close (descriptor);
  if (!written)
    g_unlink (draft);
  flm_temporary_forget (draft);
  return written && flm_file_sync_name (path, error);
}
