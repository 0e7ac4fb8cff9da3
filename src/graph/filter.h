/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Filters

    A filter is a list of clauses, @samp{@var{column}=@var{value}} or
    @samp{@var{column}!=@var{value}}.  Those with @samp{=} on one column are alternatives; otherwise
    all must hold.  A value that no row holds is taken for a typing error.

    What a row matches is a set of bits, two for each column that the filter names, so the rows of
    several tables about one neuron combine by a union.  */

#pragma once

#include "graph/cell.h"

typedef struct FlmFilter FlmFilter;
typedef uint64_t FlmMatches;

/* CLAUSES end in NULL, may be NULL, and must outlive the filter.  Messages begin with the clause at
   fault.  */
FlmFilter *flm_filter_new (const char *const *clauses, GError **error);
void flm_filter_free (FlmFilter *filter);

/* Prepares to match the rows under HEADER, which need not have every column.  */
void flm_filter_bind (FlmFilter *filter, FlmTableRow header);
FlmMatches flm_filter_match (FlmFilter *filter, FlmTableRow row);
bool flm_filter_passes (const FlmFilter *filter, FlmMatches matches);

/* Whether matching reads the cell at this PLACE of a row.  */
bool flm_filter_reads (const FlmFilter *filter, uint32_t place);

/* Fails if some clause found no column, or, once rows were read, no row.  */
bool flm_filter_check_columns (const FlmFilter *filter, GError **error);
bool flm_filter_check_values (const FlmFilter *filter, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFilter, flm_filter_free)
