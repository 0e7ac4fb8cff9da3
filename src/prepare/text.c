/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparing the text

    All that training will read is settled here: the tokens, the denominators of
    validation, and every window that each seed's sampler will draw.  */

#include "prepare/preparation.h"

#include "corpus/sampler.h"
#include "stats/bootstrap.h"
#include "store/denominators.h"
#include "store/sources.h"

static void notice (FlmPreparation *preparation, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
notice (FlmPreparation *preparation, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  *FLM_APPEND (preparation->arena, preparation->identity->notices)
      = flm_arena_take (preparation->arena, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

bool
flm_prepare_corpus (FlmPreparation *preparation, GError **error)
{
  FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  flm_progress_say (preparation->progress, "prepare: reading and tokenizing the text");
  g_autoptr (FlmCorpus) corpus = flm_sources_corpus (study->folder, declaration, false, error);
  if (!corpus
      || !flm_stage_bytes (preparation, FLM_PREPARED_TOKENIZER, corpus->tokenizer_json, error))
    return false;
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    if (!flm_stage_bytes (preparation, flm_prepared_tokens_name (split),
                          flm_tokens_image (corpus->tokens[split]), error))
      return false;

  const uint32_t vocabulary = flm_tokenizer_vocabulary (corpus->tokenizer);
  preparation->identity->vocabulary = vocabulary;
  preparation->identity->corpus
      = flm_arena_take_json (preparation->arena, flm_corpus_to_json (corpus));
  flm_identity_complete (preparation->identity, study->declaration);
  if (vocabulary < declaration->tokenizer.vocabulary)
    notice (preparation, "The training text yields a vocabulary of %u, not the declared %u.",
            vocabulary, declaration->tokenizer.vocabulary);
  const uint64_t tested = flm_tokens_count (corpus->tokens[FLM_SPLIT_TEST]).documents;
  if (tested < FLM_BOOTSTRAP_LEAST_DOCUMENTS)
    notice (preparation,
            "The test split has fewer than %d documents (%ju), so a contrast will have an "
            "estimate but no interval over documents.",
            FLM_BOOTSTRAP_LEAST_DOCUMENTS, (uintmax_t)tested);
  for (FlmSplit split = FLM_SPLIT_VALIDATION; split < FLM_SPLIT_COUNT; split++)
    if (corpus->overlap[split].share >= FLM_OVERLAP_NOTABLE)
      notice (preparation,
              "Of the %s text, %.0f%% also stands in the training text, so its score rewards "
              "memorising%s.",
              flm_split_names[split], 100 * corpus->overlap[split].share,
              corpus->overlap[split].share >= FLM_OVERLAP_HEAVY
                  ? ", and an audit will qualify its opinion"
                  : "");

  study->text.tokenizer = g_steal_pointer (&corpus->tokenizer);
  study->text.train = g_steal_pointer (&corpus->tokens[FLM_SPLIT_TRAIN]);
  study->text.validation = g_steal_pointer (&corpus->tokens[FLM_SPLIT_VALIDATION]);
  return true;
}

/** Validation scores compare only on the same passages, and those may depend on the sequence.  */

static bool
check_candidates (const FlmStudy *study, const FlmTuning *tuning, GError **error)
{
  const FlmCondition *condition = &study->declaration->conditions[tuning->conditions.items[0]];
  g_autoptr (json_t) first = flm_validation_denominators (&condition->spec, study->text.validation);
  for (uint32_t k = 1; k < tuning->candidate_count; k++)
    {
      const FlmCondition *candidate = flm_declaration_candidate (study->declaration, condition, k);
      g_autoptr (json_t) own
          = flm_validation_denominators (&candidate->spec, study->text.validation);
      if (!json_equal (first, own))
        {
          g_set_error (
              error, FLM_ERROR, FLM_ERROR_INPUT,
              "its candidates would be validated on different documents; raise "
              "training.validation_tokens to %ju",
              (uintmax_t)flm_tokens_count (study->text.validation).documents
                  * MAX (condition->spec.training.sequence, candidate->spec.training.sequence));
          return flm_condition_blame (study->declaration, condition, error);
        }
    }
  return true;
}

bool
flm_prepare_validation (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  FLM_EACH (tuning, study->declaration->tunings)
    if (!check_candidates (study, *tuning, error))
      return false;
  flm_identity_count_text (preparation->identity, study->declaration, study->text.train,
                           study->text.validation, preparation->arena);
  return true;
}

static bool
audit_sampler (FlmPreparation *preparation, const FlmConditionClass *class, uint32_t seed,
               GError **error)
{
  const FlmRunSpec *spec = &class->first->spec;
  g_autoptr (FlmSampler) sampler = flm_sampler_new (
      preparation->study->text.train, flm_training_windows (&spec->training), seed, error);
  if (!sampler)
    {
      g_prefix_error (error, "%s: ", preparation->study->declaration->source);
      return false;
    }
  FlmSamplerAudit *audit = FLM_APPEND (preparation->arena, preparation->identity->sampler);
  *audit = (FlmSamplerAudit){ .seed = seed, .conditions = class->names };
  for (uint32_t update = 0; update < spec->training.updates;)
    {
      update = flm_spec_next_checkpoint (spec, update);
      flm_sampler_advance (sampler, update);
      *FLM_APPEND (preparation->arena, audit->checkpoints)
          = flm_sampler_record (sampler, preparation->arena);
    }
  return true;
}

bool
flm_prepare_sampler (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  if (!flm_traits (flm_declaration_lead (declaration)).is_network)
    return true;
  flm_progress_say (preparation->progress, "prepare: replaying each seed's sampler");
  const FlmPartition classes
      = flm_declaration_partition (declaration, FLM_CLASS_SAMPLER, preparation->arena);
  FLM_EACH (class, classes)
    for (size_t i = 0; i < declaration->seed_count; i++)
      if (!audit_sampler (preparation, class, declaration->seeds[i], error))
        return false;
  return true;
}
