/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and replacing files  */

#include "base/file.h"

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
      g_autoptr (GMappedFile) mapped = g_mapped_file_new_from_fd (descriptor, FALSE, error);
      if (mapped)
        return g_mapped_file_get_bytes (mapped);
      g_prefix_error (error, "%s: ", path);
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

/** GLib syncs the folder too, but keeps quiet when that fails.  */

bool
flm_file_write (const char *path, const void *bytes, size_t size, GError **error)
{
  const GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
  g_autoptr (GError) cause = NULL;
  if (!g_file_set_contents_full (path, size ? bytes : "", (gssize)size, flags, 0666, &cause))
    return flm_fail (error, FLM_ERROR_SYSTEM, "%s: cannot write: %s", path, cause->message);
  return flm_file_sync_name (path, error);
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
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  if (!folder)
    return NULL;
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  for (const char *name; (name = g_dir_read_name (folder));)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  return names;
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
