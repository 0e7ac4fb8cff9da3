/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Members through libarchive

    Left to choose a format, libarchive takes text that begins with @samp{PK00} for a zip file, and a
    zip file that lost its end for plain bytes.  So the format is told here, by a signature that no
    text bears.  A zip file is read by its directory, which needs the file itself; a tar file is read
    from our decompressor.  */

#include "base/archive.h"

#include "base/decompress.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

enum
{
  TAR_SIGNATURE = 257,
  TAR_HEADER = 512
};

typedef struct
{
  struct archive *archive;
  FlmBuffer *tar; /* NULL for a zip file */
} Archive;

FlmPacking
flm_archive_packing (FlmBuffer *contents)
{
  if (flm_buffer_shows (contents, 0, "PK\3\4", 4) || flm_buffer_shows (contents, 0, "PK\5\6", 4))
    return FLM_PACKING_ZIP;
  if (flm_buffer_need (contents, TAR_HEADER)
      && (flm_buffer_shows (contents, TAR_SIGNATURE, "ustar", sizeof "ustar")
          || flm_buffer_shows (contents, TAR_SIGNATURE, "ustar  ", sizeof "ustar  ")))
    return FLM_PACKING_TAR;
  return FLM_PACKING_NONE;
}

/* libarchive has an errno for a fault of the format too, so only these are the machine's.  */
static void
fail (FlmBuffer *buffer)
{
  const Archive *reader = buffer->state;
  const int number = archive_errno (reader->archive);
  if (reader->tar && reader->tar->failure && reader->tar->failure->code != FLM_ERROR_TRAILING)
    buffer->failure = g_error_copy (reader->tar->failure);
  else if (number == ENOMEM || number == EIO || number == EMFILE || number == ENFILE
           || number == ESTALE)
    g_set_error (&buffer->failure, FLM_ERROR, FLM_ERROR_MACHINE, "cannot read: %s",
                 g_strerror (number));
  else
    g_set_error (&buffer->failure, FLM_ERROR, FLM_ERROR_INPUT, "truncated or damaged: %s",
                 archive_error_string (reader->archive) ?: "the data ends early");
}

static ssize_t
read_tar (G_GNUC_UNUSED struct archive *archive, void *data, const void **block)
{
  FlmBuffer *tar = data;
  if (!flm_buffer_need (tar, 1))
    return tar->failure && tar->failure->code != FLM_ERROR_TRAILING ? ARCHIVE_FATAL : 0;
  const size_t size = tar->held;
  *block = tar->next;
  flm_buffer_take (tar, size);
  return (ssize_t)size;
}

static size_t
read_member (FlmBuffer *buffer, char *into, size_t room)
{
  const Archive *reader = buffer->state;
  const ssize_t size = archive_read_data (reader->archive, into, room);
  if (size < 0)
    fail (buffer);
  return (size_t)MAX (size, 0);
}

static void
free_archive (void *data)
{
  Archive *reader = data;
  archive_read_free (reader->archive);
  g_clear_pointer (&reader->tar, flm_buffer_free);
  g_free (reader);
}

FlmBuffer *
flm_archive_open (const char *path, FlmPacking packing, GError **error)
{
  FlmBuffer *file = packing == FLM_PACKING_TAR ? flm_buffer_open (path, error) : NULL;
  if (packing == FLM_PACKING_TAR && !file)
    return NULL;
  const Archive reader = { archive_read_new (), file ? flm_decompress (file) : NULL };
  FlmBuffer *buffer
      = flm_buffer_new (read_member, g_memdup2 (&reader, sizeof reader), free_archive);
  buffer->ended = true;
  (file ? archive_read_support_format_tar
        : archive_read_support_format_zip_seekable) (reader.archive);
  const int status = file ? archive_read_open (reader.archive, reader.tar, NULL, read_tar, NULL)
                          : archive_read_open_filename (reader.archive, path, FLM_BUFFER_SIZE);
  if (status != ARCHIVE_OK)
    fail (buffer);
  return buffer;
}

const char *
flm_archive_plain_name (const char *name)
{
  return g_str_has_prefix (name, "./") ? name + 2 : name;
}

/** What the Finder adds to an archive does not count as a member.  */

static bool
is_member (struct archive_entry *entry)
{
  const char *name = archive_entry_pathname (entry);
  if (!name || archive_entry_filetype (entry) != AE_IFREG || archive_entry_hardlink (entry))
    return false;
  g_autofree char *base = g_path_get_basename (name);
  return !g_str_has_prefix (base, "._") && strcmp (base, ".DS_Store") != 0;
}

const char *
flm_archive_next (FlmBuffer *archive)
{
  const Archive *reader = archive->state;
  archive->held = 0;
  archive->ended = true;
  while (!archive->failure)
    {
      struct archive_entry *entry;
      const int status = archive_read_next_header (reader->archive, &entry);
      if (status == ARCHIVE_EOF)
        break;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        fail (archive);
      else if (is_member (entry))
        {
          archive->ended = false;
          return flm_archive_plain_name (archive_entry_pathname (entry));
        }
    }
  return NULL;
}
