/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in a time stamp that need no authority.  test-timestamp.sh has those in a signature.  */

#include "audit/faults.h"

#include "store/timestamp.h"

/* A request holds the digest as its answer does.  */
static void
stamp_then_redeclare (const Forgery *forgery)
{
  forge_copy (forgery, FLM_TIMESTAMP_REQUEST, FLM_TIMESTAMP_ANSWER);
  forge_redeclare (forgery, "prior_test_access: none", "prior_test_access: It was read once.");
}

static void
keep_refusal (const Forgery *forgery)
{
  forge_write (forgery, FLM_TIMESTAMP_ANSWER, "\x30\x05\x30\x03\x02\x01\x02", 7);
}

static const Fault faults[] = {
  { "stamp-of-another-identity", "identity.timestamp", RECORDS, RESEALED,
    .plant = stamp_then_redeclare },
  { "stamp-refused", "identity.timestamp", RECORDS, AS_PLANTED, .plant = keep_refusal },
};

FAULTS (faults)
