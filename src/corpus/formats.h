/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Formats of text

    A file has been appended to a draft, and is now cut into documents.  No format keeps more bytes
    than it has read, so each works in place.  */

#pragma once

#include "corpus/source.h"

/* Makes documents of the file that DRAFT has entered, whose bytes follow what
   DRAFT has kept.  Counts in FACTS what it removes.  */
bool flm_format_cut (FlmTextDraft *draft, const FlmTextLayout *layout, FlmSourceFacts *facts,
                     GError **error);
