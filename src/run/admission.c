/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Repeating trials

    Trials are repeated before any job starts, and each only once.  An identity may have none for a
    counted model, whose checkpoint holds whole numbers and one of three strengths.  */

#include "run/admission.h"

#include <math.h>

struct FlmAdmissions
{
  const FlmStudy *study;
  FlmProgress *progress;
  json_t *build;       /* NULL if it is the identity's */
  GHashTable *changes; /* of FlmBuildChange, by the trial's record */
};

FlmAdmissions *
flm_admissions_new (const FlmStudy *study, FlmProgress *progress)
{
  FlmAdmissions *admissions = g_new (FlmAdmissions, 1);
  *admissions = (FlmAdmissions){ study, progress, flm_build_describe (),
                                 g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  if (json_equal (admissions->build, study->identity.build))
    g_clear_pointer (&admissions->build, json_decref);
  return admissions;
}

void
flm_admissions_free (FlmAdmissions *admissions)
{
  json_decref (admissions->build);
  g_hash_table_unref (admissions->changes);
  g_free (admissions);
}

static bool
repeat (const FlmStudy *study, const FlmTrialRecord *recorded, bool whole, FlmBuildChange *change,
        GError **error)
{
  const FlmCondition *first
      = flm_declaration_condition (study->declaration, recorded->conditions.items[0]);
  if (!first)
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: the identity has a trial of no declared condition", study->folder);
  FlmRunSpec spec = flm_trial_repeated_spec (recorded, &first->spec, whole);
  flm_identity_complete_spec (&study->identity, &spec);
  g_autoptr (FlmGraph) graph = NULL;
  g_auto (FlmTrial) trial = { 0 };
  if (!flm_study_graph (study, &spec, &graph, error)
      || !flm_trial_run (&spec, graph, study->text, 1, &trial, error))
    return false;
  g_auto (FlmArena) arena = { 0 };
  const FlmTrialRecord found = flm_trial_record (&trial, &arena);
  change->parameters_sha256 = found.parameters_sha256;
  change->loss_difference = flm_trial_difference (recorded, &found);
  const bool moved = spec.arithmetic == FLM_ARITHMETIC_EXACT
                     && !flm_digest_equal (&found.parameters_sha256, &recorded->parameters_sha256);
  return (!moved && change->loss_difference <= flm_trial_bound (recorded, spec.arithmetic))
         || flm_fail (
             error, FLM_ERROR_PROTOCOL,
             "%s: this build does not repeat the %s of the trial of '%s' (losses differ by up to %g), so it cannot go on with this study; use the build that prepared it",
             study->folder, moved ? "parameters" : "losses", first->name, change->loss_difference);
}

bool
flm_admit (FlmAdmissions *admissions, const FlmRun *run, GError **error)
{
  bool whole;
  const FlmTrialRecord *recorded
      = flm_identity_trial (&admissions->study->identity, run->condition->name, &whole);
  if (!admissions->build || g_hash_table_contains (admissions->changes, recorded))
    return true;
  if (!recorded)
    return !flm_traits (&run->spec).is_network
           || flm_fail (error, FLM_ERROR_PROTOCOL, "%s: the identity has no trial for %s",
                        admissions->study->folder, run->name);
  FlmBuildChange change = { .build = admissions->build };
  if (!repeat (admissions->study, recorded, whole, &change, error))
    return false;
  flm_progress_say (admissions->progress,
                    "another build prepared this study; this one repeats its trial of %s",
                    run->condition->name);
  g_hash_table_insert (admissions->changes, (void *)recorded, g_memdup2 (&change, sizeof change));
  return true;
}

FlmBuildChange
flm_admission_of (const FlmAdmissions *admissions, const FlmRun *run)
{
  bool whole;
  const FlmBuildChange *change = g_hash_table_lookup (
      admissions->changes,
      flm_identity_trial (&admissions->study->identity, run->condition->name, &whole));
  return change ? *change : (FlmBuildChange){ .build = admissions->build, .loss_difference = NAN };
}
