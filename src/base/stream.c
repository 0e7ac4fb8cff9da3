/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Unpacking

    Left to choose a format, libarchive takes text that begins with @samp{PK00}
    for a zip file, and a zip file that lost its end for plain bytes.  So a file
    is first opened as compressed bytes only, and opened again as an archive if
    those bear a signature that no text does.  */

#include "base/stream.h"

#include "base/quote.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <zlib.h>

enum
{
  BLOCK_SIZE = 1 << 17,
  MEMBER_LIMIT = 1 << 20,
  MEMBERS_SHOWN = 20
};

typedef enum
{
  PACKING_NONE,
  PACKING_ZIP,
  PACKING_TAR
} Packing;

struct FlmStream
{
  struct archive *archive;
  gzFile file; /* what the archive reads, unless it is a zip file */
  char *name;
  char *input, *output; /* a block before and after expansion */
  size_t held;          /* bytes of the output that are not yet taken */
  uint64_t expanded, limit;
  bool ended;
  GError *failure;
};

static void
fail_too_large (const FlmStream *stream, GError **error)
{
  g_set_error (error, FLM_ERROR, FLM_ERROR_LIMIT, "%s: holds more than the limit of %ju bytes",
               stream->name, (uintmax_t)stream->limit);
}

static void
fail_damaged (const FlmStream *stream, GError **error)
{
  const char *cause = archive_error_string (stream->archive);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: truncated or damaged: %s", stream->name,
               cause ? cause : "the data ends early");
}

/** libarchive does not check a gzip file's checksum, and reads most damaged
    ones as other data.  So zlib comes first, and passes on unchanged whatever
    is not gzip.  */

static ssize_t
read_input (struct archive *archive, void *data, const void **block)
{
  const FlmStream *stream = data;
  *block = stream->input;
  const int size = gzread (stream->file, stream->input, BLOCK_SIZE);
  int status;
  gzerror (stream->file, &status);
  if (status == Z_OK)
    return size;
  archive_set_error (archive, errno, "%s",
                     status == Z_ERRNO       ? g_strerror (errno)
                     : status == Z_BUF_ERROR ? "the gzip data ends early"
                                             : "the gzip data is corrupt");
  return ARCHIVE_FATAL;
}

static FlmStream *
start_reading (const char *path, Packing packing, uint64_t limit, GError **error)
{
  g_autoptr (FlmStream) stream = g_new (FlmStream, 1);
  struct archive *archive = archive_read_new ();
  *stream = (FlmStream){ .archive = archive,
                         .name = g_strdup (path),
                         .input = g_malloc (BLOCK_SIZE),
                         .output = g_malloc (BLOCK_SIZE),
                         .limit = limit };
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_filter_bzip2 (archive);
  if (packing == PACKING_ZIP)
    archive_read_support_format_zip_seekable (archive);
  else if (packing == PACKING_TAR)
    archive_read_support_format_tar (archive);
  else
    {
      archive_read_support_format_raw (archive);
      archive_read_support_format_empty (archive);
    }
  if (packing != PACKING_ZIP && !(stream->file = gzopen (path, "rbe")))
    {
      flm_error_set_errno (error, path, "read");
      return NULL;
    }
  const int status = stream->file ? archive_read_open (archive, stream, NULL, read_input, NULL)
                                  : archive_read_open_filename (archive, path, BLOCK_SIZE);
  if (status == ARCHIVE_OK)
    return g_steal_pointer (&stream);
  fail_damaged (stream, error);
  return NULL;
}

void
flm_stream_free (FlmStream *stream)
{
  archive_read_free (stream->archive);
  g_clear_pointer (&stream->file, gzclose);
  g_clear_error (&stream->failure);
  g_free (stream->input);
  g_free (stream->output);
  g_free (stream->name);
  g_free (stream);
}

/* Fills the output, as far as the data goes.  False once nothing more will come.  */
static bool
expand_more (FlmStream *stream)
{
  if (stream->ended)
    return false;
  const ssize_t size = archive_read_data (stream->archive, stream->output, BLOCK_SIZE);
  if (size < 0)
    fail_damaged (stream, &stream->failure);
  else if ((uint64_t)size > stream->limit - stream->expanded)
    fail_too_large (stream, &stream->failure);
  else
    {
      stream->held = (size_t)size;
      stream->expanded += (uint64_t)size;
    }
  stream->ended = size == 0 || stream->failure;
  return !stream->ended;
}

const char *
flm_stream_name (const FlmStream *stream)
{
  return stream->name;
}

bool
flm_stream_block (FlmStream *stream, FlmSpan *block)
{
  if (stream->held == 0 && !expand_more (stream))
    return false;
  *block = (FlmSpan){ stream->output, stream->held };
  stream->held = 0;
  return true;
}

bool
flm_stream_finish (FlmStream *stream, GError **error)
{
  if (stream->failure)
    g_propagate_error (error, g_error_copy (stream->failure));
  return !stream->failure;
}

static Packing
find_packing (FlmSpan head)
{
  enum
  {
    TAR_SIGNATURE = 257,
    TAR_HEADER = 512
  };
  if (head.size >= 4 && (!memcmp (head.bytes, "PK\3\4", 4) || !memcmp (head.bytes, "PK\5\6", 4)))
    return PACKING_ZIP;
  if (head.size >= TAR_HEADER
      && (!memcmp (head.bytes + TAR_SIGNATURE, "ustar", sizeof "ustar")
          || !memcmp (head.bytes + TAR_SIGNATURE, "ustar  ", sizeof "ustar  ")))
    return PACKING_TAR;
  return PACKING_NONE;
}

/* The file as one run of bytes, of which the first show its PACKING.  A tar file is read to its end,
   since only there is the checksum of its members.  */
static FlmStream *
open_whole (const char *path, uint64_t limit, Packing *packing, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: a folder, where a file was expected",
                   path);
      return NULL;
    }
  g_autoptr (FlmStream) stream = start_reading (path, PACKING_NONE, UINT64_MAX, error);
  if (!stream)
    return NULL;
  struct archive_entry *entry;
  const int status = archive_read_next_header (stream->archive, &entry);
  if (status < ARCHIVE_WARN)
    fail_damaged (stream, &stream->failure);
  stream->ended = status == ARCHIVE_EOF || stream->failure;
  expand_more (stream);
  *packing = find_packing ((FlmSpan){ stream->output, stream->held });
  while (*packing == PACKING_TAR && expand_more (stream))
    continue;
  if (!flm_stream_finish (stream, error))
    return NULL;
  stream->limit = limit;
  if (*packing != PACKING_NONE || stream->expanded <= limit)
    return g_steal_pointer (&stream);
  fail_too_large (stream, error);
  return NULL;
}

static const char *
without_dot (const char *name)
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

/* NULL after the last member, and at a failure.  */
static const char *
next_member (FlmStream *stream)
{
  struct archive_entry *entry;
  int status;
  while ((status = archive_read_next_header (stream->archive, &entry)) == ARCHIVE_OK
         || status == ARCHIVE_WARN)
    if (is_member (entry))
      return without_dot (archive_entry_pathname (entry));
  if (status != ARCHIVE_EOF)
    fail_damaged (stream, &stream->failure);
  return NULL;
}

static GPtrArray *
list_members (const char *path, Packing packing, GError **error)
{
  if (packing == PACKING_NONE)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                   "%s: not a zip or tar archive, so it has no members", path);
      return NULL;
    }
  g_autoptr (FlmStream) stream = start_reading (path, packing, 0, error);
  if (!stream)
    return NULL;
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (const char *name; names->len <= MEMBER_LIMIT && (name = next_member (stream));)
    g_ptr_array_add (names, g_strdup (name));
  if (names->len > MEMBER_LIMIT)
    g_set_error (&stream->failure, FLM_ERROR, FLM_ERROR_LIMIT,
                 "%s: holds more than the limit of %d files", path, MEMBER_LIMIT);
  return flm_stream_finish (stream, error) ? g_steal_pointer (&names) : NULL;
}

static void
fail_to_choose (const char *path, const char *member, const GPtrArray *names, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  if (member)
    g_string_printf (text, "has no member '%s'; it holds", member);
  else
    g_string_assign (text,
                     names->len ? "an archive; unpack it, or name one of its members:" : "holds");
  for (uint32_t i = 0; i < MIN (names->len, (uint32_t)MEMBERS_SHOWN); i++)
    g_string_append_printf (text, "%s '%s'", i ? "," : "", (const char *)names->pdata[i]);
  if (names->len > MEMBERS_SHOWN)
    g_string_append_printf (text, " and %u more", names->len - MEMBERS_SHOWN);
  g_autofree char *shown = flm_quote_terminal (text->str, text->len);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: %s%s", path, shown,
               names->len ? "" : " no file");
}

/* NULL with no error set if there is no such member.  */
static FlmStream *
open_member (const char *path, Packing packing, const char *member, uint64_t limit, GError **error)
{
  g_autoptr (FlmStream) stream = start_reading (path, packing, limit, error);
  if (!stream)
    return NULL;
  for (const char *name; (name = next_member (stream));)
    if (strcmp (name, without_dot (member)) == 0)
      {
        g_autofree char *shown = flm_quote_terminal (name, strlen (name));
        g_free (stream->name);
        stream->name = g_strdup_printf ("%s(%s)", path, shown);
        return g_steal_pointer (&stream);
      }
  flm_stream_finish (stream, error);
  return NULL;
}

FlmStream *
flm_stream_open (const char *path, const char *member, uint64_t limit, GError **error)
{
  Packing packing;
  g_autoptr (FlmStream) whole = open_whole (path, limit, &packing, error);
  if (!whole || (packing == PACKING_NONE && !member))
    return g_steal_pointer (&whole);
  FlmStream *named
      = member && packing != PACKING_NONE ? open_member (path, packing, member, limit, NULL) : NULL;
  if (named)
    return named;
  g_autoptr (GPtrArray) names = list_members (path, packing, error);
  if (names && names->len == 1 && !member)
    return open_member (path, packing, names->pdata[0], limit, error);
  if (names)
    fail_to_choose (path, member, names, error);
  return NULL;
}

GBytes *
flm_stream_read_all (const char *path, const char *member, uint64_t limit, GError **error)
{
  g_autoptr (FlmStream) stream = flm_stream_open (path, member, limit, error);
  if (!stream)
    return NULL;
  g_autoptr (GString) all = g_string_new (NULL);
  for (FlmSpan block; flm_stream_block (stream, &block);)
    g_string_append_len (all, block.bytes, (gssize)block.size);
  return flm_stream_finish (stream, error) ? g_string_free_to_bytes (g_steal_pointer (&all)) : NULL;
}
