/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Text that stands in two places

    A held-out score means little where the model has read the same words.
    Text is compared without its ASCII white space, so that wrapping it anew or
    cutting it into other documents hides nothing.  Time is linear in both
    texts.  */

#pragma once

#include "base/record.h"
#include "corpus/documents.h"

enum
{
  FLM_OVERLAP_PASSAGE = 50, /* bytes of the passages that are looked for */
  FLM_OVERLAP_ARTICLE = 100 /* a document with fewer is a short repeat, not an article */
};

/* The share from which a reader is warned.  */
#define FLM_OVERLAP_NOTABLE 0.05

/* The share from which an audit's opinion is qualified.  */
#define FLM_OVERLAP_HEAVY 0.10

/* clang-format off */
FLM_RECORD (FlmOverlap,
  (uint64_t, documents, ONE), /* all of whose passages were found */
  (uint64_t, bytes, ONE), /* in passages that were found */
  (double, share, ONE)) /* those bytes over all bytes */
/* clang-format on */

/* How much of DOCUMENTS also stands in KNOWN.  */
FlmOverlap flm_overlap_measure (const FlmDocuments *documents, const FlmDocuments *known);

#define FLM_NOT_FOUND UINT32_MAX

/* Both arrays are of FlmText, and no passage has white space or more than WIDTH bytes, which is at
   most 200.  Gives, for each passage, the first KNOWN text that holds it or, if it is shorter than
   WIDTH, equals it; or FLM_NOT_FOUND.  */
uint32_t *flm_overlap_locate (const GArray *passages, const GArray *known, size_t width);

typedef struct
{
  size_t document;
  size_t known; /* a document that holds its beginning */
} FlmRepeat;

/* An array of FlmRepeat, in order: the DOCUMENTS of at least LEAST bytes that
   stand whole in KNOWN, as a document or, from 200 bytes on, inside one.  */
GArray *flm_overlap_find_whole (const FlmDocuments *documents, const FlmDocuments *known,
                                size_t least);

/* For each of DOCUMENTS, whether one of its lines also stands in KNOWN.  Lines are compared with
   white space collapsed and case folded, and count from 8 words and 40 characters.  */
bool *flm_overlap_find_lines (const FlmDocuments *documents, const FlmDocuments *known);
