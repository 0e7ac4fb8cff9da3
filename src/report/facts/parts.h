/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The parts of the facts

    Each part is made in a file of its own, and may read those before it.  Three words recur:

    @table @dfn
    @item group
    A row of the summaries: a condition, or a whole family of more than four nulls.  The members of
    such a @dfn{large family} are left to the appendix.
    @item trait
    A setting in which a condition differs from some other, with its value.
    @item comparison
    What was declared about two groups: a contrast, a rank among nulls, or an interaction.
    @end table  */

#pragma once

#include "audit/audit.h"
#include "declaration/declaration.h"

typedef struct
{
  const FlmAudit *audit;
  const FlmDeclaration *declaration;
  json_t *root;
  json_t *conditions; /* the rows of that list, by name */
  json_t *graphs;     /* the identity's records of graphs and nulls, by file */
} FlmFacts;

void flm_facts_add_study (const FlmFacts *facts);
void flm_facts_add_identity (const FlmFacts *facts);
void flm_facts_add_settings (const FlmFacts *facts);
void flm_facts_add_runs (const FlmFacts *facts);
void flm_facts_add_conditions (const FlmFacts *facts);
void flm_facts_add_tuning (const FlmFacts *facts);
void flm_facts_add_nulls (const FlmFacts *facts);
void flm_facts_add_plan (const FlmFacts *facts);
void flm_facts_add_contrasts (const FlmFacts *facts);
void flm_facts_add_answer (const FlmFacts *facts);
void flm_facts_add_threats (const FlmFacts *facts);

/* These serve the body of a report alone.  */
void flm_facts_add_strips (const FlmFacts *facts);
void flm_facts_add_curves (const FlmFacts *facts);
void flm_facts_add_sweeps (const FlmFacts *facts);
void flm_facts_add_subsets (const FlmFacts *facts);
void flm_facts_add_probes (const FlmFacts *facts);
void flm_facts_add_documents (const FlmFacts *facts);

/* Adds to ROOT what the records of AUDIT say, as far as the answer or, if WHOLE, in full.  */
void flm_facts_add_records (json_t *root, const FlmAudit *audit, bool whole);

json_t *flm_facts_traits (const FlmFacts *facts, const FlmCondition *condition);

void flm_facts_find_prevailing (const FlmFacts *facts);

/* Sets in ROW what tells two conditions apart, and gives ROW.  Either may be NULL.  */
json_t *flm_facts_tell_apart (const FlmFacts *facts, json_t *row, const FlmCondition *first,
                              const FlmCondition *second);

/* The least effect that the test of COMPARISON would find four times in five; or NaN.  */
double flm_facts_detectable (const FlmFacts *facts, json_t *comparison);

/** Rows.  */

/* Appends ROW, which it takes, to the list of that name; and gives it back.  */
json_t *flm_facts_add (const FlmFacts *facts, const char *list, json_t *row);

/* The same, to a list of any object.  */
json_t *flm_facts_append (json_t *owner, const char *list, json_t *row);

/* As flm_member_number and flm_member_text, but NaN and "" where there is none.  */
double flm_facts_number (json_t *record, const char *path);
const char *flm_facts_string (json_t *record, const char *path);
bool flm_facts_is (json_t *record, const char *path, const char *text);

/* Null unless VALUE is finite.  */
void flm_facts_set (json_t *row, const char *key, double value);

/* Sets FIELDS of ROW from RECORD, and gives ROW.  "mean low=over_seeds.lower" copies "mean", and
   takes "low" from that path.  */
json_t *flm_facts_copy (json_t *row, json_t *record, const char *fields);

/* The elements of LIST under their values of KEY.  */
json_t *flm_facts_index (json_t *list, const char *key);

/* The same elements by their rising values of KEY, those without one last; ties keep their order.  */
json_t *flm_facts_sorted (json_t *list, const char *key);

json_t *flm_facts_strings (const char *const *strings, size_t count);
bool flm_facts_contains (json_t *list, json_t *value);

/* Widens the range [least, most] under KEY of ROW to hold VALUE.  Its second is null while the two
   are equal.  */
void flm_facts_widen (json_t *row, const char *key, double value);

/* Gives ROW the decimals that show two digits of UNCERTAINTY, if there is any.  */
void flm_facts_set_decimals (json_t *row, double uncertainty);

/* The condition that ROW names under KEY, which may be anything: as declared, and its own row.  */
const FlmCondition *flm_facts_declared (const FlmFacts *facts, json_t *row, const char *key);
json_t *flm_facts_condition (const FlmFacts *facts, json_t *row, const char *key);

/* The test whose result is ROW; NULL unless that is a rank among nulls.  */
const FlmWiringTest *flm_facts_wiring_test (const FlmFacts *facts, json_t *row);

/* The row of the run of CONDITION with seed number SEED, or of its only one.  */
json_t *flm_facts_run (const FlmFacts *facts, const FlmCondition *condition, size_t seed);

/* The identity's record of the graph of SPEC, or of its null; or NULL.  */
json_t *flm_facts_graph (const FlmFacts *facts, const FlmRunSpec *spec);

const char *flm_facts_group_name (const FlmCondition *condition);

#define FLM_EACH_ROW(row, list)                                                                    \
  for (size_t row##_index = 0, row##_once = 1; row##_once; row##_once = 0)                         \
    for (json_t * row; (row = json_array_get (list, row##_index)); row##_index++)
