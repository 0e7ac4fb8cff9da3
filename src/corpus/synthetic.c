/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Two made-up languages

    Each has parts that need different things of a model.  Without state it
    sees one token.  With state but no lateral connections, each neuron holds a
    fading sum over the tokens so far, so earlier tokens can each vote on the
    next; they act together only through the layer normalisation.  */

#include "corpus/synthetic.h"

#include "random/pcg64.h"

const char *const flm_synthetic_kind_names[] = { "stories", "choice", NULL };

enum
{
  DOCUMENT_SIZE = 1000,
  TUNE_NOTES = 4
};

/* Appends a space and a random one of WORDS, and gives its index.  */
#define APPEND_ANY(text, generator, words) append_any (text, generator, words, G_N_ELEMENTS (words))

static uint32_t
append_any (GString *text, FlmPcg64 *generator, const char *const *words, uint32_t count)
{
  const uint32_t index = flm_pcg64_below (generator, count);
  g_string_append (g_string_append_c (text, ' '), words[index]);
  return index;
}

/** In a story someone makes up a tune and its echo comes back.  The pronoun
    follows from the name, and the echo has the tune's notes, which takes memory.
    To give them in their order takes more than fading sums.

    @example
    Ada hums do mi sol re and she hears do mi sol re.
    @end example  */

static void
append_sentence (GString *text, FlmPcg64 *generator)
{
  static const char *const names[] = { "Ada", "Ben", "Eva", "Gus", "Ida", "Jon", "Mia", "Max",
                                       "Ava", "Ned", "Una", "Tom", "Zoe", "Leo", "Amy", "Ian" };
  static const char *const verbs[]
      = { "hums", "sings", "plays", "taps", "pipes", "rings", "toots", "bows" };
  static const char *const notes[] = { "do", "re", "mi", "fa", "sol", "la", "ti" };
  const uint32_t name = APPEND_ANY (text, generator, names);
  APPEND_ANY (text, generator, verbs);
  const size_t start = text->len;
  for (int i = 0; i < TUNE_NOTES; i++)
    APPEND_ANY (text, generator, notes);
  g_autofree char *tune = g_strdup (text->str + start);
  g_string_append_printf (text, " and %s hears%s.", name % 2 ? "he" : "she", tune);
}

/** An item of the choice task is two random letters of eight, a digit that picks
    one, and that letter as a capital, as in @samp{c f 2 F}.  It has seven random
    bits in eight bytes, so no model can do better than 0.875 bits per byte.
    Votes can narrow the answer to the two letters but cannot obey the digit,
    which costs a bit whenever they differ: 0.984 in all.  (Parity would not do.
    The layer normalisation alone can compute it.)  */

static void
append_choice (GString *text, FlmPcg64 *generator)
{
  uint32_t letters[2];
  for (size_t i = 0; i < G_N_ELEMENTS (letters); i++)
    letters[i] = flm_pcg64_below (generator, 8);
  const uint32_t pick = flm_pcg64_below (generator, 2);
  g_string_append_printf (text, " %c %c %u %c", (int)('a' + letters[0]), (int)('a' + letters[1]),
                          pick + 1, (int)('A' + letters[pick]));
}

FlmDocuments *
flm_synthetic_text (const FlmSyntheticText *settings)
{
  const bool stories = settings->kind == FLM_SYNTHETIC_STORIES;
  FlmPcg64 generator = flm_pcg64_seed (settings->seed);
  FlmTextDraft *draft = flm_text_draft_new ();
  flm_text_draft_enter_file (draft, "synthetic text");
  for (uint32_t i = 0; i < settings->documents; i++)
    {
      while (draft->text->len - draft->start < DOCUMENT_SIZE)
        (stories ? append_sentence : append_choice) (draft->text, &generator);
      draft->end = draft->text->len;
      flm_text_draft_end_document (draft, i + 1);
    }
  return flm_text_draft_finish (draft);
}
