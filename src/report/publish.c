/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The files of a report

    Besides the whole report in each format, every table and figure is a file of its own, in two
    forms, and every exported list of facts a CSV file.  */

#include "report/publish.h"

#include "base/file.h"
#include "base/temporary.h"
#include "report/outline.h"
#include "report/render/render.h"

#include <glib/gstdio.h>

static int
compare_names (const void *first, const void *second, G_GNUC_UNUSED void *unused)
{
  return strcmp (first, second);
}

/* Takes TEXT, which may be NULL for no file.  */
static void
add_text (FlmEdition *edition, const char *stem, const char *name, const char *ending, char *text)
{
  if (text)
    g_tree_insert (edition, g_strconcat (stem, name, ending, NULL),
                   g_bytes_new_take (text, strlen (text)));
}

static char *
read_frame (const char *name, GError **error)
{
  g_autofree char *path = flm_data_path (name);
  char *text = NULL;
  g_file_get_contents (path, &text, NULL, error);
  return text;
}

static void
add_exhibits (FlmEdition *edition, const FlmReport *report)
{
  static const struct
  {
    const char *ending;
    FlmImageFormat format;
    FlmFigureWidth width;
  } images[] = { { ".svg", FLM_IMAGE_SVG, FLM_WIDTH_PAGE },
                 { ".pdf", FLM_IMAGE_PDF, FLM_WIDTH_PAGE },
                 { "-column.pdf", FLM_IMAGE_PDF, FLM_WIDTH_COLUMN } };
  for (guint i = 0; i < report->blocks->len; i++)
    {
      const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, i);
      if (block->table)
        {
          add_text (edition, "tables/", block->id, ".tex", flm_render_latex_table (report, block));
          add_text (edition, "tables/", block->id, "-tabular.tex",
                    flm_render_latex_tabular (report, block));
        }
      for (size_t k = 0; block->figure && k < G_N_ELEMENTS (images); k++)
        g_tree_insert (edition, g_strconcat ("figures/", block->id, images[k].ending, NULL),
                       flm_figure_draw (block->figure, images[k].format, images[k].width));
    }
  const char *list = NULL;
  json_t *rows = NULL;
  json_object_foreach (report->facts, list, rows)
    add_text (edition, "csv/", list, ".csv", flm_render_csv (report, list));
}

FlmEdition *
flm_edition_make (json_t *facts, GError **error)
{
  g_autoptr (json_t) outline = flm_outline_installed (error);
  g_autofree char *page = outline ? read_frame ("audit/frame.html", error) : NULL;
  g_autofree char *article = page ? read_frame ("audit/frame.tex", error) : NULL;
  if (!article)
    return NULL;
  g_autoptr (FlmReport) report = flm_report_compose (outline, facts);
  FlmEdition *edition
      = g_tree_new_full (compare_names, NULL, g_free, (GDestroyNotify)g_bytes_unref);
  add_text (edition, "", "report", ".html", flm_render_html (report, page));
  add_text (edition, "", "report", ".md", flm_render_markdown (report));
  add_text (edition, "", "report", ".tex", flm_render_latex (report, article));
  add_text (edition, "", "report", ".json", flm_render_json (report));
  add_exhibits (edition, report);
  return edition;
}

/** LaTeX runs in a scratch folder, so that it reads no stray file and leaves
    none, and it may run no other program.  The second pass sets the references and
    the contents, which move pages; the third has their numbers right.  */

static bool
run_latex (const char *folder, GError **error)
{
  const char *arguments[] = { "pdflatex",       "-no-shell-escape", "-interaction=nonstopmode",
                              "-halt-on-error", "report.tex",       NULL };
  g_autofree char *log = NULL;
  int status = 0;
  if (!g_spawn_sync (folder, (char **)arguments, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &log, NULL,
                     &status, error))
    return false;
  if (status == 0)
    return true;
  const char *cause = strstr (log, "\n!");
  cause = cause ? cause + 2 : " it gave no reason";
  return flm_fail (error, FLM_ERROR_SYSTEM, "pdflatex failed:%.*s", (int)strcspn (cause, "\n"),
                   cause);
}

static bool
typeset_in (FlmEdition *edition, const char *folder, GError **error)
{
  for (GTreeNode *file = g_tree_node_first (edition); file; file = g_tree_node_next (file))
    {
      const char *name = g_tree_node_key (file);
      if (!g_regex_match_simple ("(?<!-tabular)\\.tex$|(?<!-column)\\.pdf$", name, 0, 0))
        continue;
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *parent = g_path_get_dirname (path);
      GBytes *bytes = g_tree_node_value (file);
      if (!g_file_test (parent, G_FILE_TEST_IS_DIR))
        flm_temporary_add (parent);
      flm_temporary_add (path);
      g_mkdir (parent, 0700);
      if (!g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                     (gssize)g_bytes_get_size (bytes), G_FILE_SET_CONTENTS_NONE,
                                     0600, error))
        return false;
    }
  static const char *const products[] = { "aux", "log", "out", "pdf", "toc" };
  for (size_t i = 0; i < G_N_ELEMENTS (products); i++)
    {
      g_autofree char *product = g_strconcat (folder, "/report.", products[i], NULL);
      flm_temporary_add (product);
    }
  for (int pass = 0; pass < 3; pass++)
    if (!run_latex (folder, error))
      return false;
  g_autofree char *path = g_build_filename (folder, "report.pdf", NULL);
  GBytes *document = flm_file_read (path, SIZE_MAX, error);
  if (document)
    g_tree_insert (edition, g_strdup ("report.pdf"), document);
  return document != NULL;
}

bool
flm_edition_typeset (FlmEdition *edition, GError **error)
{
  g_autofree char *program = g_find_program_in_path ("pdflatex");
  if (!program)
    return flm_fail (error, FLM_ERROR_SYSTEM, "pdflatex is not installed");
  g_autofree char *folder = g_dir_make_tmp ("flm-report-XXXXXX", error);
  if (!folder)
    return false;
  flm_temporary_add (folder);
  const bool done = typeset_in (edition, folder, error);
  flm_folder_remove (folder, NULL);
  flm_temporary_forget (folder);
  return done;
}
