/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/quote.h"
#include "support/support.h"

static void
test_csv (void)
{
  const char *const cases[][2] = {
    { "", "" },
    { "full-s42", "full-s42" },
    { "é", "é" },
    { "=1+1", "'=1+1" },
    { "-2", "'-2" },
    { "+A1", "'+A1" },
    { "@SUM(A1)", "'@SUM(A1)" },
    { "\t=1", "\"'\t=1\"" },
    { " =1", "\"' =1\"" },
    { "'s", "''s" },
    { " the", "\" the\"" },
    { "a;=1", "\"a;=1\"" },
    { "say \"a,b\"\n", "\"say \"\"a,b\"\"\n\"" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) row = g_string_new (NULL);
      flm_quote_csv (row, cases[i][0]);
      g_assert_cmpstr (row->str, ==, cases[i][1]);
    }
}

static void
test_terminal (void)
{
  const char text[]
      = "é\t\033[2J\r\0\177\302\233\342\200\256\342\200\254\377\355\240\200😀\n\360\237";
  g_autofree char *shown = flm_quote_terminal (text, sizeof text - 1);
  g_assert_cmpstr (shown, ==, "é\t\\u001b[2J\\u000d\\u0000\\u007f\\u009b\\u202e\\u202c����😀\n��");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/quote/csv", test_csv);
  g_test_add_func ("/quote/terminal", test_terminal);
  return g_test_run ();
}
