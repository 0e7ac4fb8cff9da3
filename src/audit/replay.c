/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Training again

    Only training shows that weights came from the declared training.  An interval
    is trained from the stored checkpoint before it, or from the seed, and must end
    in the stored one after it.  If every interval does, then by induction the run
    is the declared one.  A run with @math{f} false intervals of @math{n} survives
    one pick with probability @math{1 - f / n}, provided that its author could not
    know the seed of the pick.  */

#include "audit/checks.h"

#include "base/safetensors.h"
#include "corpus/sampler.h"
#include "model/ngram.h"
#include "model/trainer.h"
#include "study/preflight.h"

#include <math.h>

/* With cblas: the distance from the stored parameters, as a share of the interval's step.  */
#define CBLAS_STEP_BOUND 0.01

#define OTHER_BUILD "a build whose bits this one does not repeat"

typedef struct
{
  FlmExaminer examiner;
  const FlmRun *run;
  const FlmSpecimen *specimen;
  FlmTrainer *trainer;
  FlmSampler *sampler;
  bool exact;
} Replay;

static void
omit_training (FlmFindings *findings, const char *subject, const char *reason)
{
  flm_findings_omit (findings, FLM_CHECK_REPLAY_CHECKPOINTS, "%s %s", subject, reason);
  flm_findings_omit (findings, FLM_CHECK_REPLAY_HISTORY, "%s %s", subject, reason);
}

/* Goes on to update LAST, and gives the losses and gradient norms as a history has them.  */
static json_t *
train (FlmTrainer *trainer, FlmSampler *sampler, uint32_t first, uint32_t last, GError **error)
{
  g_autoptr (json_t) log = json_pack ("{s[] s[]}", "loss", "gradient_norm");
  flm_sampler_advance (sampler, first);
  for (uint32_t done = first; done < last; done++)
    {
      FlmUpdate update;
      if (!flm_trainer_update (trainer, flm_sampler_next (sampler), &update, error))
        return NULL;
      json_array_append_new (json_object_get (log, "loss"), json_real (update.loss));
      json_array_append_new (json_object_get (log, "gradient_norm"),
                             json_real (update.gradient_norm));
    }
  return g_steal_pointer (&log);
}

static bool
expect_list (FlmSite site, const char *key, json_t *log, json_t *recorded, bool exact)
{
  return flm_expect_json (site, key, json_object_get (log, key), json_object_get (recorded, key),
                          exact ? 0 : FLM_AUDIT_CBLAS_LOSS_BOUND);
}

/** The metadata was checked with the records, so the replayed tensors are given
    the stored metadata, and then the whole file must be the same.  */

static void
expect_bytes (FlmSite site, const FlmTensors *const *lists, const json_t *metadata,
              const FlmTensors *stored, const FlmDigest *digest)
{
  g_autoptr (GBytes) file = flm_safetensors_encode (lists, metadata);
  const FlmDigest replayed
      = flm_digest_bytes (g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  if (flm_expect_text (site, "SHA-256", replayed.hex, digest->hex))
    return;
  for (; *lists; lists++)
    for (size_t i = 0; i < (*lists)->count; i++)
      {
        const FlmTensor *tensor = (*lists)->items[i];
        const FlmTensor *found = flm_tensors_find (stored, tensor->name);
        if (!found || !flm_tensor_equal (tensor, found))
          {
            flm_expect (site, tensor->name, false, "the replayed values",
                        "others; it is the first tensor that differs");
            return;
          }
      }
}

/* Over the tensors of FIRST; infinite if SECOND lacks one.  */
static double
distance (const FlmTensors *first, const FlmTensors *second)
{
  double sum = 0;
  for (size_t i = 0; i < first->count; i++)
    {
      const FlmTensor *one = first->items[i], *other = flm_tensors_find (second, one->name);
      if (!other || !flm_tensor_same_layout (one, other))
        return INFINITY;
      for (size_t k = 0; k < one->count; k++)
        sum += ((double)one->f32[k] - other->f32[k]) * ((double)one->f32[k] - other->f32[k]);
    }
  return sqrt (sum);
}

/* The history of CHECKPOINT, if it has an entry for each of UPDATES.  That bounds the work.  */
static json_t *
history_of (const Replay *replay, const char *name, uint32_t updates)
{
  g_autoptr (FlmFindings) repeated = flm_findings_new ();
  FlmDigest digest;
  g_autoptr (json_t) history = flm_exam_record ((FlmExaminer){ replay->examiner.exam, repeated },
                                                name, FLM_SCHEMA_HISTORY, 0, &digest);
  if (json_array_size (json_object_get (history, "loss")) == updates)
    return g_steal_pointer (&history);
  omit_training (replay->examiner.findings, name, "does not log its interval");
  return NULL;
}

/* FROM is NULL for the first interval.  False if it was not trained.  */
static bool
replay_interval (const Replay *replay, const FlmAuditedCheckpoint *from,
                 const FlmAuditedCheckpoint *to)
{
  const FlmExaminer examiner = replay->examiner;
  FlmModel *model = replay->specimen->model;
  const uint32_t first = from ? from->update : 0;
  g_autofree char *name = flm_run_file_name (replay->run, FLM_RUN_CHECKPOINT, to->update);
  g_autofree char *log_name = flm_run_file_name (replay->run, FLM_RUN_HISTORY, to->update);
  g_autoptr (json_t) history = history_of (replay, log_name, to->update - first);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) end
      = flm_exam_checkpoint_again (examiner, replay->run, replay->specimen, to, &metadata);
  g_autoptr (FlmTensors) start
      = from ? flm_exam_checkpoint_again (examiner, replay->run, replay->specimen, from, NULL)
             : flm_tensors_copy (flm_model_parameters (model));
  if (!history || !start || !end)
    return false;

  const FlmSite site = FLM_SITE (examiner, REPLAY_CHECKPOINTS, name);
  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) log = NULL;
  if (!from
      || (flm_model_load (model, start, &error)
          && flm_trainer_resume (replay->trainer, start, first, &error)))
    log = train (replay->trainer, replay->sampler, first, to->update, &error);
  if (!log)
    {
      flm_findings_omit (site.findings, FLM_CHECK_REPLAY_HISTORY, "%s was not reached", name);
      return flm_expect_success (site, "its interval", "one that can be trained", error);
    }

  const FlmTensors *const lists[]
      = { flm_model_parameters (model), flm_trainer_moments (replay->trainer), NULL };
  if (replay->exact)
    expect_bytes (site, lists, metadata, end, &to->checkpoint_digest);
  else
    flm_expect_within (site, "distance from the replayed parameters", distance (lists[0], end),
                       CBLAS_STEP_BOUND * distance (lists[0], start));
  const FlmSite log_site = FLM_SITE (examiner, REPLAY_HISTORY, log_name);
  expect_list (log_site, "loss", log, history, replay->exact);
  expect_list (log_site, "gradient_norm", log, history, replay->exact);
  return true;
}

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
  expect_bytes (FLM_SITE (examiner, REPLAY_CHECKPOINTS, name),
                (const FlmTensors *[]){ flm_ngram_tensors (model), NULL }, metadata, stored,
                &checkpoint->checkpoint_digest);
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
      omit_training (examiner.findings, run->name, obstacle);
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
    omit_training (examiner.findings, run->name, "has no window to draw");
  if (!sampler)
    return;

  g_autoptr (FlmTrainer) trainer = flm_trainer_new (specimen.model, training, threads);
  const Replay replay
      = { examiner, run,     &specimen,
          trainer,  sampler, exam->declaration->arithmetic == FLM_ARITHMETIC_EXACT };
  const guint picked = pick (exam->options, index, audited->checkpoints->len);
  for (guint i = 0; i < audited->checkpoints->len; i++)
    if ((exam->options->replay_all || i == picked)
        && replay_interval (&replay, i > 0 ? &all[i - 1] : NULL, &all[i]))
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
      = sampler ? train (trainer, sampler, 0, FLM_PREFLIGHT_UPDATES, &error) : NULL;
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
  expect_list (site, "loss", log, recorded, exact);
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
