/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Publishing a report

    All files of a report are made in memory, as an @dfn{edition}, before any is
    written.  */

#pragma once

#include "audit/audit.h"
#include "report/report.h"

/* The bytes of each file, under a relative name such as "tables/means.tex".  */
typedef GTree FlmEdition;

/* Composes FACTS by the installed outline, and renders all but the PDF.  */
FlmEdition *flm_edition_make (json_t *facts, GError **error);

/* Adds report.pdf by running pdflatex, which may not be installed.  */
bool flm_edition_typeset (FlmEdition *edition, GError **error);

/** Authors edit reports, and keep their own files beside them.  So a report's
    folder has a list, @file{files.json}, of what was written there.

    @enumerate
    @item A file is replaced or removed only if the list has its present digest.
    @item If any other file is in the way, nothing is written.
    @item The list is extended before the first write and pruned after the last,
    so a report that was cut short can be written again.
    @end enumerate  */

bool flm_edition_write (FlmEdition *edition, const char *folder, GError **error);

/* Refuses what is known before an audit to stand in the way of writing into
   FOLDER, and a folder among those that the audit of STUDY reads.  */
bool flm_edition_check_place (const char *folder, const char *study, GError **error);
