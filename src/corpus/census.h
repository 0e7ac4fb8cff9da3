/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A census of words

    No merge crosses a word, so the fitter needs only the distinct words and how
    often each occurs.  Half a gigabyte of English has some ten megabytes of
    them.  In text without spaces nearly every word is new, and the fitter's
    memory would grow with the corpus; such text is @dfn{thinned}.  */

#pragma once

#include "corpus/documents.h"
#include "corpus/lexicon.h"

typedef struct
{
  FlmLexicon *words;
  GArray *counts;    /* of uint32_t, by the word's number */
  uint32_t thinning; /* one stretch of text in so many was counted */
} FlmCensus;

/* The thinning is the least power of two at which the distinct words, with one
   more byte for each, fit in ROOM bytes.  ROOM is at least 16 KiB.  */
FlmCensus *flm_census_take (const FlmDocuments *documents, size_t room);
void flm_census_free (FlmCensus *census);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmCensus, flm_census_free)
