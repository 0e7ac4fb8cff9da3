/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The sources in a bundle

    With its sources, a reviewer can make the tokens and the graph again.  Each is packed whole, as an
    extract or not at all, and the bundle says which.  */

#pragma once

#include "bundle/bundle.h"

/* Adds the declared input INPUT to PAYLOAD.  *ACCOUNT becomes a phrase that says what went in, which
   holds no path.  */
bool flm_bundle_add_source (const FlmAudit *audit, const FlmInput *input, FlmBundleSources how,
                            GArray *payload, const char **account, GError **error);
