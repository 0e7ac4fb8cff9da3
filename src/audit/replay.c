/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Training again

    Only training shows that weights came from the declared training.  An interval
    is trained from the stored checkpoint before it, or from the seed, and must end
    in the stored one after it.  If every interval does, then by induction the run
    is the declared one.

    Short of that, two intervals of each run are replayed.  One ends at the selected checkpoint,
    which is where false weights would do their work; in a run that diverged, that is the last.  But an author can plant them earlier and
    train on from there, so a seed picks one of the others.  A run with @math{f} false ones among
    those @math{n} survives with probability @math{1 - f / n}, if its author could not know the
    seed.  */

#include "audit/interval.h"

#include <math.h>

#define OTHER_BUILD "a build whose bits this one does not repeat"

#define LEAST_UPDATE_FLOPS 1e7 /* below which an update is no quicker */

static bool
is_small (const FlmExamination *exam)
{
  double flops = 0;
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    flops += exam->runs[i].logged_updates
             * MAX (flm_initial_model_cost (exam, &exam->runs[i].run->spec).update_flops,
                    LEAST_UPDATE_FLOPS);
  return flops < exam->options->small_study;
}

/* The last update of the interval that is always replayed; 0 if none is known.  */
static uint32_t
decisive_update (const FlmRunFacts *facts)
{
  const GArray *checkpoints = facts->audited->checkpoints;
  return facts->audited->divergence
             ? g_array_index (checkpoints, FlmAuditedCheckpoint, checkpoints->len - 1).update
             : facts->best.update;
}

/** Run @math{i} takes draw @math{i} of the seed's generator, whatever the other runs have to choose
    from.  The result is the last update of the interval, or 0 if there is only the selected one.  */

static uint32_t
pick (const FlmExamination *exam, size_t run)
{
  FlmPcg64 generator = flm_pcg64_seed (exam->options->replay_seed);
  for (size_t i = 0; i < run; i++)
    flm_pcg64_next (&generator);
  const GArray *checkpoints = exam->runs[run].audited->checkpoints;
  const uint32_t selected = decisive_update (&exam->runs[run]);
  guint place = (guint)(flm_pcg64_real (&generator) * (checkpoints->len - (selected > 0)));
  for (guint i = 0; i < checkpoints->len; i++)
    {
      const uint32_t update = g_array_index (checkpoints, FlmAuditedCheckpoint, i).update;
      if (update != selected && place-- == 0)
        return update;
    }
  return 0;
}

static const char *
obstacle_to (const FlmRunFacts *facts)
{
  if (flm_traits (&facts->run->spec).is_network && !facts->has_declared_windows)
    return "was not trained on the declared windows";
  return facts->has_other_rounding ? "was trained by " OTHER_BUILD : NULL;
}

static void
replay_run (FlmExaminer examiner, size_t index, uint32_t threads, FlmQueue *queue)
{
  const FlmExamination *exam = examiner.exam;
  const FlmRun *run = exam->runs[index].run;
  FlmAuditedRun *audited = exam->runs[index].audited;
  if (audited->checkpoints->len == 0)
    return;
  const char *obstacle = obstacle_to (&exam->runs[index]);
  if (obstacle)
    {
      flm_replay_omit (examiner.findings, run->name, obstacle);
      return;
    }
  const FlmAuditedCheckpoint *all = &g_array_index (audited->checkpoints, FlmAuditedCheckpoint, 0);
  g_auto (FlmInitialModel) initial = flm_initial_model_make (examiner, &run->spec);
  if (!initial.learner)
    return;
  g_autoptr (GError) error = NULL;
  if (!flm_learner_attach (initial.learner, queue, &error))
    {
      flm_findings_note_failure (examiner.findings, error);
      return;
    }
  const uint32_t selected = decisive_update (&exam->runs[index]), picked = pick (exam, index);
  for (guint i = 0; i < audited->checkpoints->len; i++)
    if ((exam->audit->replay_all || all[i].update == selected || all[i].update == picked)
        && flm_replay_between (examiner, run, &initial, i > 0 ? &all[i - 1] : NULL, &all[i],
                               threads))
      g_array_append_val (audited->replayed, all[i].update);
}

/** The trials are repeated first.  They also show whether this build can replay at all: one from
    other sources may round differently, and that is no fault of the study.  */

static void
compare_trial (FlmExaminer examiner, const FlmRunSpec *spec, const FlmTrialRecord *recorded,
               const FlmTrialRecord *found)
{
  const FlmExamination *exam = examiner.exam;
  const FlmSite site = FLM_SITE (examiner, REPLAY_PREFLIGHT, FLM_IDENTITY_FILE);
  const char *name = recorded->conditions.items[0];
  const bool exact = spec->arithmetic == FLM_ARITHMETIC_EXACT;
  if (exact && !exam->is_same_build
      && !flm_digest_equal (&found->parameters_sha256, &recorded->parameters_sha256))
    {
      flm_findings_omit (site.findings, site.check, "%s was trained by " OTHER_BUILD, name);
      for (size_t i = 0; i < exam->declaration->run_count; i++)
        {
          bool whole;
          if (flm_identity_trial (exam->identity, exam->runs[i].run->condition->name, &whole)
              == recorded)
            exam->runs[i].has_other_rounding = true;
        }
      return;
    }
  g_autofree char *parameters = g_strdup_printf ("trial of %s: parameters_sha256", name);
  g_autofree char *losses = g_strdup_printf ("trial of %s: losses", name);
  if (exact)
    flm_expect_text (site, parameters, found->parameters_sha256.hex,
                     recorded->parameters_sha256.hex);
  flm_expect_within (site, losses, flm_trial_difference (recorded, found),
                     flm_trial_bound (found, spec->arithmetic));
}

/* The preflights come first, and then the other trials.  */
static void
replay_trial (FlmExaminer examiner, size_t index, uint32_t threads)
{
  const FlmIdentity *identity = examiner.exam->identity;
  const bool whole = index < identity->preflight.count;
  const FlmTrialRecord *recorded = whole
                                       ? &identity->preflight.items[index].trial
                                       : &identity->trials.items[index - identity->preflight.count];
  const FlmCondition *first
      = recorded->conditions.count
            ? flm_declaration_condition (examiner.exam->declaration, recorded->conditions.items[0])
            : NULL;
  if (!first
      || (flm_traits (&first->spec).is_network
          && !flm_audit_has_declared_windows (
              &first->spec.training,
              flm_identity_sampler (identity, first->name, first->spec.seed))))
    {
      flm_findings_omit (examiner.findings, FLM_CHECK_REPLAY_PREFLIGHT,
                         "the identity has no sampler of the declared windows");
      return;
    }
  const FlmRunSpec spec = flm_trial_repeated_spec (recorded, &first->spec, whole);
  g_auto (FlmInitialModel) initial = flm_initial_model_make (examiner, &spec);
  g_autoptr (GError) error = NULL;
  g_auto (FlmTrial) trial = { 0 };
  if (!initial.learner)
    return;
  if (!flm_trial_run (&initial.spec, initial.graph, initial.learner->text, threads, &trial, &error))
    {
      flm_expect_success (FLM_SITE (examiner, REPLAY_PREFLIGHT, FLM_IDENTITY_FILE), first->name,
                          "ten updates that can be trained", error);
      return;
    }
  g_auto (FlmArena) arena = { 0 };
  const FlmTrialRecord found = flm_trial_record (&trial, &arena);
  compare_trial (examiner, &spec, recorded, &found);
}

void
flm_check_by_replay (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!exam->tokenizer)
    return;
  exam->audit->replay_all |= is_small (exam);
  const uint64_t memory = flm_initial_model_memory (exam);
  if (exam->identity)
    flm_exam_run_tasks (examiner, exam->identity->preflight.count + exam->identity->trials.count,
                        memory, "trials", replay_trial);
  g_autofree double *updates = g_new (double, exam->declaration->run_count);
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    updates[i]
        = MIN (exam->runs[i].logged_updates,
               exam->audit->replay_all ? INFINITY
                                       : 2.0 * exam->runs[i].run->spec.training.checkpoint_every);
  flm_exam_train_runs (examiner, updates, "replaying", replay_run);
}
