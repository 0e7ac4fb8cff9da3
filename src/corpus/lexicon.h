/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Lexicons

    A lexicon numbers strings of bytes in the order in which they first come.
    Counting words, remembering their ids, and finding pieces and merges all
    come down to that, once for each word of a corpus.  A @code{GHashTable}
    would spend most of that time in calls and in following pointers.  */

#pragma once

#include "base/error.h"
#include "corpus/words.h"

#define FLM_ABSENT UINT32_MAX

typedef struct FlmLexicon FlmLexicon;

FlmLexicon *flm_lexicon_new (void);
void flm_lexicon_free (FlmLexicon *lexicon);

/* The number of ENTRY, which is not empty, or FLM_ABSENT.  */
uint32_t flm_lexicon_find (const FlmLexicon *lexicon, FlmText entry);

/* Copies ENTRY, which was absent, and gives its number.  */
uint32_t flm_lexicon_add (FlmLexicon *lexicon, FlmText entry);

/* Lasts until the next addition.  */
FlmText flm_lexicon_entry (const FlmLexicon *lexicon, uint32_t number);
uint32_t flm_lexicon_count (const FlmLexicon *lexicon);

/* The bytes of all entries together.  */
size_t flm_lexicon_size (const FlmLexicon *lexicon);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmLexicon, flm_lexicon_free)
