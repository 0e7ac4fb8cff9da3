/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading the identity  */

#include "study/identity.h"

#include "base/file.h"

static bool
check_files (json_t *files, const char *path, GError **error)
{
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (files, name, value)
    {
      FlmDigest digest;
      if (!g_str_has_prefix (name, FLM_PREPARED_FOLDER "/") || strstr (name, "/../"))
        return flm_fail (error, FLM_ERROR_INPUT,
                         "%s: lists a file outside " FLM_PREPARED_FOLDER "/", path);
      if (!json_is_string (value) || !flm_digest_parse (json_string_value (value), &digest))
        return flm_fail (error, FLM_ERROR_INPUT, "%s: lists a file without its digest", path);
    }
  return true;
}

static bool
check_parts (json_t *identity, const char *path, GError **error)
{
  json_int_t format = 0;
  if (!flm_json_unpack (identity, path, error, "{s:I}", "format", &format))
    return false;
  if (format != FLM_IDENTITY_FORMAT)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: format %jd, but this release reads format %d",
                     path, (intmax_t)format, FLM_IDENTITY_FORMAT);
  const char *digest = NULL;
  return flm_json_unpack (identity, path, error,
                          "{s:{s:s}, s:{}, s:{}, s:{}, s:{}, s:{}, s:[], s:[], s:[], s:[], s:[], "
                          "s:[], s:[]}",
                          "declaration", "sha256", &digest, "build", "inputs", "files", "corpus",
                          "validation", "nulls", "inventories", "starts", "sampler", "preflight",
                          "references", "notices")
         && check_files (json_object_get (identity, "files"), path, error);
}

json_t *
flm_identity_read (const char *folder, FlmDigest *digest, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_IDENTITY_FILE, NULL);
  g_autoptr (GBytes) text = flm_file_read (path, FLM_JSON_LIMIT, error);
  if (!text)
    return NULL;
  *digest = flm_digest_bytes (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  g_autoptr (json_t) identity = flm_json_parse (text, path, error);
  return identity && check_parts (identity, path, error) ? g_steal_pointer (&identity) : NULL;
}

static bool
has_number (const json_t *entry, const char *key, uint32_t number)
{
  const json_t *value = json_object_get (entry, key);
  return json_is_integer (value) && json_integer_value (value) == number;
}

static bool
has_text (const json_t *entry, const char *key, const char *text)
{
  return g_strcmp0 (json_string_value (json_object_get (entry, key)), text) == 0;
}

static json_t *
find_by_number (const json_t *parent, const char *list, const char *key, uint32_t number)
{
  size_t index = 0;
  json_t *entry = NULL;
  const json_t *entries = json_object_get (parent, list);
  json_array_foreach (entries, index, entry)
    if (has_number (entry, key, number))
      return entry;
  return NULL;
}

json_t *
flm_identity_find (const json_t *identity, const char *list, const char *key, const char *text)
{
  size_t index = 0;
  json_t *entry = NULL;
  const json_t *entries = json_object_get (identity, list);
  json_array_foreach (entries, index, entry)
    if (has_text (entry, key, text))
      return entry;
  return NULL;
}

json_t *
flm_identity_sampler (const json_t *identity, uint32_t seed, uint32_t update)
{
  return find_by_number (find_by_number (identity, "sampler", "seed", seed), "checkpoints",
                         "update", update);
}

json_t *
flm_identity_start (const json_t *identity, FlmArchitecture architecture, uint32_t seed)
{
  size_t index = 0;
  json_t *entry = NULL;
  const json_t *starts = json_object_get (identity, "starts");
  json_array_foreach (starts, index, entry)
    if (has_number (entry, "seed", seed)
        && has_text (entry, "architecture", flm_architecture_names[architecture]))
      return entry;
  return NULL;
}

json_t *
flm_identity_reference (const json_t *identity, const FlmRun *run)
{
  return flm_identity_find (identity, "references", "run", run->name);
}

const char *
flm_identity_file_digest (const json_t *identity, const char *name)
{
  return json_string_value (json_object_get (json_object_get (identity, "files"), name));
}

const char *
flm_prepared_tokens_name (FlmSplit split)
{
  static const char *const names[FLM_SPLIT_COUNT] = {
    FLM_PREPARED_FOLDER "/train.tokens",
    FLM_PREPARED_FOLDER "/validation.tokens",
    FLM_PREPARED_FOLDER "/test.tokens",
  };
  return names[split];
}

char *
flm_prepared_graph_name (const FlmNull *null)
{
  return null ? g_strdup_printf (FLM_PREPARED_FOLDER "/nulls/%s-%ju.npz",
                                 flm_null_kind_name (null->kind), (uintmax_t)null->seed)
              : g_strdup (FLM_PREPARED_GRAPH);
}

char *
flm_run_folder_name (const FlmRun *run)
{
  return run->adopted ? flm_reference_file_name (run, "run")
                      : g_strconcat (FLM_RUNS_FOLDER "/", run->name, NULL);
}

char *
flm_reference_file_name (const FlmRun *run, const char *file)
{
  return g_strconcat (FLM_PREPARED_FOLDER "/references/", run->name, "/", file, NULL);
}

GBytes *
flm_prepared_read (const char *folder, const json_t *identity, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  const char *listed = flm_identity_file_digest (identity, name);
  if (!listed)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL, "%s: the identity does not list it", path);
      return NULL;
    }
  g_autoptr (GBytes) bytes = flm_file_read (path, SIZE_MAX, error);
  if (!bytes)
    return NULL;
  const FlmDigest found
      = flm_digest_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  if (strcmp (found.hex, listed) == 0)
    return g_steal_pointer (&bytes);
  g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
               "%s: changed since the study was prepared: its SHA-256 is %s, not %s", path,
               found.hex, listed);
  return NULL;
}
