/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing what to pack

    The records are those that the audit read and found listed.  What became of each source is said to
    the author and written into the bag's description, so that neither has to find it out.  */

#include "bundle/bundle.h"

#include "base/output.h"
#include "base/path.h"
#include "bundle/bag.h"
#include "bundle/sources.h"
#include "bundle/unpack.h"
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

static bool
is_bundle (const char *path, G_GNUC_UNUSED const void *data)
{
  return flm_bundle_recognize (path);
}

static bool
check_destination (const FlmAudit *audit, const char *path, bool force, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  for (const FlmInput *const *input = audit->declaration->inputs; *input; input++)
    {
      g_autofree char *source = flm_input_declared_path (audit->folder, *input);
      if (flm_path_lies_within (path, source) || flm_path_lies_within (folder, source))
        return flm_fail (error, FLM_ERROR_INPUT, "%s: writing there would change the input %s",
                         path, (*input)->key);
    }
  return flm_output_check (&(FlmOutputGuard){ "bundle", is_bundle, .force = force }, path, error);
}

/* Labels and values, to which those for the sources are added.  */
static GStrvBuilder *
describe (const FlmAudit *audit, int64_t time)
{
  const FlmDeclaration *declaration = audit->declaration;
  GStrvBuilder *info = g_strv_builder_new ();
  g_autoptr (GDateTime) moment = time < 0 ? NULL : g_date_time_new_from_unix_utc (time);
  g_autofree char *date = moment ? g_date_time_format (moment, "%F") : NULL;
  if (date)
    g_strv_builder_add_many (info, "Bagging-Date", date, NULL);
  g_strv_builder_add_many (info, "External-Identifier", declaration->name, NULL);
  g_strv_builder_add_many (info, "External-Description", declaration->question ?: declaration->name,
                           NULL);
  g_strv_builder_add_many (info, FLM_BUNDLE_LABEL, audit->identity_digest.hex, NULL);
  g_strv_builder_add_many (info, "FLM-Stage", audit->results ? "scored" : "unfinished", NULL);
  g_strv_builder_add_many (info, "Bag-Software-Agent", PACKAGE_STRING, NULL);
  return info;
}

/* Spelt so that every file system and shell takes it.  */
static char *
name_folder (const FlmDeclaration *declaration)
{
  g_autofree char *ascii = g_str_to_ascii (declaration->name, "C");
  g_strcanon (ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
  return g_strdup_printf ("%s%.64s", g_ascii_isalnum (*ascii) ? "" : "study", ascii);
}

bool
flm_bundle_write (const FlmAudit *audit, const FlmBundleOptions *options, const char *path,
                  GError **error)
{
  if (!check_sound (audit, error) || !check_destination (audit, path, options->force, error))
    return false;
  g_autoptr (GArray) payload = flm_payload_new ();
  for (uint32_t i = 0; i < audit->files->len; i++)
    {
      g_autofree char *record = g_build_filename (audit->folder, audit->files->pdata[i], NULL);
      flm_payload_add (payload, audit->files->pdata[i], record, NULL);
    }
  flm_progress_say (
      options->progress,
      "records: %u files, among them the declaration, the graph and the tokens, which "
      "spell out the whole corpus",
      payload->len);
  g_autoptr (GStrvBuilder) builder = describe (audit, options->time);
  for (const FlmInput *const *input = audit->declaration->inputs; *input; input++)
    {
      const char *account = NULL;
      if (!flm_bundle_add_source (audit, *input, options->sources, payload, &account, error))
        return false;
      g_autofree char *line = g_strdup_printf ("%s: %s", (*input)->key, account);
      flm_progress_say (options->progress, "%s (%s)", line, (*input)->path);
      g_strv_builder_add_many (builder, "FLM-Input", line, NULL);
    }
  g_auto (GStrv) info = g_strv_builder_end (builder);
  g_autofree char *name = name_folder (audit->declaration);
  const FlmBag bag
      = { name, (const char *const *)info, options->time < 0 ? UNDATED : options->time, payload };
  return flm_bag_write (&bag, path, error);
}
