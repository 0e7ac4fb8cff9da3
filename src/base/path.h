/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Where a path leads  */

#pragma once

#include <stdbool.h>

/* Whether PATH, once all links are followed, is ROOT or lies below it.  False
   if either does not exist.  */
bool flm_path_lies_within (const char *path, const char *root);
