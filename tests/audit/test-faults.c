/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Plants every fault of the faults-*.c, and requires one for every check.  */

#include "audit/faults.h"

#include "audit/catalogue.h"

static GArray *faults;

void
faults_add (const Fault *table, size_t count)
{
  if (!faults)
    faults = g_array_new (FALSE, FALSE, sizeof (Fault));
  g_array_append_vals (faults, table, (guint)count);
}

static const Fault *
fault_at (guint index)
{
  return &g_array_index (faults, Fault, index);
}

static FlmAudit *
audit_at (const Forgery *forgery, Level level)
{
  g_autofree char *path = g_build_filename (forgery->original, IDENTITY, NULL);
  FlmDigest published;
  g_assert_true (flm_digest_file (path, &published, NULL));
  const FlmAuditOptions options[] = {
    [RECORDS] = { .level = FLM_LEVEL_RECORDS },
    [RESCORE] = { .level = FLM_LEVEL_RESCORE },
    [REPLAY] = { .level = FLM_LEVEL_REPLAY },
    [REPLAY_ALL] = { .level = FLM_LEVEL_REPLAY, .replay_all = true },
    [PUBLISHED] = { .level = FLM_LEVEL_RECORDS, .identity = &published },
  };
  return forge_audit (forgery->folder, options[level]);
}

/* Holds audit/audit.h 2.  */
static void
test_fault (const void *data)
{
  const Fault *fault = data;
  g_auto (Forgery) forgery = forge_begin (fault->study            ? fault->study ()
                                          : fault->manner == WIDE ? forge_wide_study ()
                                                                  : forge_small_study ());
  if (fault->plant)
    fault->plant (&forgery);
  else
    forge_set (&forgery, fault->edit.file, fault->edit.path,
               fault->edit.value ? json_loads (fault->edit.value, JSON_DECODE_ANY, NULL) : NULL);
  if (fault->manner != AS_PLANTED)
    forge_reseal (&forgery);

  if (fault->level > RECORDS)
    {
      g_autoptr (FlmAudit) lower = audit_at (&forgery, fault->level - 1);
      forge_assert_no_failure (lower);
    }
  g_autoptr (FlmAudit) audit = audit_at (&forgery, fault->level);
  g_test_message ("%s", (const char *)audit->reasons->pdata[0]);
  const FlmCheck *check = forge_find (audit, fault->check);
  g_assert_cmpstr (flm_verdict_name (check->verdict), ==, "fail");
  g_assert_cmpint (audit->opinion, ==, FLM_OPINION_ADVERSE);
  const FlmEvidence *evidence = check->evidence->pdata[0];
  g_assert_cmpstr (evidence->expected, !=, evidence->found);
  g_assert_cmpstr (evidence->file, !=, "");
}

static void
test_every_check_can_fail (void)
{
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    {
      guint i = 0;
      while (i < faults->len && strcmp (fault_at (i)->check, flm_catalogue[id].id) != 0)
        i++;
      if (i == faults->len)
        g_test_fail_printf ("no fault is planted for %s", flm_catalogue[id].id);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  for (guint i = 0; i < faults->len; i++)
    {
      g_autofree char *path = g_strconcat ("/fault/", fault_at (i)->name, NULL);
      g_test_add_data_func (path, fault_at (i), test_fault);
    }
  g_test_add_func ("/faults/every-check-can-fail", test_every_check_can_fail);
  return g_test_run ();
}
