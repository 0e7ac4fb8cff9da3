/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Buffered sources

    A stream is a chain of buffers, each filled from the one below: a file, its decompressor, a
    member of the archive that this yields, the member's decompressor.  A buffer can be looked into
    without taking from it, which is how the next link is chosen, even on a pipe.  */

#pragma once

#include "base/error.h"

enum
{
  FLM_BUFFER_SIZE = 1 << 17
};

typedef struct FlmBuffer FlmBuffer;

/* Puts up to ROOM bytes at INTO and gives their number.  The data ends when it gives none, and
   after those that it gives if it sets the buffer's failure.  */
typedef size_t FlmBufferFill (FlmBuffer *buffer, char *into, size_t room);

struct FlmBuffer
{
  FlmBufferFill *fill;
  void *state;
  GDestroyNotify free_state;

  const char *next; /* the bytes not yet taken */
  size_t held;
  bool ended;
  GError *failure; /* its message does not name the file */
  char bytes[FLM_BUFFER_SIZE];
};

FlmBuffer *flm_buffer_new (FlmBufferFill *fill, void *state, GDestroyNotify free_state);
FlmBuffer *flm_buffer_open (const char *path, GError **error);
void flm_buffer_free (FlmBuffer *buffer);

/* Fills the buffer until it holds COUNT bytes, at most its size.  False if the data ends first.  */
bool flm_buffer_need (FlmBuffer *buffer, size_t count);
void flm_buffer_take (FlmBuffer *buffer, size_t count);

/* Whether the SIZE bytes of SIGNATURE stand OFFSET bytes ahead.  */
bool flm_buffer_shows (FlmBuffer *buffer, size_t offset, const char *signature, size_t size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmBuffer, flm_buffer_free)
