/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The build

    A program knows what it was made from.  The @dfn{numerical sources} are the
    layers that can change a number in a record: all that come before @file{use/}.  */

#pragma once

#include "base/record.h"

/* clang-format off */
FLM_RECORD (FlmBuild,
  (FlmString, version, ONE),
  (FlmString, commit, NULLABLE), /* both are null if the sources came with no history */
  (bool, dirty, OPTIONAL_JSON),
  (FlmDigest, sources_sha256, ONE),
  (FlmString, compiler, ONE),
  (FlmString, libraries, MAP))
/* clang-format on */

/* An FlmBuild.  Two builds are the same if json_equal holds of this.  */
json_t *flm_build_describe (void);

/* The digest of each numerical source under its name.  */
json_t *flm_build_sources (void);
