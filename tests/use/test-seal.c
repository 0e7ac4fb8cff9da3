/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/support.h"
#include "use/seal.h"

#define ARTICLE                                                                                    \
  "The café at the harbour opened in 1911 , and its first keeper rowed out each morning to meet " \
  "the well @-@ known herring boats . Her ledgers , which survive , list every barrel bought for " \
  "forty years , and the weather on each day that none came in .\n"
#define FORMULA "This text is available under the same terms as all the others in the collection."

/* The documents in a list stand between bars.  */
static GArray *
split (const char *list)
{
  GArray *texts = g_array_new (FALSE, FALSE, sizeof (FlmText));
  for (const char *end = list; *end; list = end + 1)
    {
      end = list + strcspn (list, "|");
      g_array_append_vals (texts, &(FlmText){ list, (size_t)(end - list) }, 1);
    }
  return texts;
}

/* "PLACE:DOCUMENT" of the breach, or "" for none.  */
static void
assert_breach (const char *test, const char *training, const char *offered, const char *expected)
{
  g_autoptr (GArray) sealed = split (test);
  g_autoptr (GArray) known = split (training);
  g_autoptr (GArray) texts = split (offered);
  FlmBreach breach;
  g_autofree char *found = flm_seal_is_broken (sealed, texts, known, &breach)
                               ? g_strdup_printf ("%zu:%zu", breach.place, breach.document)
                               : g_strdup ("");
  g_assert_cmpstr (found, ==, expected);
}

static void
test_saved_differently (void)
{
  const char *const changes[][2]
      = { { " ", "\r\n" }, { " @-@ ", "-" },    { " , ", ", " }, { "é", "e\314\201" },
          { "e", "E" },    { " ", "\302\240" }, { "fi", "ﬁ" },   { "1911", "1912" } };
  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GString) text = g_string_new ("Mine.|My notes: " ARTICLE " And more.");
      g_assert_cmpuint (g_string_replace (text, changes[i][0], changes[i][1], 0), >, 0);
      assert_breach ("Another.|" ARTICLE, "Training.", text->str, "1:1");
    }
}

static void
test_cut_differently (void)
{
  g_autofree char *words = g_strdelimit (g_strdup (ARTICLE), ",", '|');
  assert_breach (ARTICLE, "Training.", words, "1:0");
}

/* Any 144 letters are found, wherever they begin, and no 95 are.  */
static void
test_excerpts (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  char letters[500] = "";
  for (size_t i = 0; i + 1 < sizeof letters; i++)
    letters[i] = (char)g_rand_int_range (random, 'a', 'z');
  for (size_t start = 0; start + 144 < sizeof letters; start++)
    {
      g_autofree char *enough = g_strdup_printf ("zz%.144szz", letters + start);
      g_autofree char *too_few = g_strdup_printf ("zz%.95szz", letters + start);
      assert_breach (letters, "", enough, "0:0");
      assert_breach (letters, "", too_few, "");
    }
}

static void
test_short_documents (void)
{
  const char *test = "Ada|the ferry leaves at nine tomorrow|" FORMULA;
  assert_breach (test, "", "I heard that the ferry leaves at nine tomorrow, too.", "0:1");
  assert_breach (test, "", "Note. " FORMULA, "0:2");
  assert_breach (test, "", "Grace\nada\nAlan\n", "0:0");
  assert_breach (test, "", "Canada and Ada", "");
}

static void
test_excused (void)
{
  const char *test = "Chapter 1|" FORMULA "|" ARTICLE;
  assert_breach (test, "Chapter 1\nIt began. " FORMULA, "Chapter 1|" FORMULA, "");
  assert_breach (test, "Chapter 1\nIt began. " FORMULA, "Chapter 1|" FORMULA "|" ARTICLE, "2:2");
}

static void
test_other_scripts (void)
{
  assert_breach ("港のカフェは一九一一年に開店した。", "",
                 "前文。港のカフェは、一九一一年に開店した", "0:0");
  assert_breach ("(([]){}[()])([{}])[[]](){}", "", "x (([]){}[()]) ([{}])[[]](){} y", "0:0");
  assert_breach ("(([]){}[()])([{}])[[]](){}", "", "(([]){}[()])([{}])[[]]{}()", "");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/seal/saved-differently", test_saved_differently);
  g_test_add_func ("/seal/cut-differently", test_cut_differently);
  g_test_add_func ("/seal/excerpts", test_excerpts);
  g_test_add_func ("/seal/short-documents", test_short_documents);
  g_test_add_func ("/seal/excused", test_excused);
  g_test_add_func ("/seal/other-scripts", test_other_scripts);
  return g_test_run ();
}
