/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The promises under @code{keep}

    A rewiring may promise reciprocity, blocks or strength beside its degrees.  Each is checked by
    counting the thing itself in both graphs.  */

#pragma once

#include "graph/null.h"

/* False, with the first broken promise.  */
#define FLM_NULL_BREAKS(error, ...) flm_fail (error, FLM_ERROR_PROTOCOL, "the null " __VA_ARGS__)

/* CANDIDATE is a valid graph with the neurons of MEASURED, and the same target for each edge.  */
bool flm_null_check_kept (const FlmGraph *measured, const FlmGraph *candidate, FlmStringList keep,
                          GError **error);
