/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Keeping evidence

    A large study makes millions of comparisons, so a check keeps their count and little else: its
    first differences or, while there is none, the one comparison that says most.  Evidence may
    quote a file, and is cut short and made valid UTF-8 as it enters.  */

#include "audit/findings.h"

enum
{
  MOST_CHARACTERS = 300 /* of one piece of evidence, which may quote a file */
};

static char *
excerpt (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  if (g_utf8_strlen (valid, -1) <= MOST_CHARACTERS)
    return g_steal_pointer (&valid);
  *g_utf8_offset_to_pointer (valid, MOST_CHARACTERS) = '\0';
  return g_strconcat (valid, "...", NULL);
}

static void
free_evidence (void *data)
{
  FlmEvidence *evidence = data;
  g_free (evidence->file);
  g_free (evidence->subject);
  g_free (evidence->expected);
  g_free (evidence->found);
  g_free (evidence);
}

static void
clear_check (void *data)
{
  FlmCheck *check = data;
  g_free (check->omission);
  g_ptr_array_unref (check->evidence);
}

static FlmCheck *
check_of (const FlmFindings *findings, FlmCheckId id)
{
  return &g_array_index (findings->checks, FlmCheck, id);
}

static void
clear_machine (void *data)
{
  FlmMachineErrors *machine = data;
  g_clear_error (&machine->failure);
  g_clear_error (&machine->shortage);
}

static void
keep_first (GError **first, const GError *error)
{
  GError *copy = g_error_copy (error);
  if (!g_atomic_pointer_compare_and_exchange (first, NULL, copy))
    g_error_free (copy);
}

void
flm_findings_note_failure (FlmFindings *findings, const GError *error)
{
  keep_first (&findings->machine->failure, error);
}

void
flm_findings_note_shortage (FlmFindings *findings, const GError *error)
{
  keep_first (&findings->machine->shortage, error);
}

const GError *
flm_findings_failure (const FlmFindings *findings)
{
  return g_atomic_pointer_get (&findings->machine->failure);
}

FlmFindings *
flm_findings_new (const FlmFindings *others)
{
  FlmFindings *findings = g_new0 (FlmFindings, 1);
  findings->machine = others ? g_atomic_rc_box_acquire (others->machine)
                             : g_atomic_rc_box_new0 (FlmMachineErrors);
  findings->digests = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  findings->checks = g_array_sized_new (FALSE, FALSE, sizeof (FlmCheck), FLM_CHECK_COUNT);
  g_array_set_clear_func (findings->checks, clear_check);
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    {
      const FlmCatalogueEntry *entry = &flm_catalogue[id];
      const FlmCheck check = { .id = entry->id,
                               .rule = entry->rule,
                               .claim = entry->claim,
                               .level = entry->level,
                               .evidence = g_ptr_array_new_with_free_func (free_evidence) };
      g_array_append_val (findings->checks, check);
    }
  return findings;
}

void
flm_findings_free (FlmFindings *findings)
{
  g_array_unref (findings->checks);
  g_hash_table_unref (findings->digests);
  g_atomic_rc_box_release_full (findings->machine, clear_machine);
  g_free (findings);
}

/** Counts a comparison, and says whether its evidence is wanted.  Most are not,
    so their text is never made.  The first difference displaces the comparison
    that stood for success.  */

bool
flm_findings_admit (FlmSite site, bool holds, double closeness)
{
  FlmCheck *check = check_of (site.findings, site.check);
  const bool first = check->comparisons++ == 0;
  if (holds
      && (check->differences > 0 || !(first || closeness > site.findings->closeness[site.check])))
    return false;
  if (check->differences == 0)
    g_ptr_array_set_size (check->evidence, 0);
  site.findings->closeness[site.check] = closeness;
  check->differences += !holds;
  return check->evidence->len < FLM_EVIDENCE_LIMIT;
}

void
flm_findings_keep (FlmSite site, const char *subject, const char *expected, const char *found)
{
  FlmEvidence *evidence = g_new (FlmEvidence, 1);
  *evidence = (FlmEvidence){ excerpt (site.file), excerpt (subject), excerpt (expected),
                             excerpt (found) };
  g_ptr_array_add (check_of (site.findings, site.check)->evidence, evidence);
}

void
flm_findings_merge (FlmFindings *findings, const FlmFindings *later)
{
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    {
      FlmCheck *check = check_of (findings, id);
      const FlmCheck *added = check_of (later, id);
      const uint64_t comparisons = check->comparisons + added->comparisons;
      const uint64_t differences = check->differences + added->differences;
      for (guint i = 0; i < added->evidence->len; i++)
        {
          const FlmEvidence *evidence = added->evidence->pdata[i];
          const FlmSite site = { findings, id, evidence->file };
          if (flm_findings_admit (site, added->differences == 0, later->closeness[id]))
            flm_findings_keep (site, evidence->subject, evidence->expected, evidence->found);
        }
      check->comparisons = comparisons;
      check->differences = differences;
      if (added->omission)
        flm_findings_omit (findings, id, "%s", added->omission);
    }
  GHashTableIter files;
  g_hash_table_iter_init (&files, later->digests);
  for (void *name, *digest; g_hash_table_iter_next (&files, &name, &digest);)
    g_hash_table_insert (findings->digests, g_strdup (name), g_strdup (digest));
}

void
flm_findings_omit (FlmFindings *findings, FlmCheckId check, const char *format, ...)
{
  if (check_of (findings, check)->omission)
    return;
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  check_of (findings, check)->omission = excerpt (reason);
}

void
flm_findings_lack (FlmFindings *findings, FlmPart part, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    if (flm_catalogue[id].needs & part)
      flm_findings_omit (findings, id, "%s", reason);
}

GArray *
flm_findings_close (FlmFindings *findings, FlmAuditLevel level)
{
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    {
      FlmCheck *check = check_of (findings, id);
      if (check->level > level)
        {
          g_clear_pointer (&check->omission, g_free);
          flm_findings_omit (findings, id, "level %s is needed", flm_level_name (check->level));
        }
      if (check->comparisons == 0)
        flm_findings_omit (findings, id, "%s", flm_catalogue[id].idle);
      check->verdict = check->differences > 0 ? FLM_VERDICT_FAIL
                       : check->omission      ? FLM_VERDICT_NOT_RUN
                                              : FLM_VERDICT_PASS;
    }
  return g_array_ref (findings->checks);
}
