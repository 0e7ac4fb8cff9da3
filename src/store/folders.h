/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The folders of records, as people keep them

    Other programs write into @file{prepared/}, @file{runs/} and @file{scores/} too: a scheduler its
    logs, an editor its swap files, a killed writer half a file.  That is @dfn{litter}.  It is told
    from a record by its name alone, and neither program ever opens it.

    These folders, and that of a run, may also be links, as to a cluster's scratch space.  One that
    leads nowhere is not an empty folder: it would make a trained study look untrained.  */

#pragma once

#include "store/names.h"

/* Whether NAME, relative to the study's folder, has the form of a record's, declared or not.  */
bool flm_name_looks_like_record (const char *name);

/* Whether some file directly in the folder NAME of the study in FOLDER looks like a record.  A
   folder that cannot be listed may hold anything.  */
bool flm_folder_may_hold_record (const char *folder, const char *name);

/* Fails if a folder of records is there but cannot be entered.  DECLARATION may be NULL.  */
bool flm_folders_check (const char *folder, const FlmDeclaration *declaration, GError **error);
