/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Words are cut where Hugging Face and a regular-expression engine cut them.  */

#include "corpus/awkward.h"

/* The cuts that tokenizers 0.23 makes, as bars.  */
static void
test_known_cuts (void)
{
  static const char *const cases[] = {
    "a|\u00a0|b| |\u00a0|c|\u3000|\u3000|d",
    "a|\xc2\x85|\xc2\x85|b|\u180e\u180e|c| |\u2029|d|\v|\v|e|\x1c\x1c|f",
    "cafe|\u0301|s| \U0001f469\u200d\U0001f467| \u6f22\u5b57|\u3001|\u306e|\uff12\uff13",
    "it|'s| IT|'|S| we|'ll| '|ll| ''|d| o|'|er",
    "a| | b|\n\n| c|   ",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (cases[i]);
      g_autoptr (GString) cut = g_string_new (NULL);
      g_string_replace (text, "|", "", 0);
      for (size_t start = 0, end; start < text->len; start = end)
        {
          end = flm_word_end (text_of (text), start);
          g_string_append_printf (cut, "%s%.*s", start ? "|" : "", (int)(end - start),
                                  text->str + start);
        }
      g_assert_cmpstr (cut->str, ==, cases[i]);
    }
}

#define SPACE "\\t-\\r\\x{85}\\p{Z}"

static void
test_against_pattern (void)
{
  g_autoptr (GRegex) pattern
      = g_regex_new ("'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^" SPACE "\\p{L}\\p{N}]+"
                     "|[" SPACE "]+(?![^" SPACE "])|[" SPACE "]+",
                     G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
  FlmPcg64 generator = flm_pcg64_seed (1);
  for (uint32_t round = 0; round < 3000; round++)
    {
      g_autoptr (GString) text = awkward_text (&generator, 4 + round % 60, round % 23);
      g_autoptr (GMatchInfo) match = NULL;
      g_regex_match_full (pattern, text->str, (gssize)text->len, 0, G_REGEX_MATCH_DEFAULT, &match,
                          NULL);
      for (int start, end = 0; (size_t)end < text->len; g_match_info_next (match, NULL))
        {
          g_assert_true (g_match_info_fetch_pos (match, 0, &start, &end));
          g_assert_cmpuint (flm_word_end (text_of (text), (size_t)start), ==, (size_t)end);
        }
    }
}

static void
test_strip (void)
{
  const FlmText inside = flm_text_strip (TEXT ("\u3000\t a \u00e9\xc2\x85\n"));
  assert_same_bytes (inside.bytes, inside.size, "a \u00e9", 4);
  g_assert_cmpuint (flm_text_strip (TEXT (" \u00a0\r\n")).size, ==, 0);
  g_assert_cmpuint (flm_text_strip (TEXT ("\0")).size, ==, 1);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/words/known-cuts", test_known_cuts);
  g_test_add_func ("/words/against-pattern", test_against_pattern);
  g_test_add_func ("/words/strip", test_strip);
  return g_test_run ();
}
