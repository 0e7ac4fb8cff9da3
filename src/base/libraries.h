/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starting the libraries  */

#pragma once

/* Call once, before any thread starts.  */
void flm_libraries_start (void);
