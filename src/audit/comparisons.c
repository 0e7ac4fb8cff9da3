/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Comparisons

    Each compares two things of one type, and words both for the evidence if that is wanted.  */

#include "audit/findings.h"

#include "base/json-compare.h"

#include <float.h>
#include <math.h>

/** A digest or a real number is better evidence of success than a count or a name.  */

static double
interest (const char *text)
{
  FlmDigest digest;
  return text && flm_digest_parse (text, &digest) ? DBL_MIN : 0;
}

bool
flm_expect (FlmSite site, const char *subject, bool holds, const char *expected, const char *found)
{
  if (flm_findings_admit (site, holds, interest (expected)))
    flm_findings_keep (site, subject, expected, found);
  return holds;
}

bool
flm_expect_success (FlmSite site, const char *subject, const char *expected, const GError *error)
{
  if (flm_error_is_machine (error))
    flm_findings_note_failure (site.findings, error);
  return flm_expect (site, subject, !error, expected, error ? error->message : expected);
}

bool
flm_expect_text (FlmSite site, const char *subject, const char *expected, const char *found)
{
  const bool has_expected = expected && *expected, has_found = found && *found;
  return flm_expect (site, subject, has_expected && g_strcmp0 (expected, found) == 0,
                     has_expected ? expected : "nothing", has_found ? found : "nothing");
}

bool
flm_expect_count (FlmSite site, const char *subject, uint64_t expected, uint64_t found)
{
  g_autofree char *wanted = g_strdup_printf ("%ju", (uintmax_t)expected);
  g_autofree char *seen = g_strdup_printf ("%ju", (uintmax_t)found);
  return flm_expect_text (site, subject, wanted, seen);
}

bool
flm_expect_within (FlmSite site, const char *subject, double difference, double bound)
{
  const double size = fabs (difference);
  const bool holds = size <= bound;
  if (flm_findings_admit (site, holds, size > 0 ? size / bound : DBL_MIN))
    {
      g_autofree char *wanted = g_strdup_printf ("a difference of at most %.2g", bound);
      g_autofree char *seen = g_strdup_printf ("a difference of %.2g", size);
      flm_findings_keep (site, subject, wanted, seen);
    }
  return holds;
}

/** Most checks build the record that ought to be there, and compare.  */

static char *
describe (const json_t *value, double tolerance)
{
  if (!value)
    return g_strdup ("nothing");
  if (json_is_string (value))
    return g_strdup (json_string_value (value));
  if (json_is_real (value) && tolerance > 0)
    return g_strdup_printf ("%.11g", json_real_value (value));
  if (json_is_array (value))
    return g_strdup_printf ("a list of %zu", json_array_size (value));
  return json_is_object (value) ? g_strdup ("an object") : g_strchomp (flm_json_format (value));
}

typedef struct
{
  FlmSite site;
  double tolerance;
} Comparison;

static void
enter_leaf (const FlmJsonLeaf *leaf, void *data)
{
  const Comparison *comparison = data;
  if (!flm_findings_admit (
          comparison->site, leaf->agrees,
          json_is_real (leaf->expected) ? DBL_MIN : interest (json_string_value (leaf->expected))))
    return;
  g_autofree char *wanted = describe (leaf->expected, comparison->tolerance);
  g_autofree char *seen = describe (leaf->found, comparison->tolerance);
  flm_findings_keep (comparison->site, leaf->path, wanted, seen);
}

bool
flm_expect_json (FlmSite site, const char *subject, json_t *expected, json_t *found,
                 double tolerance)
{
  const FlmJsonComparison how
      = { { tolerance, tolerance }, false, enter_leaf, &(Comparison){ site, tolerance } };
  return flm_json_compare (&how, subject, expected, found);
}

bool
flm_expect_members (FlmSite site, const char *subject, json_t *record, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  json_error_t cause;
  g_autoptr (json_t) expected = json_vpack_ex (&cause, 0, format, arguments);
  va_end (arguments);
  if (!expected)
    return flm_expect (site, subject, false, "values that can be derived", cause.text);

  const FlmJsonComparison how = { { 0, 0 }, true, enter_leaf, &(Comparison){ site, 0 } };
  return flm_json_compare (&how, subject, expected, record);
}

bool
flm_expect_record (FlmSite site, const char *subject, const FlmSchema *schema, const void *expected,
                   const void *found)
{
  g_autoptr (json_t) wanted = flm_record_to_json (schema, expected);
  g_autoptr (json_t) seen = found ? flm_record_to_json (schema, found) : NULL;
  return flm_expect_json (site, subject, wanted, seen, 0);
}
