/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The facts

    The facts is all that a report may say, as one JSON object.  It takes its
    values from the records that the audit checked, and reads no file.

    @enumerate
    @item A value that is missing is null.  No record need be there, and none
    need agree with another.
    @item The rows of an exported list have the same keys, so that it is also a CSV file.
    @item A key that begins with @samp{_} serves the layout and is not exported.
    @end enumerate

    A family of more than a few nulls is a @dfn{crowd}.  The body of a report
    sums a crowd up in one row or one grey band, and leaves its members to the
    appendix.  */

#pragma once

#include "audit/audit.h"
#include "declaration/declaration.h"

/* DATE is as in "2026-09-11"; or NULL, for a report without one.  */
json_t *flm_facts_make (const FlmAudit *audit, const char *date);

/** Its parts are made in this order, each in a file of its own.  */

typedef struct
{
  const FlmAudit *audit;
  const FlmDeclaration *declaration;
  json_t *root;
  json_t *conditions; /* the rows of that list, by name */
} FlmFacts;

void flm_facts_add_study (const FlmFacts *facts);
void flm_facts_add_identity (const FlmFacts *facts);
void flm_facts_add_conditions (const FlmFacts *facts);
void flm_facts_add_runs (const FlmFacts *facts);
void flm_facts_add_contrasts (const FlmFacts *facts);
void flm_facts_add_nulls (const FlmFacts *facts);
void flm_facts_add_documents (const FlmFacts *facts);

/* Appends ROW, which it takes, to the list of that name; and gives it back.  */
json_t *flm_facts_add (const FlmFacts *facts, const char *list, json_t *row);

/* As flm_member_number and flm_member_text, but NaN and "" where there is none.  */
double flm_facts_number (json_t *record, const char *path);
const char *flm_facts_string (json_t *record, const char *path);

/* Sets FIELDS of ROW from RECORD, and gives ROW.  "mean low=over_seeds.lower"
   copies "mean", and takes "low" from that path.  */
json_t *flm_facts_copy (json_t *row, json_t *record, const char *fields);

/* The elements of LIST under their values of KEY.  */
json_t *flm_facts_index (json_t *list, const char *key);

/* Whether the condition of that NAME, which may be anything, is one of a crowd.  */
bool flm_facts_in_crowd (const FlmFacts *facts, const char *name);
