/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading the result of an audit

    Counts and names that the opinion, the printed verdicts and the report must agree on.  They stand
    apart from the checks, so that a reader of the result calls none of those.  */

#include "audit/audit.h"

#include "declaration/declaration.h"

const char *const flm_level_names[] = { "records", "rescore", "replay", NULL };

void
flm_audit_free (FlmAudit *audit)
{
  g_ptr_array_unref (audit->reasons);
  g_array_unref (audit->checks);
  g_clear_pointer (&audit->declaration, flm_declaration_free);
  json_decref (audit->identity);
  json_decref (audit->card);
  g_ptr_array_unref (audit->runs);
  json_decref (audit->selection);
  json_decref (audit->results);
  g_free (audit->timestamp);
  g_free (audit->folder);
  g_ptr_array_unref (audit->files);
  g_ptr_array_unref (audit->litter);
  g_free (audit);
}

uint32_t
flm_audit_count (const FlmAudit *audit, FlmVerdict verdict)
{
  uint32_t count = 0;
  for (guint i = 0; i < audit->checks->len; i++)
    count += g_array_index (audit->checks, FlmCheck, i).verdict == verdict;
  return count;
}

FlmReplayShare
flm_audit_replay_share (const FlmAudit *audit)
{
  FlmReplayShare share = { 0 };
  for (guint i = 0; i < audit->runs->len; i++)
    {
      const FlmAuditedRun *run = audit->runs->pdata[i];
      share.intervals += run->checkpoints->len + (run->divergence != NULL);
      share.replayed += run->replayed->len + run->divergence_replayed;
      for (guint k = 0; k < run->checkpoints->len; k++)
        share.seconds += g_array_index (run->checkpoints, FlmAuditedCheckpoint, k).seconds;
    }
  return share;
}

const char *
flm_level_name (FlmAuditLevel level)
{
  return flm_level_names[level];
}

const char *
flm_verdict_name (FlmVerdict verdict)
{
  static const char *const names[] = { "pass", "fail", "not run" };
  return names[verdict];
}

const char *
flm_opinion_name (FlmOpinion opinion)
{
  static const char *const names[] = { "clean", "limited", "qualified", "adverse" };
  return names[opinion];
}

/* A document is allowed ten tokens more than it has.  */
double
flm_audit_rescore_bound (double tokens, double documents)
{
  return 1e-5 * (tokens + 10 * documents);
}
