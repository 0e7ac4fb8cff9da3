/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a bag from its archive

    Each member is hashed as it is written, and the manifest, which comes last, is then held to those
    digests.  So damage in transit is named as that, and is not taken for a fault of the study.  */

#include "bundle/unpack.h"

#include "base/archive.h"
#include "base/decompress.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/temporary.h"
#include "bundle/bag.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST "manifest-sha256.txt"

enum
{
  NAME_COLUMN = sizeof (FlmDigest) + 1, /* in a line of the manifest */
  MOST_FILES = 1 << 22,
  MOST_DEPTH = 64,
  MOST_EXPANSION = 1000,  /* times the archive's size */
  LEAST_ROOM = 256 << 20, /* bytes that any archive may expand to */
};

typedef struct
{
  const char *path, *folder;
  FlmBuffer *archive;
  char *top;     /* the archive's one folder, with a slash */
  uint64_t room; /* bytes that may yet be written */
  uint32_t files;
  GHashTable *lines; /* that the manifest must have */
} Unpacker;

static FlmBuffer *
open_archive (const char *path, GError **error)
{
  FlmBuffer *file = flm_buffer_open (path, error);
  if (!file)
    return NULL;
  g_autoptr (FlmBuffer) contents = flm_decompress (file);
  const FlmPacking packing = flm_archive_packing (contents);
  if (packing != FLM_PACKING_NONE)
    return flm_archive_open (path, packing, error);
  g_set_error (error, FLM_ERROR, contents->failure ? contents->failure->code : FLM_ERROR_INPUT,
               "%s: %s", path,
               contents->failure ? contents->failure->message
                                 : "neither a study's folder nor a bundle");
  return NULL;
}

bool
flm_bundle_recognize (const char *path)
{
  static const char label[] = "\n" FLM_BUNDLE_LABEL ": ";
  g_autoptr (FlmBuffer) archive = open_archive (path, NULL);
  const char *name = archive ? flm_archive_next (archive) : NULL;
  if (!name || g_strcmp0 (strchr (name, '/'), "/bagit.txt") != 0)
    return false;
  while ((name = flm_archive_next (archive))
         && g_strcmp0 (strchr (name, '/'), "/bag-info.txt") != 0)
    continue;
  flm_buffer_need (archive, FLM_BUFFER_SIZE);
  return memmem (archive->next, archive->held, label, strlen (label)) != NULL;
}

static bool
refuse (const Unpacker *unpacker, const char *cause, const char *name, GError **error)
{
  g_autofree char *shown = g_utf8_make_valid (name, -1);
  return flm_fail (error, FLM_ERROR_INPUT, "%s: not a sound bundle: %s %.200s", unpacker->path,
                   cause, shown);
}

/* Creates the file NAME and the folders above it.  Its path is left in PATH.  */
static bool
create (const Unpacker *unpacker, const char *name, GString *path, int *descriptor, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", 0);
  for (char **part = parts; *part; part++)
    {
      if (!**part || strcmp (*part, ".") == 0 || strcmp (*part, "..") == 0
          || part - parts == MOST_DEPTH)
        return refuse (unpacker, "it has the name", name, error);
      g_string_append_printf (path, "/%s", *part);
      if (part[1] && g_file_test (path->str, G_FILE_TEST_IS_DIR))
        continue;
      flm_temporary_add (path->str);
      if (part[1]
              ? mkdir (path->str, 0700) != 0
              : (*descriptor = open (path->str, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) < 0)
        return errno == EEXIST ? refuse (unpacker, "it repeats", name, error)
                               : flm_fail_errno (error, path->str, "write");
    }
  return *parts || refuse (unpacker, "it has the name", unpacker->top, error);
}

static bool
unpack_member (Unpacker *unpacker, const char *name, GError **error)
{
  g_autoptr (GString) path = g_string_new (unpacker->folder);
  int descriptor = -1;
  if (!create (unpacker, name, path, &descriptor, error))
    return false;
  g_autofree char *escaped = flm_bag_escape (name);
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  FlmBuffer *archive = unpacker->archive;
  bool written = true;
  for (; written && flm_buffer_need (archive, 1); flm_buffer_take (archive, archive->held))
    {
      written = archive->held <= unpacker->room
                    ? flm_draft_put (descriptor, path->str, archive->next, archive->held, error)
                    : flm_fail (error, FLM_ERROR_LIMIT,
                                "%s: expands to over %d times its size; if you trust it, unpack it",
                                unpacker->path, MOST_EXPANSION);
      unpacker->room -= MIN (archive->held, unpacker->room);
      flm_hasher_add (hasher, archive->next, archive->held);
    }
  if (close (descriptor) != 0 && written)
    return flm_fail_errno (error, path->str, "write");
  const FlmDigest digest = flm_hasher_digest (hasher);
  if (g_str_has_prefix (escaped, "data/"))
    g_hash_table_add (unpacker->lines, g_strconcat (digest.hex, "  ", escaped, NULL));
  return written;
}

static bool
unpack_members (Unpacker *unpacker, GError **error)
{
  for (const char *name; (name = flm_archive_next (unpacker->archive));)
    {
      if (!unpacker->top)
        unpacker->top = g_strdup_printf ("%.*s/", (int)strcspn (name, "/"), name);
      if (!g_str_has_prefix (name, unpacker->top))
        return refuse (unpacker, "its one folder does not hold", name, error);
      if (++unpacker->files > MOST_FILES)
        return flm_fail (error, FLM_ERROR_LIMIT, "%s: holds more than the limit of %d files",
                         unpacker->path, MOST_FILES);
      if (!unpack_member (unpacker, name + strlen (unpacker->top), error))
        return false;
    }
  const GError *failure = unpacker->archive->failure;
  return !failure || flm_fail (error, failure->code, "%s: %s", unpacker->path, failure->message);
}

static gboolean
is_any (G_GNUC_UNUSED void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
  return TRUE;
}

/** libarchive composes the accents in a name as it reads, and cannot be told not to.  The study's
    digests cover the name as it was, so such a file is moved to where the manifest has it.  */

static bool
restore_name (const Unpacker *unpacker, const char *line, GError **error)
{
  g_autofree char *composed = g_utf8_normalize (line, -1, G_NORMALIZE_NFC);
  if (!composed || !g_hash_table_remove (unpacker->lines, composed))
    return refuse (unpacker, "its manifest has another digest for, or it lacks,",
                   strlen (line) > NAME_COLUMN ? line + NAME_COLUMN : line, error);
  g_autofree char *name = g_uri_unescape_string (line + NAME_COLUMN, NULL);
  g_autofree char *given = g_uri_unescape_string (composed + NAME_COLUMN, NULL);
  g_autofree char *from = g_build_filename (unpacker->folder, given, NULL);
  g_autoptr (GString) to = g_string_new (unpacker->folder);
  int descriptor = -1;
  if (!create (unpacker, name, to, &descriptor, error))
    return false;
  close (descriptor);
  if (rename (from, to->str) != 0)
    return flm_fail_errno (error, to->str, "write");
  do /* The folders that this has emptied go too.  */
    *strrchr (from, '/') = '\0';
  while (rmdir (from) == 0);
  return true;
}

static bool
check_manifest (const Unpacker *unpacker, GError **error)
{
  g_autofree char *path = g_build_filename (unpacker->folder, MANIFEST, NULL), *text = NULL;
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return refuse (unpacker, "it lacks", MANIFEST, error);
  if (!g_file_get_contents (path, &text, NULL, error))
    return false;
  for (char *rest = text, *line; (line = strsep (&rest, "\n"));)
    if (*line && !g_hash_table_remove (unpacker->lines, line)
        && !restore_name (unpacker, line, error))
      return false;
  const char *unlisted = g_hash_table_find (unpacker->lines, is_any, NULL);
  return !unlisted
         || refuse (unpacker, "its manifest does not list", unlisted + NAME_COLUMN, error);
}

FlmUnpacked *
flm_bundle_unpack (const char *path, GError **error)
{
  struct stat status = { 0 };
  g_autoptr (FlmBuffer) archive = open_archive (path, error);
  g_autoptr (FlmUnpacked) folder = archive ? g_dir_make_tmp ("flm-bundle-XXXXXX", error) : NULL;
  if (!folder)
    return NULL;
  flm_temporary_add (folder);
  stat (path, &status);
  g_autoptr (GHashTable) lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Unpacker unpacker
      = { path, folder, archive, .lines = lines,
          .room = MAX ((uint64_t)status.st_size * MOST_EXPANSION, (uint64_t)LEAST_ROOM) };
  const bool sound = unpack_members (&unpacker, error) && check_manifest (&unpacker, error);
  g_free (unpacker.top);
  return sound ? g_steal_pointer (&folder) : NULL;
}

void
flm_unpacked_free (FlmUnpacked *folder)
{
  flm_folder_remove (folder, NULL);
  flm_temporary_forget (folder);
  g_free (folder);
}
