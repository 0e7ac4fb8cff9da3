/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared nulls

    A condition names its null by a kind and seeds, or by a folder of the user's own graphs.  Either
    may give many nulls, and the condition is then a family with a member for each.

    A folder is listed only until the study is prepared.  The identity then records the names among
    its defaults, so the family keeps its members when the folder changes or is gone.  Each file is
    an input of the study, which is bound by its digest and packed in a bundle like any other.  */

#pragma once

#include "declaration/declaration.h"

/* The member of the identity's defaults that has, for each such family, the names of its files.  */
#define FLM_NULL_FILES "null_files"

/* How the key of each such file begins, among the inputs.  Its path follows.  */
#define FLM_NULL_INPUT_PREFIX "graph.nulls:"

/* The input that a supplied NULL is read from.  */
const FlmInput *flm_declaration_null_input (const FlmDeclaration *declaration, const FlmNull *null);
