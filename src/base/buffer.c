/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Filling a buffer

    What is left is moved to the front before more is read, so a signature that straddles two reads
    is seen whole.  */

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

FlmBuffer *
flm_buffer_new (FlmBufferFill *fill, void *state, GDestroyNotify free_state)
{
  FlmBuffer *buffer = g_malloc (sizeof *buffer);
  memset (buffer, 0, offsetof (FlmBuffer, bytes));
  buffer->fill = fill;
  buffer->state = state;
  buffer->free_state = free_state;
  buffer->next = buffer->bytes;
  return buffer;
}

void
flm_buffer_free (FlmBuffer *buffer)
{
  buffer->free_state (buffer->state);
  g_clear_error (&buffer->failure);
  g_free (buffer);
}

static size_t
read_file (FlmBuffer *buffer, char *into, size_t room)
{
  const ssize_t size = read (GPOINTER_TO_INT (buffer->state), into, room);
  const int number = errno;
  if (size < 0)
    g_set_error (&buffer->failure, FLM_ERROR, (int)flm_error_code_of (number), "cannot read: %s",
                 g_strerror (number));
  return (size_t)MAX (size, 0);
}

static void
close_file (void *descriptor)
{
  close (GPOINTER_TO_INT (descriptor));
}

FlmBuffer *
flm_buffer_open (const char *path, GError **error)
{
  const int descriptor = open (path, O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0)
    return flm_buffer_new (read_file, GINT_TO_POINTER (descriptor), close_file);
  flm_error_set_errno (error, path, "read");
  return NULL;
}

bool
flm_buffer_need (FlmBuffer *buffer, size_t count)
{
  while (buffer->held < count && !buffer->ended)
    {
      buffer->next = memmove (buffer->bytes, buffer->next, buffer->held);
      const size_t size
          = buffer->fill (buffer, buffer->bytes + buffer->held, FLM_BUFFER_SIZE - buffer->held);
      buffer->held += size;
      buffer->ended = size == 0 || buffer->failure;
    }
  return buffer->held >= count;
}

void
flm_buffer_take (FlmBuffer *buffer, size_t count)
{
  buffer->next += count;
  buffer->held -= count;
}

bool
flm_buffer_shows (FlmBuffer *buffer, size_t offset, const char *signature, size_t size)
{
  return flm_buffer_need (buffer, offset + size)
         && memcmp (buffer->next + offset, signature, size) == 0;
}
