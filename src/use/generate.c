/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From draws to characters

    A network draws tokens and an n-gram bytes.  Either way the bytes are added to one text, which
    is written out as far as it holds whole characters.  */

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
} Continuation;

static void
feed_token (Continuation *state, uint32_t id)
{
  state->logits = flm_predictor_feed (state->predictor, id) + FLM_TOKEN_CLOSE;
}

static void
predict_byte (Continuation *state)
{
  double probabilities[FLM_NGRAM_SYMBOLS];
  flm_ngram_predict (state->fitted->learner->ngram, state->text->str, state->text->len,
                     probabilities);
  state->count = G_N_ELEMENTS (state->byte_logits);
  for (uint32_t i = 0; i < state->count; i++)
    state->byte_logits[i] = (float)flm_log (probabilities[i ? i - 1 : FLM_NGRAM_CLOSE]);
  state->logits = state->byte_logits;
}

static void
read_prompt (Continuation *state)
{
  if (!state->predictor)
    {
      predict_byte (state);
      return;
    }
  const FlmTokenizer *tokenizer = state->fitted->study->text.tokenizer;
  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  flm_encoder_encode (encoder, (FlmText){ state->text->str, state->text->len }, ids);
  state->count = flm_tokenizer_vocabulary (tokenizer) - FLM_TOKEN_CLOSE;
  feed_token (state, FLM_TOKEN_OPEN);
  for (uint32_t i = 0; i < ids->len; i++)
    feed_token (state, g_array_index (ids, uint32_t, i));
}

static void
continue_with (Continuation *state, uint32_t choice)
{
  if (state->predictor)
    {
      const uint32_t id = choice + FLM_TOKEN_CLOSE;
      const FlmText piece = flm_tokenizer_decode (state->fitted->study->text.tokenizer, id);
      g_string_append_len (state->text, piece.bytes, (gssize)piece.size);
      feed_token (state, id);
    }
  else
    {
      g_string_append_c (state->text, (char)(choice - 1));
      predict_byte (state);
    }
}

static bool
check_finite (const Continuation *state, GError **error)
{
  bool finite = true;
  for (uint32_t i = 0; i < state->count; i++)
    finite &= isfinite (state->logits[i]) != 0;
  return finite
         || flm_fail (error, FLM_ERROR_NUMERIC, "%s: a prediction is not finite",
                      state->fitted->run->name);
}

/** A token may end inside a character.  Those bytes wait for the next token.  */

static size_t
end_of_whole_characters (const Continuation *state)
{
  const char *end = state->text->str + state->text->len;
  const char *last = g_utf8_find_prev_char (state->text->str + state->written, end);
  const bool cut = last && *last && g_utf8_get_char_validated (last, end - last) == (gunichar)-2;
  return (size_t)((cut ? last : end) - state->text->str);
}

static bool
write_until (Continuation *state, size_t end, FILE *output, GError **error)
{
  g_autofree char *shown
      = flm_quote_terminal (state->text->str + state->written, end - state->written);
  state->written = end;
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
  Continuation state = { .fitted = fitted, .predictor = predictor, .text = text };
  FlmPcg64 generator = flm_pcg64_seed (request->seed);
  read_prompt (&state);
  for (*drawn = 0; *drawn < request->most_tokens; ++*drawn)
    {
      if (!write_until (&state, end_of_whole_characters (&state), output, error)
          || (predictor && !flm_model_finish (fitted->learner->model, error))
          || !check_finite (&state, error))
        return false;
      const uint32_t choice = flm_choose (state.logits, state.count, request->choice, &generator);
      if (choice == 0)
        break;
      continue_with (&state, choice);
    }
  if (text->len == 0 || text->str[text->len - 1] != '\n')
    g_string_append_c (text, '\n');
  return write_until (&state, text->len, output, error);
}
