/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Streams

    Text and tables arrive plain, compressed by gzip, xz, zstd or bzip2, or as a member of a zip or tar
    archive, which may be compressed in its turn.  A stream gives their bytes unchanged, whatever the
    file is called, in memory that does not grow with the file.

    Reading ends alike at the end of the data and at an error, so a loop is followed by
    @code{flm_stream_finish}, which tells the two apart:

    @example
    for (FlmSpan block; flm_stream_block (stream, &block);)
      use (block);
    return flm_stream_finish (stream, error);
    @end example  */

#pragma once

#include "base/error.h"

typedef struct FlmStream FlmStream;

/* Bytes that belong to the stream and last until it is next read.  They do not
   end in a NUL.  */
typedef struct
{
  const char *bytes;
  size_t size;
} FlmSpan;

/* MEMBER is NULL for a file that is no archive, or for an archive of one file.
   To read more than LIMIT bytes, counted after expansion, is an error.  */
FlmStream *flm_stream_open (const char *path, const char *member, uint64_t limit, GError **error);

/* The same, but a member that is compressed stays so, as unpacking the archive would leave it.  */
FlmStream *flm_stream_open_stored (const char *path, const char *member, uint64_t limit,
                                   GError **error);
void flm_stream_free (FlmStream *stream);

/* For messages: the path, or "PATH(MEMBER)".  */
const char *flm_stream_name (const FlmStream *stream);

/* The next bytes, at least one.  */
bool flm_stream_block (FlmStream *stream, FlmSpan *block);

/* False if reading has met truncation, damage or the limit.  FLM_ERROR_TRAILING comes only after
   every byte before the trailing ones was given.  */
bool flm_stream_finish (FlmStream *stream, GError **error);

/* A whole stream at once.  A NUL follows the data and is not counted.  */
GBytes *flm_stream_read_all (const char *path, const char *member, uint64_t limit, GError **error);
GBytes *flm_stream_read_stored (const char *path, const char *member, uint64_t limit,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmStream, flm_stream_free)
