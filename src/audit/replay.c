/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Training again

    Only training shows that weights came from the declared training.  An interval
    is trained from the stored checkpoint before it, or from the seed, and must end
    in the stored one after it.  If every interval does, then by induction the run
    is the declared one.  A run with @math{f} false intervals of @math{n} survives
    one pick with probability @math{1 - f / n}, provided that its author could not
    know the seed of the pick.  */

#include "audit/interval.h"

#include "model/ngram.h"
#include "study/preflight.h"

#define OTHER_BUILD "a build whose bits this one does not repeat"

static bool
count_again (FlmExaminer examiner, const FlmRun *run, const FlmSpecimen *specimen,
             const FlmAuditedCheckpoint *checkpoint)
{
  const FlmExamination *exam = examiner.exam;
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) stored
      = flm_exam_checkpoint_again (examiner, run, specimen, checkpoint, &metadata);
  if (!stored)
    return false;
  g_autoptr (GPtrArray) text = flm_tokens_decode (exam->tokens[FLM_SPLIT_TRAIN], exam->tokenizer);
  g_autoptr (GPtrArray) held_out
      = flm_tokens_decode (exam->tokens[FLM_SPLIT_VALIDATION], exam->tokenizer);
  g_autoptr (FlmNgram) model
      = flm_ngram_count ((GBytes **)text->pdata, text->len, specimen->blueprint.ngram.context);
  flm_ngram_choose_strength (model, (GBytes **)held_out->pdata, held_out->len,
                             exam->declaration->validation_tokens);
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, checkpoint->update);
  flm_replay_expect_bytes (FLM_SITE (examiner, REPLAY_CHECKPOINTS, name),
                           (const FlmTensors *[]){ flm_ngram_tensors (model), NULL }, metadata,
                           stored, &checkpoint->checkpoint_digest);
  return true;
}

/** Run @math{i} takes draw @math{i} of the seed's generator, whatever the other
    runs have to choose from.  */

static guint
pick (const FlmAuditOptions *options, size_t run, guint intervals)
{
  FlmPcg64 generator = flm_pcg64_seed (options->replay_seed);
  for (size_t i = 0; i < run; i++)
    flm_pcg64_next (&generator);
  return (guint)(flm_pcg64_real (&generator) * intervals);
}

static const char *
obstacle_to (const FlmRunFacts *facts)
{
  if (facts->run->seeded && !facts->has_declared_windows)
    return "was not trained on the declared windows";
  return facts->has_other_rounding ? "was trained by " OTHER_BUILD : NULL;
}

static void
replay_run (FlmExaminer examiner, size_t index, uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  const FlmTraining *training = &exam->declaration->training;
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
  g_auto (FlmSpecimen) specimen = flm_specimen_of (examiner, run);
  if (!run->seeded && count_again (examiner, run, &specimen, all))
    g_array_append_val (audited->replayed, all->update);
  g_autoptr (FlmSampler) sampler
      = specimen.model ? flm_sampler_new (exam->tokens[FLM_SPLIT_TRAIN], training, run->seed, NULL)
                       : NULL;
  if (specimen.model && !sampler)
    flm_replay_omit (examiner.findings, run->name, "has no window to draw");
  if (!sampler)
    return;

  g_autoptr (FlmTrainer) trainer = flm_trainer_new (specimen.model, training, threads);
  const FlmReplay replay = { examiner, run, &specimen, trainer, sampler };
  const guint picked = pick (exam->options, index, audited->checkpoints->len);
  for (guint i = 0; i < audited->checkpoints->len; i++)
    if ((exam->options->replay_all || i == picked)
        && flm_replay_between (&replay, i > 0 ? &all[i - 1] : NULL, &all[i]))
      g_array_append_val (audited->replayed, all[i].update);
}

/** Preflight is repeated for the first condition of each architecture, with
    nothing switched off.  It also shows whether this build can replay at all: one
    from other sources may round differently, and that is no fault of the study.  */

static void
replay_preflight (FlmExaminer examiner, size_t architecture, uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  const FlmDeclaration *declaration = exam->declaration;
  if (!flm_declaration_uses (declaration, (FlmArchitecture)architecture))
    return;
  const FlmCondition *condition = declaration->conditions;
  while (condition->blueprint.architecture != architecture)
    condition++;
  FlmBlueprint blueprint = condition->blueprint;
  blueprint.frozen = NULL;
  blueprint.flm.lateral = blueprint.flm.temporal = blueprint.flm.slow = true;
  g_auto (FlmSpecimen) specimen
      = flm_specimen_make (examiner, &blueprint, NULL, declaration->seeds[0]);
  if (!specimen.model)
    return;

  const char *name = flm_architecture_names[architecture];
  const FlmSite site = FLM_SITE (examiner, REPLAY_PREFLIGHT, FLM_IDENTITY_FILE);
  g_autoptr (GError) error = NULL;
  FlmTraining training = declaration->training;
  training.updates = MAX (training.updates, FLM_PREFLIGHT_UPDATES);
  g_autoptr (FlmSampler) sampler
      = flm_sampler_new (exam->tokens[FLM_SPLIT_TRAIN], &training, declaration->seeds[0], &error);
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (specimen.model, &training, threads);
  g_autoptr (json_t) log
      = sampler ? flm_replay_train (trainer, sampler, 0, FLM_PREFLIGHT_UPDATES, &error) : NULL;
  if (!log)
    {
      flm_expect_success (site, name, "ten updates that can be trained", error);
      return;
    }
  json_t *recorded = flm_identity_find (exam->audit->identity, "preflight", "architecture", name);
  const bool exact = declaration->arithmetic == FLM_ARITHMETIC_EXACT;
  const FlmDigest parameters = flm_tensors_digest (flm_model_parameters (specimen.model));
  if (exact && !exam->is_same_build
      && g_strcmp0 (parameters.hex, flm_member_text (recorded, "parameters_sha256")) != 0)
    {
      flm_findings_omit (site.findings, site.check, "the %s was trained by " OTHER_BUILD, name);
      for (size_t i = 0; i < declaration->run_count; i++)
        if (declaration->runs[i].condition->blueprint.architecture == architecture)
          exam->runs[i].has_other_rounding = true;
      return;
    }
  if (exact)
    flm_expect_members (site, name, recorded, "{ss}", "parameters_sha256", parameters.hex);
  flm_replay_expect_list (site, "loss", log, recorded, declaration->arithmetic);
}

void
flm_check_by_replay (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!exam->tokenizer)
    return;
  const uint64_t memory = flm_specimen_memory (exam);
  json_t *first = flm_member (exam->audit->identity, "sampler.0.checkpoints.0");
  if (flm_has_declared_windows (&exam->declaration->training, first))
    flm_exam_spread (examiner, FLM_ARCHITECTURE_NGRAM, memory, "preflight", replay_preflight);
  else
    flm_findings_omit (examiner.findings, FLM_CHECK_REPLAY_PREFLIGHT,
                       "the identity has no sampler of the declared windows");
  flm_exam_spread (examiner, exam->declaration->run_count, memory, "replaying", replay_run);
}
