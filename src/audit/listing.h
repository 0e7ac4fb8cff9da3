/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The listing of a study's folder

    The folder may be a stranger's, and a link in it can lead to any file of the auditor's.  So the
    audit lists the folder once and opens only what is listed as a file.  A link to a file counts if
    it stays inside, since tools that keep data under version control make such links.

    A link to a folder is followed only where a folder of records belongs, and only if records are
    found there.  A run on scratch space is thus audited, while a link to the auditor's home shows
    nothing, not even names.  */

#pragma once

#include "audit/findings.h"

typedef enum
{
  FLM_ENTRY_FILE = 1,
  FLM_ENTRY_FOLDER,
  FLM_ENTRY_OTHER /* a link that is not followed, a pipe, a folder that is not entered */
} FlmEntryKind;

/* The FlmEntryKind of each record, and of all that lies among them, by relative name.  FINDINGS
   learn of a failure of the machine.  */
GHashTable *flm_listing_take (const char *folder, FlmFindings *findings);
