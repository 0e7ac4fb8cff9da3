/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Line ends that changed in transit

    A digest binds line ends too, and git changes them where @code{core.autocrlf} is set.  So before
    either program takes a wrong digest for a changed file, it tries the other kind of line end.  */

#pragma once

#include "base/digest.h"

/* Fails, with the cause and its remedy, if the file PATH lacks the digest BOUND only because of its
   line ends.  Any other file passes, be it right, wrong or absent.  */
bool flm_line_ends_check (const char *path, const FlmDigest *bound, GError **error);
