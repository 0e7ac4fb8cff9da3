/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Filling the cache

    Every file in the cache is named by its digest, but for an archive that is
    not pinned itself, which is named by the digest of its address.  An archive
    is kept, so that inputs which are its members share one download.  */

#include "prepare/fetch.h"

#include "base/download.h"
#include "base/file.h"
#include "base/stream.h"
#include "store/input.h"

enum
{
  ATTEMPTS = 3,
  FIRST_PAUSE = 1000, /* milliseconds */
  PATIENCE = 60,      /* seconds */
  REDRAW = 100000     /* microseconds */
};

typedef struct
{
  const FlmInput *input;
  FlmProgress *progress;
  int64_t shown; /* when the panel was last drawn */
  const char *url;
} Fetch;

static bool
check_download (const char *path, void *data, GError **error)
{
  const FlmInput *input = ((const Fetch *)data)->input;
  if (input->member && input->archive_sha256)
    return flm_input_check (path, NULL, input->archive_sha256, error);
  return flm_input_check (path, input->member, input->sha256, error);
}

static void
show_download (const char *url, uint64_t received, uint64_t total, void *data)
{
  Fetch *fetch = data;
  if (url != fetch->url)
    flm_progress_say (fetch->progress, "%s: downloading %s", fetch->input->key, url);
  fetch->url = url;
  if (g_get_monotonic_time () - fetch->shown < REDRAW)
    return;
  fetch->shown = g_get_monotonic_time ();
  g_autofree char *panel
      = total ? g_strdup_printf ("%.1f of %.1f MB", (double)received / 1e6, (double)total / 1e6)
              : g_strdup_printf ("%.1f MB", (double)received / 1e6);
  flm_progress_show (fetch->progress, panel);
}

static void
wait_to_retry (uint32_t milliseconds, void *data)
{
  const Fetch *fetch = data;
  g_autofree char *time = flm_format_duration (milliseconds / 1e3);
  flm_progress_say (fetch->progress, "%s: trying again in %s", fetch->input->key, time);
  g_usleep ((gulong)milliseconds * 1000);
}

static char *
download_path (const FlmInput *input)
{
  const FlmDigest address = flm_digest_bytes (input->url, strlen (input->url));
  const FlmDigest *pinned = input->member ? input->archive_sha256 : input->sha256;
  return flm_cache_path (pinned ? pinned : &address);
}

static bool
unpack (const char *archive, const FlmInput *input, GError **error)
{
  if (!flm_input_check (archive, input->member, input->sha256, error))
    return false;
  g_autoptr (GBytes) bytes = flm_stream_read_stored (archive, input->member, FLM_TEXT_LIMIT, error);
  g_autofree char *path = flm_cache_path (input->sha256);
  return bytes
         && flm_file_write (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}

/* FAILED holds the addresses that were tried in vain, which are not tried again.  */
static bool
download (const FlmInput *input, GHashTable *failed, FlmProgress *progress, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add (builder, input->url);
  g_strv_builder_addv (builder, (const char **)input->mirrors);
  g_auto (GStrv) urls = g_strv_builder_end (builder);
  Fetch fetch = { .input = input, .progress = progress };
  const FlmDownload request = { .urls = (const char *const *)urls,
                                .limit = FLM_TEXT_LIMIT,
                                .attempts = ATTEMPTS,
                                .pause = FIRST_PAUSE,
                                .patience = PATIENCE,
                                .check = check_download,
                                .wait = wait_to_retry,
                                .progress = show_download,
                                .data = &fetch };
  g_autofree char *addresses = g_strjoinv (" ", urls);
  const char *earlier = g_hash_table_lookup (failed, addresses);
  if (earlier)
    return flm_fail (error, FLM_ERROR_SYSTEM, "needs the same download as %s", earlier);

  g_autofree char *path = download_path (input);
  g_autofree char *cache = g_path_get_dirname (path);
  const bool done = flm_folder_make (cache, error) && flm_download (&request, path, error);
  flm_progress_show (progress, "");
  if (!done)
    g_hash_table_insert (failed, g_steal_pointer (&addresses), (char *)input->key);
  return done && (!input->member || unpack (path, input, error));
}

static bool
fetch_input (const char *folder, const FlmInput *input, GHashTable *failed, FlmProgress *progress,
             GError **error)
{
  if (!input->sha256 && flm_input_is_present (folder, input))
    return true;
  g_auto (FlmResolved) resolved = { 0 };
  g_autoptr (GError) objection = NULL;
  if (flm_input_resolve (folder, input, &resolved, &objection))
    return true;
  if (resolved.path || !input->url)
    return flm_fail (error, FLM_ERROR_INPUT, "%s", objection->message);
  g_autoptr (GError) cause = NULL;
  if (download (input, failed, progress, &cause))
    return true;
  g_autofree char *advice = flm_input_advice (folder, input);
  return flm_fail (error, FLM_ERROR_SYSTEM, "%s: %s%s", input->key, cause->message, advice);
}

bool
flm_study_fetch (const char *folder, FlmProgress *progress, GError **error)
{
  g_autoptr (FlmDeclaration) declaration = flm_declaration_read (folder, error);
  if (!declaration)
    return false;
  g_autoptr (GHashTable) failed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) causes = g_string_new (NULL);
  for (const FlmInput *const *input = declaration->inputs; *input; input++)
    {
      g_autoptr (GError) cause = NULL;
      if (!fetch_input (folder, *input, failed, progress, &cause))
        g_string_append_printf (causes, "%s%s", causes->len ? "\n" : "", cause->message);
    }
  return causes->len == 0 || flm_fail (error, FLM_ERROR_SYSTEM, "%s", causes->str);
}
