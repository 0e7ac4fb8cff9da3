/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Naming, reading and writing records  */

#include "study/records.h"

#include "base/file.h"

#include <glib/gstdio.h>
#include <math.h>

char *
flm_run_file_name (const FlmRun *run, FlmRunFile kind, uint32_t update)
{
  static const char *const stems[] = { [FLM_RUN_CHECKPOINT] = "checkpoint",
                                       [FLM_RUN_VALIDATION] = "validation",
                                       [FLM_RUN_HISTORY] = "history",
                                       [FLM_RUN_MANIFEST] = "manifest" };
  g_autofree char *folder = flm_run_folder_name (run);
  return g_strdup_printf ("%s/%s-%06u.%s", folder, stems[kind], update,
                          kind == FLM_RUN_CHECKPOINT ? "safetensors" : "json");
}

char *
flm_score_file_name (const FlmRun *run)
{
  return g_strdup_printf (FLM_SCORES_FOLDER "/%s.json", run->name);
}

uint32_t
flm_run_last_update (const FlmDeclaration *declaration, const FlmRun *run)
{
  return run->seeded ? declaration->training.updates : FLM_NGRAM_UPDATE;
}

uint32_t
flm_run_next_checkpoint (const FlmDeclaration *declaration, const FlmRun *run, uint32_t update)
{
  return run->seeded ? flm_declaration_next_checkpoint (declaration, update) : FLM_NGRAM_UPDATE;
}

json_t *
flm_run_seed_to_json (const FlmRun *run)
{
  return run->seeded ? json_integer (run->seed) : json_null ();
}

json_t *
flm_record_time (void)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *text = g_date_time_format (now, "%Y-%m-%dT%H:%M:%SZ");
  return json_string (text);
}

bool
flm_record_exists (const FlmStudy *study, const char *name)
{
  g_autofree char *path = flm_study_path (study, name);
  return g_file_test (path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

bool
flm_run_is_scored (const FlmStudy *study, const FlmRun *run)
{
  g_autofree char *name = flm_score_file_name (run);
  return flm_record_exists (study, name);
}

bool
flm_record_check_format (json_int_t format, const char *path, GError **error)
{
  if (format > FLM_RECORD_FORMAT)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: format %jd comes from a later release; this one reads format %d", path,
                     (intmax_t)format, FLM_RECORD_FORMAT);
  return format == FLM_RECORD_FORMAT
         || flm_fail (error, FLM_ERROR_INPUT, "%s: it states no format", path);
}

json_t *
flm_record_read (const FlmStudy *study, const char *name, FlmDigest *digest, GError **error)
{
  g_autofree char *path = flm_study_path (study, name);
  g_autoptr (GBytes) text = flm_file_read (path, FLM_JSON_LIMIT, error);
  g_autoptr (json_t) record = text ? flm_json_parse (text, path, error) : NULL;
  if (!record
      || !flm_record_check_format (json_integer_value (json_object_get (record, "format")), path,
                                   error))
    return NULL;
  if (digest)
    *digest = flm_digest_bytes (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  return g_steal_pointer (&record);
}

bool
flm_record_write (const FlmStudy *study, const char *name, const json_t *record, FlmDigest *digest,
                  GError **error)
{
  g_autofree char *path = flm_study_path (study, name);
  g_autofree char *text = flm_json_format (record);
  if (digest)
    *digest = flm_digest_bytes (text, strlen (text));
  return flm_file_write (path, text, strlen (text), error);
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

/* PLACE is the way from the record to FOUND.  */
static bool
expect_value (const char *path, const char *place, json_t *found, json_t *expected, GError **error)
{
  if (json_is_object (expected) && json_is_object (found))
    {
      const char *key;
      json_t *member;
      json_object_foreach (expected, key, member)
        {
          g_autofree char *inner = g_strconcat (place, *place ? "." : "", key, NULL);
          if (!expect_value (path, inner, json_object_get (found, key), member, error))
            return false;
        }
      return true;
    }
  if (json_is_array (expected) && json_is_array (found)
      && json_array_size (expected) == json_array_size (found))
    {
      for (size_t i = 0; i < json_array_size (expected); i++)
        {
          g_autofree char *inner = g_strdup_printf ("%s[%zu]", place, i);
          if (!expect_value (path, inner, json_array_get (found, i), json_array_get (expected, i),
                             error))
            return false;
        }
      return true;
    }
  if (json_equal (found, expected))
    return true;
  g_autofree char *is = abridge (found);
  g_autofree char *should = abridge (expected);
  return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: %s is %s, but should be %s", path,
                   *place ? place : "the record", is, should);
}

bool
flm_record_expect (const FlmStudy *study, const char *name, json_t *record, json_t *expected,
                   GError **error)
{
  g_autofree char *path = flm_study_path (study, name);
  return expect_value (path, "", record, expected, error);
}

/** What is derived from a record's primary numbers must not strand it.
    Student's distribution differs between machines in its last digits, and a
    later release may round an exponential otherwise, or reword the reason for a
    missing interval or test.  So these take their stored values before the two
    records are compared.  */

static void
accept_variation (json_t *fresh, const json_t *stored)
{
  const char *key;
  size_t index;
  json_t *part;
  json_object_foreach (fresh, key, part)
    if (g_str_has_prefix (key, "no_") && json_is_string (json_object_get (stored, key)))
      json_string_set (part, json_string_value (json_object_get (stored, key)));
    else
      accept_variation (part, json_object_get (stored, key));
  json_array_foreach (fresh, index, part)
    accept_variation (part, json_array_get (stored, index));
  const double ours = json_real_value (fresh), theirs = json_real_value (stored);
  if (json_is_real (fresh) && fabs (ours - theirs) <= 1e-9 * fabs (ours))
    json_real_set (fresh, theirs);
}

bool
flm_record_expect_derived (const FlmStudy *study, const char *name, json_t *record, json_t *derived,
                           GError **error)
{
  accept_variation (derived, record);
  return flm_record_expect (study, name, record, derived, error);
}

/** A leftover is the record's name, a dot and six capitals or digits.  Only
    those of a record about to be written are swept, so a copy that a user made
    of a finished one, such as @file{selection.json.260911}, is safe.  */

void
flm_record_sweep (const FlmStudy *study, const char *name)
{
  g_autofree char *path = flm_study_path (study, name);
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

/** Slot 0 belongs to no run, so whoever holds it is not training.  */

bool
flm_run_try_lock (const FlmStudy *study, const FlmRun *run, FlmLock **lock, GError **error)
{
  g_autofree char *path = flm_study_path (study, FLM_LOCK_FILE);
  return flm_lock_try (path, run->index + 1, 1, lock, error);
}

bool
flm_run_is_locked (const FlmStudy *study, const FlmRun *run)
{
  g_autofree char *path = flm_study_path (study, FLM_LOCK_FILE);
  return flm_lock_is_held (path, run->index + 1) && !flm_lock_is_held (path, 0);
}

FlmLock *
flm_study_lock (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_LOCK_FILE, NULL);
  FlmLock *lock = NULL;
  if (flm_lock_try (path, 0, 0, &lock, error) && !lock)
    g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                 "%s: another process is working on this study; try again when it has ended",
                 folder);
  return lock;
}
