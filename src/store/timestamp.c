/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing the request

    A request is DER, and all of it but the digest is constant.  It asks for the authority's
    certificate, so that the answer can be verified with a root alone.  It has no nonce: an identity
    holds its own time, so no earlier answer can be for it.  */

#include "store/timestamp.h"

#include "base/file.h"

#include <errno.h>
#include <glib/gstdio.h>

bool
flm_timestamp_retire (const char *folder, FlmProgress *progress, GError **error)
{
  g_autofree char *request = g_build_filename (folder, FLM_TIMESTAMP_REQUEST, NULL);
  g_autofree char *answer = g_build_filename (folder, FLM_TIMESTAMP_ANSWER, NULL);
  if (g_unlink (request) != 0 && errno != ENOENT)
    return flm_fail_errno (error, request, "remove");
  FlmDigest digest;
  if (!g_file_test (answer, G_FILE_TEST_EXISTS))
    return true;
  if (!flm_digest_file (answer, &digest, error))
    return false;
  g_autofree char *kept = g_strdup_printf ("%s.old-%.8s", answer, digest.hex);
  if (g_rename (answer, kept) != 0)
    return flm_fail_errno (error, answer, "rename");
  flm_progress_say (progress, "The time stamp was for an earlier identity, and is now %s.", kept);
  return true;
}

GString *
flm_timestamp_imprint (const FlmDigest *identity)
{
  GString *bytes = g_string_new (NULL);
  for (const char *digit = identity->hex; *digit; digit += 2)
    g_string_append_c (
        bytes, (char)(16 * g_ascii_xdigit_value (digit[0]) + g_ascii_xdigit_value (digit[1])));
  return bytes;
}

bool
flm_timestamp_request (const char *folder, const FlmDigest *identity, GError **error)
{
  static const char before[]
      = "\x30\x39"                                                     /* TimeStampReq */
        "\x02\x01\x01"                                                 /* version 1 */
        "\x30\x31"                                                     /* messageImprint */
        "\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00" /* SHA-256 */
        "\x04\x20";                                                    /* 32 bytes */
  static const char after[] = "\x01\x01\xff";                          /* certReq */
  g_autoptr (GString) request = flm_timestamp_imprint (identity);
  g_string_append (g_string_prepend_len (request, before, sizeof before - 1), after);
  g_autofree char *path = g_build_filename (folder, FLM_TIMESTAMP_REQUEST, NULL);
  return flm_file_write (path, request->str, request->len, error);
}
