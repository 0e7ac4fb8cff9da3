/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tests that can succeed

    A rank among @math{n} nulls cannot give a p-value under @math{1 / (n + 1)}, whatever the scores.
    A study that declares such a test with too few nulls would spend all its training on a foregone
    answer.  Only preparation asks this, so a study that was prepared with one still opens.  */

#pragma once

#include "declaration/declaration.h"

/* Fails, saying how many nulls would do, if some rank test could never reach its level.  */
bool flm_declaration_check_ranks (const FlmDeclaration *declaration, GError **error);
