/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the text, its caches and the sampler.  */

#include "audit/faults.h"

static void
misstate_overlap (const Forgery *forgery)
{
  forge_remove (forgery, "train.txt");
  forge_set (forgery, IDENTITY, "corpus splits test overlap share", json_real (0.5));
}

static void
swap_caches (const Forgery *forgery)
{
  forge_copy (forgery, "prepared/validation.tokens", "prepared/test.tokens");
}

static void
edit_source (const Forgery *forgery)
{
  forge_replace (forgery, "test.txt", "fly", "bee");
}

static const Fault faults[] = {
  { "other-test-cache-resealed", "corpus.caches", RECORDS, RESEALED, .plant = swap_caches },
  { "validation-denominator", "corpus.caches", RECORDS, RESEALED,
    .edit = { IDENTITY, "validation documents 1 bytes", "99" } },
  { "other-stream", "sampler.audit", RECORDS, RESEALED,
    .edit = { IDENTITY, "sampler 1 checkpoints 2 stream_sha256", OTHER } },
  { "more-exposure", "sampler.checkpoints", RECORDS, RESEALED,
    .edit = { MIDDLE_CHECKPOINT, "sampler presented_bytes", "9999" } },
  { "edited-source", "sources.text", RESCORE, AS_PLANTED, .plant = edit_source },
  { "other-source-resealed", "sources.text", RESCORE, RESEALED, .plant = edit_source },
  { "other-overlap-without-sources", "corpus.overlap", RESCORE, RESEALED,
    .plant = misstate_overlap },
};

FAULTS (faults)
