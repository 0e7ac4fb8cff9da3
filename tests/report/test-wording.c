/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Phrases, the facts that fill them, and numbers in print.  */

#include "report/outline.h"
#include "report/wording.h"
#include "support/support.h"

/* WORDING and FACTS are JSON.  EXPECTED is NULL if nothing may be said.  */
static void
assert_says (const char *wording, const char *facts, const char *expected)
{
  g_autoptr (json_t) phrases = json_loads (wording, JSON_DECODE_ANY, NULL);
  g_autoptr (json_t) root = json_loads (facts, 0, NULL);
  g_assert_nonnull (phrases);
  g_assert_nonnull (root);
  json_t *row = json_object_get (root, "row");
  g_autofree char *text = flm_wording_text (phrases, (FlmScope){ root, row ? row : root });
  g_assert_cmpstr (text, ==, expected);
}

static void
test_numbers (void)
{
  static const char *const cases[][3] = {
    { "count", "0", "0" },
    { "count", "999", "999" },
    { "count", "9216000", "9,216,000" },
    { "", "31415", "31415" },
    { "real", "1761134.6523", "1,761,134.65" },
    { "score", "1.973182456", "1.973182" },
    { "difference", "-0.00623", "−0.006230" },
    { "difference", "0.12", "+0.120000" },
    { "difference", "0.0", "0.000000" },
    { "difference", "-3e-9", "−3.0\u00a0×\u00a010^−9" },
    { "score", "1e308", "1.0\u00a0×\u00a010^308" },
    { "percent", "1.7e308", "1.80\u00a0×\u00a010^308%" },
    { "rough", "0.006391", "0.0064" },
    { "rough", "0.0999", "0.10" },
    { "rough", "0.05", "0.050" },
    { "exact", "0.002", "0.002" },
    { "exact", "100.0", "100" },
    { "exact", "1e-7", "1\u00a0×\u00a010^−7" },
    { "percent", "0.01234", "1.23%" },
    { "percent", "1.0", "100%" },
    { "percent", "0.0", "0%" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *wording = g_strdup_printf ("\"{x:%s}\"", cases[i][0]);
      g_autofree char *facts = g_strdup_printf ("{\"x\": %s}", cases[i][1]);
      assert_says (wording, facts, cases[i][2]);
    }
}

static void
test_needs_its_facts (void)
{
  assert_says ("\"It is {x}.\"", "{}", NULL);
  assert_says ("\"It is {x}.\"", "{\"x\": null}", NULL);
  assert_says ("\"It is {x:score}.\"", "{\"x\": \"text\"}", NULL);
  assert_says ("\"It is {x:name}.\"", "{\"x\": [\"a\", {}]}", NULL);
  assert_says ("[\"One\", \"of {x}\", \"or {y}\", \".\"]", "{\"y\": \"two\"}", "One or two.");
  assert_says ("[\"{?x}x\", \"{!x}not x\", [\"{?y=a}, a\", \"{?y=b}, b\"]]",
               "{\"x\": 0, \"y\": \"b\"}", "not x, b");
  const char *range = "[\"{x.0:rough}\", \"to {x.1:rough}\", \"bits\"]";
  assert_says (range, "{\"x\": [0.291, 0.293]}", "0.29 bits");
  assert_says (range, "{\"x\": [0.291, 0.297]}", "0.29 to 0.30 bits");
  assert_says (range, "{\"x\": [2.9e-9, 2.9e-8]}",
               "2.9\u00a0×\u00a010^−9 to 2.9\u00a0×\u00a010^−8 bits");
}

static void
test_paths_and_lists (void)
{
  assert_says ("\"{a.1.b} {/c}\"", "{\"c\": \"root\", \"row\": {\"a\": [0, {\"b\": \"deep\"}]}}",
               "deep root");
  assert_says ("\"{c}\"", "{\"c\": \"root\", \"row\": {}}", NULL);
  assert_says ("\"{}\"", "{\"row\": \"itself\"}", "itself");
  assert_says ("\"{x}\"", "{\"x\": [42, 43, 44]}", "42, 43 and 44");
  assert_says ("\"{x|run|runs}, {y|seed|seeds}\"", "{\"x\": 1200, \"y\": [7]}",
               "1,200\u00a0runs, 1\u00a0seed");
}

static void
test_digits_follow_the_row (void)
{
  assert_says ("\"{x:estimate} {x:change}\"", "{\"_decimals\": 2, \"x\": 0.1234}", "0.12 +0.12");
  assert_says ("\"{x:change}\"", "{\"_decimals\": 2, \"row\": {\"_decimals\": 4, \"x\": -1e-5}}",
               "−0.0000");
}

static void
test_joining (void)
{
  assert_says ("{\"first\": [\"{x}\", \"{y}\", \"neither\"]}", "{\"y\": \"y\"}", "y");
  assert_says ("[\"a\", {\"all\": [\"(\", \"{x}\", \")\"]}, {\"all\": [\"(\", \"{y}\", \")\"]}]",
               "{\"y\": \"y\"}", "a (y)");
  assert_says ("[\"a\", {\"all\": [\"{?y}\", \"b\"]}]", "{\"y\": true}", "a b");
  assert_says ("[\"of\", {\"each\": \"x\", \"say\": \"{n}\"}]",
               "{\"x\": [{\"n\": 1}, {}, {\"n\": 2}, {\"n\": 3}]}", "of 1, 2 and 3");
  assert_says ("{\"each\": \"x\", \"say\": \"{}\"}", "{\"x\": [1, 2, 3, 4, 5, 6, 7, 8]}",
               "1, 2, 3, 4, 5, 6 and 2 more");
  assert_says ("{\"each\": \"x\", \"join\": \";\", \"say\": \"{}\"}", "{\"x\": [1, 2]}", "1; 2");
  assert_says ("{\"each\": \"x\", \"say\": \"{}\"}", "{\"x\": []}", NULL);
}

static void
test_titles (void)
{
  assert_says ("\"{x:title}\"",
               "{\"_titles\": {\"a.b\": \"The *first*\"}, \"x\": [\"a.b\", \"c\"]}",
               "The *first* and c");
}

/* Holds report/prose.h 1, 2.  */
static void
test_values_are_not_parsed (void)
{
  assert_says ("\"{x}\"", "{\"x\": \"{y} *a* `b` {@c}\", \"y\": \"no\"}", "{y} *a* `b` {@c}");
  assert_says ("\"{x}\"", "{\"x\": \"a\\nb\\u001b\\u202e\"}", "a b\ufffd\ufffd");
}

static void
test_damaged_outline (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = flm_test_file ("outline.yaml", "title: a\nblocks: [\n");
  g_assert_null (flm_outline_read (path, &error));
  flm_test_refused (&error, "outline.yaml:3: ");
  g_free (flm_test_file ("outline.yaml", "title: An outline of release 1.0\n"));
  g_assert_null (flm_outline_read (path, &error));
  flm_test_refused (&error, "not an outline of format 2");
  g_free (flm_test_file ("outline.yaml", "format: 2\ntitle: {use: absent}\n"));
  g_assert_null (flm_outline_read (path, &error));
  flm_test_refused (&error, "'absent' is defined by no part");
  assert_says ("\"open {x\"", "{\"x\": \"place\"}", "open place");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/wording/numbers", test_numbers);
  g_test_add_func ("/wording/needs-its-facts", test_needs_its_facts);
  g_test_add_func ("/wording/paths-and-lists", test_paths_and_lists);
  g_test_add_func ("/wording/digits-follow-the-row", test_digits_follow_the_row);
  g_test_add_func ("/wording/joining", test_joining);
  g_test_add_func ("/wording/titles", test_titles);
  g_test_add_func ("/wording/values-are-not-parsed", test_values_are_not_parsed);
  g_test_add_func ("/wording/damaged-outline", test_damaged_outline);
  return g_test_run ();
}
