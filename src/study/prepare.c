/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The order of preparation  */

#include "study/prepare.h"

#include "study/build.h"
#include "study/preparation.h"
#include "study/records.h"
#include "study/sources.h"
#include "study/version-control.h"

static void
preparation_clear (FlmPreparation *preparation)
{
  g_clear_pointer (&preparation->graph, flm_graph_free);
  flm_study_free (preparation->study);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmPreparation, preparation_clear)

void
flm_prepare_record (FlmPreparation *preparation, const char *key, json_t *value)
{
  json_object_set_new (preparation->study->identity, key, value);
}

void
flm_prepare_append (FlmPreparation *preparation, const char *key, json_t *value)
{
  json_array_append_new (json_object_get (preparation->study->identity, key), value);
}

/* Every key is placed now, so that their order is not that of the steps.  */
static bool
begin_identity (FlmPreparation *preparation, GError **error)
{
  FlmStudy *study = preparation->study;
  g_autoptr (json_t) declaration = flm_version_control_describe (study->declaration, error);
  g_autoptr (json_t) inputs
      = declaration ? flm_sources_digests (study->folder, study->declaration, error) : NULL;
  if (!inputs)
    return false;
  study->identity = json_pack (
      "{s:i, s:s, s:o, s:O, s:o, s:o, s:O, s:{}, s:n, s:n, s:n, s:n, s:n, s:[], s:[], s:[], s:[], "
      "s:[], s:[], s:[]}",
      "format", FLM_RECORD_FORMAT, "study", study->declaration->name, "time", flm_record_time (),
      "declaration", declaration, "build", flm_build_describe (), "numerical_sources",
      flm_build_sources (), "inputs", inputs, "files", "vocabulary", "corpus", "sampled",
      "validation", "graph", "nulls", "inventories", "starts", "sampler", "preflight", "references",
      "notices");
  return true;
}

/** Preparing takes a while, and an editor may have saved meanwhile.  */

static bool
check_unchanged (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  FlmDigest digest;
  return flm_digest_file (declaration->source, &digest, error)
         && (flm_digest_equal (&digest, &declaration->digest)
             || flm_fail (error, FLM_ERROR_PROTOCOL, "%s: changed while it was being prepared",
                          declaration->source));
}

static bool
take_steps (FlmPreparation *preparation, GError **error)
{
  static bool (*const steps[]) (FlmPreparation *, GError **) = {
    flm_prepare_room_for_inputs, begin_identity,        flm_staging_begin,
    flm_prepare_graph,           flm_prepare_corpus,    flm_prepare_room_for_runs,
    flm_prepare_validation,      flm_prepare_sampler,   flm_prepare_models,
    flm_prepare_references,      flm_prepare_preflight, check_unchanged,
    flm_staging_commit,
  };
  size_t taken = 0;
  while (taken < G_N_ELEMENTS (steps) && steps[taken](preparation, error))
    taken++;
  flm_staging_clear (preparation);
  return taken == G_N_ELEMENTS (steps);
}

bool
flm_study_prepare (const char *folder, bool again, FlmProgress *progress, char **estimate,
                   GError **error)
{
  if (!again && flm_study_is_prepared (folder))
    return true;
  g_auto (FlmPreparation) preparation = { .study = g_new0 (FlmStudy, 1), .progress = progress };
  FlmStudy *study = preparation.study;
  study->folder = g_strdup (folder);
  study->declaration = flm_declaration_read (folder, error);
  g_autoptr (FlmLock) lock = study->declaration ? flm_study_lock (folder, error) : NULL;
  if (!lock)
    return false;
  if (!again && flm_study_is_prepared (folder))
    return true; /* by another process, before the lock was ours */
  if (flm_study_has_begun (folder))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: training has begun, so the study cannot be prepared again; copy its "
                     "declaration to a new folder",
                     folder);
  if (!take_steps (&preparation, error))
    return false;
  if (estimate)
    *estimate = flm_prepare_estimate (&preparation);
  return true;
}
