/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declarations under version control

    A commit is evidence of when a study was declared only if it holds the very
    declaration that is prepared.  So a declaration that git tracks must be
    committed as it stands; one that git does not track is recorded as such.  */

#pragma once

#include "store/identity.h"

/* The identity's "declaration", for a DECLARATION that was read from its source.  */
bool flm_version_control_describe (const FlmDeclaration *declaration, FlmDeclarationRecord *record,
                                   FlmArena *arena, GError **error);
