/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The seal on the test set

    Until the gate opens no model may read test text, by whatever way it comes.
    The seal knows that text by its letters and digits alone, so it is not
    misled by another format, line length, letter case, punctuation or Unicode
    form, nor by other text around it.  It guards against a slip, not against
    someone who sets out to pass it.  */

#pragma once

#include "corpus/documents.h"

typedef struct
{
  size_t place;    /* among the offered texts */
  size_t document; /* of the test set */
} FlmBreach;

/* Finds the earliest passage of TEST in the OFFERED texts, each of which goes on from the one before.
   A passage that also stands in KNOWN, unless that is NULL, is not sealed.  All are arrays of FlmText.  */
bool flm_seal_is_broken (const GArray *test, const GArray *offered, const GArray *known,
                         FlmBreach *breach);
