/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The seal on the test set

    Until the gate opens no model may read test text, by whatever way it comes.
    The seal knows that text by its letters and digits alone, so it is not
    misled by another format, line length, letter case, punctuation or Unicode
    form, nor by other text around it.  It guards against a slip, not against
    someone who sets out to pass it.  */

#pragma once

#include "corpus/documents.h"

typedef struct FlmSeal FlmSeal;

/* TEST is an array of GBytes, each a document in UTF-8.  */
FlmSeal *flm_seal_new (const GPtrArray *test);
void flm_seal_free (FlmSeal *seal);

/* Notes the test passages in TEXT, which goes on from the text inspected
   before it, and which the caller knows by the number PLACE.  */
void flm_seal_inspect (FlmSeal *seal, FlmText text, size_t place);

/* Forgets those passages that stand in DOCUMENTS too, which are not sealed.  */
void flm_seal_excuse (FlmSeal *seal, const GPtrArray *documents);

typedef struct
{
  size_t place;
  size_t document; /* of the test set */
} FlmBreach;

/* The earliest passage that was noted and not excused, if there is one.  */
bool flm_seal_is_broken (const FlmSeal *seal, FlmBreach *breach);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmSeal, flm_seal_free)
