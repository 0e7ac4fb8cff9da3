/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Frames

    The style of a page is kept out of the program, in a file with places for
    the text.  */

#include "report/render/render.h"

char *
flm_render_frame (const FlmReport *report, const char *frame, FlmSetter *set, const char *body)
{
  g_auto (GStrv) parts = g_regex_split_simple ("@(title|subtitle|footer|body)@", frame, 0, 0);
  GString *out = g_string_new (NULL);
  for (size_t i = 0; parts[i]; i++)
    if (i % 2 == 0)
      g_string_append (out, parts[i]);
    else if (strcmp (parts[i], "body") == 0)
      g_string_append (out, body);
    else
      set (out, report,
           strcmp (parts[i], "title") == 0      ? report->title
           : strcmp (parts[i], "subtitle") == 0 ? report->subtitle
                                                : report->footer);
  return g_string_free (out, FALSE);
}
