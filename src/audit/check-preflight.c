/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight's differences

    An identity states its own bounds, and could state any.  So the audit has the
    protocol's, and a recorded bound may be tighter but no looser.  */

#include "audit/checks.h"

#include <math.h>

static const struct
{
  const char *against, *quantity;
  double bound;
} required[] = {
  { "one thread", "parameters", 0 },
  { "one thread", "loss", 0 },
  { "one thread", "validation NLL by document", 0 },
  { "one thread", "validation NLL in sum", 0 },
  { "four threads", "parameters", 1e-7 },
  { "four threads", "loss", 1e-6 },
  { "four threads", "validation NLL by document", 1e-4 },
  { "four threads", "validation NLL in sum", 1e-4 },
  { "reference model", "loss", 1e-5 },
  { "reference model", "gradient", 1e-3 },
  { "reference model", "step", 1e-2 },
  { "reference model", "validation NLL by document", 1e-4 },
};

static json_t *
find_difference (json_t *preflight, const char *against, const char *quantity)
{
  size_t index;
  json_t *entry, *differences = json_object_get (preflight, "differences");
  json_array_foreach (differences, index, entry)
    if (strcmp (flm_member_text (entry, "against"), against) == 0
        && strcmp (flm_member_text (entry, "quantity"), quantity) == 0)
      return entry;
  return NULL;
}

static void
check_difference (FlmSite site, const char *architecture, json_t *entry)
{
  g_autofree char *subject
      = g_strdup_printf ("%s against %s: %s", architecture, flm_member_text (entry, "against"),
                         flm_member_text (entry, "quantity"));
  json_t *each = json_object_get (entry, "each");
  double largest = 0;
  for (size_t i = 0; i < json_array_size (each); i++)
    largest = fmax (largest, fabs (json_number_value (json_array_get (each, i))));
  flm_expect_within (site, subject, largest, flm_member_number (entry, "bound"));
  flm_expect_members (site, subject, entry, "{sf}", "difference", largest);
}

static void
check_class (FlmSite site, const FlmRunSpec *spec, json_t *preflight)
{
  const char *name = flm_architecture_names[spec->model.architecture];
  if (!flm_expect (site, name, preflight, "a preflight", preflight ? "a preflight" : "none"))
    return;
  flm_expect_members (site, name, preflight, "{ss ss sI si}", "architecture", name, "arithmetic",
                      flm_arithmetic_names[spec->arithmetic], "seed", (json_int_t)spec->seed,
                      "updates", FLM_TRIAL_UPDATES);
  size_t index;
  json_t *entry, *differences = json_object_get (preflight, "differences");
  json_array_foreach (differences, index, entry)
    check_difference (site, name, entry);
  for (size_t i = 0; i < G_N_ELEMENTS (required); i++)
    {
      entry = find_difference (preflight, required[i].against, required[i].quantity);
      g_autofree char *subject = g_strdup_printf ("%s against %s: the bound on %s", name,
                                                  required[i].against, required[i].quantity);
      g_autofree char *expected = g_strdup_printf ("at most %g", required[i].bound);
      g_autofree char *found = g_strdup_printf ("%g", flm_member_number (entry, "bound"));
      flm_expect (site, subject, entry && flm_member_number (entry, "bound") <= required[i].bound,
                  expected, entry ? found : "no such comparison");
    }
}

void
flm_check_preflight (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  g_auto (FlmArena) arena = { 0 };
  const FlmPartition classes
      = flm_declaration_partition (exam->declaration, FLM_CLASS_PREFLIGHT, &arena);
  for (size_t i = 0; exam->identity && i < classes.count; i++)
    check_class (FLM_SITE (examiner, PREFLIGHT, FLM_IDENTITY_FILE), &classes.items[i].first->spec,
                 json_array_get (json_object_get (exam->audit->identity, "preflight"), i));
}
