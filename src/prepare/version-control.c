/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Asking git

    A study's folder may come from anyone, with a repository in it whose
    configuration names programs.  Git is asked only for what it has stored,
    which runs none of them, and the comparison with the file is made here.  */

#include "prepare/version-control.h"

#include <sys/wait.h>

enum
{
  GIT_NO = 1, /* the exit status for a name that is not there */
  GIT_FAILED = -1
};

static bool
is_in_repository (const char *folder)
{
  g_autofree char *marker = g_build_filename (folder, ".git", NULL);
  g_autofree char *parent = g_path_get_dirname (folder);
  return g_file_test (marker, G_FILE_TEST_EXISTS)
         || (strcmp (parent, folder) != 0 && is_in_repository (parent));
}

/* Runs git in FOLDER on WORDS, and gives its exit status.  */
static int
ask_git (const char *folder, const char *const *words, char **answer)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add_many (builder, "git", "--no-optional-locks", "--literal-pathspecs", "-c",
                           "core.fsmonitor=", NULL);
  g_strv_builder_addv (builder, (const char **)words);
  g_auto (GStrv) arguments = g_strv_builder_end (builder);
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "GIT_ALLOW_PROTOCOL", "", TRUE);
  environment = g_environ_unsetenv (environment, "GIT_DIR");
  environment = g_environ_unsetenv (environment, "GIT_WORK_TREE");
  environment = g_environ_unsetenv (environment, "GIT_INDEX_FILE");
  int status = 0;
  if (!g_spawn_sync (folder, arguments, environment,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, answer, NULL,
                     &status, NULL))
    return GIT_FAILED;
  g_strchomp (*answer);
  return WIFEXITED (status) ? WEXITSTATUS (status) : GIT_FAILED;
}

/* Whether git's name for TEXT is OBJECT, in either of its hashes.  */
static bool
is_blob (const char *object, const GString *text)
{
  const bool sha1 = strlen (object) == 2 * (size_t)g_checksum_type_get_length (G_CHECKSUM_SHA1);
  g_autoptr (GChecksum) checksum = g_checksum_new (sha1 ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256);
  g_autofree char *header = g_strdup_printf ("blob %zu", text->len);
  g_checksum_update (checksum, (const guchar *)header, (gssize)strlen (header) + 1);
  g_checksum_update (checksum, (const guchar *)text->str, (gssize)text->len);
  return strcmp (object, g_checksum_get_string (checksum)) == 0;
}

/** Git may be set to add carriage returns on checkout, which is no edit.  */

static bool
is_committed (const char *folder, const char *name, GBytes *bytes)
{
  g_autofree char *revision = g_strconcat ("HEAD:./", name, NULL);
  g_autofree char *object = NULL;
  if (ask_git (folder, (const char *[]){ "rev-parse", "--verify", revision, NULL }, &object) != 0)
    return false;
  g_autoptr (GString) text
      = g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize)g_bytes_get_size (bytes));
  return is_blob (object, text)
         || (g_string_replace (text, "\r\n", "\n", 0) > 0 && is_blob (object, text));
}

bool
flm_version_control_describe (const FlmDeclaration *declaration, FlmDeclarationRecord *record,
                              FlmArena *arena, GError **error)
{
  g_autofree char *path = realpath (declaration->source, NULL);
  if (!path)
    return flm_fail_errno (error, declaration->source, "read");
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *listing = NULL;
  const char *list[] = { "ls-files", "--error-unmatch", "--", name, NULL };
  const int tracked = is_in_repository (folder) ? ask_git (folder, list, &listing) : GIT_NO;
  *record = (FlmDeclarationRecord){ declaration->digest,
                                    tracked == 0        ? "committed"
                                    : tracked == GIT_NO ? "untracked"
                                                        : "unknown",
                                    NULL };
  char *commit = NULL;
  const char *log[] = { "rev-list", "-1", "HEAD", "--", name, NULL };
  const bool sound
      = tracked != 0
        || (is_committed (folder, name, declaration->text) && ask_git (folder, log, &commit) == 0);
  record->commit = flm_arena_take (arena, commit);
  return sound
         || flm_fail (
             error, FLM_ERROR_PROTOCOL,
             "%s: git tracks this declaration, but it has uncommitted edits; commit it first",
             declaration->source);
}
