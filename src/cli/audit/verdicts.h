/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Verdicts as text

    Both forms end in the same summary: the counts, the identity's digest, and the opinion with its
    reasons.  Scripts may rely on the line that begins with @samp{Opinion:}.  */

#pragma once

#include "audit/audit.h"

/* For a person: the failures, the counts and the opinion; with ALL, every check.  */
char *flm_verdicts_text (const FlmAudit *audit, bool all);

/* TAP version 13: one test for each check, with its evidence as YAML.  */
char *flm_verdicts_tap (const FlmAudit *audit);
