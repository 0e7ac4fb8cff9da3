/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Values that several commands take

    A wrong one is answered with those that would be right.  */

#pragma once

#include "declaration/declaration.h"

/* Sets INDEX to the place of TEXT, the value of OPTION, in NAMES, which ends in
   NULL.  If TEXT is NULL, INDEX keeps its default.  */
bool flm_command_choice (const char *option, const char *text, const char *const *names,
                         uint32_t *index, GError **error);

/* The option --device, which sets CHOICE, a string to be freed.  */
GOptionEntry flm_device_option (char **choice);

/* Checks it, and gives it the default if it is NULL.  */
bool flm_command_device (char **choice, GError **error);

const FlmRun *flm_command_run (const FlmDeclaration *declaration, const char *name, GError **error);

/* SOURCE_DATE_EPOCH, in seconds since 1970; or -1 if that is not set.  */
bool flm_command_source_date (int64_t *time, GError **error);
