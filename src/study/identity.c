/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading the identity  */

#include "study/identity.h"

#include "base/file.h"
#include "study/records.h"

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
  if (!flm_record_check_format (json_integer_value (json_object_get (identity, "format")), path,
                                error))
    return false;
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

/* The first entry of PARENT's LIST that has all members of WANTED, which is taken.  */
static json_t *
find (const json_t *parent, const char *list, json_t *wanted)
{
  const json_t *entries = json_object_get (parent, list);
  json_t *found = NULL;
  for (size_t i = 0; wanted && !found && i < json_array_size (entries); i++)
    {
      found = json_array_get (entries, i);
      const char *key = NULL;
      json_t *value = NULL;
      json_object_foreach (wanted, key, value)
        if (!json_equal (value, json_object_get (found, key)))
          found = NULL;
    }
  json_decref (wanted);
  return found;
}

json_t *
flm_identity_find (const json_t *identity, const char *list, const char *key, const char *text)
{
  return find (identity, list, json_pack ("{s:s}", key, text));
}

json_t *
flm_identity_sampler (const json_t *identity, uint32_t seed, uint32_t update)
{
  const json_t *audit = find (identity, "sampler", json_pack ("{s:I}", "seed", (json_int_t)seed));
  return find (audit, "checkpoints", json_pack ("{s:I}", "update", (json_int_t)update));
}

json_t *
flm_identity_start (const json_t *identity, FlmArchitecture architecture, uint32_t seed)
{
  return find (identity, "starts",
               json_pack ("{s:s, s:I}", "architecture", flm_architecture_names[architecture],
                          "seed", (json_int_t)seed));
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
  return null ? g_strdup_printf (FLM_PREPARED_NULLS "/%s-%ju.npz", flm_null_kind_name (null->kind),
                                 (uintmax_t)null->seed)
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
  return g_strconcat (FLM_PREPARED_REFERENCES "/", run->name, "/", file, NULL);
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
