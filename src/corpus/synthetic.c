/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Two made-up languages

    Each has parts that need different things of a model.  Without state it
    sees one token.  With state but no lateral connections, each neuron holds a
    fading sum over the tokens so far, so earlier tokens can each vote on the
    next, but can hardly act together.  A Latin square over two earlier tokens is
    the plainest case in which votes are useless: either token alone leaves every
    outcome equally likely.  */

#include "corpus/synthetic.h"

#include "random/pcg64.h"

const char *const flm_synthetic_kind_names[] = { "stories", "parity", NULL };

enum
{
  DOCUMENT_SIZE = 1000
};

#define PICK(generator, list) flm_pcg64_below (generator, G_N_ELEMENTS (list))

/** In a story, a place is followed by its weather and an animal by its cry,
    some words later, which takes memory.  What an animal does depends on its
    colour and its kind together.  */

static void
tell_sentence (GString *text, FlmPcg64 *generator)
{
  static const char *const places[][2]
      = { { "forest", "leaves" }, { "meadow", "flowers" }, { "marsh", "reeds" },
          { "garden", "roses" },  { "valley", "stones" },  { "orchard", "apples" } };
  static const char *const colours[] = { "red", "grey", "white", "black" };
  static const char *const animals[] = { "fox", "owl", "hare", "crow" };
  static const char *const deeds[] = { "sleeps", "hunts", "hides", "plays" };
  const uint32_t place = PICK (generator, places);
  const uint32_t colour = PICK (generator, colours);
  const uint32_t animal = PICK (generator, animals);
  g_string_append_printf (text, "In the %s a %s %s %s among the %s.\n", places[place][0],
                          colours[colour], animals[animal], deeds[colour ^ animal],
                          places[place][1]);
}

/** A line of the parity task has two random bits and says whether they agree.  */

static void
pose_parity (GString *text, FlmPcg64 *generator)
{
  static const char *const bits[] = { "zero", "one" };
  const uint32_t first = PICK (generator, bits);
  const uint32_t second = PICK (generator, bits);
  g_string_append_printf (text, " %s %s %s", bits[first], bits[second],
                          first == second ? "even" : "odd");
}

FlmDocuments *
flm_synthetic_text (const FlmSyntheticText *settings)
{
  FlmPcg64 generator = flm_pcg64_seed (settings->seed);
  FlmDraft *draft = flm_draft_new ();
  flm_draft_enter_file (draft, "synthetic text");
  for (uint32_t i = 0; i < settings->documents; i++)
    {
      while (draft->text->len - draft->start < DOCUMENT_SIZE)
        (settings->kind == FLM_SYNTHETIC_STORIES ? tell_sentence : pose_parity) (draft->text,
                                                                                 &generator);
      draft->end = draft->text->len;
      flm_draft_end_document (draft, i + 1);
    }
  return flm_draft_finish (draft);
}
