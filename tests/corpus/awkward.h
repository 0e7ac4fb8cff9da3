/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text for the tests of the corpus layer.  */

#pragma once

#include "corpus/source.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <stdio.h>

/* A string literal, with any NUL in it.  */
#define TEXT(literal) ((FlmText){ literal, sizeof (literal) - 1 })

/* g_assert_cmpmem counts in int, which -Wconversion refuses.  */
#define assert_same_bytes(...) g_assert_true (same_bytes (__VA_ARGS__))

static inline bool
same_bytes (const void *first, size_t first_size, const void *second, size_t second_size)
{
  return first_size == second_size && memcmp (first, second, first_size) == 0;
}

static inline FlmText
text_of (const GString *string)
{
  return (FlmText){ string->str, string->len };
}

/* ATOMS random draws among the first KINDS of awkward things.  Few kinds give long words.  */
static inline GString *
awkward_text (FlmPcg64 *generator, uint32_t kinds, uint32_t atoms)
{
  /* clang-format off */
  static const char *const things[] = {
    "a", "b", "c", " ", "\n", "aa", "the", "", "1", "23", ".", "!?", "\t", "\v", "\f", "\x1c", "\x7f",
    "'", "'s", "'S", "'t", "'re", "'RE", "'ve", "'m", "'ll", "'d", "\u2019s", "\u00a0", "\xc2\x85",
    "\u1680", "\u180e", "\u200b", "\u2028", "\u2029", "\u202f", "\u3000", "e\u0301", "\u01c5",
    "\u02b0", "\u6f22", "\u0661", "\u00b2", "\u2167", "\U0001f600", "\U00020000" };
  /* clang-format on */
  GString *text = g_string_new ("x");
  for (uint32_t i = 0; i < atoms; i++)
    {
      const char *thing = things[flm_pcg64_below (generator, MIN (kinds, G_N_ELEMENTS (things)))];
      g_string_append_len (text, thing, *thing ? (gssize)strlen (thing) : 1); /* "" is NUL */
    }
  return text;
}

/* The documents of a scratch file "f" with this content.  */
static inline FlmDocuments *
read_content (FlmText content, const FlmTextLayout *layout, FlmSourceFacts *facts, GError **error)
{
  g_autofree char *path = flm_test_scratch ("f");
  FILE *file = fopen (path, "wb");
  g_assert_cmpuint (fwrite (content.bytes, 1, content.size, file), ==, content.size);
  g_assert_cmpint (fclose (file), ==, 0);
  return flm_source_read (&(FlmTextSource){ .path = path }, layout, facts, error);
}

/* A document for each paragraph.  */
static inline FlmDocuments *
paragraphs_of (FlmText text)
{
  const FlmTextLayout layout = { FLM_TEXT_PLAIN, .documents = FLM_DOCUMENTS_BY_BLANK_LINE };
  FlmDocuments *documents = read_content (text, &layout, NULL, NULL);
  g_assert_nonnull (documents);
  return documents;
}
