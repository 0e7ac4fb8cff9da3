/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a null promises

    These checks know nothing of chains or seeds.  They sort and compare two graphs, and would hold
    a graph from any other program to the same promises.  */

#pragma once

#include "graph/null.h"

/* Whether CANDIDATE keeps what NULL promises, and differs from MEASURED where it should.  The error
   names the first promise broken.  */
bool flm_null_check (const FlmGraph *measured, const FlmGraph *candidate, const FlmNull *null,
                     GError **error);

/* Those promises as a phrase, for a report: "the neurons with their signs and pools, ...".  */
char *flm_null_promises (const FlmNull *null);

/* The null that a user has SUPPLIED, with the annotations of MEASURED.  Its own may be fewer, since
   another program need not write them, but they must not disagree.  */
FlmGraph *flm_null_admit (const FlmGraph *measured, const FlmGraph *supplied, GError **error);
