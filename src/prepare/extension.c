/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding the runs to inherit

    Runs are paired by name.  Whether each pair is the same computation is for adoption to say.  */

#include "prepare/extension.h"

#include "base/file.h"
#include "store/folders.h"
#include "store/input.h"

static bool
mark_runs (FlmDeclaration *ours, const FlmDeclaration *theirs, GError **error)
{
  for (size_t i = 0; i < theirs->run_count; i++)
    {
      FlmRun *run = (FlmRun *)flm_declaration_run (ours, theirs->runs[i].name);
      if (!run)
        return flm_fail (error, FLM_ERROR_PROTOCOL,
                         "an extension keeps every run, but this one does not declare %s",
                         theirs->runs[i].name);
      if (!run->condition->adoption->inherited)
        return flm_fail (error, FLM_ERROR_INPUT, "%s comes from there, so it needs no reference",
                         run->name);
      run->adopted = true;
    }
  return true;
}

static bool
inherit (FlmPreparation *preparation, const FlmStudy *theirs, GError **error)
{
  FlmDeclaration *ours = preparation->study->declaration;
  const FlmDigest *declared = ours->extension->identity;
  if (declared && !flm_digest_equal (declared, &theirs->stored.digest))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "its identity is %s, not the declared %s",
                     theirs->stored.digest.hex, declared->hex);
  preparation->identity->extends = (FlmExtensionRecord){
    flm_arena_format (preparation->arena, "%s", theirs->declaration->name), theirs->stored.digest,
    theirs->identity.extends.scored
        || flm_folder_may_hold_record (theirs->folder, FLM_SCORES_FOLDER)
  };
  g_autofree char *path = flm_study_path (theirs, FLM_IDENTITY_FILE);
  g_autoptr (GBytes) identity = flm_file_read (path, SIZE_MAX, error);
  return identity && mark_runs (ours, theirs->declaration, error)
         && flm_stage_bytes (preparation, FLM_EXTENDED_IDENTITY, identity, error)
         && flm_stage_bytes (preparation, FLM_EXTENDED_DECLARATION, theirs->declaration->text,
                             error);
}

FlmStudy *
flm_prepare_extension (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *ours = preparation->study;
  const char *declared = ours->declaration->extension->study;
  g_autofree char *folder = flm_declared_path (ours->folder, declared);
  g_autoptr (FlmStudy) theirs = flm_study_open (folder, error);
  if (theirs && inherit (preparation, theirs, error))
    return g_steal_pointer (&theirs);
  g_prefix_error (error, "%s: cannot extend %s: ", ours->declaration->source, declared);
  return NULL;
}
