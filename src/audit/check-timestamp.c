/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The time stamp

    Anyone can make an authority and have it sign any date.  So a token counts only under a root that the
    auditor names, never under one from the study or the system.  Without a root the check is not run,
    but an answer that does not even hold the identity's digest fails it.

    Certificates are judged as of the token's own time, so that a time stamp outlives them.  */

#include "audit/checks.h"

#include "audit/token.h"
#include "store/timestamp.h"

enum
{
  ANSWER_LIMIT = 1 << 20
};

static void
check_signature (FlmExaminer examiner)
{
  FlmAudit *audit = examiner.exam->audit;
  const char *roots = examiner.exam->options->timestamp_roots;
  const FlmSite site = FLM_SITE (examiner, TIMESTAMP, FLM_TIMESTAMP_ANSWER);
  g_autofree char *path = g_build_filename (audit->folder, FLM_TIMESTAMP_ANSWER, NULL);
  g_autoptr (GError) error = NULL;
  FlmToken token = { 0 };
  flm_token_read (path, &token, &error);
  if (!flm_expect_success (site, "the file", "an authority's answer", error)
      || !flm_expect_text (site, "the stamped SHA-256", audit->identity_digest.hex,
                           token.digest.hex))
    return;
  flm_token_verify (path, &token, roots, &error);
  if (!flm_expect_success (site, "the signature", "one under the given root", error))
    return;
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (token.time);
  audit->timestamp = g_date_time_format (time, "%F %T UTC");
}

void
flm_check_timestamp (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!flm_exam_has (exam, FLM_TIMESTAMP_ANSWER))
    {
      if (exam->options->timestamp_roots)
        flm_findings_omit (examiner.findings, FLM_CHECK_TIMESTAMP, "there is no %s",
                           FLM_TIMESTAMP_ANSWER);
      return;
    }
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) answer = flm_exam_map (examiner, FLM_TIMESTAMP_ANSWER, ANSWER_LIMIT, &error);
  flm_exam_enter (examiner, FLM_TIMESTAMP_ANSWER, answer, 0, error);
  if (!answer || !exam->options->timestamp_roots)
    flm_findings_omit (examiner.findings, FLM_CHECK_TIMESTAMP, "%s",
                       answer ? "no --timestamp-root was given" : "the answer could not be read");
  if (!answer)
    return;
  g_autoptr (GString) imprint = flm_timestamp_imprint (&exam->audit->identity_digest);
  const size_t size = g_bytes_get_size (answer);
  const bool holds
      = size > 0 && memmem (g_bytes_get_data (answer, NULL), size, imprint->str, imprint->len);
  const char *const expected = "an answer to this identity's request";
  if (flm_expect (FLM_SITE (examiner, TIMESTAMP, FLM_TIMESTAMP_ANSWER), "the file", holds, expected,
                  holds ? expected : "a refusal, or the answer to another")
      && exam->options->timestamp_roots)
    check_signature (examiner);
}
