/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Where a study stands

    The status reads manifests and no checkpoint, takes no lock and writes
    nothing, so it is quick and safe while others train.  */

#pragma once

#include "base/json.h"

/* The record that the manual describes.  A damaged run or selection is part
   of it; a declaration or preparation that does not open is an error.  */
json_t *flm_study_status (const char *folder, GError **error);
