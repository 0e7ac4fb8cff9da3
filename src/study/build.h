/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The build

    A program knows what it was made from.  The @dfn{numerical sources} are the
    layers that can change a number in a record: all below @file{audit/}.  */

#pragma once

#include "base/json.h"

/* Has version, commit, dirty, sources_sha256, compiler and libraries.  The
   commit and dirty are null if the sources came with no history.  Two builds
   are the same if json_equal holds of this.  */
json_t *flm_build_describe (void);

/* The digest of each numerical source under its name.  */
json_t *flm_build_sources (void);
