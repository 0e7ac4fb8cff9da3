/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The dossier

    The dossier is all that a report may say, as one JSON object.  It takes its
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
#include "audit/schema.h"
#include "study/declaration.h"

/* DATE is as in "2026-09-11"; or NULL, for a report without one.  */
json_t *flm_dossier_make (const FlmAudit *audit, const char *date);

/** Its parts are made in this order, each in a file of its own.  */

typedef struct
{
  const FlmAudit *audit;
  const FlmDeclaration *declaration;
  json_t *root;
  json_t *conditions; /* the rows of that list, by name */
} FlmDossier;

void flm_dossier_add_study (const FlmDossier *dossier);
void flm_dossier_add_identity (const FlmDossier *dossier);
void flm_dossier_add_conditions (const FlmDossier *dossier);
void flm_dossier_add_runs (const FlmDossier *dossier);
void flm_dossier_add_contrasts (const FlmDossier *dossier);
void flm_dossier_add_nulls (const FlmDossier *dossier);
void flm_dossier_add_documents (const FlmDossier *dossier);

/* Appends ROW, which it takes, to the list of that name; and gives it back.  */
json_t *flm_dossier_add (const FlmDossier *dossier, const char *list, json_t *row);

/* As flm_member_number and flm_member_text, but NaN and "" where there is none.  */
double flm_dossier_number (json_t *record, const char *path);
const char *flm_dossier_string (json_t *record, const char *path);

/* Sets FIELDS of ROW from RECORD, and gives ROW.  "mean low=over_seeds.lower"
   copies "mean", and takes "low" from that path.  */
json_t *flm_dossier_copy (json_t *row, json_t *record, const char *fields);

/* The elements of LIST under their values of KEY.  */
json_t *flm_dossier_index (json_t *list, const char *key);

/* Whether the condition of that NAME, which may be anything, is one of a crowd.  */
bool flm_dossier_in_crowd (const FlmDossier *dossier, const char *name);
