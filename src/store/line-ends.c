/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Hashing with other line ends

    The file is hashed line by line, so a large source needs no copy.  */

#include "store/line-ends.h"

#include "base/file.h"

enum
{
  LARGEST_TEXT = 1 << 30 /* bytes; it bounds the time that a damaged file can take */
};

/* Whether the SIZE bytes at TEXT have the digest BOUND once every line ends in ENDING.  */
static bool
has_digest_with (const char *text, size_t size, const char *ending, const FlmDigest *bound)
{
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  const char *const end = text + size;
  for (const char *feed; (feed = memchr (text, '\n', (size_t)(end - text))); text = feed + 1)
    {
      flm_hasher_add (hasher, text, (size_t)(feed - text) - (feed > text && feed[-1] == '\r'));
      flm_hasher_add (hasher, ending, strlen (ending));
    }
  flm_hasher_add (hasher, text, (size_t)(end - text));
  const FlmDigest found = flm_hasher_digest (hasher);
  return flm_digest_equal (&found, bound);
}

bool
flm_line_ends_check (const char *path, const FlmDigest *bound, GError **error)
{
  g_autoptr (GBytes) bytes = flm_file_read (path, LARGEST_TEXT, NULL);
  size_t size = 0;
  const char *text = bytes ? g_bytes_get_data (bytes, &size) : NULL;
  if (size == 0 || strcmp (flm_digest_of (bytes).hex, bound->hex) == 0)
    return true;
  if (has_digest_with (text, size, "\n", bound))
    return flm_fail (
        error, FLM_ERROR_INPUT,
        "%s: its line ends were changed to CR LF, as git does under core.autocrlf; it is "
        "otherwise the recorded file.  Clone again with 'git clone -c core.autocrlf=false'; "
        "the line '* -text' in the study's .gitattributes prevents this",
        path);
  return !has_digest_with (text, size, "\r\n", bound)
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "%s: its line ends were changed from CR LF, as git does under core.autocrlf; it is "
             "otherwise the recorded file.  Put the line '* -text' in the study's .gitattributes, "
             "and run 'git add --renormalize .' on the original",
             path);
}
