/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The order of preparation

    The steps run under the study's lock, and the first that fails ends it.  Nothing of the study
    changes before the last.  */

#include "prepare/prepare.h"

#include "declaration/ranks.h"
#include "prepare/preparation.h"
#include "prepare/version-control.h"
#include "store/build.h"
#include "store/locks.h"
#include "store/sources.h"

static void
preparation_clear (FlmPreparation *preparation)
{
  g_ptr_array_unref (preparation->graphs);
  flm_study_free (preparation->earlier);
  flm_study_free (preparation->study);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmPreparation, preparation_clear)

static bool
check_ranks (FlmPreparation *preparation, GError **error)
{
  return flm_declaration_check_ranks (preparation->study->declaration, error);
}

static bool
begin_identity (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  FlmArena *arena = preparation->arena;
  FlmIdentity *identity = preparation->identity;
  *identity = (FlmIdentity){ .study = study->declaration->name,
                             .time = flm_record_time (arena),
                             .defaults = identity->defaults,
                             .build = flm_arena_take_json (arena, flm_build_describe ()),
                             .numerical_sources = flm_arena_take_json (arena, flm_build_sources ()),
                             .files = flm_arena_take_json (arena, json_object ()) };
  return flm_version_control_describe (study->declaration, &identity->declaration, arena, error)
         && (identity->inputs = flm_arena_take_json (
                 arena, flm_sources_digests (study->folder, study->declaration, error)));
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
    check_ranks,
    flm_prepare_defaults,
    flm_prepare_room_for_inputs,
    begin_identity,
    flm_staging_begin,
    flm_prepare_extension,
    flm_prepare_graphs,
    flm_prepare_corpus,
    flm_prepare_ports,
    flm_prepare_probes,
    flm_prepare_matches,
    flm_prepare_room_for_runs,
    flm_prepare_validation,
    flm_prepare_sampler,
    flm_prepare_nulls,
    flm_prepare_models,
    flm_prepare_adoptions,
    flm_prepare_preflight,
    check_unchanged,
    flm_staging_commit,
  };
  size_t taken = 0;
  while (taken < G_N_ELEMENTS (steps) && steps[taken](preparation, error))
    taken++;
  flm_staging_clear (preparation);
  return taken == G_N_ELEMENTS (steps);
}

bool
flm_study_prepare (const char *folder, bool again, const FlmPoolOptions *pool, char **estimate,
                   GError **error)
{
  if (!again && flm_study_is_prepared (folder))
    return true;
  g_auto (FlmPreparation) preparation
      = { .study = g_new0 (FlmStudy, 1),
          .graphs = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_graph_free),
          .progress = pool ? pool->progress : NULL,
          .pool = pool ? *pool : (FlmPoolOptions){ 0 } };
  FlmStudy *study = preparation.study;
  preparation.identity = &study->identity;
  preparation.arena = &study->stored.arena;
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
