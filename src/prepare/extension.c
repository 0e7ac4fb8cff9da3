/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Extending a study

    An @dfn{extension} adds seeds, nulls, conditions or candidates to an earlier study, and adopts
    every run of it.  Leaving one out is refused, since that would let an author keep the runs that
    pleased.  Runs are paired by name.  Whether each pair is the same computation is for adoption to say.  */

#include "prepare/preparation.h"

#include "base/file.h"
#include "declaration/nulls.h"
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
  if (!flm_prepare_check_origin (ours->extension, theirs, error))
    return false;
  preparation->identity->extends
      = (FlmExtensionRecord){ flm_arena_format (preparation->arena, "%s",
                                                theirs->declaration->name),
                              theirs->stored.digest, flm_prepare_origin_is_scored (theirs) };
  g_autofree char *path = flm_study_path (theirs, FLM_IDENTITY_FILE);
  g_autoptr (GBytes) identity = flm_file_read (path, SIZE_MAX, error);
  return identity && mark_runs (ours, theirs->declaration, error)
         && flm_stage_bytes (preparation, FLM_EXTENDED_IDENTITY, identity, error)
         && flm_stage_bytes (preparation, FLM_EXTENDED_DECLARATION, theirs->declaration->text,
                             error);
}

static bool
blame_extension (const FlmDeclaration *declaration, GError **error)
{
  g_prefix_error (error, "%s: cannot extend %s: ", declaration->source,
                  declaration->extension->study);
  return false;
}

/** A study has this release's defaults, but an extension has those of the earlier study, so that its
    new runs are like the old.  What that study found in its own inputs is found again, and failed
    runs are judged as in any new study.  */

bool
flm_prepare_defaults (FlmPreparation *preparation, GError **error)
{
  FlmStudy *ours = preparation->study;
  json_t *defaults = ours->identity.defaults
      = flm_arena_take_json (preparation->arena, flm_settings_defaults ());
  if (!ours->declaration->extension)
    return true;
  g_autofree char *folder = flm_declared_path (ours->folder, ours->declaration->extension->study);
  if (!(preparation->earlier = flm_study_open (folder, error)))
    return blame_extension (ours->declaration, error);
  g_autoptr (json_t) inherited = json_deep_copy (preparation->earlier->identity.defaults);
  json_object_del (inherited, "matched");
  json_object_del (inherited, FLM_NULL_FILES);
  json_object_del (json_object_get (inherited, "rules"), "fails_untrained");
  json_object_update_recursive (defaults, inherited);
  FlmDeclaration *declaration = flm_declaration_read_under (ours->folder, defaults, error);
  if (!declaration)
    return false;
  flm_declaration_free (ours->declaration);
  ours->declaration = declaration;
  return true;
}

bool
flm_prepare_extension (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  return !preparation->earlier || !declaration->extension
         || inherit (preparation, preparation->earlier, error)
         || blame_extension (declaration, error);
}
