/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Words are cut where Hugging Face and a regular-expression engine cut them.  */

#include "corpus/awkward.h"
#include "corpus/unicode.h"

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

static FlmCharacterClass
class_in_glib (gunichar code)
{
  const GUnicodeType type = g_unichar_type (code);
  if (g_unichar_isalpha (code))
    return FLM_CLASS_LETTER;
  if (type >= G_UNICODE_DECIMAL_NUMBER && type <= G_UNICODE_OTHER_NUMBER)
    return FLM_CLASS_NUMBER;
  return type >= G_UNICODE_LINE_SEPARATOR || (code >= '\t' && code <= '\r') || code == 0x85
             ? FLM_CLASS_SPACE
             : FLM_CLASS_OTHER;
}

/* A GLib with Unicode 15.0 agrees on every character, and a later one only adds to the classes.
   The digest, from Python's tables, holds them with any GLib.  Holds corpus/unicode.h 1.  */
static void
test_classes (void)
{
  const bool is_later = g_unichar_isdefined (0x2ebf0); /* of Unicode 15.1 */
  g_autoptr (GString) classes = g_string_new (NULL);
  g_autoptr (GString) folded = g_string_new (NULL);
  for (gunichar code = 1; code < 0x110000; code = code == 0xd7ff ? 0xe000 : code + 1)
    {
      char text[7] = "";
      const size_t size = (size_t)g_unichar_to_utf8 (code, text), start = folded->len;
      const FlmCharacterClass class = flm_character_at (text).class;
      g_string_append_c (classes, (char)('0' + class));
      if (!is_later || class != FLM_CLASS_OTHER)
        g_assert_cmpint (class, ==, class_in_glib (code));
      if (code >= 0x20000)
        continue;
      flm_fold_case (folded, text, size);
      g_autofree char *expected = g_utf8_casefold (text, -1);
      if (!is_later && g_unichar_get_script (code) != G_UNICODE_SCRIPT_CHEROKEE)
        g_assert_cmpstr (folded->str + start, ==, expected);
    }
  g_string_append_len (classes, folded->str, (gssize)folded->len);
  const FlmDigest digest = flm_digest_bytes (classes->str, classes->len);
  g_assert_cmpstr (digest.hex, ==,
                   "abf47beefd6f542122c2f8815df1982252a4fe72a5d41aa5455b4945b5f56473");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/words/known-cuts", test_known_cuts);
  g_test_add_func ("/words/against-pattern", test_against_pattern);
  g_test_add_func ("/words/strip", test_strip);
  g_test_add_func ("/words/classes", test_classes);
  return g_test_run ();
}
