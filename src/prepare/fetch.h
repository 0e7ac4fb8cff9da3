/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Fetching

    The one step that uses the network.  It writes to the user's cache, which
    all studies share, and never to the study's folder.  */

#pragma once

#include "base/progress.h"

/* Downloads the inputs of FOLDER's declaration that are absent, and is silent
   if none is.  An error names every input that is still absent or wrong.  */
bool flm_study_fetch (const char *folder, FlmProgress *progress, GError **error);
