/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Renderers

    Each turns a report into the text of one file, for the caller to free.
    None reads a clock, the locale or a path, so equal reports give equal bytes.
    Markdown and LaTeX refer to @file{figures/@var{id}}, and LaTeX also to
    @file{tables/@var{id}.tex}.  */

#pragma once

#include "report/report.h"

/* FRAME is the text of audit/frame.html or audit/frame.tex.  */
char *flm_render_html (const FlmReport *report, const char *frame);
char *flm_render_latex (const FlmReport *report, const char *frame);
char *flm_render_latex_table (const FlmReport *report, const FlmBlock *block);
char *flm_render_latex_tabular (const FlmReport *report, const FlmBlock *block);
char *flm_render_markdown (const FlmReport *report);

/* The facts without what serves the layout, and the report's sentences under "text".  */
char *flm_render_json (const FlmReport *report);

/* NULL unless LIST names an exported list of rows in the facts.  */
char *flm_render_csv (const FlmReport *report, const char *list);

/** What the renderers share.  A setter appends prose in its format's markup.  */

typedef void FlmSetter (GString *out, const FlmReport *report, const FlmProse *prose);

/* Replaces @title@, @subtitle@, @footer@ and @body@ in FRAME, and in nothing
   that it puts there.  */
char *flm_render_frame (const FlmReport *report, const char *frame, FlmSetter *set,
                        const char *body);

/* False for a character that is printed as its code.  */
bool flm_latex_can_print (gunichar character);

/* Appends TEXT so that LaTeX prints it; if BREAKABLE, long words may be broken.  */
void flm_latex_escape (GString *out, const char *text, bool breakable);
void flm_latex_set (GString *out, const FlmReport *report, const FlmProse *prose, bool breakable);
