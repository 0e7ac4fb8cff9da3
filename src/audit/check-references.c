/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Adopted runs

    An adopted run passes every check that a run of this study does, against this
    study's declaration.  Only its manifests hang from another identity.  That
    identity and its declaration were copied with the run, so the other folder is
    not needed, and is never looked for.  */

#include "audit/checks.h"

void
flm_check_origin (FlmExaminer examiner, FlmRunFacts *facts)
{
  const FlmAudit *audit = examiner.exam->audit;
  if (!facts->run->adopted)
    {
      facts->origin = json_incref (audit->identity);
      facts->origin_digest = audit->identity_digest;
      facts->origin_name = facts->run->name;
      return;
    }
  g_autofree char *name = flm_reference_file_name (facts->run, FLM_IDENTITY_FILE);
  facts->origin = flm_exam_record (examiner, name, FLM_SCHEMA_IDENTITY, FLM_PART_REFERENCE,
                                   &facts->origin_digest);
  facts->origin_name
      = flm_member_text (flm_identity_reference (audit->identity, facts->run), "original_run");
}

/* The settings that all runs of a study share.  */
static json_t *
describe (const FlmDeclaration *declaration)
{
  json_t *settings = flm_exam_settings (&declaration->training);
  json_object_update_new (settings,
                          json_pack ("{sI sI ss}", "checkpoint_every",
                                     (json_int_t)declaration->checkpoint_every, "validation_tokens",
                                     (json_int_t)declaration->validation_tokens, "arithmetic",
                                     flm_arithmetic_names[declaration->arithmetic]));
  return settings;
}

static void
check_settings (FlmExaminer examiner, const FlmRunFacts *facts)
{
  const FlmRun *run = facts->run;
  g_autofree char *name = flm_reference_file_name (run, FLM_DECLARATION_FILE);
  const FlmSite site = FLM_SITE (examiner, ADOPTION, name);
  FlmDigest digest;
  g_autoptr (FlmDeclaration) other
      = flm_exam_declaration (examiner, name, FLM_PART_REFERENCE, &digest);
  flm_expect_text (site, "SHA-256", flm_member_text (facts->origin, "declaration.sha256"),
                   digest.hex);
  if (!other || !facts->origin_name)
    return;
  const FlmRun *original = flm_declaration_run (other, facts->origin_name);
  if (!flm_expect_text (site, "the condition adopted", run->condition->reference->condition,
                        original ? original->condition->name : NULL))
    return;
  g_autoptr (json_t) ours = describe (examiner.exam->declaration);
  g_autoptr (json_t) theirs = describe (other);
  if (run->seeded)
    flm_expect_json (site, "", ours, theirs, 0);
  const char *key = flm_condition_difference (run->condition, original->condition);
  flm_expect (site, "a switch or size that differs", !key, "none", key ? key : "none");
}

static json_t *
sampler_of (const json_t *identity, uint32_t seed)
{
  json_t *audits = json_object_get (identity, "sampler");
  for (size_t i = 0; i < json_array_size (audits); i++)
    if (flm_member_number (json_array_get (audits, i), "seed") == seed)
      return json_array_get (audits, i);
  return NULL;
}

/** The graph is not compared here, since each checkpoint names its own.  Nor is
    the test cache: a run may be scored on other text than it was at home.  */

static void
check_inputs (FlmSite site, const json_t *identity, const FlmRunFacts *facts)
{
  const char *const files[] = { FLM_PREPARED_TOKENIZER, flm_prepared_tokens_name (FLM_SPLIT_TRAIN),
                                flm_prepared_tokens_name (FLM_SPLIT_VALIDATION) };
  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    flm_expect_text (site, files[i], flm_identity_file_digest (identity, files[i]),
                     flm_identity_file_digest (facts->origin, files[i]));
  if (facts->run->seeded)
    flm_expect_json (site, "sampler", sampler_of (identity, facts->run->seed),
                     sampler_of (facts->origin, facts->run->seed), 0);
}

void
flm_check_adoption (FlmExaminer examiner, const FlmRunFacts *facts)
{
  const FlmRun *run = facts->run;
  json_t *identity = examiner.exam->audit->identity;
  g_autofree char *folder = flm_run_folder_name (run);
  const bool complete = facts->audited->complete;
  flm_expect (FLM_SITE (examiner, ADOPTION, folder), "the run", complete, "complete",
              complete ? "complete" : "unfinished");
  if (!facts->origin || !identity)
    return;
  g_autofree char *name = flm_reference_file_name (run, FLM_IDENTITY_FILE);
  const FlmSite site = FLM_SITE (examiner, ADOPTION, name);
  if (run->condition->reference->identity)
    flm_expect_text (site, "SHA-256", run->condition->reference->identity->hex,
                     facts->origin_digest.hex);
  check_inputs (site, identity, facts);
  check_settings (examiner, facts);

  const FlmSite here = FLM_SITE (examiner, ADOPTION, FLM_IDENTITY_FILE);
  json_t *entry = flm_identity_reference (identity, run);
  g_autofree char *subject = g_strconcat ("reference ", run->name, NULL);
  flm_expect_members (here, subject, entry, "{ss ss}", "identity_sha256", facts->origin_digest.hex,
                      "study", flm_member_text (facts->origin, "study"));
  g_autofree char *score = flm_reference_file_name (run, "score.json");
  flm_expect_members (here, subject, entry, "{ss?}", "score_sha256",
                      flm_identity_file_digest (identity, score));
  if (facts->best.update > 0)
    flm_expect_members (here, subject, entry, "{sI ss ss}", "update",
                        (json_int_t)facts->best.update, "checkpoint_sha256",
                        facts->best.checkpoint_digest.hex, "last_manifest_sha256",
                        facts->last_manifest_digest.hex);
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
  g_autofree char *copy = flm_reference_file_name (facts->run, "score.json");
  FlmDigest digest;
  g_autoptr (json_t) other
      = flm_exam_record (examiner, copy, FLM_SCHEMA_SCORE, FLM_PART_REFERENCE, &digest);
  flm_expect_text (site, "reused_sha256", digest.hex, reused);
  static const char *const keys[]
      = { "checkpoint_sha256", "test_sha256", "update", "seed", "parameters", "score" };
  for (size_t i = 0; other && i < G_N_ELEMENTS (keys); i++)
    flm_expect_json (site, keys[i], json_object_get (other, keys[i]),
                     json_object_get (score, keys[i]), 0);
}
