/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Losses by document and by token

    The seal is checked first, on the text as it was read.  Then all documents are encoded and
    scored, and only then is anything printed, so a failure leaves no part of a table.  */

#include "use/evaluate.h"

#include "base/quote.h"
#include "model/offload.h"
#include "run/gate.h"
#include "use/seal.h"
#include "use/states.h"

/* Appends the documents of TOKENS to TEXTS.  OWNER keeps their bytes.  */
static void
decode (const FlmStudy *study, const FlmTokens *tokens, GPtrArray *owner, GArray *texts)
{
  GPtrArray *documents = flm_tokens_decode (tokens, study->text.tokenizer);
  g_ptr_array_add (owner, documents);
  for (guint i = 0; i < documents->len; i++)
    g_array_append_vals (texts,
                         &(FlmText){ g_bytes_get_data (documents->pdata[i], NULL),
                                     g_bytes_get_size (documents->pdata[i]) },
                         1);
}

/** The test text comes from the prepared tokens, so the seal holds when the
    sources are gone.  The training text is decoded only if it has something to
    excuse.  */

static bool
check_texts (const FlmStudy *study, const GArray *texts, const char *const *names, GError **error)
{
  if (flm_gate_is_open (study))
    return true;
  g_autoptr (FlmTokens) test = flm_study_tokens (study, FLM_SPLIT_TEST, error);
  if (!test)
    return false;
  g_autoptr (GPtrArray) decoded
      = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GArray) sealed = g_array_new (FALSE, FALSE, sizeof (FlmText));
  g_autoptr (GArray) known = g_array_new (FALSE, FALSE, sizeof (FlmText));
  FlmBreach breach;
  decode (study, test, decoded, sealed);
  if (!flm_seal_is_broken (sealed, texts, NULL, &breach))
    return true;
  decode (study, study->text.validation, decoded, known);
  decode (study, study->text.train, decoded, known);
  if (!flm_seal_is_broken (sealed, texts, known, &breach))
    return true;
  g_autofree char *document = flm_tokens_name (test, breach.document);
  return flm_fail (error, FLM_ERROR_PROTOCOL,
                   "%s: holds text of the test document %s, which is sealed until every run is "
                   "trained and the study is frozen",
                   names[breach.place], document);
}

bool
flm_check_prompt (const FlmStudy *study, const char *prompt, GError **error)
{
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (FlmText));
  g_array_append_vals (texts, &(FlmText){ prompt, strlen (prompt) }, 1);
  return check_texts (study, texts, (const char *[]){ "the prompt" }, error);
}

static void
print_totals (FILE *output, const FlmScores *scores)
{
  const FlmTotals totals = flm_scores_totals (scores);
  fprintf (output, "%ju,%ju,%.17g,%.17g,%.17g\n", (uintmax_t)totals.tokens, (uintmax_t)totals.bytes,
           totals.nll, totals.bits_per_byte, totals.token_perplexity);
}

static void
print_tokens (FILE *output, const FlmTokenizer *tokenizer, const char *label, FlmSequence sequence,
              const float *losses)
{
  g_autoptr (GString) cell = g_string_new (NULL);
  for (size_t position = 0, offset = 0; position + 1 < sequence.length; position++)
    {
      const uint32_t id = sequence.ids[position + 1];
      const FlmText piece = flm_tokenizer_decode (tokenizer, id);
      g_autofree char *shown = flm_quote_terminal (piece.bytes, piece.size);
      flm_quote_csv (g_string_truncate (cell, 0), shown);
      fprintf (output, "%s,%zu,%zu,%zu,%u,%s,%.9g\n", label, position, offset, piece.size, id,
               cell->str, (double)losses[position]);
      offset += piece.size;
    }
}

static void
print_table (FILE *output, FlmRowKind rows, const FlmTokenizer *tokenizer, const FlmScores *scores,
             const FlmSequence *sequences, float *const *losses)
{
  static const char *const headers[] = {
    [FLM_ROWS_BY_DOCUMENT] = "document,tokens,bytes,nll,bits_per_byte,token_perplexity\n",
    [FLM_ROWS_BY_TOKEN] = "document,position,offset,bytes,id,text,nll\n",
    [FLM_ROWS_TOTAL] = "tokens,bytes,nll,bits_per_byte,token_perplexity\n",
  };
  fputs (headers[rows], output);
  if (rows == FLM_ROWS_TOTAL)
    print_totals (output, scores);
  for (size_t i = 0; rows != FLM_ROWS_TOTAL && i < scores->count; i++)
    {
      g_autoptr (GString) label = g_string_new (NULL);
      flm_quote_csv (label, scores->documents[i].document);
      if (rows == FLM_ROWS_BY_TOKEN)
        print_tokens (output, tokenizer, label->str, sequences[i], losses[i]);
      else
        {
          fprintf (output, "%s,", label->str);
          print_totals (output, &(FlmScores){ 1, &scores->documents[i] });
        }
    }
}

/* The result points into IDS.  No document is closed, since that is not scored.  */
static FlmSequence *
encode (const FlmTokenizer *tokenizer, const GArray *texts, GArray *ids)
{
  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  FlmSequence *sequences = g_new0 (FlmSequence, texts->len);
  for (size_t i = 0; i < texts->len; i++)
    {
      const size_t start = ids->len;
      g_array_append_vals (ids, &(uint32_t){ FLM_TOKEN_OPEN }, 1);
      flm_encoder_encode (encoder, g_array_index (texts, FlmText, i), ids);
      sequences[i].length = ids->len - start;
    }
  for (size_t i = 0, start = 0; i < texts->len; start += sequences[i++].length)
    sequences[i].ids = &g_array_index (ids, uint32_t, start);
  return sequences;
}

static bool
write_states (const FlmFitted *fitted, const FlmEvaluation *request, const FlmPassages *passages,
              GError **error)
{
  g_autoptr (FlmLearner) learner
      = flm_lesioned_learner (fitted->learner, fitted->graph, request->intervention.lesion, error);
  return learner && flm_states_write (learner, fitted->graph, passages, request->states, error);
}

/** The documents of all files are scored in one call, which fills the model's
    lanes even if each file is one document.  */

static bool
evaluate_texts (const FlmFitted *fitted, const GArray *texts, const char *const *names,
                const FlmEvaluation *request, FILE *output, FlmTotals *totals, GError **error)
{
  const FlmTokenizer *tokenizer = fitted->study->text.tokenizer;
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autofree FlmSequence *sequences = encode (tokenizer, texts, ids);
  const bool by_token = request->rows == FLM_ROWS_BY_TOKEN;
  g_autofree float *all_losses = by_token ? g_new0 (float, ids->len) : NULL;
  g_autofree float **losses = g_new0 (float *, texts->len);
  for (size_t i = 0; by_token && i < texts->len; i++)
    losses[i] = all_losses + (sequences[i].ids - sequences[0].ids);
  g_autofree uint64_t *tokens = g_new (uint64_t, texts->len);
  g_autofree uint64_t *bytes = g_new (uint64_t, texts->len);
  for (size_t i = 0; i < texts->len; i++)
    {
      tokens[i] = sequences[i].length - 1;
      bytes[i] = g_array_index (texts, FlmText, i).size;
    }
  const FlmPassages passages = { texts->len, sequences, (char **)names, tokens, .bytes = bytes };
  if (request->states && !write_states (fitted, request, &passages, error))
    return false;
  g_auto (FlmOffload) offload = { 0 };
  const FlmPoolOptions pool
      = { .progress = request->progress, .cores = request->threads, .device = request->device };
  if (!flm_offload_learner (&offload, fitted->learner, fitted->graph,
                            (double)ids->len * MAX (request->intervention.context, 1), pool, error))
    return false;
  g_autoptr (FlmScores) scores
      = flm_intervention_score (fitted->learner, fitted->graph, request->intervention, &passages,
                                request->threads, by_token ? losses : NULL, error);
  if (!scores)
    return false;
  print_table (output, request->rows, tokenizer, scores, sequences, losses);
  *totals = flm_scores_totals (scores);
  return true;
}

bool
flm_evaluate (const FlmFitted *fitted, const GPtrArray *sources, const FlmEvaluation *request,
              FILE *output, FlmTotals *totals, GError **error)
{
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (FlmText));
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_free);
  uint64_t bytes = 0;
  for (size_t source = 0; source < sources->len; source++)
    for (size_t i = 0; i < flm_documents_count (sources->pdata[source]); i++)
      {
        const FlmText text = flm_documents_text (sources->pdata[source], i);
        g_autofree char *origin = flm_documents_origin (sources->pdata[source], i);
        g_array_append_val (texts, text);
        g_ptr_array_add (origins, flm_quote_terminal (origin, strlen (origin)));
        bytes += text.size + 1;
      }
  if (bytes > FLM_TEXT_LIMIT)
    return flm_fail (error, FLM_ERROR_LIMIT, "the files together pass the limit of %zu bytes",
                     FLM_TEXT_LIMIT);
  const char *const *names = (const char *const *)origins->pdata;
  return check_texts (fitted->study, texts, names, error)
         && evaluate_texts (fitted, texts, names, request, output, totals, error);
}
