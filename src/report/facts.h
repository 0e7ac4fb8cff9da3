/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The facts

    The facts are all that a report may say, as one JSON object.  Every rule by which a result is
    judged is applied here, and the outline only finds words for the outcome.

    @enumerate
    @item A value that is missing is null.  No record need be there, and none need agree with
    another.
    @item The rows of an exported list have the same keys, so that it is also a CSV file.  A new
    key goes after the old ones.
    @item A key that begins with @samp{_} serves the layout and is not exported.
    @end enumerate  */

#pragma once

#include "audit/audit.h"
#include "store/study.h"

/* From the very records that AUDIT checked; no file is read.  DATE is as in "2026-09-11"; or NULL,
   for a report without one.  */
json_t *flm_facts_make (const FlmAudit *audit, const char *date);

/* Those facts that the answer needs, of a STUDY that has just verified its RESULTS.  */
json_t *flm_facts_of_study (const FlmStudy *study, json_t *results, GError **error);
