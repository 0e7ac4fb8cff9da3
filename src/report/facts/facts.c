/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The audit's own facts

    Its opinion and reasons, every check with the evidence that it kept, and why any was not run.  */

#include "report/facts.h"

#include "report/facts/parts.h"
#include "report/prose.h"

/* Whether both are digests, whose first digits tell if they are the same.  */
static bool
may_shorten (const FlmEvidence *evidence)
{
  FlmDigest expected, found;
  return evidence->expected && evidence->found && flm_digest_parse (evidence->expected, &expected)
         && flm_digest_parse (evidence->found, &found)
         && (flm_digest_equal (&expected, &found)
             || strncmp (expected.hex, found.hex, FLM_SHORT_DIGEST) != 0);
}

static void
add_evidence (const FlmFacts *facts, const FlmCheck *check)
{
  for (guint i = 0; i < check->evidence->len; i++)
    {
      const FlmEvidence *evidence = check->evidence->pdata[i];
      flm_facts_add (facts, "evidence",
                     json_pack ("{ss ss ss? ss? ss? ss? sb sb}", "check", check->id, "verdict",
                                flm_verdict_name (check->verdict), "file", evidence->file,
                                "subject", evidence->subject, "expected", evidence->expected,
                                "found", evidence->found, "_digests", may_shorten (evidence),
                                "_recomputed",
                                g_str_has_prefix (check->id, "rescore.")
                                    || g_str_has_prefix (check->id, "replay.")));
    }
}

static void
add_checks (const FlmFacts *facts)
{
  g_autoptr (json_t) omissions = json_object ();
  json_t *verdicts = json_object ();
  json_object_set_new (facts->root, "_verdicts", verdicts);
  for (guint i = 0; i < facts->audit->checks->len; i++)
    {
      const FlmCheck *check = &g_array_index (facts->audit->checks, FlmCheck, i);
      flm_facts_add (facts, "checks",
                     json_pack ("{ss ss ss ss sI sI ss ss?}", "check", check->id, "rule",
                                check->rule, "level", flm_level_name (check->level), "verdict",
                                flm_verdict_name (check->verdict), "comparisons",
                                (json_int_t)check->comparisons, "differences",
                                (json_int_t)check->differences, "claim", check->claim, "omission",
                                check->omission));
      add_evidence (facts, check);
      g_autofree char *key = g_strdelimit (g_strdup (check->id), ".", '_');
      json_object_set_new (verdicts, key, json_string (flm_verdict_name (check->verdict)));
      if (check->verdict != FLM_VERDICT_NOT_RUN || !check->omission)
        continue;
      if (!json_object_get (omissions, check->omission))
        json_object_set (omissions, check->omission,
                         flm_facts_add (facts, "_omissions",
                                        json_pack ("{ss s[]}", "why", check->omission, "checks")));
      json_array_append_new (
          json_object_get (json_object_get (omissions, check->omission), "checks"),
          json_string (check->id));
    }
}

static json_t *
describe_audit (const FlmAudit *audit, const char *date)
{
  json_t *reasons = json_array ();
  g_autoptr (GString) joined = g_string_new (NULL);
  for (guint i = 0; i < audit->reasons->len; i++)
    {
      json_array_append_new (reasons, json_string (audit->reasons->pdata[i]));
      g_string_append_printf (joined, "%s%s", i > 0 ? " " : "",
                              (const char *)audit->reasons->pdata[i]);
    }
  g_autofree char *seed = g_strdup_printf ("%ju", (uintmax_t)audit->replay_seed);
  const bool replays = audit->level == FLM_LEVEL_REPLAY;
  return json_pack ("{si ss ss? ss so ss ss sb so? s{si si si si}}", "format", 1, "auditor",
                    "flm-audit " PACKAGE_VERSION, "date", date, "opinion",
                    flm_opinion_name (audit->opinion), "reasons", reasons, "_reasons", joined->str,
                    "level", flm_level_name (audit->level), "anchored", audit->anchored, "replay",
                    replays ? json_pack ("{sb ss}", "all", audit->replay_all, "seed", seed) : NULL,
                    "tally", "checks", (int)audit->checks->len, "passed",
                    (int)flm_audit_count (audit, FLM_VERDICT_PASS), "failed",
                    (int)flm_audit_count (audit, FLM_VERDICT_FAIL), "not_run",
                    (int)flm_audit_count (audit, FLM_VERDICT_NOT_RUN));
}

json_t *
flm_facts_make (const FlmAudit *audit, const char *date)
{
  const FlmFacts facts = { .audit = audit, .root = describe_audit (audit, date) };
  flm_facts_add_records (facts.root, audit, true);
  add_checks (&facts);
  json_object_set_new (facts.root, "timestamp", json_string (audit->timestamp) ?: json_null ());
  for (guint i = 0; i < audit->litter->len; i++)
    flm_facts_add (&facts, "litter",
                   json_pack ("{ss}", "file", (const char *)audit->litter->pdata[i]));
  return facts.root;
}
