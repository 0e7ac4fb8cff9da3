/* SPDX-License-Identifier: GPL-3.0-or-later */

/** @command{flm-audit report}

    A report is dated only by @env{SOURCE_DATE_EPOCH}, so that a study gives the
    same bytes on any day.  A failed audit gets its report all the same.  The
    path of the page is the last line of output, for scripts to take.  */

#include "base/quote.h"
#include "bundle/bag.h"
#include "cli/audit/commands.h"
#include "cli/audit/options.h"
#include "cli/audit/verdicts.h"
#include "cli/values.h"
#include "report/facts.h"
#include "report/publish.h"

#include <stdio.h>

static void
print_line (FILE *stream, const char *opening, const char *text)
{
  g_autofree char *quoted = flm_quote_terminal (text, strlen (text));
  fprintf (stream, "%s%s\n", opening, quoted);
}

static bool
publish (const FlmAudit *audit, int64_t time, bool typeset, const char *folder, GError **error)
{
  g_autoptr (GDateTime) moment = time < 0 ? NULL : g_date_time_new_from_unix_utc (time);
  g_autofree char *date = moment ? g_date_time_format (moment, "%F") : NULL;
  g_autoptr (json_t) facts = flm_facts_make (audit, date);
  g_autoptr (GTree) edition = flm_edition_make (facts, error);
  g_autoptr (GError) no_pdf = NULL;
  if (edition && typeset && !flm_edition_typeset (edition, &no_pdf))
    print_line (stderr, "There is no report.pdf: ", no_pdf->message);
  return edition && flm_edition_write (edition, folder, error);
}

/* In the study's folder, or beside its bundle.  */
static char *
default_folder (const char *study)
{
  g_autofree char *stem = flm_bag_stem (study);
  return g_file_test (study, G_FILE_TEST_IS_REGULAR) ? g_strconcat (stem, "-report", NULL)
                                                     : g_build_filename (study, "report", NULL);
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *output = NULL;
  gboolean no_pdf = FALSE;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      "Write into the folder OUT (default: DIR/report)", "OUT" },
    { "no-pdf", 0, 0, G_OPTION_ARG_NONE, &no_pdf, "Do not run pdflatex", NULL },
    G_OPTION_ENTRY_NULL,
  };
  FlmAuditRequest request;
  int64_t time = -1;
  if (!flm_command_audit_parse (call, options, FLM_LEVEL_REPLAY, &request, error)
      || !flm_command_source_date (&time, error))
    return false;
  if (output && !*output)
    return flm_fail (error, FLM_ERROR_USAGE, "--output takes the name of a folder");
  const char *study = call->arguments[0];
  g_autofree char *folder = output ? g_strdup (output) : default_folder (study);
  if (g_file_test (study, G_FILE_TEST_IS_DIR) && !flm_edition_check_place (folder, study, error))
    return false;

  g_autoptr (FlmAudit) audit = flm_command_audit (call, &request, error);
  if (!audit)
    return false;
  g_autofree char *verdicts = flm_verdicts_text (audit, false);
  fputs (verdicts, stdout);
  fflush (stdout);
  if (!publish (audit, time, !no_pdf, folder, error))
    return false;
  g_autofree char *page = g_build_filename (folder, "report.html", NULL);
  print_line (stdout, "", page);
  return audit->opinion != FLM_OPINION_ADVERSE;
}

const FlmCommand flm_report_command
    = { "report", "DIR", "Audit a study, and write a formal report on it.", run };
