/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and replacing files

    Files are mapped, not copied, so that the kernel can share a token cache among processes and drop
    its pages when memory is short.  Writing is @file{draft.c}'s.  */

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static GBytes *
map_descriptor (int descriptor, const char *path, size_t limit, GError **error)
{
  struct stat status;
  if (fstat (descriptor, &status) != 0)
    flm_error_set_errno (error, path, "read");
  else if (!S_ISREG (status.st_mode))
    g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: not a regular file", path);
  else if ((uintmax_t)status.st_size > limit)
    g_set_error (error, FLM_ERROR, FLM_ERROR_LIMIT, "%s: %jd bytes, but the limit is %zu", path,
                 (intmax_t)status.st_size, limit);
  else
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (GMappedFile) mapped = g_mapped_file_new_from_fd (descriptor, FALSE, &cause);
      if (mapped)
        return g_mapped_file_get_bytes (mapped);
      g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE, "%s: cannot read: %s", path,
                   cause->message);
    }
  return NULL;
}

GBytes *
flm_file_read (const char *path, size_t limit, GError **error)
{
  /* Without O_NONBLOCK, opening a named pipe would wait for a writer.  */
  const int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    {
      flm_error_set_errno (error, path, "read");
      return NULL;
    }
  GBytes *contents = map_descriptor (descriptor, path, limit, error);
  close (descriptor);
  return contents;
}

static bool
write_bytes (int descriptor, const char *path, const void *contents, GError **error)
{
  size_t size = 0;
  const void *bytes = g_bytes_get_data ((GBytes *)contents, &size);
  return flm_draft_put (descriptor, path, bytes, size, error);
}

bool
flm_file_write (const char *path, const void *bytes, size_t size, GError **error)
{
  g_autoptr (GBytes) contents = g_bytes_new_static (bytes, size);
  return flm_draft_write (path, write_bytes, contents, error);
}

bool
flm_folder_make (const char *path, GError **error)
{
  if (g_mkdir_with_parents (path, 0777) != 0)
    return flm_fail_errno (error, path, "make the folder");
  return flm_file_sync_name (path, error);
}

static int
compare_names (const void *first, const void *second)
{
  return strcmp (*(char *const *)first, *(char *const *)second);
}

GPtrArray *
flm_folder_list (const char *path, GError **error)
{
  DIR *folder = opendir (path);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  /* Only errno tells a failure of readdir from the end of the folder.  */
  for (const struct dirent *entry; folder && (errno = 0, entry = readdir (folder));)
    if (strcmp (entry->d_name, ".") != 0 && strcmp (entry->d_name, "..") != 0)
      g_ptr_array_add (names, g_strdup (entry->d_name));
  const bool listed = (folder && errno == 0) || flm_fail_errno (error, path, "list");
  g_clear_pointer (&folder, closedir);
  g_ptr_array_sort (names, compare_names);
  return listed ? g_steal_pointer (&names) : NULL;
}

static int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
              G_GNUC_UNUSED struct FTW *place)
{
  return g_remove (path);
}

bool
flm_folder_remove (const char *path, GError **error)
{
  if (nftw (path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
    return flm_fail_errno (error, path, "remove");
  return true;
}

char *
flm_data_path (const char *name)
{
  const char *root = g_getenv ("FLM_DATADIR");
  return g_build_filename (root ? root : FLM_DATADIR, name, NULL);
}
