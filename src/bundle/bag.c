/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing a bag

    The archive holds one folder.  Its entries come in a fixed order, with a fixed owner, mode and time:
    the declaration @file{bagit.txt}, the payload by name, the description, and the two manifests.  */

#include "bundle/bag.h"

#include "base/digest.h"
#include "base/draft.h"
#include "base/file.h"
#include "base/stream.h"
#include "corpus/documents.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct
{
  const char *ending;
  int format, filter;
  const char *options;
} Kind;

static const Kind kinds[] = {
  { ".tar", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_NONE, "" },
  { ".tar.gz", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_GZIP, "gzip:!timestamp" },
  { ".tgz", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_GZIP, "gzip:!timestamp" },
  { ".tar.xz", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_XZ, "" },
  { ".tar.zst", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_ZSTD, "" },
  { ".zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, "zip:hdrcharset=UTF-8" },
};

typedef struct
{
  const FlmBag *bag;
  const char *path;
  struct archive *archive;
} Writer;

static void
clear_payload (void *data)
{
  FlmPayload *file = data;
  g_free (file->name);
  g_free (file->path);
  g_free (file->member);
  g_bytes_unref (file->bytes);
}

GArray *
flm_payload_new (void)
{
  GArray *payload = g_array_new (FALSE, FALSE, sizeof (FlmPayload));
  g_array_set_clear_func (payload, clear_payload);
  return payload;
}

void
flm_payload_add (GArray *payload, const char *name, const char *path, const char *member)
{
  const FlmPayload file = { g_strdup (name), g_strdup (path), g_strdup (member), NULL };
  g_array_append_val (payload, file);
}

void
flm_payload_add_bytes (GArray *payload, const char *name, GBytes *bytes)
{
  const FlmPayload file = { .name = g_strdup (name), .bytes = g_bytes_ref (bytes) };
  g_array_append_val (payload, file);
}

static const Kind *
find_kind (const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autoptr (GString) endings = g_string_new (NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      if (g_str_has_suffix (lower, kinds[i].ending))
        return &kinds[i];
      g_string_append_printf (endings, " %s", kinds[i].ending);
    }
  g_set_error (error, FLM_ERROR, FLM_ERROR_USAGE, "%s: the name must end in one of%s", path,
               endings->str);
  return NULL;
}

bool
flm_bag_check_name (const char *path, GError **error)
{
  return find_kind (path, error) != NULL;
}

char *
flm_bag_stem (const char *path)
{
  const Kind *kind = find_kind (path, NULL);
  return g_strndup (path, strlen (path) - (kind ? strlen (kind->ending) : 0));
}

char *
flm_bag_escape (const char *name)
{
  GString *escaped = g_string_new (name);
  g_string_replace (escaped, "%", "%25", 0);
  g_string_replace (escaped, "\n", "%0A", 0);
  g_string_replace (escaped, "\r", "%0D", 0);
  return g_string_free (escaped, FALSE);
}

static bool
fail_to_write (const Writer *writer, GError **error)
{
  const int number = archive_errno (writer->archive);
  return flm_fail (error, FLM_ERROR_MACHINE, "%s: cannot write: %s", writer->path,
                   number > 0 ? g_strerror (number) : archive_error_string (writer->archive));
}

/* Adds the file NAME to the archive, and its line to MANIFEST, if there is one.  */
static bool
put (const Writer *writer, const char *name, const char *bytes, size_t size, GString *manifest,
     GError **error)
{
  if (!g_utf8_validate (name, -1, NULL))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: a name in a bag must be UTF-8", name);
  g_autofree char *whole = g_strjoin ("/", writer->bag->name, name, NULL);
  struct archive_entry *entry = archive_entry_new ();
  /* The locale is UTF-8.  Given the name as UTF-8, libarchive would compose its accents.  */
  archive_entry_set_pathname (entry, whole);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_entry_set_mtime (entry, (time_t)writer->bag->time, 0);
  archive_entry_set_size (entry, (la_int64_t)size);
  const int status = archive_write_header (writer->archive, entry);
  archive_entry_free (entry);
  if (status != ARCHIVE_OK)
    return fail_to_write (writer, error);
  for (size_t done = 0; done < size;)
    {
      const ssize_t written = archive_write_data (writer->archive, bytes + done, size - done);
      if (written <= 0)
        return fail_to_write (writer, error);
      done += (size_t)written;
    }
  if (manifest)
    {
      g_autofree char *escaped = flm_bag_escape (name);
      const FlmDigest digest = flm_digest_bytes (bytes, size);
      g_string_append_printf (manifest, "%s  %s\n", digest.hex, escaped);
    }
  return true;
}

static int
compare_payloads (const void *first, const void *second)
{
  return strcmp (((const FlmPayload *)first)->name, ((const FlmPayload *)second)->name);
}

static bool
put_payload (const Writer *writer, GString *manifest, GString *info, GError **error)
{
  GArray *payload = writer->bag->payload;
  g_array_sort (payload, compare_payloads);
  uint64_t octets = 0, files = 0;
  for (uint32_t i = 0; i < payload->len; i++)
    {
      const FlmPayload *file = &g_array_index (payload, FlmPayload, i);
      if (i > 0 && compare_payloads (file - 1, file) == 0)
        continue;
      g_autoptr (GBytes) bytes = file->bytes    ? g_bytes_ref (file->bytes)
                                 : file->member ? flm_stream_read_stored (file->path, file->member,
                                                                          FLM_TEXT_LIMIT, error)
                                                : flm_file_read (file->path, SIZE_MAX, error);
      g_autofree char *name = g_strconcat ("data/", file->name, NULL);
      if (!bytes
          || !put (writer, name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), manifest,
                   error))
        return false;
      octets += g_bytes_get_size (bytes);
      files++;
    }
  g_string_append_printf (info, "Payload-Oxum: %ju.%ju\n", (uintmax_t)octets, (uintmax_t)files);
  return true;
}

/** A value stays on its label's line, so that none can pose as another label.
    The manifests come last, and hold the digests of the very bytes written.  */

static bool
put_bag (const Writer *writer, GError **error)
{
  static const char declaration[] = "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n";
  g_autoptr (GString) info = g_string_new (NULL);
  for (const char *const *pair = writer->bag->info; *pair; pair += 2)
    {
      g_autofree char *value = g_strstrip (g_strdelimit (g_strdup (pair[1]), "\r\n", ' '));
      g_string_append_printf (info, "%s: %s\n", pair[0], value);
    }
  g_autoptr (GString) manifest = g_string_new (NULL);
  g_autoptr (GString) tags = g_string_new (NULL);
  return put (writer, "bagit.txt", declaration, strlen (declaration), tags, error)
         && put_payload (writer, manifest, info, error)
         && put (writer, "bag-info.txt", info->str, info->len, tags, error)
         && put (writer, "manifest-sha256.txt", manifest->str, manifest->len, tags, error)
         && put (writer, "tagmanifest-sha256.txt", tags->str, tags->len, NULL, error);
}

static bool
write_archive (int descriptor, const char *path, const void *bag, GError **error)
{
  const Kind *kind = find_kind (path, error);
  if (!kind)
    return false;
  const Writer writer = { bag, path, archive_write_new () };
  const bool opened = archive_write_set_format (writer.archive, kind->format) == ARCHIVE_OK
                      && archive_write_add_filter (writer.archive, kind->filter) == ARCHIVE_OK
                      && archive_write_set_options (writer.archive, kind->options) == ARCHIVE_OK
                      && archive_write_open_fd (writer.archive, descriptor) == ARCHIVE_OK;
  const bool written
      = (opened || fail_to_write (&writer, error)) && put_bag (&writer, error)
        && (archive_write_close (writer.archive) == ARCHIVE_OK || fail_to_write (&writer, error));
  archive_write_free (writer.archive);
  return written;
}

bool
flm_bag_write (const FlmBag *bag, const char *path, GError **error)
{
  return flm_draft_write (path, write_archive, bag, error);
}
