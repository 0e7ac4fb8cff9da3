/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Results by source, and without overlap

    The declaration says which subsets there must be, and the test cache which documents each
    has.  */

#pragma once

#include "audit/checks.h"

/* An object with the "conditions" and "contrasts" that the test scores of EXAM give.  */
typedef json_t *(*FlmComparer) (const FlmExamination *exam);

void flm_check_subsets (FlmExaminer examiner, FlmComparer compare);
