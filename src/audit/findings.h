/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Findings

    A check is a series of comparisons between what the audit derives and what a
    file says.  Findings count them and keep their evidence.  Each parallel
    task has its own, and they are merged in the order of the tasks, which is why
    the result does not depend on the threads.  */

#pragma once

#include "audit/catalogue.h"
#include "base/record.h"

/** A failure of the machine is no finding.  After one, what could not be read looks like damage, so
    no finding can be trusted.  A model that is too large for the machine is merely not built, and a
    difference elsewhere still counts.  The first of each kind is kept, for all tasks together.  */

typedef struct
{
  GError *failure, *shortage;
} FlmMachineErrors;

typedef struct
{
  FlmMachineErrors *machine;
  GArray *checks;                    /* of FlmCheck, by FlmCheckId */
  double closeness[FLM_CHECK_COUNT]; /* of the kept comparison to its bound, from 0 to 1 */
  GHashTable *digests; /* of each file that was looked at, by name; "" if it is unreadable */
} FlmFindings;

/* Empty findings that share the machine's errors with OTHERS, which may be NULL.  */
FlmFindings *flm_findings_new (const FlmFindings *others);
void flm_findings_merge (FlmFindings *findings, const FlmFindings *later);
void flm_findings_free (FlmFindings *findings);

/* Any thread may call these.  */
void flm_findings_note_failure (FlmFindings *findings, const GError *error);
void flm_findings_note_shortage (FlmFindings *findings, const GError *error);
const GError *flm_findings_failure (const FlmFindings *findings);

/* Says why CHECK, or every check that needs PART, is incomplete.  The first reason stands.  */
void flm_findings_omit (FlmFindings *findings, FlmCheckId check, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void flm_findings_lack (FlmFindings *findings, FlmPart part, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Gives the verdicts of an audit at LEVEL, as an array of FlmCheck.  */
GArray *flm_findings_close (FlmFindings *findings, FlmAuditLevel level);

/** A site is a check at work on a file.  Each function below enters one or more
    comparisons, and is true if they all hold.  */

typedef struct
{
  FlmFindings *findings;
  FlmCheckId check;
  const char *file;
} FlmSite;

/* What they are made of.  The first counts a comparison, and says if the second should keep its
   evidence.  CLOSENESS is that of a difference to its bound.  */
bool flm_findings_admit (FlmSite site, bool holds, double closeness);
void flm_findings_keep (FlmSite site, const char *subject, const char *expected, const char *found);

bool flm_expect (FlmSite site, const char *subject, bool holds, const char *expected,
                 const char *found);

/* ERROR is NULL if EXPECTED was found, and otherwise says what was.  A failure of the machine is
   noted as such.  */
bool flm_expect_success (FlmSite site, const char *subject, const char *expected,
                         const GError *error);

/* Either text may be NULL or empty, which equals nothing.  */
bool flm_expect_text (FlmSite site, const char *subject, const char *expected, const char *found);
bool flm_expect_count (FlmSite site, const char *subject, uint64_t expected, uint64_t found);

/* Fails on NaN.  Two digits are kept, so the last bits of a library do not show.  */
bool flm_expect_within (FlmSite site, const char *subject, double difference, double bound);

/* Leaf by leaf.  A member that only one side has is a difference.  Reals may
   differ by TOLERANCE, or by that share of an expected value above 1.
   Reasons for a missing interval or test may differ, and a perplexity in its last bits.  */
bool flm_expect_json (FlmSite site, const char *subject, json_t *expected, json_t *found,
                      double tolerance);

/* As flm_expect_json, exactly, for two records of SCHEMA.  FOUND may be NULL.  */
bool flm_expect_record (FlmSite site, const char *subject, const FlmSchema *schema,
                        const void *expected, const void *found);

/* Holds RECORD to the members that json_pack makes of FORMAT; it may have others.  */
bool flm_expect_members (FlmSite site, const char *subject, json_t *record, const char *format,
                         ...);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFindings, flm_findings_free)
