/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Archives to test with.  */

#pragma once

#include <archive.h>

/* Writes the scratch file "packed" and gives its path.  Each of NAMES, which
   ends in NULL, holds TEXT and then its own name.  */
char *flm_test_pack (int format, int filter, const char *const *names, const char *text);
