/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Where a path leads

    A study may come from a stranger, and a link in it may lead to any file of the reader's.  Whatever
    reads or packs a study on trust asks here first.  */

#pragma once

#include <stdbool.h>

/* Whether PATH, once all links are followed, is ROOT or lies below it.  False
   if either does not exist.  */
bool flm_path_lies_within (const char *path, const char *root);
