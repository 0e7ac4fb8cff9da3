/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing the bytes of a stream

    A file is first opened as compressed bytes only, and opened again as an archive if those turn
    out to be one.  So a file that is no archive is read once, and may be a pipe.  */

#include "base/stream.h"

#include "base/archive.h"
#include "base/decompress.h"
#include "base/quote.h"

enum
{
  MEMBER_LIMIT = 1 << 20,
  MEMBERS_SHOWN = 20
};

struct FlmStream
{
  FlmBuffer *buffer;
  char *name;
  uint64_t given, limit;
  GError *trailing; /* of the tar file around a member */
};

void
flm_stream_free (FlmStream *stream)
{
  g_clear_pointer (&stream->buffer, flm_buffer_free);
  g_clear_error (&stream->trailing);
  g_free (stream->name);
  g_free (stream);
}

const char *
flm_stream_name (const FlmStream *stream)
{
  return stream->name;
}

static bool
is_too_large (const FlmStream *stream)
{
  return stream->buffer->held > stream->limit - stream->given;
}

bool
flm_stream_block (FlmStream *stream, FlmSpan *block)
{
  FlmBuffer *buffer = stream->buffer;
  /* A decoder finds damage only after it has made bytes of it.  */
  if (!flm_buffer_need (buffer, 1) || is_too_large (stream)
      || (buffer->failure && buffer->failure->code != FLM_ERROR_TRAILING))
    return false;
  *block = (FlmSpan){ buffer->next, buffer->held };
  stream->given += block->size;
  flm_buffer_take (buffer, block->size);
  return true;
}

bool
flm_stream_finish (FlmStream *stream, GError **error)
{
  const FlmBuffer *buffer = stream->buffer;
  const GError *failure = buffer->failure ?: stream->trailing;
  if (is_too_large (stream))
    return flm_fail (error, FLM_ERROR_LIMIT, "%s: holds more than the limit of %ju bytes",
                     stream->name, (uintmax_t)stream->limit);
  if (!failure || (failure->code == FLM_ERROR_TRAILING && (buffer->held > 0 || !buffer->ended)))
    return true;
  return flm_fail (error, failure->code, "%s: %s", stream->name, failure->message);
}

/* The file as one run of bytes, of which the first show its PACKING.  A tar file is read to its end,
   since only there is the checksum of its members.  */
static bool
open_whole (FlmStream *stream, const char *path, FlmPacking *packing, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: a folder, where a file was expected", path);
  FlmBuffer *file = flm_buffer_open (path, error);
  if (!file)
    return false;
  FlmBuffer *whole = stream->buffer = flm_decompress (file);
  *packing = flm_archive_packing (whole);
  if (*packing != FLM_PACKING_NONE && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: an archive cannot be read through a pipe; name its file", path);
  while (*packing == FLM_PACKING_TAR && flm_buffer_need (whole, 1))
    flm_buffer_take (whole, whole->held);
  if (!g_error_matches (whole->failure, FLM_ERROR, FLM_ERROR_TRAILING))
    return !whole->failure || flm_stream_finish (stream, error);
  stream->trailing = g_error_copy (whole->failure);
  return true;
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

/* Moves the stream to MEMBER.  If that is NULL or absent, NAMES gets all that the archive holds.  */
static bool
seek_member (FlmStream *stream, const char *path, FlmPacking packing, const char *member,
             GPtrArray *names, GError **error)
{
  g_clear_pointer (&stream->buffer, flm_buffer_free);
  if (!(stream->buffer = flm_archive_open (path, packing, error)))
    return false;
  for (const char *name; (name = flm_archive_next (stream->buffer));)
    {
      if (member && strcmp (name, flm_archive_plain_name (member)) == 0)
        {
          g_autofree char *shown = flm_quote_terminal (name, strlen (name));
          g_free (stream->name);
          stream->name = g_strdup_printf ("%s(%s)", path, shown);
          return true;
        }
      if (names->len == MEMBER_LIMIT)
        return flm_fail (error, FLM_ERROR_LIMIT, "%s: holds more than the limit of %d files", path,
                         MEMBER_LIMIT);
      g_ptr_array_add (names, g_strdup (name));
    }
  if (stream->buffer->failure)
    return flm_stream_finish (stream, error);
  if (!member && names->len == 1)
    return seek_member (stream, path, packing, names->pdata[0], names, error);
  fail_to_choose (path, member, names, error);
  return false;
}

static FlmStream *
open_stream (const char *path, const char *member, bool stored, uint64_t limit, GError **error)
{
  g_autoptr (FlmStream) stream = g_new (FlmStream, 1);
  *stream = (FlmStream){ .name = g_strdup (path), .limit = limit };
  FlmPacking packing = FLM_PACKING_NONE;
  if (!open_whole (stream, path, &packing, error))
    return NULL;
  if (packing == FLM_PACKING_NONE && member)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                   "%s: not a zip or tar archive, so it has no members", path);
      return NULL;
    }
  if (packing == FLM_PACKING_NONE)
    return g_steal_pointer (&stream);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  if (!seek_member (stream, path, packing, member, names, error))
    return NULL;
  if (!stored)
    stream->buffer = flm_decompress (stream->buffer);
  return g_steal_pointer (&stream);
}

FlmStream *
flm_stream_open (const char *path, const char *member, uint64_t limit, GError **error)
{
  return open_stream (path, member, false, limit, error);
}

FlmStream *
flm_stream_open_stored (const char *path, const char *member, uint64_t limit, GError **error)
{
  return open_stream (path, member, true, limit, error);
}

/* Frees OPENED, which may be NULL.  */
static GBytes *
read_to_end (FlmStream *opened, GError **error)
{
  g_autoptr (FlmStream) stream = opened;
  if (!stream)
    return NULL;
  g_autoptr (GString) all = g_string_new (NULL);
  for (FlmSpan block; flm_stream_block (stream, &block);)
    g_string_append_len (all, block.bytes, (gssize)block.size);
  return flm_stream_finish (stream, error) ? g_string_free_to_bytes (g_steal_pointer (&all)) : NULL;
}

GBytes *
flm_stream_read_all (const char *path, const char *member, uint64_t limit, GError **error)
{
  return read_to_end (flm_stream_open (path, member, limit, error), error);
}

GBytes *
flm_stream_read_stored (const char *path, const char *member, uint64_t limit, GError **error)
{
  return read_to_end (flm_stream_open_stored (path, member, limit, error), error);
}
