/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The opinion

    The opinion is the worst of these that applies, and its reasons say why.

    @table @asis
    @item adverse
    A check failed.
    @item qualified
    The study is unfinished, a build had uncommitted changes, one split holds much of another's
    text, or the scores were not computed again.
    Or a check of the level was left incomplete, since a forger may prefer a check that cannot run
    to one that fails.  Only the sources may be missing, as an author cannot always pass them on,
    and the root for a time stamp, which then claims nothing.
    @item limited
    Some interval was not chosen for replay.  The scores belong to the checkpoints, but those may
    have learned from any text, the test text too.
    @item clean
    None of that holds.
    @end table  */

#include "audit/checks.h"

#include "corpus/overlap.h"

static void
say (FlmAudit *audit, char *sentence)
{
  g_ptr_array_add (audit->reasons, sentence);
}

static const FlmCheck *
check_of (const FlmAudit *audit, FlmCheckId id)
{
  return &g_array_index (audit->checks, FlmCheck, id);
}

static void
name_failures (FlmAudit *audit)
{
  const uint32_t failed = flm_audit_count (audit, FLM_VERDICT_FAIL);
  GString *sentence = g_string_new (NULL);
  g_string_printf (sentence, "%u of %d checks failed", failed, FLM_CHECK_COUNT);
  uint32_t named = 0;
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    if (check_of (audit, id)->verdict == FLM_VERDICT_FAIL)
      g_string_append_printf (sentence, "%s %s", named++ ? "," : ":", check_of (audit, id)->id);
  say (audit, g_string_free (g_string_append_c (sentence, '.'), FALSE));
}

static void
name_what_is_unfinished (const FlmExamination *exam)
{
  FlmAudit *audit = exam->audit;
  guint complete = 0, due = 0, scored = 0;
  for (guint i = 0; i < audit->runs->len; i++)
    {
      complete += exam->runs[i].audited->complete;
      due += !exam->runs[i].audited->lost && !exam->runs[i].audited->failure;
      scored += exam->runs[i].audited->score != NULL;
    }
  const char *const lead = "The study is unfinished";
  if (!exam->is_prepared)
    say (audit, g_strdup_printf ("%s: it is not prepared.", lead));
  else if (complete < audit->runs->len)
    say (audit,
         g_strdup_printf ("%s: %u of %u runs are complete.", lead, complete, audit->runs->len));
  else if (!audit->selection)
    say (audit, g_strdup_printf ("%s: the selection is not frozen.", lead));
  else if (!audit->results)
    say (audit, g_strdup_printf ("%s: %u of %u runs are scored, and there are no results.", lead,
                                 scored, due));
}

static bool
had_dirty_build (const FlmExamination *exam)
{
  bool dirty = json_is_true (flm_member (exam->audit->identity, "build.dirty"));
  for (guint i = 0; i < exam->audit->runs->len; i++)
    {
      const FlmAuditedRun *run = exam->runs[i].audited;
      dirty |= json_is_true (flm_member (exam->runs[i].adopted_identity.json, "build.dirty"))
               || json_is_true (flm_member (run->score, "build.dirty"));
      for (guint k = 0; k < run->checkpoints->len; k++)
        dirty |= json_is_true (
            flm_member (g_array_index (run->checkpoints, FlmAuditedCheckpoint, k).manifest,
                        "build_change.build.dirty"));
    }
  return dirty;
}

static void
name_overlap (FlmAudit *audit)
{
  for (FlmSplit split = FLM_SPLIT_VALIDATION; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *path
          = g_strconcat ("corpus.splits.", flm_split_names[split], ".overlap.share", NULL);
      const double share = flm_member_number (audit->identity, path);
      if (share >= FLM_OVERLAP_HEAVY)
        say (audit,
             g_strdup_printf ("The training text holds %.0f%% of the %s text, so its scores partly "
                              "measure recall.",
                              100 * MIN (share, 1), flm_split_names[split]));
    }
  if (audit->test_in_validation >= FLM_OVERLAP_HEAVY)
    say (
        audit,
        g_strdup_printf (
            "The validation text holds %.0f%% of the test text, so checkpoints and settings were partly chosen on it.",
            100 * audit->test_in_validation));
}

static void
name_first_omission (FlmAudit *audit)
{
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT && audit->reasons->len == 0; id++)
    {
      const FlmCheck *check = check_of (audit, id);
      if (check->level <= audit->level && check->omission && id != FLM_CHECK_TIMESTAMP
          && id != FLM_CHECK_SOURCE_TEXT && id != FLM_CHECK_SOURCE_GRAPH
          && strcmp (check->omission, flm_catalogue[id].idle) != 0)
        say (audit,
             g_strdup_printf ("The check %s was not run in full: %s.", check->id, check->omission));
    }
}

static void
name_reservations (const FlmExamination *exam)
{
  FlmAudit *audit = exam->audit;
  name_what_is_unfinished (exam);
  if (had_dirty_build (exam))
    say (audit, g_strdup ("A program that made the study was built from sources with uncommitted "
                          "changes."));
  const FlmCheck *rescored = check_of (audit, FLM_CHECK_RESCORE_TEST);
  if (audit->level < FLM_LEVEL_RESCORE)
    say (audit, g_strdup ("Nothing was rescored: the records agree with each other, but only level "
                          "rescore holds the scores to the checkpoints."));
  else if (rescored->verdict != FLM_VERDICT_PASS)
    say (audit, g_strdup_printf ("The test scores were not %srescored: %s.",
                                 rescored->comparisons > 0 ? "all " : "", rescored->omission));
  const FlmCheck *replayed = check_of (audit, FLM_CHECK_REPLAY_CHECKPOINTS);
  if (audit->level == FLM_LEVEL_REPLAY && audit->results && replayed->verdict != FLM_VERDICT_PASS)
    say (audit, g_strdup_printf ("Training was not replayed as asked: %s.", replayed->omission));
  name_first_omission (audit);
  name_overlap (audit);
}

static void
name_replay (const FlmExamination *exam, FlmReplayShare share)
{
  bool exact = true;
  for (guint i = 0; i < exam->audit->runs->len; i++)
    exact &= exam->runs[i].run->spec.arithmetic == FLM_ARITHMETIC_EXACT;
  say (exam->audit,
       g_strdup_printf ("%u of %u intervals (%ju%%) were trained again, and gave %s.",
                        share.replayed, share.intervals,
                        (uintmax_t)100 * share.replayed / share.intervals,
                        exact ? "the same bytes"
                              : "the same parameters within a bound, since the arithmetic "
                                "is cblas"));
}

/** The time is the author's word, and no clock of ours.  */

static void
name_limit (FlmAudit *audit, FlmReplayShare share)
{
  if (share.replayed == 0)
    say (audit,
         g_strdup_printf ("None of the %u intervals was trained again, so the checkpoints are "
                          "not shown to come from the declared training.",
                          share.intervals));
  else
    say (audit,
         g_strdup_printf ("The others are not shown to come from the declared training%s.",
                          audit->replay_seed == 0
                              ? ", and an author can foresee which the default seed leaves out"
                              : ""));
  g_autofree char *time = flm_format_duration (CLAMP (share.seconds, 1, 1e9));
  say (audit,
       g_strdup_printf ("A clean opinion needs 'flm-audit report DIR --replay-all', which adds "
                        "the time of training: about %s as logged, if the runs go one by one.",
                        time));
}

static void
name_failed_runs (FlmAudit *audit)
{
  guint failed = 0;
  for (guint i = 0; i < audit->runs->len; i++)
    failed += ((const FlmAuditedRun *)audit->runs->pdata[i])->failure != NULL;
  if (failed > 0)
    say (audit, g_strdup_printf ("%u of %u runs diverged or ended no better than untrained.",
                                 failed, audit->runs->len));
}

static void
name_scope (const FlmExamination *exam)
{
  FlmAudit *audit = exam->audit;
  const char *sources = check_of (audit, FLM_CHECK_SOURCE_TEXT)->omission;
  if (!sources && exam->graphs->len > 0)
    sources = check_of (audit, FLM_CHECK_SOURCE_GRAPH)->omission;
  if (sources)
    say (audit, g_strdup_printf (
                    "The prepared files are not all shown to come from the declared inputs: %s.",
                    sources));
  if (!audit->anchored && !audit->timestamp)
    say (audit, g_strdup ("No digest was given to hold the identity to."));
}

/* What holds the study to the world outside its folder.  */
static void
name_anchors (FlmAudit *audit)
{
  const FlmCheck *stamp = check_of (audit, FLM_CHECK_TIMESTAMP);
  if (audit->extracts > 0)
    say (audit, g_strdup ("Some sources were at hand only as a bundle's extracts, which are not "
                          "shown to come from the files whose digests the identity binds."));
  if (audit->anchored)
    say (audit, g_strdup ("The identity has the digest that was given."));
  if (audit->timestamp)
    say (audit, g_strdup_printf ("An authority under the given root attests that the identity "
                                 "existed on %s.  That does not show that training came later, or "
                                 "that no other study was tried.",
                                 audit->timestamp));
  else if (strcmp (stamp->omission, flm_catalogue[FLM_CHECK_TIMESTAMP].idle) != 0)
    say (audit, g_strdup_printf ("No time stamp was verified: %s.", stamp->omission));
}

void
flm_form_opinion (const FlmExamination *exam)
{
  FlmAudit *audit = exam->audit;
  if (flm_audit_count (audit, FLM_VERDICT_FAIL) > 0)
    {
      audit->opinion = FLM_OPINION_ADVERSE;
      name_failures (audit);
      return;
    }
  name_reservations (exam);
  const FlmReplayShare share = flm_audit_replay_share (audit);
  audit->opinion = audit->reasons->len > 0            ? FLM_OPINION_QUALIFIED
                   : share.replayed < share.intervals ? FLM_OPINION_LIMITED
                                                      : FLM_OPINION_CLEAN;
  if (audit->opinion != FLM_OPINION_QUALIFIED)
    say (audit, g_strdup ("No check failed, the study is finished, and the reference model "
                          "confirms every test score."));
  name_failed_runs (audit);
  if (share.replayed > 0)
    name_replay (exam, share);
  if (audit->opinion == FLM_OPINION_LIMITED)
    name_limit (audit, share);
  if (audit->opinion != FLM_OPINION_QUALIFIED)
    name_scope (exam);
  name_anchors (audit);
}
