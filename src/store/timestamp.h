/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The time stamp of an identity

    An identity's digest shows that a study was fixed in advance only if someone saw it early.  A
    time-stamping authority (RFC 3161) is such a witness: it signs a digest together with its own time.
    Preparation writes the request, the author sends it and keeps the answer, and an audit verifies
    that.  Neither program contacts anyone.  */

#pragma once

#include "base/digest.h"
#include "base/progress.h"

#define FLM_TIMESTAMP_REQUEST "identity.tsq"
#define FLM_TIMESTAMP_ANSWER "identity.tsr"

/* Call before the identity in FOLDER is removed.  Its request goes, and its answer is kept under
   another name, which PROGRESS is told.  */
bool flm_timestamp_retire (const char *folder, FlmProgress *progress, GError **error);

/* The 32 bytes by which a request and its answer name IDENTITY.  */
GString *flm_timestamp_imprint (const FlmDigest *identity);

bool flm_timestamp_request (const char *folder, const FlmDigest *identity, GError **error);
