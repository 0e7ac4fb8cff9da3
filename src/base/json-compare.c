/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The walk over two values

    It descends only where both sides do, so its depth is that of the expectation.

    Two allowances keep a later release from refusing an honest record.  It may reword the reason
    under @code{no_interval} or @code{no_test}, and it may take the exponential of a
    @code{token_perplexity} with other last bits.  */

#include "base/json-compare.h"

#include <math.h>

static bool compare (FlmJsonComparison how, GString *path, json_t *expected, json_t *found);

/* A key follows a path after a dot, but a phrase after a colon.  */
static bool
compare_member (FlmJsonComparison how, GString *path, const char *key, json_t *expected,
                json_t *found)
{
  if (json_is_string (expected) && json_is_string (found)
      && (g_str_equal (key, "no_interval") || g_str_equal (key, "no_test")))
    return true;
  if (g_str_equal (key, "token_perplexity"))
    how.tolerance = (FlmTolerance){ 1e-9, 0 };
  how.allows_extras = false;
  const size_t length = path->len;
  if (length > 0)
    g_string_append (path,
                     memchr (path->str, ' ', length) && !strchr (path->str, ':') ? ": " : ".");
  const bool agrees = compare (how, g_string_append (path, key), expected, found);
  g_string_truncate (path, length);
  return agrees;
}

static bool
leaves_agree (FlmTolerance tolerance, const json_t *expected, const json_t *found)
{
  const double value = json_real_value (expected);
  if (json_is_real (expected) && json_is_number (found))
    return fabs (json_number_value (found) - value)
           <= fmax (tolerance.absolute, tolerance.relative * fabs (value));
  if (json_is_array (expected) && json_is_array (found))
    return json_array_size (expected) == json_array_size (found);
  return json_equal (expected, found);
}

static bool
compare (FlmJsonComparison how, GString *path, json_t *expected, json_t *found)
{
  bool agrees = true;
  const char *key;
  json_t *value;
  if (json_is_object (expected) && (json_is_object (found) || how.allows_extras))
    {
      json_object_foreach (expected, key, value)
        agrees &= compare_member (how, path, key, value, json_object_get (found, key));
      json_object_foreach (found, key, value)
        if (!how.allows_extras && !json_object_get (expected, key))
          agrees &= compare_member (how, path, key, NULL, value);
      return agrees;
    }
  how.allows_extras = false;
  agrees = leaves_agree (how.tolerance, expected, found);
  how.visit (&(FlmJsonLeaf){ path->str, expected, found, agrees }, how.data);
  const size_t length = path->len;
  for (size_t i = 0; i < MIN (json_array_size (expected), json_array_size (found)); i++)
    {
      g_string_append_printf (path, "[%zu]", i);
      agrees &= compare (how, path, json_array_get (expected, i), json_array_get (found, i));
      g_string_truncate (path, length);
    }
  return agrees;
}

bool
flm_json_compare (const FlmJsonComparison *how, const char *subject, json_t *expected,
                  json_t *found)
{
  g_autoptr (GString) path = g_string_new (subject);
  return compare (*how, path, expected, found);
}
