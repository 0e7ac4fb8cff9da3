/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Losses by document and by token  */

#include "study/evaluate.h"

#include "base/quote.h"
#include "model/score.h"
#include "study/gate.h"
#include "study/seal.h"

#include <math.h>

/** The test text comes from the prepared tokens, so the seal holds when the
    sources are gone.  The training text is decoded only if it has something to
    excuse.  */

static bool
check_texts (const FlmStudy *study, const GArray *texts, const char *const *names, GError **error)
{
  if (flm_gate_is_open (study))
    return true;
  const char *file = flm_prepared_tokens_name (FLM_SPLIT_TEST);
  g_autoptr (GBytes) image = flm_prepared_read (study->folder, study->identity, file, error);
  g_autoptr (FlmTokens) test = image ? flm_tokens_parse (image, file, error) : NULL;
  if (!test)
    return false;
  g_autoptr (GPtrArray) sealed = flm_tokens_decode (test, study->tokenizer);
  g_autoptr (FlmSeal) seal = flm_seal_new (sealed);
  for (size_t i = 0; i < texts->len; i++)
    flm_seal_inspect (seal, g_array_index (texts, FlmText, i), i);
  const FlmTokens *const known[] = { study->validation, study->train };
  FlmBreach breach;
  for (size_t i = 0; i < G_N_ELEMENTS (known) && flm_seal_is_broken (seal, &breach); i++)
    {
      g_autoptr (GPtrArray) documents = flm_tokens_decode (known[i], study->tokenizer);
      flm_seal_excuse (seal, documents);
    }
  if (!flm_seal_is_broken (seal, &breach))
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

typedef struct
{
  const FlmFitted *fitted;
  FlmRows rows;
  FILE *output;
  const char *const *names; /* of all the documents */
  FlmScores *scores;        /* of those done */
} Table;

static void
print_text (FILE *output, const char *before, const char *text)
{
  g_autoptr (GString) cell = g_string_new (before);
  flm_quote_csv (cell, text);
  fputs (cell->str, output);
}

static void
print_totals (FILE *output, const FlmScores *scores)
{
  const FlmTotals totals = flm_scores_totals (scores);
  fprintf (output, "%ju,%ju,%.17g,%.17g,%.17g\n", (uintmax_t)totals.tokens, (uintmax_t)totals.bytes,
           totals.nll, totals.bits_per_byte, totals.token_perplexity);
}

static void
print_document (const Table *table, FlmDocumentScore *document)
{
  print_text (table->output, "", document->name);
  fputc (',', table->output);
  print_totals (table->output, &(FlmScores){ 1, document });
}

static void
print_tokens (const Table *table, const char *name, FlmSequence sequence, const float *losses)
{
  g_autoptr (GString) label = g_string_new (NULL);
  flm_quote_csv (label, name);
  for (size_t position = 0, offset = 0; position + 2 < sequence.length; position++)
    {
      const uint32_t id = sequence.ids[position + 1];
      const FlmText piece = flm_tokenizer_decode (table->fitted->study->tokenizer, id);
      g_autofree char *shown = flm_quote_terminal (piece.bytes, piece.size);
      fprintf (table->output, "%s,%zu,%zu,%zu,%u", label->str, position, offset, piece.size, id);
      print_text (table->output, ",", shown);
      fprintf (table->output, ",%.9g\n", (double)losses[position]);
      offset += piece.size;
    }
}

/** An n-gram's loss of a token is that of the token's bytes, so that the rows
    of all a study's runs line up.  */

static double
score_by_ngram (const FlmFitted *fitted, FlmText text, FlmSequence sequence, float *by_token)
{
  g_autofree double *by_byte = by_token ? g_new (double, text.size) : NULL;
  const double nll = flm_ngram_score (fitted->ngram, text.bytes, text.size, by_byte);
  for (size_t position = 0, offset = 0; by_token && position + 2 < sequence.length; position++)
    {
      const FlmText piece
          = flm_tokenizer_decode (fitted->study->tokenizer, sequence.ids[position + 1]);
      double sum = 0;
      for (size_t i = 0; i < piece.size; i++)
        sum += by_byte[offset++];
      by_token[position] = (float)sum;
    }
  return nll;
}

static bool
evaluate_documents (const Table *table, const FlmDocuments *documents, uint32_t threads,
                    GError **error)
{
  const FlmFitted *fitted = table->fitted;
  g_autoptr (FlmTokens) tokens = flm_tokens_encode (fitted->study->tokenizer, documents, "text");
  g_autoptr (FlmPassages) passages = flm_passages_whole (tokens);
  const bool by_token = table->rows == FLM_ROWS_BY_TOKEN;
  g_autofree double *nll = g_new (double, passages->count);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_free);
  for (size_t i = 0; i < passages->count; i++)
    g_ptr_array_add (rows, by_token ? g_new (float, passages->sequences[i].length) : NULL);
  float *const *losses = (float *const *)rows->pdata;
  if (fitted->model)
    flm_model_score (fitted->model, passages->sequences, passages->count, threads, nll,
                     by_token ? losses : NULL);
  for (size_t i = 0; i < passages->count; i++)
    {
      const char *name = table->names[table->scores->count];
      if (fitted->ngram)
        nll[i] = score_by_ngram (fitted, flm_documents_text (documents, i), passages->sequences[i],
                                 losses[i]);
      if (!isfinite (nll[i]))
        return flm_fail (error, FLM_ERROR_NUMERIC, "%s: the loss is not finite", name);
      flm_scores_add (table->scores, name, nll[i], passages->tokens[i], passages->bytes[i]);
      if (by_token)
        print_tokens (table, name, passages->sequences[i], losses[i]);
      else if (table->rows == FLM_ROWS_BY_DOCUMENT)
        print_document (table, &table->scores->documents[table->scores->count - 1]);
    }
  return true;
}

bool
flm_evaluate (const FlmFitted *fitted, const GPtrArray *sources, FlmRows rows, uint32_t threads,
              FILE *output, FlmTotals *totals, GError **error)
{
  static const char *const headers[] = {
    [FLM_ROWS_BY_DOCUMENT] = "document,tokens,bytes,nll,bits_per_byte,token_perplexity\n",
    [FLM_ROWS_BY_TOKEN] = "document,position,offset,bytes,id,text,nll\n",
    [FLM_ROWS_TOTAL] = "tokens,bytes,nll,bits_per_byte,token_perplexity\n",
  };
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (FlmText));
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  for (size_t source = 0; source < sources->len; source++)
    for (size_t i = 0; i < flm_documents_count (sources->pdata[source]); i++)
      {
        const FlmText text = flm_documents_text (sources->pdata[source], i);
        g_autofree char *origin = flm_documents_origin (sources->pdata[source], i);
        g_array_append_val (texts, text);
        g_ptr_array_add (names, flm_quote_terminal (origin, strlen (origin)));
      }
  if (!check_texts (fitted->study, texts, (const char **)names->pdata, error))
    return false;

  g_autoptr (FlmScores) scores = flm_scores_new ();
  const Table table = { fitted, rows, output, (const char **)names->pdata, scores };
  fputs (headers[rows], output);
  for (size_t source = 0; source < sources->len; source++)
    if (!evaluate_documents (&table, sources->pdata[source], threads, error))
      return false;
  if (rows == FLM_ROWS_TOTAL)
    print_totals (output, scores);
  *totals = flm_scores_totals (scores);
  return true;
}
