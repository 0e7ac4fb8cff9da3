/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Sources of text

    A source is a file, a member of an archive or a folder, compressed or not.
    Its layout says how it falls into documents.  A byte-order mark and the
    carriage returns of line ends are removed first, in every format, so that
    the system on which a text was saved changes no result.  */

#pragma once

#include "base/record.h"
#include "corpus/documents.h"

typedef enum
{
  FLM_TEXT_WIKITEXT,
  FLM_TEXT_PLAIN,
  FLM_TEXT_JSONL
} FlmTextFormat;

typedef enum
{
  FLM_DOCUMENTS_BY_FILE,
  FLM_DOCUMENTS_BY_BLANK_LINE,
  FLM_DOCUMENTS_BY_LINE,
  FLM_DOCUMENTS_BY_SEPARATOR, /* this and the next take a value, and so have no name alone */
  FLM_DOCUMENTS_BY_BYTES
} FlmDocumentRule;

/* As users write them, in the order of the enumerations, ending in NULL.  */
extern const char *const flm_text_format_names[];   /* wikitext, text, jsonl */
extern const char *const flm_document_rule_names[]; /* file, blank_line, line */

typedef struct
{
  FlmTextFormat format;
  FlmDocumentRule documents; /* for FLM_TEXT_PLAIN */
  const char *field;         /* for FLM_TEXT_JSONL; NULL means "text" */
  const char *separator;     /* one line, not empty */
  uint32_t block_bytes;
  bool literal;        /* take files for what they are declared to be, whatever they look like */
  bool drops_trailing; /* bytes after compressed data, which are otherwise refused */
} FlmTextLayout;

typedef struct
{
  const char *path;   /* a file or a folder */
  const char *member; /* of the archive PATH, or NULL */
} FlmTextSource;

/** The digest of a file is that of its content as read: decompressed, and
    before anything is removed.  That of a folder is the digest of the lines
    @samp{@var{digest}  @var{relative-name}}, in the order of reading.  */

/* clang-format off */
FLM_RECORD (FlmSourceFacts,
  (FlmDigest, sha256, ONE),
  (uint64_t, files, ONE),
  (uint64_t, bytes, ONE), /* as read */
  (uint64_t, byte_order_marks_removed, ONE),
  (uint64_t, carriage_returns_removed, ONE),
  (uint64_t, empty_documents, ONE)) /* files and records without text, left out */
/* clang-format on */

/* FACTS may be NULL.  A source without any text is an error.  */
FlmDocuments *flm_source_read (const FlmTextSource *source, const FlmTextLayout *layout,
                               FlmSourceFacts *facts, GError **error);

/* The documents of COUNT sources in one list, for a process that may use MEMORY bytes.  FACTS has
   an entry for each source.  */
FlmDocuments *flm_source_read_several (const FlmTextSource *sources, size_t count,
                                       const FlmTextLayout *layout, uint64_t memory,
                                       FlmSourceFacts *facts, GError **error);

/* The files that are read of FOLDER, in order, by their names relative to it.  */
GPtrArray *flm_source_list (const char *folder, GError **error);

typedef bool (*FlmFileDigester) (const char *path, void *data, FlmDigest *digest, GError **error);

/* The digest of FOLDER, from what DIGEST_FILE gives for each of those files.  */
bool flm_source_digest_folder (const char *folder, FlmFileDigester digest_file, void *data,
                               FlmDigest *digest, GError **error);
