/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Adopted runs

    An adopted run passes every check that a run of this study does, against this
    study's declaration.  Only its manifests name another identity.  That
    identity and its declaration were copied with the run, so the other folder is
    not needed, and is never looked for.  */

#include "audit/checks.h"

#include "store/denominators.h"

void
flm_check_origin (FlmExaminer examiner, FlmRunFacts *facts)
{
  const FlmAudit *audit = examiner.exam->audit;
  if (!facts->run->adopted)
    {
      facts->origin = examiner.exam->identity;
      facts->origin_digest = audit->identity_digest;
      facts->origin_name = facts->run->name;
      return;
    }
  g_autofree char *name = flm_reference_file_name (facts->run, FLM_IDENTITY_FILE);
  facts->origin = flm_exam_identity (examiner, name, FLM_PART_ADOPTION, &facts->adopted_identity);
  facts->origin_digest = facts->adopted_identity.digest;
  const FlmAdoptionRecord *record = flm_identity_adoption (examiner.exam->identity, facts->run);
  facts->origin_name = record ? record->original_run : NULL;
}

static void
check_validation (FlmSite site, const FlmExamination *exam, const FlmRunSpec *ours,
                  const FlmRunSpec *theirs)
{
  if (!exam->tokenizer)
    return;
  g_autoptr (json_t) here = flm_validation_denominators (ours, exam->tokens[FLM_SPLIT_VALIDATION]);
  g_autoptr (json_t) there
      = flm_validation_denominators (theirs, exam->tokens[FLM_SPLIT_VALIDATION]);
  flm_expect_json (site, "validation passages", here, there, 0);
}

static void
check_settings (FlmExaminer examiner, const FlmRunFacts *facts)
{
  const FlmRun *run = facts->run;
  g_autofree char *name = flm_reference_file_name (run, FLM_DECLARATION_FILE);
  const FlmSite site = FLM_SITE (examiner, ADOPTION, name);
  FlmDigest digest;
  g_autoptr (FlmDeclaration) other
      = flm_exam_declaration (examiner, name, facts->origin, FLM_PART_ADOPTION, &digest);
  flm_expect_text (site, "SHA-256", facts->origin->declaration.sha256.hex, digest.hex);
  if (!other || !facts->origin_name)
    return;
  const FlmRun *original = flm_declaration_run (other, facts->origin_name);
  const FlmAdoption *declared = run->condition->adoption;
  if (!flm_expect_text (site, "the condition adopted",
                        original && declared->inherited ? original->condition->name
                                                        : declared->condition,
                        original ? original->condition->name : NULL)
      || !original)
    return;
  flm_identity_complete (facts->origin, other);
  const FlmSetting *setting = flm_spec_difference (&run->spec, &original->spec, FLM_ASPECT_ALL);
  const char *difference
      = setting ? setting->key : flm_spec_prepared_difference (&run->spec, &original->spec);
  flm_expect (site, "a setting that differs", !difference, "none", difference ?: "none");
  check_validation (site, examiner.exam, &run->spec, &original->spec);
  const FlmSamplerAudit *ours
      = flm_identity_sampler (examiner.exam->identity, run->condition->name, run->spec.seed);
  const FlmSamplerAudit *theirs
      = flm_identity_sampler (facts->origin, original->condition->name, run->spec.seed);
  if (ours)
    flm_expect_record (site, "sampler", FLM_SCHEMA (FlmSamplerAudit),
                       &(FlmSamplerAudit){ .checkpoints = ours->checkpoints },
                       theirs ? &(FlmSamplerAudit){ .checkpoints = theirs->checkpoints } : NULL);
}

/** The graph is not compared here, since each checkpoint names its own.  The test cache is: both
    studies have the same, so a score there was access to it here.  */

static void
check_inputs (FlmSite site, const FlmIdentity *identity, const FlmRunFacts *facts)
{
  const char *const files[] = { FLM_PREPARED_TOKENIZER, flm_prepared_tokens_name (FLM_SPLIT_TRAIN),
                                flm_prepared_tokens_name (FLM_SPLIT_VALIDATION),
                                flm_prepared_tokens_name (FLM_SPLIT_TEST) };
  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    flm_expect_text (site, files[i], flm_identity_file (identity, files[i]).hex,
                     flm_identity_file (facts->origin, files[i]).hex);
}

void
flm_check_adoption (FlmExaminer examiner, const FlmRunFacts *facts)
{
  const FlmRun *run = facts->run;
  const FlmIdentity *identity = examiner.exam->identity;
  g_autofree char *folder = flm_run_folder_name (run);
  const bool complete = facts->audited->complete;
  flm_expect (FLM_SITE (examiner, ADOPTION, folder), "the run", complete, "complete",
              complete ? "complete" : "unfinished");
  if (!facts->origin || !identity)
    return;
  g_autofree char *name = flm_reference_file_name (run, FLM_IDENTITY_FILE);
  const FlmSite site = FLM_SITE (examiner, ADOPTION, name);
  if (run->condition->adoption->identity)
    flm_expect_text (site, "SHA-256", run->condition->adoption->identity->hex,
                     facts->origin_digest.hex);
  check_inputs (site, identity, facts);
  check_settings (examiner, facts);

  const FlmAdoptionRecord *recorded = flm_identity_adoption (identity, run);
  g_autofree char *score = flm_reference_file_name (run, FLM_ADOPTED_SCORE);
  const FlmAdoptionRecord expected = { run->name,
                                       facts->origin->study,
                                       facts->origin_name,
                                       facts->origin_digest,
                                       facts->best.update,
                                       facts->best.checkpoint_digest,
                                       facts->last_manifest_digest,
                                       flm_identity_file (identity, score) };
  g_autofree char *subject = g_strconcat ("reference ", run->name, NULL);
  if (facts->best.update > 0 || facts->audited->divergence || !recorded)
    flm_expect_record (FLM_SITE (examiner, ADOPTION, FLM_IDENTITY_FILE), subject,
                       FLM_SCHEMA (FlmAdoptionRecord), &expected, recorded);
  if (expected.score_sha256.hex[0] || flm_exam_has (examiner.exam, score))
    flm_expect (FLM_SITE (examiner, ADOPTION, FLM_DECLARATION_FILE), "prior_test_access",
                !examiner.exam->declaration->test_unseen,
                "what was known, as an adopted run had been scored",
                examiner.exam->declaration->prior_test_access ?: "nothing");
}

void
flm_check_reuse (FlmExaminer examiner, const FlmRunFacts *facts)
{
  json_t *score = facts->audited->score;
  const char *reused = flm_member_text (score, "reused_sha256");
  if (!reused)
    return;
  g_autofree char *name = flm_score_file_name (facts->run);
  const FlmSite site = FLM_SITE (examiner, REUSE, name);
  if (!facts->run->adopted)
    {
      flm_expect (site, "reused_sha256", false, "null, as the run is not adopted", reused);
      return;
    }
  g_autofree char *copy = flm_reference_file_name (facts->run, FLM_ADOPTED_SCORE);
  FlmDigest digest;
  g_autoptr (json_t) other
      = flm_exam_record (examiner, copy, FLM_SCHEMA (FlmTestScore), FLM_PART_ADOPTION, &digest);
  flm_expect_text (site, "reused_sha256", digest.hex, reused);
  static const char *const keys[]
      = { "checkpoint_sha256", "test_sha256", "update", "seed", "parameters", "score" };
  for (size_t i = 0; other && i < G_N_ELEMENTS (keys); i++)
    flm_expect_json (site, keys[i], json_object_get (other, keys[i]),
                     json_object_get (score, keys[i]), 0);
}
