/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What every test program shares.  */

#pragma once

#include "base/json.h"

/* Call first in main, before g_test_add_func and g_test_run.  */
void flm_test_start (int *count, char ***arguments);

/* The path of NAME under FLM_TEST_DATA.  Without that folder the test is
   marked as skipped and the result is NULL.  */
char *flm_test_data (const char *name);

/* The same, for a JSON file, parsed.  */
json_t *flm_test_data_json (const char *name);

/* A path in a folder that is removed when the program ends.  */
char *flm_test_scratch (const char *name);

/* Writes TEXT to the scratch file NAME and gives its path.  */
char *flm_test_file (const char *name, const char *text);

/* Asserts that *ERROR is set and that its message holds PART; then clears it.  */
void flm_test_refused (GError **error, const char *part);
