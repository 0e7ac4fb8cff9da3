/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Places and digests of inputs

    An input may lie where it is declared, among a bundle's copies, or in the user's cache.  The
    first two are found by name and the cache by digest.  Whichever is found is hashed before it is
    read, and held to the digest that the declaration pins.  */

#include "store/input.h"

#include "base/stream.h"

#include <errno.h>
#include <sys/stat.h>

char *
flm_cache_path (const FlmDigest *digest)
{
  return g_build_filename (g_get_user_cache_dir (), PACKAGE_TARNAME, digest->hex, NULL);
}

/** A bundled copy is named after the declared path too, so that it is no longer
    found once the declaration names another file.  */

char *
flm_input_bundled_name (const FlmInput *input)
{
  g_autofree char *declared = g_strjoin ("\n", input->path, input->member, NULL);
  const FlmDigest digest = flm_digest_bytes (declared, strlen (declared));
  return g_strdup_printf (FLM_BUNDLED_FOLDER "/input-%.16s", digest.hex);
}

char *
flm_declared_path (const char *folder, const char *path)
{
  return g_path_is_absolute (path) ? g_strdup (path) : g_build_filename (folder, path, NULL);
}

char *
flm_input_declared_path (const char *folder, const FlmInput *input)
{
  return flm_declared_path (folder, input->path);
}

static bool
digest_member (const char *path, const char *member, FlmDigest *digest, GError **error)
{
  g_autoptr (FlmStream) stream = flm_stream_open_stored (path, member, FLM_TEXT_LIMIT, error);
  if (!stream)
    return false;
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  for (FlmSpan block; flm_stream_block (stream, &block);)
    flm_hasher_add (hasher, block.bytes, block.size);
  *digest = flm_hasher_digest (hasher);
  /* The member is whole even so.  Its reader decides about bytes after the archive.  */
  GError *cause = NULL;
  const bool whole = flm_stream_finish (stream, &cause)
                     || g_error_matches (cause, FLM_ERROR, FLM_ERROR_TRAILING);
  if (cause)
    g_propagate_error (whole ? NULL : error, cause);
  return whole;
}

static bool
digest_as_stored (const char *path, G_GNUC_UNUSED void *data, FlmDigest *digest, GError **error)
{
  return flm_digest_file (path, digest, error);
}

/* PINNED may be NULL.  */
static bool
digest_and_check (const char *path, const char *member, const FlmDigest *pinned, FlmDigest *digest,
                  GError **error)
{
  const bool is_folder = g_file_test (path, G_FILE_TEST_IS_DIR);
  if (member && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: not an archive, so it has no member '%s'", path,
                     member);
  if (!(member      ? digest_member (path, member, digest, error)
        : is_folder ? flm_source_digest_folder (path, digest_as_stored, NULL, digest, error)
                    : flm_digest_file (path, digest, error)))
    return false;
  return !pinned || flm_digest_equal (digest, pinned)
         || flm_fail (error, FLM_ERROR_INPUT, "%s: %s%shas SHA-256 %s, but %s is declared", path,
                      member ? member : "", member ? " " : "", digest->hex, pinned->hex);
}

bool
flm_input_check (const char *path, const char *member, const FlmDigest *pinned, GError **error)
{
  FlmDigest digest;
  return digest_and_check (path, member, pinned, &digest, error);
}

static bool
is_absent (const char *path)
{
  struct stat status;
  return stat (path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

char *
flm_input_locate (const char *folder, const FlmInput *input)
{
  g_autofree char *declared = flm_input_declared_path (folder, input);
  g_autofree char *name = flm_input_bundled_name (input);
  g_autofree char *bundled = g_build_filename (folder, name, NULL);
  if (!is_absent (bundled) && (flm_input_leaves_folder (input) || is_absent (declared)))
    return g_steal_pointer (&bundled);
  if (!is_absent (declared))
    return g_steal_pointer (&declared);
  g_autofree char *cached = input->sha256 ? flm_cache_path (input->sha256) : NULL;
  return cached && flm_input_check (cached, NULL, input->sha256, NULL) ? g_steal_pointer (&cached)
                                                                       : NULL;
}

bool
flm_input_is_cached (const FlmInput *input, const char *path)
{
  g_autofree char *cached = input->sha256 ? flm_cache_path (input->sha256) : NULL;
  return g_strcmp0 (path, cached) == 0;
}

bool
flm_input_is_present (const char *folder, const FlmInput *input)
{
  g_autofree char *path = flm_input_locate (folder, input);
  return path != NULL;
}

char *
flm_input_extract_name (const FlmInput *input)
{
  g_autofree char *name = flm_input_bundled_name (input);
  return g_strconcat (name, ".extract", NULL);
}

bool
flm_input_has_only_extract (const char *folder, const FlmInput *input)
{
  g_autofree char *name = flm_input_extract_name (input);
  g_autofree char *extract = g_build_filename (folder, name, NULL);
  if (is_absent (extract))
    return false;
  g_autofree char *path = flm_input_locate (folder, input);
  return !path || (flm_input_leaves_folder (input) && !flm_input_is_cached (input, path));
}

/** A member that was bundled or cached lies unpacked.  Of one that is to be
    downloaded, the user may have placed either it or the whole archive.  */

static bool
is_packed (const char *folder, const FlmInput *input, const char *path)
{
  g_autofree char *declared = flm_input_declared_path (folder, input);
  if (!input->member || strcmp (path, declared) != 0)
    return false;
  if (!input->url || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return true;
  g_autoptr (FlmStream) inside = flm_stream_open (path, input->member, FLM_TEXT_LIMIT, NULL);
  return inside != NULL;
}

char *
flm_input_advice (const char *folder, const FlmInput *input)
{
  g_autofree char *path = flm_input_declared_path (folder, input);
  GString *advice = g_string_new (NULL);
  if (input->url)
    g_string_printf (advice, "\n  By hand: download %s\n  and put %s%s at %s", input->url,
                     input->member ? "it or its member " : "it", input->member ? input->member : "",
                     path);
  if (input->note)
    g_string_append_printf (advice, "\n  %s", input->note);
  return g_strchomp (g_string_free (advice, FALSE));
}

bool
flm_input_resolve (const char *folder, const FlmInput *input, FlmResolved *resolved, GError **error)
{
  resolved->path = flm_input_locate (folder, input);
  if (resolved->path && flm_input_is_cached (input, resolved->path))
    {
      resolved->digest = *input->sha256; /* or it would not have been located */
      return true;
    }
  if (resolved->path)
    {
      resolved->member = is_packed (folder, input, resolved->path) ? input->member : NULL;
      return digest_and_check (resolved->path, resolved->member, input->sha256, &resolved->digest,
                               error);
    }
  g_autofree char *path = flm_input_declared_path (folder, input);
  g_autofree char *advice = flm_input_advice (folder, input);
  return flm_fail (error, FLM_ERROR_SYSTEM, "%s: no such file, which is declared as %s%s%s", path,
                   input->key, input->url ? "; 'flm-study fetch' downloads it" : "", advice);
}

void
flm_resolved_clear (FlmResolved *resolved)
{
  g_clear_pointer (&resolved->path, g_free);
}
