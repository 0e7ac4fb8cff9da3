/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Comparing JSON values

    Both programs verify a record by building the one that ought to be there, and walking the two
    side by side.  The study stops at the first difference; the audit keeps them all.  */

#pragma once

#include "base/json.h"

/* A real may differ by the larger of ABSOLUTE and RELATIVE times its expected size.  */
typedef struct
{
  double relative, absolute;
} FlmTolerance;

/* A scalar, the length of a list, or a member that one side lacks and has NULL for.  */
typedef struct
{
  const char *path; /* as in "score.documents[3].nll" */
  const json_t *expected, *found;
  bool agrees;
} FlmJsonLeaf;

typedef struct
{
  FlmTolerance tolerance;
  bool allows_extras; /* FOUND itself may have further members; those inside it may not */
  void (*visit) (const FlmJsonLeaf *leaf, void *data);
  void *data;
} FlmJsonComparison;

/* Visits every leaf, with a path that begins with SUBJECT.  True if all agree.  */
bool flm_json_compare (const FlmJsonComparison *how, const char *subject, json_t *expected,
                       json_t *found);
