/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Documents

    A document is the unit of everything that follows: a model's state is reset
    at its start when it is scored, and the bootstrap draws whole documents.

    @enumerate
    @item A document is valid UTF-8 and holds more than white space.  It may
    hold NUL, and none ends in one as a C string would.
    @item A list of documents is never empty when it comes from a source, and
    never changes.
    @end enumerate  */

#pragma once

#include "base/digest.h"
#include "corpus/words.h"

/* Bytes of text that are read into one list, after decompression.  */
#define FLM_TEXT_LIMIT ((size_t)4000 * 1000 * 1000)

enum
{
  FLM_MOST_SOURCES = 100 /* of one list */
};

typedef struct FlmDocuments FlmDocuments;

size_t flm_documents_count (const FlmDocuments *documents);
FlmText flm_documents_text (const FlmDocuments *documents, size_t index);

/* The bytes of all the documents together.  */
uint64_t flm_documents_size (const FlmDocuments *documents);

/* Of their text, joined with nothing between.  */
FlmDigest flm_documents_digest (const FlmDocuments *documents);

/* The number of the source that a document is from.  It never falls with INDEX.  */
uint32_t flm_documents_source (const FlmDocuments *documents, size_t index);

/* Where a document begins, as "FILE:LINE", for messages.  */
char *flm_documents_origin (const FlmDocuments *documents, size_t index);

/* The documents whose entry in LABELS is LABEL, in order.  The text is shared.  */
FlmDocuments *flm_documents_select (const FlmDocuments *documents, const uint8_t *labels,
                                    uint8_t label);
void flm_documents_free (FlmDocuments *documents);

/** A draft becomes a list of documents.  A reader appends a file to its text
    and then keeps parts of that, which move down over what was not kept, so a
    corpus is in memory only once.  */

typedef struct
{
  GString *text;
  size_t start; /* of the document being written */
  size_t end;   /* of what has been kept */
  GArray *places;
  GPtrArray *files;
  GByteArray *file_sources;
  uint8_t source; /* of the files that are entered from now on */
} FlmTextDraft;

FlmTextDraft *flm_text_draft_new (void);

/* Forgets what was not kept.  Later documents come from the file NAME.  */
void flm_text_draft_enter_file (FlmTextDraft *draft, const char *name);

/* Adds PART to the document being written.  It fits in the draft's text.  */
void flm_text_draft_keep (FlmTextDraft *draft, FlmText part);

/* Makes a document, which began on LINE, of what was kept since the last one.
   Text that is only white space is dropped, and the result is false.  */
bool flm_text_draft_end_document (FlmTextDraft *draft, size_t line);

/* Frees DRAFT.  */
FlmDocuments *flm_text_draft_finish (FlmTextDraft *draft);
void flm_text_draft_free (FlmTextDraft *draft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmDocuments, flm_documents_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTextDraft, flm_text_draft_free)
