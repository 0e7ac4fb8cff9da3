/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing a source's bytes and name

    A source is packed only if it still has the digest that the identity binds.  A study that was itself
    unpacked from a bundle may have only an extract, which is passed on.  */

#include "bundle/sources.h"

#include "base/file.h"
#include "base/path.h"
#include "bundle/bag.h"
#include "bundle/extract.h"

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

/* The files of SOURCE, by the names that they have when it is packed whole.  */
static GArray *
list_files (const FlmInput *input, const FlmResolved *source, GError **error)
{
  const bool is_folder = g_file_test (source->path, G_FILE_TEST_IS_DIR);
  g_autoptr (GPtrArray) names = is_folder ? flm_source_list (source->path, error) : NULL;
  if (is_folder && !names)
    return NULL;
  GArray *files = flm_payload_new ();
  g_autofree char *root = packed_name (input);
  for (uint32_t i = 0; i < (names ? names->len : 1); i++)
    {
      const char *name = names ? names->pdata[i] : NULL;
      g_autofree char *path = g_build_filename (source->path, name, NULL);
      g_autofree char *whole = g_build_filename (root, name, NULL);
      flm_payload_add (files, whole, path, source->member);
    }
  return files;
}

/* Whether a link leads out of the study's folder or, for a source that is declared or cached
   elsewhere, out of that source.  */
static bool
is_linked_out (const char *folder, const FlmInput *input, const char *path, const GArray *files)
{
  g_autofree char *declared = flm_input_declared_path (folder, input);
  const bool elsewhere = strcmp (path, declared) == 0 ? flm_input_leaves_folder (input)
                                                      : flm_input_is_cached (input, path);
  for (uint32_t i = 0; i < files->len; i++)
    if (!flm_path_lies_within (g_array_index (files, FlmPayload, i).path,
                               elsewhere ? path : folder))
      return true;
  return false;
}

#define EXTRACTED "packed as an extract, without the fields or arrays that the study did not read"
#define LINKED "left out, since a link leads out of it; a copy would be packed"

static bool
add_original (const FlmAudit *audit, const FlmInput *input, FlmBundleSources how, GArray *payload,
              const char **account, GError **error)
{
  g_auto (FlmResolved) source = { 0 };
  if (!flm_input_resolve (audit->folder, input, &source, error))
    return false;
  const json_t *bound = json_object_get (json_object_get (audit->identity, "inputs"), input->key);
  if (g_strcmp0 (json_string_value (bound), source.digest.hex) != 0)
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: not the %s that the study was prepared from",
                     source.path, input->key);
  g_autoptr (GArray) files = list_files (input, &source, error);
  if (!files)
    return false;
  *account = LINKED;
  if (is_linked_out (audit->folder, input, source.path, files))
    return true;
  g_autoptr (GBytes) extract = NULL;
  if (how == FLM_SOURCES_AS_READ
      && !flm_extract_make (audit->folder, audit->declaration, input, &source, &extract, error))
    return false;
  g_autofree char *name = flm_input_extract_name (input);
  if (extract)
    flm_payload_add_bytes (payload, name, extract);
  for (uint32_t i = 0; !extract && i < files->len; i++)
    {
      const FlmPayload *file = &g_array_index (files, FlmPayload, i);
      flm_payload_add (payload, file->name, file->path, file->member);
    }
  *account = extract ? EXTRACTED : "packed whole";
  return true;
}

bool
flm_bundle_add_source (const FlmAudit *audit, const FlmInput *input, FlmBundleSources how,
                       GArray *payload, const char **account, GError **error)
{
  g_autofree char *name = flm_input_extract_name (input);
  g_autofree char *path = g_build_filename (audit->folder, name, NULL);
  if (how == FLM_SOURCES_NONE)
    *account = "left out, as was asked";
  else if (flm_input_has_only_extract (audit->folder, input))
    {
      const bool inside = flm_path_lies_within (path, audit->folder);
      if (inside)
        flm_payload_add (payload, name, path, NULL);
      *account = inside ? EXTRACTED : LINKED;
    }
  else if (!flm_input_is_present (audit->folder, input))
    *account = "left out, since it is not at hand";
  else
    return add_original (audit, input, how, payload, account, error);
  return true;
}
