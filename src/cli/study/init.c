/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study init}

    The shipped declarations are the files in @file{yaml/}, and the first line
    of each is a comment that says what it is for.  */

#include "cli/study/commands.h"

#include "base/file.h"
#include "base/quote.h"
#include "declaration/extend.h"
#include "store/folders.h"
#include "store/study.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define SUFFIX ".yaml"

static GBytes *
read_shipped (const char *folder, const char *file, GError **error)
{
  g_autofree char *path = g_build_filename (folder, file, NULL);
  return flm_file_read (path, FLM_DECLARATION_LIMIT, error);
}

static void
refuse_name (const char *name, const char *folder, const GPtrArray *files, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);
  for (guint i = 0; i < files->len; i++)
    {
      const char *file = files->pdata[i];
      g_autoptr (GBytes) text
          = g_str_has_suffix (file, SUFFIX) ? read_shipped (folder, file, NULL) : NULL;
      if (!text || g_bytes_get_size (text) == 0)
        continue;
      g_autofree char *line = g_strndup (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
      g_strdelimit (line, "\n", '\0');
      g_string_append_printf (list, "\n  %-23.*s%s", (int)(strlen (file) - strlen (SUFFIX)), file,
                              line + strspn (line, "# "));
    }
  g_set_error (error, FLM_ERROR, FLM_ERROR_USAGE,
               "no shipped declaration is called '%s'; there are:%s", name, list->str);
}

static GBytes *
find_shipped (const char *name, GError **error)
{
  g_autofree char *folder = flm_data_path ("yaml");
  g_autoptr (GPtrArray) files = flm_folder_list (folder, error);
  if (!files)
    return NULL;
  g_autofree char *file = g_strconcat (name, g_str_has_suffix (name, SUFFIX) ? NULL : SUFFIX, NULL);
  if (g_ptr_array_find_with_equal_func (files, file, g_str_equal, NULL))
    return read_shipped (folder, file, error);
  refuse_name (name, folder, files, error);
  return NULL;
}

/* The system refuses to create PATH if anything has that name, even a dangling link.  */
static bool
write_new (const char *path, GBytes *text, GError **error)
{
  FILE *file = fopen (path, "wx");
  if (!file && errno == EEXIST)
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: exists already, and is left as it is", path);
  if (!file)
    return flm_fail_errno (error, path, "write");
  const size_t size = g_bytes_get_size (text);
  const bool written = (fwrite (g_bytes_get_data (text, NULL), 1, size, file) == size
                        && fflush (file) == 0 && fsync (fileno (file)) == 0)
                       || flm_fail_errno (error, path, "write");
  fclose (file);
  if (!written)
    g_remove (path);
  return written && flm_file_sync_name (path, error);
}

/* The way from the folder FROM to the folder TO, so that the two can be moved together.  */
static char *
relative_path (const char *from, const char *to, GError **error)
{
  g_autofree char *start = realpath (from, NULL), *end = start ? realpath (to, NULL) : NULL;
  if (!end)
    {
      flm_error_set_errno (error, start ? to : from, "find");
      return NULL;
    }
  g_auto (GStrv) up = g_strsplit (start, "/", 0), down = g_strsplit (end, "/", 0);
  size_t shared = 0;
  while (up[shared] && g_strcmp0 (up[shared], down[shared]) == 0)
    shared++;
  GString *path = g_string_new (NULL);
  for (size_t i = shared; up[i]; i++)
    g_string_append (path, "../");
  g_autofree char *rest = g_strjoinv ("/", down + shared);
  return g_string_free (g_string_append (path, rest), FALSE);
}

static GBytes *
extend (const char *old, const char *folder, GError **error)
{
  g_autoptr (FlmStudy) study = flm_study_open (old, error);
  g_autofree char *way
      = study && flm_folder_make (folder, error) ? relative_path (folder, old, error) : NULL;
  if (!way)
    return NULL;
  if (!g_utf8_validate (way, -1, NULL))
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                   "%s: a declaration can only name a folder in UTF-8", old);
      return NULL;
    }
  const FlmEarlierStudy earlier = { study->declaration, way, study->stored.digest,
                                    flm_folder_may_hold_record (old, FLM_SCORES_FOLDER) };
  g_autofree char *name = g_strconcat (study->declaration->name, "-extended", NULL);
  char *text = flm_declaration_extend (&earlier, name);
  return g_bytes_new_take (text, strlen (text));
}

/** Where git is set to change line ends, a clone of the study would have none of its digests.  The
    rule covers the sources too, since their digests are bound.  A file of the user's own is left.  */

static bool
write_attributes (const char *folder, GError **error)
{
  static const char rule[]
      = "# A study binds its files by digest, so git must keep their line ends.\n"
        "* -text\n";
  g_autofree char *path = g_build_filename (folder, ".gitattributes", NULL);
  GStatBuf status;
  return g_lstat (path, &status) == 0 || flm_file_write (path, rule, strlen (rule), error);
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *name = NULL, *old = NULL;
  const GOptionEntry options[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &name,
      "Start from a shipped declaration, such as demo or language-core", "NAME" },
    { "extend", 0, 0, G_OPTION_ARG_FILENAME, &old,
      "Start from the study in OLD, and adopt all its runs", "OLD" },
    G_OPTION_ENTRY_NULL,
  };
  if (!flm_command_parse (call, options, 1, 1, error))
    return false;
  if (name && old)
    return flm_fail (error, FLM_ERROR_USAGE, "give either --from or --extend");
  const char *folder = call->arguments[0];
  g_autofree char *path = g_build_filename (folder, FLM_DECLARATION_FILE, NULL);
  g_autoptr (GBytes) text
      = old ? extend (old, folder, error) : find_shipped (name ?: "template", error);
  if (!text || !flm_folder_make (folder, error) || !write_new (path, text, error)
      || !write_attributes (folder, error))
    return false;
  const char *next = name ? "Next: flm-study run" : "Edit it, and then: flm-study prepare";
  g_autofree char *quoted = g_shell_quote (folder);
  g_autofree char *message = g_strdup_printf ("Wrote %s.  %s %s\n", path, next, quoted);
  g_autofree char *harmless = flm_quote_terminal (message, strlen (message));
  fputs (harmless, stdout);
  return true;
}

const FlmCommand flm_init_command
    = { "init", "DIR", "Begin a study in DIR, with a declaration to edit.", run };
