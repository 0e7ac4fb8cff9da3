/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Printing verdicts

    Evidence quotes the study, and a file's name can hold a line feed followed by
    @samp{ok}.  So whatever is quoted stays on one line.  */

#include "cli/audit/verdicts.h"

#include "base/quote.h"
#include "declaration/declaration.h"

enum
{
  BRIEF_EVIDENCE = 3
};

static void
append_line (GString *text, const char *lead, const char *quoted)
{
  g_autofree char *shown = flm_quote_terminal (quoted, strlen (quoted));
  g_string_append_printf (text, "%s%s\n", lead, g_strdelimit (shown, "\n\t", ' '));
}

static void
append_check (GString *text, const FlmCheck *check, guint most)
{
  const bool failed = check->verdict == FLM_VERDICT_FAIL;
  g_string_append_printf (text, "%-7s  %s (%s)\n",
                          failed ? "FAIL" : flm_verdict_name (check->verdict), check->id,
                          check->rule);
  if (check->verdict != FLM_VERDICT_NOT_RUN)
    append_line (text, failed ? "  not so: " : "  ", check->claim);
  const guint shown = check->verdict == FLM_VERDICT_NOT_RUN ? 0 : MIN (most, check->evidence->len);
  for (guint i = 0; i < shown; i++)
    {
      const FlmEvidence *evidence = check->evidence->pdata[i];
      g_autofree char *place = g_strjoin (": ", evidence->file, evidence->subject, NULL);
      append_line (text, "  ", place);
      append_line (text, "    expected ", evidence->expected);
      append_line (text, "    found    ", evidence->found);
    }
  if (check->differences > shown)
    g_string_append_printf (text, "  and %ju more\n", (uintmax_t)(check->differences - shown));
  if (check->omission)
    append_line (text, failed ? "  not run in full: " : "  ", check->omission);
  g_string_append_c (text, '\n');
}

static void
append_litter (GString *text, const GPtrArray *litter, const char *lead, guint most)
{
  if (litter->len == 0)
    return;
  g_string_append_printf (text, "%sLitter, which is no record and was not read:\n", lead);
  g_autofree char *indent = g_strconcat (lead, "  ", NULL);
  for (guint i = 0; i < MIN (most, litter->len); i++)
    append_line (text, indent, litter->pdata[i]);
  if (litter->len > most)
    g_string_append_printf (text, "%sand %u more\n", indent, litter->len - most);
}

static void
append_summary (GString *text, const FlmAudit *audit, const char *lead, const char *hint)
{
  g_autofree char *counts = g_strdup_printf (
      "%s, level %s: %u checks passed, %u failed, %u not run%s",
      audit->declaration ? audit->declaration->name : "The study", flm_level_name (audit->level),
      flm_audit_count (audit, FLM_VERDICT_PASS), flm_audit_count (audit, FLM_VERDICT_FAIL),
      flm_audit_count (audit, FLM_VERDICT_NOT_RUN), hint);
  append_line (text, lead, counts);
  if (audit->identity_digest.hex[0])
    g_string_append_printf (text, "%sIdentity: %s\n", lead, audit->identity_digest.hex);
  g_string_append_printf (text, "%sOpinion: %s\n", lead, flm_opinion_name (audit->opinion));
  g_autofree char *indent = g_strconcat (lead, "  ", NULL);
  for (guint i = 0; i < audit->reasons->len; i++)
    append_line (text, indent, audit->reasons->pdata[i]);
}

char *
flm_verdicts_text (const FlmAudit *audit, bool all)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < audit->checks->len; i++)
    {
      const FlmCheck *check = &g_array_index (audit->checks, FlmCheck, i);
      if (all || check->verdict == FLM_VERDICT_FAIL)
        append_check (text, check, all ? FLM_EVIDENCE_LIMIT : BRIEF_EVIDENCE);
    }
  append_litter (text, audit->litter, "", all ? G_MAXUINT : BRIEF_EVIDENCE);
  append_summary (text, audit, "", all ? "" : " (-v lists them)");
  return g_string_free (text, FALSE);
}

/* In single quotes, where YAML knows no escape but the doubled quote.  */
static void
append_scalar (GString *text, const char *key, const char *value)
{
  g_autoptr (GString) scalar = g_string_new (value);
  g_string_replace (scalar, "'", "''", 0);
  append_line (text, key, g_string_append_c (g_string_prepend_c (scalar, '\''), '\'')->str);
}

static void
append_test (GString *text, guint number, const FlmCheck *check)
{
  g_string_append_printf (text, "%sok %u - %s (%s)",
                          check->verdict == FLM_VERDICT_FAIL ? "not " : "", number, check->id,
                          check->rule);
  if (check->verdict == FLM_VERDICT_NOT_RUN)
    {
      append_line (text, " # SKIP not run: ", check->omission);
      return;
    }
  g_string_append (text, "\n  ---\n");
  append_scalar (text, "  claim: ", check->claim);
  g_string_append_printf (text, "  comparisons: %ju\n  differences: %ju\n  evidence:\n",
                          (uintmax_t)check->comparisons, (uintmax_t)check->differences);
  for (guint i = 0; i < check->evidence->len; i++)
    {
      const FlmEvidence *evidence = check->evidence->pdata[i];
      append_scalar (text, "    - file: ", evidence->file);
      append_scalar (text, "      subject: ", evidence->subject);
      append_scalar (text, "      expected: ", evidence->expected);
      append_scalar (text, "      found: ", evidence->found);
    }
  g_string_append (text, "  ...\n");
}

char *
flm_verdicts_tap (const FlmAudit *audit)
{
  GString *text = g_string_new (NULL);
  g_string_printf (text, "TAP version 13\n1..%u\n", audit->checks->len);
  for (guint i = 0; i < audit->checks->len; i++)
    append_test (text, i + 1, &g_array_index (audit->checks, FlmCheck, i));
  append_litter (text, audit->litter, "# ", G_MAXUINT);
  append_summary (text, audit, "# ", "");
  return g_string_free (text, FALSE);
}
