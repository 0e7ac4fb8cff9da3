/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From draws to characters  */

#include "use/generate.h"

#include "base/elementary.h"
#include "base/quote.h"
#include "model/score.h"

#include <math.h>

/** For either kind of model, choice 0 closes the document.  Nothing opens one.  */

typedef struct
{
  const FlmFitted *fitted;
  FlmPredictor *predictor; /* NULL for an n-gram */
  GString *text;
  size_t written;
  const float *logits; /* of the choices */
  uint32_t count;
  float byte_logits[1 + 256];
} Author;

static void
feed_token (Author *author, uint32_t id)
{
  author->logits = flm_predictor_feed (author->predictor, id) + FLM_TOKEN_CLOSE;
}

static void
predict_byte (Author *author)
{
  double probabilities[FLM_NGRAM_SYMBOLS];
  flm_ngram_predict (author->fitted->learner->ngram, author->text->str, author->text->len,
                     probabilities);
  author->count = G_N_ELEMENTS (author->byte_logits);
  for (uint32_t i = 0; i < author->count; i++)
    author->byte_logits[i] = (float)flm_log (probabilities[i ? i - 1 : FLM_NGRAM_CLOSE]);
  author->logits = author->byte_logits;
}

static void
read_prompt (Author *author)
{
  if (!author->predictor)
    {
      predict_byte (author);
      return;
    }
  const FlmTokenizer *tokenizer = author->fitted->study->text.tokenizer;
  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  flm_encoder_encode (encoder, (FlmText){ author->text->str, author->text->len }, ids);
  author->count = flm_tokenizer_vocabulary (tokenizer) - FLM_TOKEN_CLOSE;
  feed_token (author, FLM_TOKEN_OPEN);
  for (uint32_t i = 0; i < ids->len; i++)
    feed_token (author, g_array_index (ids, uint32_t, i));
}

static void
continue_with (Author *author, uint32_t choice)
{
  if (author->predictor)
    {
      const uint32_t id = choice + FLM_TOKEN_CLOSE;
      const FlmText piece = flm_tokenizer_decode (author->fitted->study->text.tokenizer, id);
      g_string_append_len (author->text, piece.bytes, (gssize)piece.size);
      feed_token (author, id);
    }
  else
    {
      g_string_append_c (author->text, (char)(choice - 1));
      predict_byte (author);
    }
}

static bool
check_finite (const Author *author, GError **error)
{
  bool finite = true;
  for (uint32_t i = 0; i < author->count; i++)
    finite &= isfinite (author->logits[i]) != 0;
  return finite
         || flm_fail (error, FLM_ERROR_NUMERIC, "%s: a prediction is not finite",
                      author->fitted->run->name);
}

/** A token may end inside a character.  Those bytes wait for the next token.  */

static size_t
end_of_whole_characters (const Author *author)
{
  const char *end = author->text->str + author->text->len;
  const char *last = g_utf8_find_prev_char (author->text->str + author->written, end);
  const bool cut = last && *last && g_utf8_get_char_validated (last, end - last) == (gunichar)-2;
  return (size_t)((cut ? last : end) - author->text->str);
}

static bool
write_until (Author *author, size_t end, FILE *output, GError **error)
{
  g_autofree char *shown
      = flm_quote_terminal (author->text->str + author->written, end - author->written);
  author->written = end;
  return (fputs (shown, output) >= 0 && fflush (output) == 0)
         || flm_fail_errno (error, "standard output", "write");
}

bool
flm_generate (const FlmFitted *fitted, const FlmGeneration *request, FILE *output, uint64_t *drawn,
              GError **error)
{
  g_autoptr (FlmPredictor) predictor
      = fitted->learner->model ? flm_predictor_new (fitted->learner->model) : NULL;
  g_autoptr (GString) text = g_string_new (request->prompt);
  Author author = { .fitted = fitted, .predictor = predictor, .text = text };
  FlmPcg64 generator = flm_pcg64_seed (request->seed);
  read_prompt (&author);
  for (*drawn = 0; *drawn < request->most_tokens; ++*drawn)
    {
      if (!write_until (&author, end_of_whole_characters (&author), output, error)
          || (predictor && !flm_model_finish (fitted->learner->model, error))
          || !check_finite (&author, error))
        return false;
      const uint32_t choice = flm_choose (author.logits, author.count, request->choice, &generator);
      if (choice == 0)
        break;
      continue_with (&author, choice);
    }
  if (text->len == 0 || text->str[text->len - 1] != '\n')
    g_string_append_c (text, '\n');
  return write_until (&author, text->len, output, error);
}
