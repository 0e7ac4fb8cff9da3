/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Adopting finished runs

    A run of another study can stand in for one of ours only if training ours
    would have been the same computation.  So everything that reaches a
    checkpoint is compared, and the first mismatch is named.  The run's files are
    copied unchanged, with the identity and declaration that they rest on; the
    other study is only read, and is not needed again.  */

#include "prepare/preparation.h"

#include "base/file.h"
#include "store/checkpoint.h"
#include "store/denominators.h"
#include "store/folders.h"
#include "store/input.h"

typedef struct
{
  FlmPreparation *preparation;
  const FlmStudy *ours, *theirs;
  const FlmRun *run, *original;
} Adoption;

/* All that decides the run but its settings, under names for the user, causes before effects.  */
static json_t *
list_facts (const FlmStudy *study, const FlmRun *run)
{
  const FlmIdentity *identity = &study->identity;
  json_t *facts = json_pack ("{s:s}", "corpus.name", study->declaration->corpus.name);
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *what = g_strdup_printf ("the %s text", flm_split_names[split]);
      g_autofree char *path = g_strdup_printf ("splits.%s.text_sha256", flm_split_names[split]);
      json_object_set (facts, what, flm_member (identity->corpus, path));
    }
  json_object_set (facts, "the tokenizer",
                   json_object_get (identity->files, FLM_PREPARED_TOKENIZER));
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *what = g_strdup_printf ("the %s tokens", flm_split_names[split]);
      json_object_set (facts, what,
                       json_object_get (identity->files, flm_prepared_tokens_name (split)));
    }
  json_object_set_new (facts, "the validation passages",
                       flm_validation_denominators (&run->spec, study->text.validation));
  const FlmGraphRecord *graph = flm_identity_graph (identity, run->spec.graph, run->spec.null);
  if (graph && flm_traits (&run->spec).reads_graph)
    {
      json_object_set (facts, "the graph's wiring",
                       json_object_get (graph->description, "wiring_sha256"));
      json_object_set (facts, "the graph's pools",
                       json_object_get (graph->description, "pools_sha256"));
    }
  const FlmSamplerAudit *audit
      = flm_identity_sampler (identity, run->condition->name, run->spec.seed);
  const FlmStartRecord *start = flm_identity_start (identity, run->condition->name, run->spec.seed);
  if (audit && start)
    json_object_update_new (
        facts,
        json_pack ("{s:o, s:[ss]}", "the sampler audit",
                   flm_record_to_json (FLM_SCHEMA (FlmSamplerAudit),
                                       &(FlmSamplerAudit){ .checkpoints = audit->checkpoints }),
                   "the initial tensors", start->parameters_sha256.hex,
                   start->generator_sha256.hex));
  return facts;
}

static bool
check_agreement (const Adoption *adoption, GError **error)
{
  const FlmRunSpec *ours = &adoption->run->spec, *theirs = &adoption->original->spec;
  const FlmSetting *setting = flm_spec_difference (ours, theirs, FLM_ASPECT_ALL);
  if (setting)
    {
      g_autofree char *here = flm_setting_to_text (setting, ours);
      g_autofree char *there = flm_setting_to_text (setting, theirs);
      return flm_fail (error, FLM_ERROR_PROTOCOL,
                       "the two conditions differ in %s: %s here, %s there", setting->key, here,
                       there);
    }
  const char *prepared = flm_spec_prepared_difference (ours, theirs);
  /* Two studies may reach one folder of nulls by different paths; the wiring decides below.  */
  const bool supplied = ours->null && ours->null->source && theirs->null && theirs->null->source;
  if (!supplied && !flm_null_equal (ours->null, theirs->null))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "the two conditions differ in their null graph");
  g_autoptr (json_t) our_facts = list_facts (adoption->ours, adoption->run);
  g_autoptr (json_t) their_facts = list_facts (adoption->theirs, adoption->original);
  const char *what = NULL;
  json_t *fact = NULL;
  json_object_foreach (our_facts, what, fact)
    if (!json_equal (fact, json_object_get (their_facts, what)))
      return flm_fail (error, FLM_ERROR_PROTOCOL, "the two studies differ in %s", what);
  return !prepared
         || flm_fail (error, FLM_ERROR_PROTOCOL, "the two studies differ in %s", prepared);
}

bool
flm_prepare_check_origin (const FlmAdoption *declared, const FlmStudy *origin, GError **error)
{
  return !declared->identity || flm_digest_equal (declared->identity, &origin->stored.digest)
         || flm_fail (error, FLM_ERROR_PROTOCOL, "its identity is %s, not the declared %s",
                      origin->stored.digest.hex, declared->identity->hex);
}

static bool
find_original (Adoption *adoption, GError **error)
{
  const FlmRun *run = adoption->run;
  const FlmAdoption *declared = run->condition->adoption;
  const FlmDeclaration *declaration = adoption->theirs->declaration;
  if (!flm_prepare_check_origin (declared, adoption->theirs, error))
    return false;
  const FlmCondition *condition = flm_declaration_condition (declaration, declared->condition);
  if (condition && condition->tuning && condition != condition->candidate)
    return flm_fail (error, FLM_ERROR_INPUT, "it tuned '%s', so this study must tune it too",
                     declared->condition);
  if (!condition)
    return flm_fail (error, FLM_ERROR_INPUT, "it has no condition '%s'", declared->condition);
  const FlmRun *first = flm_declaration_run_of (declaration, condition, 0);
  for (size_t i = 0; i < condition->run_count; i++)
    if (!flm_traits (&first->spec).is_network || !flm_traits (&run->spec).is_network
        || first[i].spec.seed == run->spec.seed)
      adoption->original = &first[i];
  if (!adoption->original)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "it has no seed %u; list those to adopt under the reference's 'seeds'",
                     run->spec.seed);
  return !adoption->original->adopted || declared->inherited
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "it did not train '%s' but adopted it; name the study that trained it",
                      adoption->original->name);
}

/* Copies their file FROM to ours named TO, if it has the digest VERIFIED.  */
static bool
copy_file (const Adoption *adoption, const char *from, const char *to, const FlmDigest *verified,
           GError **error)
{
  g_autofree char *path = flm_study_path (adoption->theirs, from);
  g_autoptr (GBytes) bytes = flm_file_read (path, SIZE_MAX, error);
  if (!bytes || !flm_stage_bytes (adoption->preparation, to, bytes, error))
    return false;
  const FlmDigest copied = flm_identity_file (&adoption->ours->identity, to);
  return flm_digest_equal (verified, &copied)
         || flm_fail (error, FLM_ERROR_PROTOCOL, "%s: not the bytes that its study recorded", path);
}

static bool
copy_run_file (const Adoption *adoption, FlmRunFile kind, uint32_t update,
               const FlmDigest *verified, GError **error)
{
  g_autofree char *from = flm_run_file_name (adoption->original, kind, update);
  g_autofree char *to = flm_run_file_name (adoption->run, kind, update);
  return copy_file (adoption, from, to, verified, error);
}

static bool
copy_run (const Adoption *adoption, const FlmLedger *ledger, GError **error)
{
  for (guint i = 0; i < ledger->commits->len; i++)
    {
      const FlmCommit *commit = &g_array_index (ledger->commits, FlmCommit, i);
      for (FlmRunFile kind = 0; kind < FLM_RUN_FILE_KINDS; kind++)
        if (!copy_run_file (adoption, kind, commit->update, &commit->digests[kind], error))
          return false;
    }
  g_autofree char *from = flm_divergence_file_name (adoption->original);
  g_autofree char *to = flm_divergence_file_name (adoption->run);
  return (!ledger->initial_validation.hex[0]
          || copy_run_file (adoption, FLM_RUN_VALIDATION, 0, &ledger->initial_validation, error))
         && (!ledger->divergence.hex[0]
             || copy_file (adoption, from, to, &ledger->divergence, error));
}

/* Copies FILE of the study that trained the run.  If that is theirs, it has the digest OWN.  */
static bool
copy_origin (const Adoption *adoption, const char *file, FlmDigest own, GError **error)
{
  const bool passed_on = adoption->original->adopted;
  g_autofree char *from
      = passed_on ? flm_reference_file_name (adoption->original, file) : g_strdup (file);
  g_autofree char *to = flm_reference_file_name (adoption->run, file);
  const FlmDigest digest = passed_on ? flm_identity_file (&adoption->theirs->identity, from) : own;
  return copy_file (adoption, from, to, &digest, error);
}

/** A score is taken along only from a study that has its results, which bind
    it.  Whether it can be reused is decided at scoring.  */

static bool
copy_score (const Adoption *adoption, const char *to, GError **error)
{
  if (!flm_study_has (adoption->theirs, FLM_RESULTS_FILE))
    return true;
  g_autofree char *path = flm_study_path (adoption->theirs, FLM_RESULTS_FILE);
  g_auto (FlmStored) stored = { 0 };
  FlmResults results;
  if (!flm_record_read (path, FLM_SCHEMA (FlmResults), &results, &stored, error))
    return false;
  FlmDigest bound = { "" };
  FLM_EACH (result, results.runs)
    if (g_str_equal (result->label.run, adoption->original->name))
      bound = result->score_sha256;
  g_autofree char *from = flm_score_file_name (adoption->original);
  return !bound.hex[0] || copy_file (adoption, from, to, &bound, error);
}

bool
flm_prepare_origin_is_scored (const FlmStudy *origin)
{
  return origin->identity.extends.scored
         || flm_folder_may_hold_record (origin->folder, FLM_SCORES_FOLDER);
}

/** The two studies have the same test text, so a score there is access to it here.  So is one
    that the other study had from an earlier one.  */

static bool
check_access (const Adoption *adoption, GError **error)
{
  const FlmStudy *theirs = adoption->theirs;
  if (!adoption->ours->declaration->test_unseen)
    return true;
  bool scored = flm_prepare_origin_is_scored (theirs);
  FLM_EACH (reference, theirs->identity.references)
    scored |= reference->score_sha256.hex[0] != '\0';
  return !scored
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "it, or a study whose runs it has, has scored this test set, so "
                      "prior_test_access cannot be 'none'; say there what was known");
}

static bool
adopt (Adoption *adoption, GError **error)
{
  const FlmStudy *theirs = adoption->theirs;
  if (!find_original (adoption, error) || !check_agreement (adoption, error)
      || !check_access (adoption, error))
    return false;
  g_autoptr (FlmLedger) ledger = flm_ledger_read (adoption->theirs, adoption->original, error);
  if (!ledger)
    return false;
  if (!flm_ledger_is_complete (ledger))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "its run '%s' is not finished",
                     adoption->original->name);
  g_autofree char *score = flm_reference_file_name (adoption->run, FLM_ADOPTED_SCORE);
  if (!flm_run_verify (ledger, error) || !copy_run (adoption, ledger, error)
      || !copy_origin (adoption, FLM_IDENTITY_FILE, theirs->stored.digest, error)
      || !copy_origin (adoption, FLM_DECLARATION_FILE, theirs->declaration->digest, error)
      || !copy_score (adoption, score, error))
    return false;
  const FlmCommit *best = flm_ledger_best (ledger) ?: &ledger->last;
  const FlmAdoptionRecord *passed_on
      = flm_identity_adoption (&theirs->identity, adoption->original);
  FlmArena *arena = adoption->preparation->arena;
  *FLM_APPEND (arena, adoption->preparation->identity->references) = (FlmAdoptionRecord){
    adoption->run->name,
    flm_arena_format (arena, "%s", passed_on ? passed_on->study : theirs->declaration->name),
    flm_arena_format (arena, "%s", passed_on ? passed_on->original_run : adoption->original->name),
    passed_on ? passed_on->identity_sha256 : theirs->stored.digest,
    best->update,
    best->digests[FLM_RUN_CHECKPOINT],
    flm_ledger_end (ledger),
    flm_identity_file (&adoption->ours->identity, score)
  };
  return true;
}

bool
flm_prepare_adoptions (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *ours = preparation->study;
  g_autoptr (FlmStudy) theirs = g_steal_pointer (&preparation->earlier);
  for (size_t i = 0; i < ours->declaration->run_count; i++)
    {
      const FlmRun *run = &ours->declaration->runs[i];
      if (!run->adopted)
        continue;
      const char *declared = run->condition->adoption->study;
      g_autofree char *folder = flm_declared_path (ours->folder, declared);
      flm_progress_detail (preparation->progress, "prepare: adopting %s", run->name);
      if (!theirs || strcmp (theirs->folder, folder) != 0)
        {
          flm_study_free (theirs);
          theirs = flm_study_open (folder, error);
        }
      if (!theirs || !adopt (&(Adoption){ preparation, ours, theirs, run, NULL }, error))
        {
          g_prefix_error (error, "%s: cannot adopt %s from %s: ", ours->declaration->source,
                          run->name, declared);
          return false;
        }
    }
  return true;
}
