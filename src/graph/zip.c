/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and writing zip files

    Memory is taken as data arrives, never on the word of a header.  The records written are those
    of PKWARE's APPNOTE, section 4.3, with the values that release 1.0 gave them.  */

#include "graph/zip.h"

#include "base/draft.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <gcrypt.h>
#include <unistd.h>

typedef struct archive ZipReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZipReader, archive_read_free)

static const char suffix[] = ".npy";

static bool
fail_damaged (ZipReader *zip, GError **error)
{
  const char *cause = archive_error_string (zip);
  g_autofree char *line = g_strchomp (g_strdup (cause ? cause : "the data ends early"));
  return flm_fail (error, FLM_ERROR_INPUT, "damaged, or no NumPy .npz file: %s", line);
}

static bool
read_member (ZipReader *zip, uint32_t limit, GByteArray *bytes, GError **error)
{
  uint8_t block[1 << 16];
  for (ssize_t size; (size = archive_read_data (zip, block, sizeof block)) != 0;)
    {
      if (size < 0)
        return fail_damaged (zip, error);
      if ((size_t)size > limit - bytes->len)
        return flm_fail (error, FLM_ERROR_LIMIT, "it is longer than the limit of %u bytes", limit);
      g_byte_array_append (bytes, block, (guint)size);
    }
  return true;
}

static bool
read_members (ZipReader *zip, FlmZipWanted *wanted, uint32_t limit, GHashTable *arrays,
              GPtrArray *names, GError **error)
{
  struct archive_entry *entry;
  for (int status; (status = archive_read_next_header (zip, &entry)) != ARCHIVE_EOF;)
    {
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return fail_damaged (zip, error);
      const char *path = archive_entry_pathname (entry);
      if (!path || !g_str_has_suffix (path, suffix))
        continue;
      g_autofree char *name = g_strndup (path, strlen (path) - strlen (suffix));
      if (!wanted (name))
        continue;
      g_autoptr (GByteArray) bytes = g_byte_array_new ();
      if (g_hash_table_contains (arrays, name)
              ? flm_fail (error, FLM_ERROR_INPUT, "it is in the file twice")
              : read_member (zip, limit, bytes, error))
        {
          if (names)
            g_ptr_array_add (names, name);
          g_hash_table_insert (arrays, g_steal_pointer (&name), g_steal_pointer (&bytes));
          continue;
        }
      g_prefix_error (error, "array '%.60s': ", name);
      return false;
    }
  return true;
}

GHashTable *
flm_zip_read (GBytes *file, FlmZipWanted *wanted, uint32_t limit, GPtrArray *names, GError **error)
{
  g_autoptr (GHashTable) arrays
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_byte_array_unref);
  g_autoptr (ZipReader) zip = archive_read_new ();
  archive_read_support_format_zip_seekable (zip);
  const bool read
      = archive_read_open_memory (zip, g_bytes_get_data (file, NULL), g_bytes_get_size (file))
                == ARCHIVE_OK
            ? read_members (zip, wanted, limit, arrays, names, error)
            : fail_damaged (zip, error);
  return read ? g_steal_pointer (&arrays) : NULL;
}

enum
{
  PLAIN_VERSION = 10,
  ZIP64_VERSION = 45,
  MADE_ON_UNIX = 3 << 8,
  HAS_DESCRIPTOR = 8,
  FIRST_DATE = 0x21, /* 1 January 1980 */
  FILE_MODE = 0100644,
  OFFSET_FIELD_SIZE = 12
};

/* Extra fields that say: no times, and the owner 0:0.  */
static const char extra[] = "UT\1\0\0ux\13\0\1\4\0\0\0\0\4\0\0\0\0";

/* Appends a little-endian field for each digit of WIDTHS, which gives its bytes.  */
static void
put_fields (GString *record, const char *widths, const uint64_t *values)
{
  for (; *widths; widths++, values++)
    for (int i = 0; i < *widths - '0'; i++)
      g_string_append_c (record, (char)(*values >> 8 * i));
}

#define PUT(record, widths, ...) put_fields (record, widths, (const uint64_t[]){ __VA_ARGS__ })

static uint32_t
checksum (const FlmZipMember *member)
{
  const gcry_buffer_t parts[] = { { .len = member->header->len, .data = member->header->str },
                                  { .len = member->size, .data = (void *)member->data } };
  uint32_t sum = 0;
  if (gcry_md_hash_buffers (GCRY_MD_CRC32, 0, &sum, parts, member->size > 0 ? 2 : 1) != 0)
    g_error ("libgcrypt gives no CRC-32");
  return GUINT32_FROM_BE (sum);
}

typedef struct
{
  int descriptor;
  uint64_t offset;
  GString *directory;
} Writer;

static bool
write_bytes (Writer *writer, const char *bytes, size_t size)
{
  writer->offset += size;
  for (size_t done = 0; done < size;)
    {
      const ssize_t count = write (writer->descriptor, bytes + done, size - done);
      if (count < 0 && errno != EINTR)
        return false;
      done += (size_t)MAX (count, 0);
    }
  return true;
}

/** Past 4 GiB an offset moves to a field of the Zip64 extension.  */

static bool
write_member (Writer *writer, const FlmZipMember *member)
{
  g_autofree char *name = g_strconcat (member->name, suffix, NULL);
  const uint64_t size = member->header->len + member->size, sum = checksum (member);
  const bool far = writer->offset >= UINT32_MAX;
  const uint64_t version = far ? ZIP64_VERSION : PLAIN_VERSION, extra_size = sizeof extra - 1;
  if (size >= UINT32_MAX)
    {
      errno = EFBIG;
      return false;
    }

  PUT (writer->directory, "42222224442222244", 0x02014b50, MADE_ON_UNIX | version, version,
       HAS_DESCRIPTOR, 0, 0, FIRST_DATE, sum, size, size, strlen (name),
       extra_size + (far ? OFFSET_FIELD_SIZE : 0), 0, 0, 0, (uint64_t)FILE_MODE << 16,
       MIN (writer->offset, UINT32_MAX));
  g_string_append_len (g_string_append (writer->directory, name), extra, sizeof extra - 1);
  if (far)
    PUT (writer->directory, "228", 1, 8, writer->offset);

  g_autoptr (GString) before = g_string_new (NULL);
  g_autoptr (GString) after = g_string_new (NULL);
  PUT (before, "42222244422", 0x04034b50, version, HAS_DESCRIPTOR, 0, 0, FIRST_DATE, 0, size, size,
       strlen (name), extra_size);
  g_string_append_len (g_string_append (before, name), extra, sizeof extra - 1);
  g_string_append_len (before, member->header->str, (gssize)member->header->len);
  PUT (after, "4444", 0x08074b50, sum, size, size);
  return write_bytes (writer, before->str, before->len)
         && write_bytes (writer, member->data, member->size)
         && write_bytes (writer, after->str, after->len);
}

static bool
write_directory (Writer *writer, size_t count)
{
  GString *record = writer->directory;
  const uint64_t size = record->len, start = writer->offset;
  if (start >= UINT32_MAX)
    {
      PUT (record, "4822448888", 0x06064b50, 44, ZIP64_VERSION, ZIP64_VERSION, 0, 0, count, count,
           size, start);
      PUT (record, "4484", 0x07064b50, 0, start + size, 1);
    }
  PUT (record, "42222442", 0x06054b50, 0, 0, count, count, size, MIN (start, UINT32_MAX), 0);
  return write_bytes (writer, record->str, record->len);
}

typedef struct
{
  const FlmZipMember *members;
  size_t count;
} Contents;

static bool
write_archive (int descriptor, const char *path, const void *context, GError **error)
{
  const Contents *contents = context;
  g_autoptr (GString) directory = g_string_new (NULL);
  Writer writer = { descriptor, 0, directory };
  for (size_t i = 0; i < contents->count; i++)
    if (!write_member (&writer, &contents->members[i]))
      return flm_fail_errno (error, path, "write");
  return write_directory (&writer, contents->count) || flm_fail_errno (error, path, "write");
}

bool
flm_zip_write (const char *path, const FlmZipMember *members, size_t count, GError **error)
{
  return flm_draft_write (path, write_archive, &(Contents){ members, count }, error);
}
