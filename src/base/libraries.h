/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starting the libraries

    Several libraries have defaults that suit an application less than they suit a script.  Both
    programs and every test set them in one place.  */

#pragma once

#include "base/error.h"

/* Call once, before any thread starts.  */
void flm_libraries_start (void);

/* Call before any work.  Fails if the address space is limited to less than BLAS needs.  */
bool flm_libraries_reserve (GError **error);
