/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starting the libraries

    Several libraries have defaults that suit an application less than they suit a script.  Both
    programs and every test set them in one place.  */

#pragma once

/* Call once, before any thread starts.  */
void flm_libraries_start (void);
