/* SPDX-License-Identifier: GPL-3.0-or-later */

/** SHA-256 from libgcrypt

    The library picks the processor's own instructions where it has them.  A hasher is its handle, which
    can be copied, so a running digest can be read without ending it.  */

#include "base/digest.h"

#include "base/file.h"

#include <gcrypt.h>
#include <sys/mman.h>

enum
{
  SLICE = 1 << 23,
  DIGEST_BYTES = 32,
  DIGEST_DIGITS = 2 * DIGEST_BYTES
};

static FlmDigest
in_hexadecimal (const unsigned char *raw)
{
  static const char digits[] = "0123456789abcdef";
  FlmDigest digest = { { 0 } };
  for (size_t i = 0; i < DIGEST_BYTES; i++)
    {
      digest.hex[2 * i] = digits[raw[i] >> 4];
      digest.hex[2 * i + 1] = digits[raw[i] & 15];
    }
  return digest;
}

FlmDigest
flm_digest_bytes (const void *bytes, size_t size)
{
  unsigned char raw[DIGEST_BYTES];
  gcry_md_hash_buffer (GCRY_MD_SHA256, raw, bytes, size);
  return in_hexadecimal (raw);
}

/** Pages that were hashed are given back, or a large file would count as memory in use.  */

bool
flm_digest_file (const char *path, FlmDigest *digest, GError **error)
{
  g_autoptr (GBytes) contents = flm_file_read (path, SIZE_MAX, error);
  if (!contents)
    return false;
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  size_t size = 0;
  const char *bytes = g_bytes_get_data (contents, &size);
  for (size_t done = 0; done < size; done += SLICE)
    {
      const size_t length = MIN (size - done, (size_t)SLICE);
      flm_hasher_add (hasher, bytes + done, length);
      madvise ((void *)(bytes + done), length, MADV_DONTNEED);
    }
  *digest = flm_hasher_digest (hasher);
  return true;
}

bool
flm_digest_equal (const FlmDigest *first, const FlmDigest *second)
{
  return strcmp (first->hex, second->hex) == 0;
}

bool
flm_digest_parse (const char *text, FlmDigest *digest)
{
  if (strspn (text, "0123456789abcdefABCDEF") != DIGEST_DIGITS || text[DIGEST_DIGITS] != '\0')
    return false;
  for (size_t i = 0; i <= DIGEST_DIGITS; i++)
    digest->hex[i] = g_ascii_tolower (text[i]);
  return true;
}

static void
require (gcry_error_t status)
{
  if (status != 0)
    g_error ("SHA-256: %s", gcry_strerror (status));
}

FlmHasher *
flm_hasher_new (void)
{
  FlmHasher *hasher = NULL;
  require (gcry_md_open (&hasher, GCRY_MD_SHA256, 0));
  return hasher;
}

void
flm_hasher_add (FlmHasher *hasher, const void *bytes, size_t size)
{
  gcry_md_write (hasher, bytes, size);
}

FlmDigest
flm_hasher_digest (FlmHasher *hasher)
{
  g_autoptr (FlmHasher) copy = NULL;
  require (gcry_md_copy (&copy, hasher));
  return in_hexadecimal (gcry_md_read (copy, GCRY_MD_SHA256));
}

void
flm_hasher_free (FlmHasher *hasher)
{
  gcry_md_close (hasher);
}

FlmDigest
flm_digest_of (GBytes *bytes)
{
  return flm_digest_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}
