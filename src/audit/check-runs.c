/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The chain of a run

    The declaration fixes the updates at which checkpoints are due, so the audit
    asks for each manifest by name.  Those that are there must be the first ones
    due.  After a gap it goes on, since what follows may be wrong as well.  */

#include "audit/checks.h"

typedef struct
{
  FlmExaminer examiner;
  FlmRunFacts *facts;
  const FlmPassages *prefixes; /* or NULL */
  uint32_t previous;           /* the update at which this interval began */
} Walk;

/* Reads a JSON payload of the manifest, and holds it to the digest under KEY.  */
static json_t *
read_payload (const Walk *walk, const char *name, const FlmSchema *schema, FlmPart part,
              json_t *manifest, const char *key)
{
  FlmDigest digest;
  json_t *record = flm_exam_record (walk->examiner, name, schema, part, &digest);
  if (manifest)
    flm_expect_text (FLM_SITE (walk->examiner, PAYLOADS, name), "SHA-256",
                     flm_member_text (manifest, key), digest.hex);
  return record;
}

static json_t *
check_validation (const Walk *walk, uint32_t update, json_t *manifest)
{
  g_autofree char *name = flm_run_file_name (walk->facts->run, FLM_RUN_VALIDATION, update);
  json_t *record
      = read_payload (walk, name, FLM_SCHEMA (FlmValidation), FLM_PART_VALIDATION, manifest,
                      update > 0 ? "validation_sha256" : "initial_validation_sha256");
  if (!record || !walk->prefixes)
    return record;
  const FlmSite site = FLM_SITE (walk->examiner, VALIDATION, name);
  FlmScores *scores = flm_check_sums (site, json_object_get (record, "score"), walk->prefixes);
  g_clear_pointer (&scores, flm_scores_free);
  flm_expect_members (site, "", record, "{ss* sI}", "label", walk->facts->origin_name, "update",
                      (json_int_t)update);
  return record;
}

static uint64_t
count_negative (const json_t *numbers)
{
  uint64_t count = 0;
  for (size_t i = 0; i < json_array_size (numbers); i++)
    count += json_number_value (json_array_get (numbers, i)) < 0;
  return count;
}

static void
check_history (const Walk *walk, FlmAuditedCheckpoint *checkpoint)
{
  FlmRunFacts *facts = walk->facts;
  g_autofree char *name = flm_run_file_name (facts->run, FLM_RUN_HISTORY, checkpoint->update);
  g_autoptr (json_t) history = read_payload (walk, name, FLM_SCHEMA (FlmHistory), FLM_PART_HISTORY,
                                             checkpoint->manifest, "history_sha256");
  if (!history)
    return;
  const FlmSite site = FLM_SITE (walk->examiner, HISTORY, name);
  const uint32_t first = walk->previous + 1;
  const uint32_t count
      = flm_traits (&facts->run->spec).is_network ? checkpoint->update - walk->previous : 0;
  flm_expect_members (site, "", history, "{sI sI ss*}", "update", (json_int_t)checkpoint->update,
                      "first_update", (json_int_t)first, "label", facts->origin_name);
  checkpoint->seconds = flm_member_number (history, "seconds");
  if (checkpoint->seconds < 0)
    flm_expect (site, "seconds", false, "a duration", "a negative number");

  if (count > 0)
    {
      const FlmTraining *training = &facts->run->spec.training;
      const double rate
          = (double)count * training->batch * training->sequence / MAX (checkpoint->seconds, 1e-6);
      flm_expect_members (site, "", history, "{sf}", "tokens_per_second", rate);
    }

  static const char *const lists[] = { "loss", "learning_rate", "gradient_norm" };
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      json_t *list = json_object_get (history, lists[i]);
      g_autofree char *entries = g_strconcat ("entries in ", lists[i], NULL);
      g_autofree char *negative = g_strconcat ("negative ", entries, NULL);
      if (!flm_expect_count (site, entries, count, json_array_size (list)))
        return;
      flm_expect_count (site, negative, 0, count_negative (list));
    }
  facts->logged_updates += count;
  json_t *rates = json_array ();
  for (uint32_t i = 0; i < count; i++)
    json_array_append_new (rates,
                           json_real (flm_learning_rate (&facts->run->spec.training, first + i)));
  flm_expect_members (site, "", history, "{so}", "learning_rate", rates);
}

/** Another build may go on with a run if it first repeats its trial: to the bit,
    or with the library's matrix product within a bound.  */

static void
check_build_change (const Walk *walk, FlmSite site, json_t *record)
{
  json_t *change = json_object_get (record, "build_change");
  const FlmRun *run = walk->facts->run;
  if (!json_is_object (change) || !walk->facts->origin)
    return;
  const char *origin = walk->facts->origin_name ?: "";
  g_autofree char *condition = g_strndup (
      origin,
      strlen (origin) - MIN (strlen (origin), strlen (run->name) - strlen (run->condition->name)));
  bool whole;

  const FlmTrialRecord *trial = flm_identity_trial (walk->facts->origin, condition, &whole);
  if (!trial && !flm_traits (&run->spec).is_network)
    return;
  if (!trial || run->spec.arithmetic == FLM_ARITHMETIC_EXACT)
    flm_expect_text (site, "build_change.parameters_sha256",
                     trial ? trial->parameters_sha256.hex : NULL,
                     flm_member_text (change, "parameters_sha256"));
  if (trial)
    flm_expect_within (site, "build_change.loss_difference",
                       flm_member_number (change, "loss_difference"),
                       flm_trial_bound (trial, run->spec.arithmetic));
}

static void
check_resume (const Walk *walk, const char *name, json_t *manifest)
{
  const FlmSite site = FLM_SITE (walk->examiner, RESUMES, name);
  json_t *from = json_object_get (manifest, "resumed_from");
  const bool resumed = walk->previous > 0 && json_is_integer (from);
  g_autoptr (json_t) boundary = resumed ? json_integer (walk->previous) : json_null ();
  flm_expect_json (site, "resumed_from", boundary, from, 0);

  check_build_change (walk, site, manifest);
}

static void
check_link (const Walk *walk, const char *name, const FlmAuditedCheckpoint *checkpoint)
{
  const FlmRunFacts *facts = walk->facts;
  const GArray *earlier = facts->audited->checkpoints;
  const FlmSite site = FLM_SITE (walk->examiner, CHAIN, name);
  json_t *manifest = checkpoint->manifest;
  if (facts->origin_digest.hex[0])
    flm_expect_members (site, "", manifest, "{ss}", "identity_sha256", facts->origin_digest.hex);
  const char *previous
      = earlier->len > 0
            ? g_array_index (earlier, FlmAuditedCheckpoint, earlier->len - 1).manifest_digest.hex
            : NULL;
  flm_expect_members (site, "", manifest, "{ss? ss* sI}", "previous_sha256", previous, "run",
                      facts->origin_name, "update", (json_int_t)checkpoint->update);
  if (walk->previous > 0 || !flm_traits (&facts->run->spec).is_network)
    flm_expect_members (site, "", manifest, "{sn}", "initial_validation_sha256");
}

static void
check_best (const Walk *walk, const char *name, const FlmAuditedCheckpoint *checkpoint)
{
  FlmRunFacts *facts = walk->facts;
  const char *const path = "score.bits_per_byte";
  facts->best_is_unknown |= !checkpoint->validation;
  if (facts->best_is_unknown)
    {
      facts->best = (FlmAuditedCheckpoint){ 0 };
      return;
    }
  if (facts->best.update == 0
      || flm_member_number (checkpoint->validation, path)
             < flm_member_number (facts->best.validation, path))
    facts->best = *checkpoint;
  if (checkpoint->manifest)
    flm_expect_members (FLM_SITE (walk->examiner, BEST, name), "", checkpoint->manifest,
                        "{s{sI sf}}", "best", "update", (json_int_t)facts->best.update,
                        "bits_per_byte", flm_member_number (facts->best.validation, path));
}

static void
check_commit (const Walk *walk, const FlmInitialModel *initial, const char *name, uint32_t update)
{
  FlmRunFacts *facts = walk->facts;
  FlmAuditedCheckpoint checkpoint = { .update = update };
  json_t *manifest = checkpoint.manifest
      = flm_exam_record (walk->examiner, name, FLM_SCHEMA (FlmManifest), FLM_PART_MANIFEST,
                         &checkpoint.manifest_digest);
  flm_check_checkpoint (walk->examiner, facts, initial, &checkpoint);
  if (manifest)
    {
      g_autofree char *file = flm_run_file_name (facts->run, FLM_RUN_CHECKPOINT, update);
      flm_expect_text (FLM_SITE (walk->examiner, PAYLOADS, file), "SHA-256",
                       flm_member_text (manifest, "checkpoint_sha256"),
                       checkpoint.checkpoint_digest.hex);
      check_link (walk, name, &checkpoint);
      check_resume (walk, name, manifest);
    }
  if (walk->previous == 0 && flm_traits (&facts->run->spec).is_network)
    facts->initial_validation = check_validation (walk, 0, manifest);
  checkpoint.validation = check_validation (walk, update, manifest);
  check_history (walk, &checkpoint);
  check_best (walk, name, &checkpoint);
  facts->last_manifest_digest = checkpoint.manifest_digest;
  g_array_append_val (facts->audited->checkpoints, checkpoint);
}

/** A divergence takes the place of the manifest after the last that is there.  */

static void
check_divergence (const Walk *walk, const char *name)
{
  FlmRunFacts *facts = walk->facts;
  const FlmSite site = FLM_SITE (walk->examiner, CHAIN, name);
  const FlmDigest previous = facts->last_manifest_digest;
  json_t *record = facts->audited->divergence
      = flm_exam_record (walk->examiner, name, FLM_SCHEMA (FlmDivergence), FLM_PART_MANIFEST,
                         &facts->last_manifest_digest);
  facts->audited->failure = FLM_FAILURE_DIVERGED;
  if (!record)
    return;
  const double update = flm_member_number (record, "update");
  flm_expect_members (
      site, "", record, "{ss? ss* ss* sI}", "previous_sha256",
      previous.hex[0] ? previous.hex : NULL, "run", facts->origin_name, "identity_sha256",
      facts->origin_digest.hex[0] ? facts->origin_digest.hex : NULL, "update",
      (json_int_t)CLAMP (update, walk->previous,
                         flm_spec_next_checkpoint (&facts->run->spec, walk->previous)));
  check_build_change (walk, FLM_SITE (walk->examiner, RESUMES, name), record);
}

static bool
is_untrained (const FlmRunFacts *facts)
{
  const char *const path = "score.bits_per_byte";
  return facts->run->spec.fails_untrained && facts->best.update > 0 && facts->initial_validation
         && flm_member_number (facts->best.validation, path)
                >= flm_member_number (facts->initial_validation, path);
}

static void
walk_manifests (FlmExaminer examiner, FlmRunFacts *facts, const FlmInitialModel *initial)
{
  const FlmExamination *exam = examiner.exam;
  const FlmRun *run = facts->run;
  g_autoptr (FlmPassages) prefixes
      = exam->tokenizer ? flm_validation_passages (&run->spec, exam->tokens[FLM_SPLIT_VALIDATION])
                        : NULL;
  Walk walk = { examiner, facts, prefixes, 0 };
  g_autofree char *missing = NULL;
  bool whole = true;
  while (walk.previous < flm_spec_last_update (&run->spec))
    {
      const uint32_t update = flm_spec_next_checkpoint (&run->spec, walk.previous);
      g_autofree char *name = flm_run_file_name (run, FLM_RUN_MANIFEST, update);
      if (flm_exam_has (exam, name))
        {
          if (missing)
            flm_expect (FLM_SITE (examiner, CHAIN, missing), "the file", false,
                        "a manifest, since a later one is there", "no such file");
          g_clear_pointer (&missing, g_free);
          check_commit (&walk, initial, name, update);
        }
      else if (!missing)
        {
          missing = g_steal_pointer (&name);
          whole = false;
        }
      walk.previous = update;
    }
  const GArray *checkpoints = facts->audited->checkpoints;
  walk.previous
      = checkpoints->len
            ? g_array_index (checkpoints, FlmAuditedCheckpoint, checkpoints->len - 1).update
            : 0;
  g_autofree char *divergence = flm_divergence_file_name (run);
  if (missing && flm_traits (&run->spec).is_network && flm_exam_has (exam, divergence))
    check_divergence (&walk, divergence);
  else if (whole && is_untrained (facts))
    facts->audited->failure = FLM_FAILURE_UNTRAINED;
  facts->audited->complete = whole || facts->audited->failure;
}

/** A run that has not begun and that the identity does not know is not built, so
    that the work is bounded by the files and not by a line of the declaration.  */

static void
check_run (FlmExaminer examiner, size_t index, G_GNUC_UNUSED uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  FlmRunFacts *facts = &exam->runs[index];
  const FlmRun *run = facts->run;
  g_autofree char *folder = flm_run_folder_name (run);
  const bool begun = flm_exam_has (exam, folder);
  flm_check_origin (examiner, facts);
  if (flm_check_is_known (examiner, run) || begun)
    {
      g_auto (FlmInitialModel) initial = flm_initial_model_make (examiner, &run->spec);
      flm_check_start (examiner, run, &initial);
      if (begun)
        walk_manifests (examiner, facts, &initial);
    }
  if (run->adopted)
    flm_check_adoption (examiner, facts);
}

void
flm_check_runs (FlmExaminer examiner)
{
  flm_exam_run_tasks (examiner, examiner.exam->declaration->run_count,
                      flm_initial_model_memory (examiner.exam), "runs", check_run);
}
