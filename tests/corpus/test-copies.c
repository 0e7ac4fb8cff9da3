/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Copies stay together, different texts stay apart, and shared lines are found.  */

#include "corpus/awkward.h"
#include "corpus/copies.h"
#include "corpus/division.h"
#include "corpus/overlap.h"

static void
append_words (GString *text, uint64_t seed, size_t words)
{
  FlmPcg64 generator = flm_pcg64_seed (seed);
  for (size_t i = 0; i < words; i++)
    {
      for (uint32_t letters = 2 + flm_pcg64_below (&generator, 6); letters > 0; letters--)
        g_string_append_c (text, (char)('a' + flm_pcg64_below (&generator, 26)));
      g_string_append_c (text, ' ');
    }
}

/* VERSIONS of each of TEXTS, with a date line of their own, after BOILERPLATE words.  */
static FlmDocuments *
dated_versions (size_t texts, size_t versions, size_t words, size_t boilerplate)
{
  g_autoptr (GString) file = g_string_new (NULL);
  for (size_t i = 0; i < texts * versions; i++)
    {
      append_words (file, 1000000, boilerplate);
      g_string_append_printf (file, "\nSaved %zu-%02zu-%02zu\n", 1990 + i % 31, 1 + i % 12,
                              1 + i % 29);
      append_words (file, i % texts, words);
      g_string_append (file, "\n\n");
    }
  return paragraphs_of (text_of (file));
}

/* Documents I and J share a group exactly if they are equal modulo TEXTS.  */
static void
assert_groups (const FlmDocuments *documents, size_t texts)
{
  g_autofree uint32_t *groups = flm_copies_group (documents);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    {
      g_assert_cmpuint (groups[i] % texts, ==, i % texts);
      g_assert_cmpuint (groups[i], ==, groups[i % texts]);
    }
}

/* Holds corpus/copies.h 1.  */
static void
test_exact (void)
{
  g_autoptr (FlmDocuments) documents
      = paragraphs_of (TEXT ("a\n\nYes, sir.\n\nYes.\n\n a \n\nYes,\nsir.\n\nYes."));
  assert_groups (documents, 3);
}

static void
test_date_lines (void)
{
  static const size_t lengths[] = { 14, 40, 200, 5000 };
  for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      g_autoptr (FlmDocuments) documents = dated_versions (40, 3, lengths[i], 0);
      assert_groups (documents, 40);
    }
}

static void
test_boilerplate (void)
{
  g_autoptr (FlmDocuments) documents = dated_versions (40, 2, 200, 300);
  assert_groups (documents, 40);
}

/* An edited text and an excerpt join their original.  What two texts both quote does not tie
   them.  */
static void
test_edits_and_quotations (void)
{
  g_autoptr (GString) file = g_string_new (NULL);
  for (uint64_t text = 0; text < 4; text++)
    {
      append_words (file, 100 + text / 2, 60);
      append_words (file, text, 600);
      g_string_append (file, "\n\n");
    }
  const size_t start = file->len;
  append_words (file, 0, 590);
  for (size_t i = start; i < file->len; i += 100)
    file->str[i] = '#';
  g_string_append (file, "\n\nFrom the archive: ");
  append_words (file, 1, 100);
  g_string_append (file, "\n\n");
  append_words (file, 101, 60);
  g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (file));
  g_autofree uint32_t *groups = flm_copies_group (documents);
  static const uint32_t expected[] = { 0, 1, 2, 3, 0, 1 };
  assert_same_bytes (groups, sizeof expected, expected, sizeof expected);
}

/* Every document has nearly every short phrase of this language.  */
static void
test_formulaic (void)
{
  static const char *const sentences[] = { "The cat sat on the mat. ", "A dog ran up the hill. ",
                                           "Birds sing in the tree. ", "It rained. " };
  g_autoptr (GString) file = g_string_new (NULL);
  for (uint64_t i = 0; i < 40; i++)
    {
      FlmPcg64 generator = flm_pcg64_seed (i % 20);
      g_string_append_printf (file, "Day %ju. ", (uintmax_t)i);
      for (size_t k = 0; k < 200; k++)
        g_string_append (file, sentences[flm_pcg64_below (&generator, 4)]);
      g_string_append (file, "\n\n");
    }
  g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (file));
  assert_groups (documents, 20);
}

/* Work that grew with the square of a group's size would not end.  Holds corpus/copies.h 2.  */
static void
test_one_large_group (void)
{
  g_autoptr (GString) file = g_string_new (NULL);
  for (uint64_t i = 0; i < 60000; i++)
    {
      append_words (file, i % 3 ? i : 0, 1 + 5 * (i % 3 == 0));
      g_string_append (file, "\n\n");
    }
  g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (file));
  FlmCopyCount copies;
  for (uint64_t seed = 0; seed < 3; seed++)
    {
      g_autofree uint8_t *labels = flm_divide (documents, &(FlmDivision){ 0.45, 0.45, seed, true },
                                               (const char *[]){ "f" }, &copies, NULL);
      g_assert_cmpuint (copies.largest, ==, 20000);
      g_assert_cmpuint (labels[0], ==, FLM_SPLIT_TRAIN);
    }
}

/* Holds corpus/corpus.h 3.  */
static void
test_division (void)
{
  const char *const name = "f";
  FlmCopyCount copies;
  g_autoptr (FlmDocuments) documents = dated_versions (50, 4, 60, 0);
  g_autofree uint8_t *labels
      = flm_divide (documents, &(FlmDivision){ 0.1, 0.2, 1, true }, &name, &copies, NULL);
  size_t counts[FLM_SPLIT_COUNT] = { 0 };
  for (size_t i = 0; i < 200; i++)
    {
      g_assert_cmpuint (labels[i], ==, labels[i % 50]);
      counts[labels[i]]++;
    }
  g_assert_true (counts[FLM_SPLIT_VALIDATION] == 20 && counts[FLM_SPLIT_TEST] == 40);
  g_assert_true (copies.documents == 200 && copies.groups == 50 && copies.largest == 4);

  g_autoptr (FlmDocuments) different = dated_versions (50, 1, 60, 0);
  g_autofree uint8_t *grouped
      = flm_divide (different, &(FlmDivision){ 0.1, 0.2, 1, true }, &name, &copies, NULL);
  g_autofree uint8_t *single
      = flm_divide (different, &(FlmDivision){ 0.1, 0.2, 1, false }, &name, &copies, NULL);
  assert_same_bytes (grouped, 50, single, 50);

  g_autoptr (FlmDocuments) alike = dated_versions (1, 30, 60, 0);
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_divide (alike, &(FlmDivision){ 0.1, 0.2, 1, true }, &name, &copies, &error));
  flm_test_refused (&error, "f: too few different documents");
}

static void
test_shared_lines (void)
{
  g_autoptr (FlmDocuments) known
      = paragraphs_of (TEXT ("first\n"
                             "Die Stra\u00dfe ist lang und wir gehen sie zu zweit\n"
                             "seventy words would be needed here otherwise\n"
                             "a b c d e f g h i j k l m n o p q r s \u00e9\n\n"
                             "a b c d e f g h i j k l m n o p q r s tu"));
  g_autoptr (FlmDocuments) documents
      = paragraphs_of (TEXT ("x\n\tDIE STRASSE\u00a0ist  lang und wir gehen sie zu zweit \ny\n\n"
                             "Die Stra\u00dfe ist lang und wir gehen sie zu zweit.\n\n"
                             "seventy words would be needed here otherwise\n\n"
                             "a b c d e f g h i j k l m n o p q r s \u00e9\n\n"
                             "a b c d e f g h i j k l m n o p q r s tu"));
  g_autofree bool *overlaps = flm_overlap_find_lines (documents, known);
  static const bool expected[] = { true, false, false, false, true };
  assert_same_bytes (overlaps, sizeof expected, expected, sizeof expected);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/copies/exact", test_exact);
  g_test_add_func ("/copies/date-lines", test_date_lines);
  g_test_add_func ("/copies/boilerplate", test_boilerplate);
  g_test_add_func ("/copies/edits-and-quotations", test_edits_and_quotations);
  g_test_add_func ("/copies/formulaic", test_formulaic);
  g_test_add_func ("/copies/one-large-group", test_one_large_group);
  g_test_add_func ("/copies/division", test_division);
  g_test_add_func ("/copies/shared-lines", test_shared_lines);
  return g_test_run ();
}
