/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading, writing and comparing records

    A record may come from anyone.  Its size is bounded before it is parsed, and its types are checked
    after its migration, so a migration need not trust it either.  */

#include "store/record-file.h"

#include "base/file.h"
#include "base/json-compare.h"
#include "store/migration.h"

#include <glib/gstdio.h>

bool
flm_record_parse (GBytes *text, const char *name, const FlmSchema *schema, void *record,
                  FlmStored *stored, GError **error)
{
  stored->digest = flm_digest_of (text);
  json_t *json = flm_json_has_room (text, name, error) ? flm_json_parse (text, name, error) : NULL;
  if (!flm_arena_take_json (&stored->arena, json) || !flm_record_migrate (json, schema, name, error)
      || !flm_record_from_json (schema, json, name, &stored->arena,
                                record ?: flm_arena_allocate (&stored->arena, 1, schema->size),
                                error))
    return false;
  stored->json = json;
  return true;
}

bool
flm_record_read (const char *path, const FlmSchema *schema, void *record, FlmStored *stored,
                 GError **error)
{
  g_autoptr (GBytes) text = flm_file_read (path, FLM_JSON_LIMIT, error);
  return text && flm_record_parse (text, path, schema, record, stored, error);
}

void
flm_stored_clear (FlmStored *stored)
{
  flm_arena_clear (&stored->arena);
}

bool
flm_record_write (const char *path, const FlmSchema *schema, const void *record, FlmDigest *digest,
                  GError **error)
{
  g_autoptr (json_t) json = json_pack ("{si}", "format", FLM_RECORD_FORMAT);
  json_object_update_new (json, flm_record_to_json (schema, record));
  g_autofree char *text = flm_json_format (json);
  if (strlen (text) > FLM_JSON_LIMIT)
    return flm_fail (error, FLM_ERROR_LIMIT,
                     "%s: it would be larger than the %zu MiB that can be read back", path,
                     FLM_JSON_LIMIT >> 20);
  if (digest)
    *digest = flm_digest_bytes (text, strlen (text));
  flm_record_sweep (path);
  return flm_file_write (path, text, strlen (text), error);
}

/** A leftover is the record's name, a dot and six capitals or digits.  Only
    those of a record about to be written are swept, so a copy that a user made
    of a finished one, such as @file{selection.json.260911}, is safe.  */

void
flm_record_sweep (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *stem = g_strconcat (strrchr (path, '/') + 1, ".", NULL);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  for (const char *entry; entries && (entry = g_dir_read_name (entries));)
    if (g_str_has_prefix (entry, stem)
        && g_regex_match_simple ("^[0-9A-Z]{6}$", entry + strlen (stem), G_REGEX_RAW, 0))
      {
        g_autofree char *leftover = g_build_filename (folder, entry, NULL);
        g_unlink (leftover);
      }
}

static char *
abridge (const json_t *value)
{
  if (!value)
    return g_strdup ("missing");
  char *text = json_dumps (value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
  char *abridged = g_strdup_printf ("%.70s%s", text, strlen (text) > 70 ? "..." : "");
  free (text);
  return abridged;
}

typedef struct
{
  const char *path;
  GError *first;
} Differences;

static void
keep_first (const FlmJsonLeaf *leaf, void *data)
{
  Differences *differences = data;
  if (leaf->agrees || differences->first || !differences->path)
    return;
  g_autofree char *is = abridge (leaf->found);
  g_autofree char *should = abridge (leaf->expected);
  g_set_error (&differences->first, FLM_ERROR, FLM_ERROR_PROTOCOL, "%s: %s is %s, but should be %s",
               differences->path, leaf->path, is, should);
}

bool
flm_record_expect (const char *path, const FlmSchema *schema, const void *found,
                   const void *expected, double tolerance, GError **error)
{
  g_autoptr (json_t) is = flm_record_to_json (schema, found);
  g_autoptr (json_t) should = flm_record_to_json (schema, expected);
  Differences differences = { path, NULL };
  const bool agree = flm_json_compare (
      &(FlmJsonComparison){ { tolerance, 0 }, false, keep_first, &differences }, "", should, is);
  if (differences.first)
    g_propagate_error (error, differences.first);
  return agree;
}

const char *
flm_record_time (FlmArena *arena)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  return flm_arena_take (arena, g_date_time_format (now, "%Y-%m-%dT%H:%M:%SZ"));
}
