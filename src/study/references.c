/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Adopting finished runs

    A run of another study can stand in for one of ours only if training ours
    would have been the same computation.  So everything that reaches a
    checkpoint is compared, and the first mismatch is named.  The run's files are
    copied unchanged, with the identity and declaration that they rest on; the
    other study is only read, and is not needed again.  */

#include "study/preparation.h"

#include "base/file.h"
#include "study/checkpoint.h"
#include "study/input.h"

typedef struct
{
  FlmPreparation *preparation;
  const FlmStudy *ours, *theirs;
  const FlmRun *run, *original;
} Adoption;

static bool
agree (const char *what, const json_t *ours, const json_t *theirs, GError **error)
{
  if (json_equal (ours, theirs))
    return true;
  if (!json_is_number (ours) || !json_is_number (theirs))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "the two studies differ in %s", what);
  return flm_fail (error, FLM_ERROR_PROTOCOL,
                   "the two studies differ in %s: %.15g here, %.15g there", what,
                   json_number_value (ours), json_number_value (theirs));
}

static json_t *
describe_graph (const FlmStudy *study, const FlmCondition *condition)
{
  g_autofree char *name = flm_prepared_graph_name (condition->null);
  const json_t *entry = condition->null ? flm_identity_find (study->identity, "nulls", "file", name)
                                        : json_object_get (study->identity, "graph");
  return json_object_get (entry, "description");
}

static void
add_training (json_t *facts, const FlmStudy *study, const FlmRun *run)
{
  const FlmDeclaration *declaration = study->declaration;
  const FlmTraining *training = &declaration->training;
  const struct
  {
    const char *key;
    double value;
  } settings[] = {
    { "training.updates", training->updates },
    { "training.batch", training->batch },
    { "training.sequence", training->sequence },
    { "training.burn_in", training->burn_in },
    { "training.learning_rate", training->learning_rate },
    { "training.final_learning_rate", training->final_learning_rate },
    { "training.warmup_updates", training->warmup_updates },
    { "training.weight_decay", training->weight_decay },
    { "training.clip_norm", training->clip_norm },
    { "training.checkpoint_every", declaration->checkpoint_every },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (settings); i++)
    json_object_set_new (facts, settings[i].key, json_real (settings[i].value));

  json_t *audit = json_array ();
  for (uint32_t update = 0; update < training->updates;)
    {
      update = flm_declaration_next_checkpoint (declaration, update);
      json_array_append (audit, flm_identity_sampler (study->identity, run->seed, update));
    }
  const json_t *start
      = flm_identity_start (study->identity, run->condition->blueprint.architecture, run->seed);
  json_object_update_new (facts, json_pack ("{s:s, s:o, s:[O?O?]}", "arithmetic",
                                            flm_arithmetic_names[declaration->arithmetic],
                                            "the sampler audit", audit, "the initial tensors",
                                            json_object_get (start, "parameters_sha256"),
                                            json_object_get (start, "generator_sha256")));
}

/* All that decides the run but its switches, under names for the user, causes before effects.  */
static json_t *
list_facts (const FlmStudy *study, const FlmRun *run)
{
  const json_t *identity = study->identity;
  json_t *facts = json_pack ("{s:s}", "corpus.name", study->declaration->corpus.name);
  const json_t *splits = json_object_get (json_object_get (identity, "corpus"), "splits");
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *what = g_strdup_printf ("the %s text", flm_split_names[split]);
      json_object_set (
          facts, what,
          json_object_get (json_object_get (splits, flm_split_names[split]), "text_sha256"));
    }
  json_object_set_new (facts, "the tokenizer",
                       json_string (flm_identity_file_digest (identity, FLM_PREPARED_TOKENIZER)));
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *what = g_strdup_printf ("the %s tokens", flm_split_names[split]);
      const char *name = flm_prepared_tokens_name (split);
      json_object_set_new (facts, what, json_string (flm_identity_file_digest (identity, name)));
    }
  if (run->condition->blueprint.architecture == FLM_ARCHITECTURE_FLM)
    {
      const json_t *graph = describe_graph (study, run->condition);
      json_object_set (facts, "the graph's wiring", json_object_get (graph, "wiring_sha256"));
      json_object_set (facts, "the graph's pools", json_object_get (graph, "pools_sha256"));
    }
  json_object_set_new (facts, "training.validation_tokens",
                       json_integer (study->declaration->validation_tokens));
  if (run->seeded)
    add_training (facts, study, run);
  return facts;
}

static bool
check_agreement (const Adoption *adoption, GError **error)
{
  const FlmCondition *ours = adoption->run->condition;
  const FlmCondition *theirs = adoption->original->condition;
  const char *setting = flm_condition_difference (ours, theirs);
  if (setting || !flm_null_equal (ours->null, theirs->null))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "the two conditions differ in %s",
                     setting ? setting : "their null graph");
  g_autoptr (json_t) our_facts = list_facts (adoption->ours, adoption->run);
  g_autoptr (json_t) their_facts = list_facts (adoption->theirs, adoption->original);
  const char *what = NULL;
  json_t *fact = NULL;
  json_object_foreach (our_facts, what, fact)
    if (!agree (what, fact, json_object_get (their_facts, what), error))
      return false;
  return true;
}

static bool
find_original (Adoption *adoption, GError **error)
{
  const FlmRun *run = adoption->run;
  const FlmReference *reference = run->condition->reference;
  const FlmDeclaration *declaration = adoption->theirs->declaration;
  const FlmDigest *identity = &adoption->theirs->identity_digest;
  if (reference->identity && !flm_digest_equal (reference->identity, identity))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "its identity is %s, not the declared %s",
                     identity->hex, reference->identity->hex);
  const FlmCondition *condition = flm_declaration_condition (declaration, reference->condition);
  if (!condition)
    return flm_fail (error, FLM_ERROR_INPUT, "it has no condition '%s'", reference->condition);
  const FlmRun *first = flm_declaration_run_of (declaration, condition, 0);
  for (size_t i = 0; i < (first->seeded ? declaration->seed_count : 1); i++)
    if (!first->seeded || !run->seeded || first[i].seed == run->seed)
      adoption->original = &first[i];
  if (!adoption->original)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "it has no seed %u; list those to adopt under the reference's 'seeds'",
                     run->seed);
  return !adoption->original->adopted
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
  return strcmp (verified->hex, flm_identity_file_digest (adoption->ours->identity, to)) == 0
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
  const FlmStudy *theirs = adoption->theirs;
  g_autofree char *identity = flm_reference_file_name (adoption->run, FLM_IDENTITY_FILE);
  g_autofree char *declaration = flm_reference_file_name (adoption->run, FLM_DECLARATION_FILE);
  return (!adoption->run->seeded
          || copy_run_file (adoption, FLM_RUN_VALIDATION, 0, &ledger->initial_validation, error))
         && copy_file (adoption, FLM_IDENTITY_FILE, identity, &theirs->identity_digest, error)
         && copy_file (adoption, FLM_DECLARATION_FILE, declaration, &theirs->declaration->digest,
                       error);
}

/** A score is taken along only from a study that has its results, which bind
    it.  Whether it can be reused is decided at scoring.  */

static bool
copy_score (const Adoption *adoption, const char *to, GError **error)
{
  if (!flm_record_exists (adoption->theirs, FLM_RESULTS_FILE))
    return true;
  g_autoptr (json_t) results = flm_record_read (adoption->theirs, FLM_RESULTS_FILE, NULL, error);
  if (!results)
    return false;
  const json_t *entry = flm_identity_find (results, "runs", "run", adoption->original->name);
  FlmDigest bound = { "" };
  const char *digest = json_string_value (json_object_get (entry, "score_sha256"));
  g_strlcpy (bound.hex, digest ? digest : "", sizeof bound.hex);
  g_autofree char *from = flm_score_file_name (adoption->original);
  return copy_file (adoption, from, to, &bound, error);
}

/** The two studies have the same test text, so a score there is access to it here.  */

static bool
check_access (const Adoption *adoption, GError **error)
{
  return !adoption->ours->declaration->test_unseen
         || !flm_record_exists (adoption->theirs, FLM_SCORES_FOLDER)
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "it has scored this test set, so prior_test_access cannot be 'none'; say "
                      "there what was known");
}

static bool
adopt (Adoption *adoption, GError **error)
{
  if (!find_original (adoption, error) || !check_agreement (adoption, error)
      || !check_access (adoption, error))
    return false;
  g_autoptr (FlmLedger) ledger = flm_ledger_read (adoption->theirs, adoption->original, error);
  if (!ledger)
    return false;
  if (!flm_ledger_is_complete (ledger))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "its run '%s' is not finished",
                     adoption->original->name);
  g_autofree char *score = flm_reference_file_name (adoption->run, "score.json");
  if (!flm_run_verify (ledger, error) || !copy_run (adoption, ledger, error)
      || !copy_score (adoption, score, error))
    return false;
  const FlmCommit *best = flm_ledger_best (ledger);
  flm_prepare_append (adoption->preparation, "references",
                      json_pack ("{s:s, s:s, s:s, s:s, s:I, s:s, s:s, s:s?}", "run",
                                 adoption->run->name, "study", adoption->theirs->declaration->name,
                                 "original_run", adoption->original->name, "identity_sha256",
                                 adoption->theirs->identity_digest.hex, "update",
                                 (json_int_t)best->update, "checkpoint_sha256",
                                 best->digests[FLM_RUN_CHECKPOINT].hex, "last_manifest_sha256",
                                 ledger->last.digests[FLM_RUN_MANIFEST].hex, "score_sha256",
                                 flm_identity_file_digest (adoption->ours->identity, score)));
  return true;
}

bool
flm_prepare_references (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *ours = preparation->study;
  g_autoptr (FlmStudy) theirs = NULL;
  for (size_t i = 0; i < ours->declaration->run_count; i++)
    {
      const FlmRun *run = &ours->declaration->runs[i];
      if (!run->adopted)
        continue;
      const char *declared = run->condition->reference->study;
      g_autofree char *folder = flm_declared_path (ours->folder, declared);
      flm_progress_say (preparation->progress, "prepare: adopting %s", run->name);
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
