/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Running @command{openssl ts}

    Only the signed part of an answer is printed and parsed.  The rest has a status in free text, where
    a forger could spell another time.  */

#include "audit/token.h"

#include "base/yaml.h"

#include <sys/wait.h>

/* OpenSSL's first complaint, without the numbers and paths around it, which vary.  */
static char *
find_reason (const char *complaints)
{
  g_autoptr (GRegex) pattern = g_regex_new (
      ":error:(?:[^:\\n]*:){3}([ -9;-~]*)(?:.*Verify error: ?([ -9;-~]*))?", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match (pattern, complaints, 0, &match)
             ? g_match_info_fetch (match, g_match_info_get_match_count (match) - 1)
             : g_strdup ("openssl gives no reason");
}

/* Its standard output.  If it objects, the error is OBJECTION and its reason.  */
static char *
run_openssl (const char *const *words, const char *objection, GError **error)
{
  g_autofree char *output = NULL, *complaints = NULL;
  g_autoptr (GError) cause = NULL;
  int status = 0;
  if (!g_spawn_sync (NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                     &complaints, &status, &cause)
      || !WIFEXITED (status) || WEXITSTATUS (status) > 1)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE,
                   "cannot run openssl, which checks the time stamp: %s",
                   cause ? cause->message : "it did not end as it should");
      return NULL;
    }
  if (WEXITSTATUS (status) == 0)
    return g_steal_pointer (&output);
  g_autofree char *reason = find_reason (complaints);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: %s", objection, reason);
  return NULL;
}

bool
flm_token_check_roots (const char *roots, GError **error)
{
  g_autofree char *text = NULL;
  return g_file_get_contents (roots, &text, NULL, error)
         && (strstr (text, "CERTIFICATE-----")
             || flm_fail (error, FLM_ERROR_INPUT,
                          "%s: holds no certificate in PEM; 'openssl x509 -in FILE' converts one",
                          roots));
}

/** The digest is printed as a dump of two lines, and the time as in @samp{Jan  2 08:00:00.25 2027
    GMT}.  */

static bool
parse (const char *text, FlmToken *token)
{
  static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
  g_autoptr (GRegex) pattern = g_regex_new (
      "^Hash Algorithm: (.*)\\nMessage data:\\n(?:    0000 - (.{47}).*\\n)?(?:    0010 - (.{47}).*\\n)?"
      "(?:    .*\\n)*Serial number: .*\\n"
      "Time stamp: ([A-Z][a-z]{2}) +(\\d\\d?) (\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d+)? (\\d{4}) GMT$",
      G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (pattern, text, 0, &match))
    return false;
  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  g_autoptr (GString) digits = g_string_append (g_string_new (parts[2]), parts[3]);
  g_string_replace (digits, " ", "", 0);
  g_string_replace (digits, "-", "", 0);
  if (strcmp (parts[1], "sha256") != 0 || !flm_digest_parse (digits->str, &token->digest))
    token->digest = (FlmDigest){ "" };
  const char *month = strstr (months, parts[4]);
  g_autofree char *iso
      = g_strdup_printf ("%s-%02d-%s%sT%sZ", parts[7], month ? (int)(month - months) / 3 + 1 : 0,
                         parts[5][1] ? "" : "0", parts[5], parts[6]);
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (iso, NULL);
  token->time = time ? g_date_time_to_unix (time) : 0;
  return time != NULL;
}

bool
flm_token_read (const char *path, FlmToken *token, GError **error)
{
  g_autofree char *text
      = run_openssl (FLM_WORDS ("openssl", "ts", "-reply", "-in", path, "-token_out", "-text"),
                     "no answer that grants a time stamp", error);
  return text
         && (parse (text, token)
             || flm_fail (error, FLM_ERROR_INPUT, "a token without a valid time"));
}

bool
flm_token_verify (const char *path, const FlmToken *token, const char *roots, GError **error)
{
  g_autofree char *time = g_strdup_printf ("%jd", (intmax_t)token->time);
  g_autofree char *text
      = run_openssl (FLM_WORDS ("openssl", "ts", "-verify", "-in", path, "-digest",
                                token->digest.hex, "-CAfile", roots, "-attime", time),
                     "one that does not verify", error);
  return text != NULL;
}
