/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing what to pack  */

#include "bundle/bundle.h"

#include "base/path.h"
#include "bundle/bag.h"
#include "store/input.h"

enum
{
  UNDATED = 315532800 /* 1980, the earliest time that a zip file can hold */
};

static bool
check_sound (const FlmAudit *audit, GError **error)
{
  for (uint32_t i = 0; i < audit->checks->len; i++)
    {
      const FlmCheck *check = &g_array_index (audit->checks, FlmCheck, i);
      if (check->verdict == FLM_VERDICT_FAIL && strcmp (check->id, "files.listed") != 0)
        return flm_fail (error, FLM_ERROR_PROTOCOL,
                         "%s: fails the check %s, so it is not bundled; see 'flm-audit verify'",
                         audit->folder, check->id);
    }
  return (audit->identity && audit->declaration)
         || flm_fail (error, FLM_ERROR_PROTOCOL, "%s: not prepared, so there is nothing to bundle",
                      audit->folder);
}

static void
add_records (const FlmAudit *audit, GArray *payload)
{
  for (uint32_t i = 0; i < audit->files->len; i++)
    {
      g_autofree char *path = g_build_filename (audit->folder, audit->files->pdata[i], NULL);
      flm_payload_add (payload, audit->files->pdata[i], path, NULL);
    }
}

/** A source keeps its declared place if it lies there as a file or folder of its
    own.  Of an archive only the member is packed, since the rest is not the
    study's.  */

static char *
packed_name (const FlmInput *input)
{
  if (flm_input_leaves_folder (input) || input->member)
    return flm_input_bundled_name (input);
  g_autofree char *rooted = g_canonicalize_filename (input->path, "/");
  return g_strdup (rooted + 1);
}

/* Adds nothing, and sets LINKED, if a link leads out of the study's folder or,
   for a source that is declared or cached elsewhere, out of that source.  */
static bool
add_source (const char *folder, const FlmInput *input, const FlmResolved *source, GArray *payload,
            bool *linked, GError **error)
{
  g_autofree char *declared = flm_input_declared_path (folder, input);
  const bool elsewhere = strcmp (source->path, declared) == 0
                             ? flm_input_leaves_folder (input)
                             : flm_input_is_cached (input, source->path);
  const char *root = elsewhere ? source->path : folder;
  g_autofree char *name = packed_name (input);
  const bool is_folder = g_file_test (source->path, G_FILE_TEST_IS_DIR);
  g_autoptr (GPtrArray) files = is_folder ? flm_source_list (source->path, error) : NULL;
  if (is_folder && !files)
    return false;
  const uint32_t before = payload->len;
  for (uint32_t i = 0; i < (files ? files->len : 1) && !*linked; i++)
    {
      const char *file = files ? files->pdata[i] : NULL;
      g_autofree char *path = g_build_filename (source->path, file, NULL);
      g_autofree char *whole = g_build_filename (name, file, NULL);
      *linked = !flm_path_lies_within (path, root);
      flm_payload_add (payload, whole, path, source->member);
    }
  if (*linked)
    g_array_set_size (payload, before);
  return true;
}

static bool
consider_source (const FlmAudit *audit, const FlmInput *input, FlmProgress *progress,
                 GArray *payload, GError **error)
{
  if (!flm_input_is_present (audit->folder, input))
    {
      flm_progress_say (progress, "%s: left out, since %s is not at hand", input->key, input->path);
      return true;
    }
  g_auto (FlmResolved) source = { 0 };
  if (!flm_input_resolve (audit->folder, input, &source, error))
    return false;
  const json_t *recorded
      = json_object_get (json_object_get (audit->identity, "inputs"), input->key);
  if (g_strcmp0 (json_string_value (recorded), source.digest.hex) != 0)
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: not the %s that the study was prepared from",
                     source.path, input->key);
  bool linked = false;
  if (!add_source (audit->folder, input, &source, payload, &linked, error))
    return false;
  flm_progress_say (progress,
                    linked ? "%s: left out, since a link leads out of %s; a copy would be packed"
                           : "%s: packing %s",
                    input->key, input->path);
  return true;
}

static bool
check_destination (const FlmAudit *audit, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  for (const FlmInput *const *input = audit->declaration->inputs; *input; input++)
    {
      g_autofree char *source = flm_input_declared_path (audit->folder, *input);
      if (flm_path_lies_within (path, source) || flm_path_lies_within (folder, source))
        return flm_fail (error, FLM_ERROR_INPUT, "%s: writing there would change the input %s",
                         path, (*input)->key);
    }
  return true;
}

static bool
write_bag (const FlmAudit *audit, GArray *payload, int64_t time, const char *path, GError **error)
{
  const FlmDeclaration *declaration = audit->declaration;
  g_autoptr (GDateTime) moment = g_date_time_new_from_unix_utc (time < 0 ? UNDATED : time);
  g_autofree char *date = g_date_time_format (moment, "%F");
  const char *const info[] = {
    "Bagging-Date",
    date,
    "External-Identifier",
    declaration->name,
    "External-Description",
    declaration->question ? declaration->question : declaration->name,
    "FLM-Identity-SHA256",
    audit->identity_digest.hex,
    "FLM-Stage",
    audit->results ? "scored" : "unfinished",
    "Bag-Software-Agent",
    PACKAGE_STRING,
    NULL,
  };
  /* The folder's name is spelt so that every file system and shell takes it.  */
  g_autofree char *ascii = g_str_to_ascii (declaration->name, "C");
  g_strcanon (ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
  g_autofree char *name
      = g_strdup_printf ("%s%.64s", g_ascii_isalnum (*ascii) ? "" : "study", ascii);
  const FlmBag bag = { name, info + (time < 0 ? 2 : 0), g_date_time_to_unix (moment), payload };
  return flm_bag_write (&bag, path, error);
}

bool
flm_bundle_write (const FlmAudit *audit, const FlmBundleOptions *options, const char *path,
                  GError **error)
{
  g_autoptr (GArray) payload = flm_payload_new ();
  if (!check_sound (audit, error) || !check_destination (audit, path, error))
    return false;
  add_records (audit, payload);
  for (const FlmInput *const *input = audit->declaration->inputs; options->sources && *input;
       input++)
    if (!consider_source (audit, *input, options->progress, payload, error))
      return false;
  return write_bag (audit, payload, options->time, path, error);
}
