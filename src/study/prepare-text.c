/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparing the text

    All that training will read is settled here: the tokens, the denominators of
    validation, and every window that each seed's sampler will draw.  */

#include "study/preparation.h"

#include "corpus/passages.h"
#include "corpus/sampler.h"
#include "stats/bootstrap.h"
#include "study/sources.h"

/* With less of the training text than this within the sampler's reach, the user is told.  */
#define NOTABLE_REACH 0.9

static void notice (FlmPreparation *preparation, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
notice (FlmPreparation *preparation, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  flm_prepare_append (preparation, "notices", json_vsprintf (format, arguments));
  va_end (arguments);
}

static bool
trains_any (const FlmDeclaration *declaration)
{
  for (size_t i = 0; i < declaration->run_count; i++)
    if (declaration->runs[i].seeded)
      return true;
  return false;
}

bool
flm_prepare_corpus (FlmPreparation *preparation, GError **error)
{
  FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  flm_progress_say (preparation->progress, "prepare: reading and tokenizing the text");
  g_autoptr (FlmCorpus) corpus = flm_sources_corpus (study->folder, declaration, error);
  if (!corpus
      || !flm_stage_bytes (preparation, FLM_PREPARED_TOKENIZER, corpus->tokenizer_json, error))
    return false;
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    if (!flm_stage_bytes (preparation, flm_prepared_tokens_name (split),
                          flm_tokens_image (corpus->tokens[split]), error))
      return false;

  const uint32_t vocabulary = flm_tokenizer_vocabulary (corpus->tokenizer);
  flm_prepare_record (preparation, "vocabulary", json_integer (vocabulary));
  flm_prepare_record (preparation, "corpus", flm_corpus_to_json (corpus));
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
              "memorising.",
              flm_split_names[split], 100 * corpus->overlap[split].share);

  study->tokenizer = g_steal_pointer (&corpus->tokenizer);
  study->train = g_steal_pointer (&corpus->tokens[FLM_SPLIT_TRAIN]);
  study->validation = g_steal_pointer (&corpus->tokens[FLM_SPLIT_VALIDATION]);
  return true;
}

bool
flm_prepare_validation (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const uint32_t quota = declaration->validation_tokens;
  g_autoptr (FlmPassages) prefixes = flm_passages_prefixes (preparation->study->validation, quota);
  if (quota < prefixes->count && flm_declaration_uses (declaration, FLM_ARCHITECTURE_NGRAM))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: training.validation_tokens: an n-gram needs at least one for each of the "
                     "%zu validation documents",
                     declaration->source, prefixes->count);
  if (quota < 2 * prefixes->count)
    notice (preparation,
            "The %u validation tokens are spread over %zu documents, so checkpoints are selected "
            "by the very first tokens of documents.",
            quota, prefixes->count);
  json_t *documents = json_array ();
  for (size_t i = 0; i < prefixes->count; i++)
    json_array_append_new (documents, json_pack ("{s:s, s:I, s:I}", "document", prefixes->names[i],
                                                 "tokens", (json_int_t)prefixes->tokens[i], "bytes",
                                                 (json_int_t)prefixes->bytes[i]));
  flm_prepare_record (preparation, "validation",
                      json_pack ("{s:I, s:I, s:o}", "tokens", (json_int_t)prefixes->total.tokens,
                                 "bytes", (json_int_t)prefixes->total.bytes, "documents",
                                 documents));
  return true;
}

static json_t *
audit_sampler (const FlmStudy *study, uint32_t seed, GError **error)
{
  const FlmDeclaration *declaration = study->declaration;
  g_autoptr (FlmSampler) sampler
      = flm_sampler_new (study->train, &declaration->training, seed, error);
  if (!sampler)
    {
      g_prefix_error (error, "%s: ", declaration->source);
      return NULL;
    }
  json_t *checkpoints = json_array ();
  for (uint32_t update = 0; update < declaration->training.updates;)
    {
      update = flm_declaration_next_checkpoint (declaration, update);
      flm_sampler_advance (sampler, update);
      const FlmSamplerState state = flm_sampler_state (sampler);
      json_array_append_new (checkpoints, flm_sampler_state_to_json (&state));
    }
  return json_pack ("{s:I, s:o}", "seed", (json_int_t)seed, "checkpoints", checkpoints);
}

bool
flm_prepare_sampler (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  const FlmTextCount all = flm_tokens_count (study->train);
  const FlmTextCount reach = flm_sampler_reach (study->train, declaration->training.sequence);
  flm_prepare_record (preparation, "sampled",
                      json_pack ("{s:I, s:I, s:I}", "documents", (json_int_t)reach.documents,
                                 "tokens", (json_int_t)reach.tokens, "bytes",
                                 (json_int_t)reach.bytes));
  if (!trains_any (declaration))
    return true;
  if ((double)reach.bytes < NOTABLE_REACH * (double)all.bytes)
    notice (preparation,
            "Only %ju of the %ju training documents, with %.0f%% of the text, are long enough for "
            "a sequence of %u; training will not see the others.",
            (uintmax_t)reach.documents, (uintmax_t)all.documents,
            100 * (double)reach.bytes / (double)all.bytes, declaration->training.sequence);
  flm_progress_say (preparation->progress, "prepare: replaying each seed's sampler");
  for (size_t i = 0; i < declaration->seed_count; i++)
    {
      json_t *audit = audit_sampler (study, declaration->seeds[i], error);
      if (!audit)
        return false;
      flm_prepare_append (preparation, "sampler", audit);
    }
  return true;
}
