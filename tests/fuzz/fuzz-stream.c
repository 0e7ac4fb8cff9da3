/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The input is read as a file, and as an archive with the member "a".  */

#include "base/stream.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  enum
  {
    LIMIT = 1 << 19
  };
  const int file = memfd_create ("input", 0);
  g_assert_true (write (file, data, size) == (ssize_t)size);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  for (int named = 0; named < 2; named++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GBytes) bytes = flm_stream_read_all (path, named ? "a" : NULL, LIMIT, &error);
      g_assert_true (!bytes != !error);
      g_assert_true (!bytes || g_bytes_get_size (bytes) <= LIMIT);
    }
  close (file);
  return 0;
}
