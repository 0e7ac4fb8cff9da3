/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The caches, and what is divided by them

    Bits per byte fall as surely when bytes are invented as when loss is hidden.
    So each cache's table of lengths is held to the tokenizer, and every
    denominator in every score is taken from the caches again.  */

#include "audit/checks.h"

#include "corpus/overlap.h"
#include "store/denominators.h"

#include <float.h>

static FlmTokenizer *
read_tokenizer (FlmExaminer examiner)
{
  const char *name = FLM_PREPARED_TOKENIZER;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = flm_exam_map (examiner, name, FLM_JSON_LIMIT, &error);
  FlmTokenizer *tokenizer = text && flm_json_has_room (text, name, &error)
                                ? flm_tokenizer_parse (text, name, &error)
                                : NULL;
  flm_exam_enter (examiner, name, text, FLM_PART_TEXT, error);
  return tokenizer;
}

static FlmTokens *
read_tokens (FlmExaminer examiner, FlmSplit split, FlmDigest *digest)
{
  const char *name = flm_prepared_tokens_name (split);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) image = flm_exam_map (examiner, name, SIZE_MAX, &error);
  FlmTokens *tokens = image ? flm_tokens_parse (image, name, &error) : NULL;
  *digest = flm_exam_enter (examiner, name, tokens ? image : NULL, FLM_PART_TEXT, error);
  return tokens;
}

static bool
fits_tokenizer (FlmSite site, const FlmTokens *tokens, const FlmTokenizer *tokenizer)
{
  const uint32_t vocabulary = flm_tokenizer_vocabulary (tokenizer);
  if (!flm_expect_count (site, "vocabulary", vocabulary, flm_tokens_vocabulary (tokens)))
    return false;
  uint64_t misfits = 0;
  for (uint32_t id = 0; id < vocabulary; id++)
    misfits += flm_tokens_bytes_of (tokens, &id, 1) != flm_tokenizer_decode (tokenizer, id).size;
  return flm_expect_count (site, "ids whose length is not the tokenizer's", 0, misfits);
}

static FlmDigest
text_digest (const FlmTokens *tokens, const FlmTokenizer *tokenizer)
{
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  uint32_t ids[4096];
  const uint64_t documents = flm_tokens_count (tokens).documents;
  for (size_t document = 0; document < documents; document++)
    for (size_t done = 0, length = flm_tokens_length (tokens, document); done < length;)
      {
        const size_t count = MIN (length - done, G_N_ELEMENTS (ids));
        flm_tokens_copy (tokens, document, done, count, ids);
        g_string_truncate (text, 0);
        for (size_t i = 0; i < count; i++)
          {
            const FlmText piece = flm_tokenizer_decode (tokenizer, ids[i]);
            g_string_append_len (text, piece.bytes, (gssize)piece.size);
          }
        flm_hasher_add (hasher, text->str, text->len);
        done += count;
      }
  return flm_hasher_digest (hasher);
}

static void
expect_text_count (FlmSite site, const char *path, json_t *identity, FlmTextCount count)
{
  flm_expect_members (site, path, flm_member (identity, path), "{sI sI sI}", "documents",
                      (json_int_t)count.documents, "tokens", (json_int_t)count.tokens, "bytes",
                      (json_int_t)count.bytes);
}

static void
check_denominators (FlmSite site, const FlmExamination *exam, json_t *identity)
{
  g_auto (FlmArena) arena = { 0 };
  FlmIdentity expected = { 0 };
  flm_identity_count_text (&expected, exam->declaration, exam->tokens[FLM_SPLIT_TRAIN],
                           exam->tokens[FLM_SPLIT_VALIDATION], &arena);
  expect_text_count (site, "sampled", identity, expected.sampled);
  flm_expect_record (site, "validation", FLM_SCHEMA (FlmDenominators), &expected.validation,
                     &exam->identity->validation);
  const FlmValidationClassList found = exam->identity->other_validation;
  if (!flm_expect_count (site, "entries in other_validation", expected.other_validation.count,
                         found.count))
    return;
  for (size_t i = 0; i < found.count; i++)
    flm_expect_record (site, flm_arena_format (&arena, "other_validation[%zu]", i),
                       FLM_SCHEMA (FlmValidationClass), &expected.other_validation.items[i],
                       &found.items[i]);
}

static char *
join_names (FlmNames names)
{
  return names ? g_strjoinv (", ", (char **)names) : g_strdup ("none");
}

static void
check_named_sources (FlmExaminer examiner, json_t *identity)
{
  const FlmExamination *exam = examiner.exam;
  const FlmNames names = exam->declaration->corpus.source_names;
  g_autofree char *declared = join_names (names);
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *cached = join_names (flm_tokens_source_names (exam->tokens[split]));
      flm_expect_text (FLM_SITE (examiner, CACHES, flm_prepared_tokens_name (split)),
                       "named sources", declared, cached);
    }
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (json_t) expected = json_array ();
  const FlmNamedSourceList sources = flm_corpus_count_sources (exam->tokens, names, &arena);
  FLM_EACH (source, sources)
    json_array_append_new (expected, flm_record_to_json (FLM_SCHEMA (FlmNamedSource), source));
  json_t *found = flm_member (identity, "corpus.named_sources");
  if (names || found)
    flm_expect_json (FLM_SITE (examiner, CACHES, FLM_IDENTITY_FILE), "corpus.named_sources",
                     expected, found, 0);
}

static void
check_identity (FlmExaminer examiner, json_t *identity)
{
  const FlmExamination *exam = examiner.exam;
  const FlmSite site = FLM_SITE (examiner, CACHES, FLM_IDENTITY_FILE);
  flm_expect_members (site, "", identity, "{sI}", "vocabulary",
                      (json_int_t)flm_tokenizer_vocabulary (exam->tokenizer));
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *path = g_strconcat ("corpus.splits.", flm_split_names[split], NULL);
      const FlmDigest text = text_digest (exam->tokens[split], exam->tokenizer);
      expect_text_count (site, path, identity, flm_tokens_count (exam->tokens[split]));
      flm_expect_members (site, path, flm_member (identity, path), "{ss}", "text_sha256", text.hex);
    }
  check_denominators (site, exam, identity);
  check_named_sources (examiner, identity);
}

void
flm_check_corpus (FlmExamination *exam, FlmFindings *findings)
{
  const FlmExaminer examiner = { exam, findings };
  g_autoptr (FlmTokenizer) tokenizer = read_tokenizer (examiner);
  bool sound = tokenizer != NULL;
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      FlmTokens *tokens = exam->tokens[split]
          = read_tokens (examiner, split, &exam->cache_digests[split]);
      sound &= tokens && tokenizer
               && fits_tokenizer (FLM_SITE (examiner, CACHES, flm_prepared_tokens_name (split)),
                                  tokens, tokenizer);
    }
  if (!sound)
    {
      flm_findings_lack (findings, FLM_PART_TEXT, "the caches do not fit the tokenizer");
      return;
    }
  exam->tokenizer = g_steal_pointer (&tokenizer);

  if (exam->audit->identity)
    check_identity (examiner, exam->audit->identity);
}

/** An author who trained on the test text could record no overlap and withhold
    the sources.  So it is measured from the caches, which are what the models read.  */

static FlmDocuments *
decode_documents (FlmExaminer examiner, FlmSplit split)
{
  const FlmExamination *exam = examiner.exam;
  const char *name = flm_prepared_tokens_name (split);
  g_autoptr (GPtrArray) texts = flm_tokens_decode (exam->tokens[split], exam->tokenizer);
  FlmTextDraft *draft = flm_text_draft_new ();
  flm_text_draft_enter_file (draft, name);
  for (guint i = 0; i < texts->len; i++)
    {
      size_t size = 0;
      const char *bytes = g_bytes_get_data (texts->pdata[i], &size);
      if (size == 0 || flm_text_valid_size ((FlmText){ bytes, size }) < size)
        {
          flm_expect (FLM_SITE (examiner, OVERLAP, name), "a document", false, "text in UTF-8",
                      "none");
          continue;
        }
      g_string_append_len (draft->text, bytes, (gssize)size);
      flm_text_draft_keep (draft, (FlmText){ draft->text->str + draft->text->len - size, size });
      flm_text_draft_end_document (draft, i + 1);
    }
  return flm_text_draft_finish (draft);
}

/* Holds the marks in the test cache, by which documents are left out of the second scores.  */
static void
check_shared_lines (FlmExaminer examiner, const FlmDocuments *test, const FlmDocuments *known)
{
  const FlmTokens *tokens = examiner.exam->tokens[FLM_SPLIT_TEST];
  const FlmSite site = FLM_SITE (examiner, OVERLAP, flm_prepared_tokens_name (FLM_SPLIT_TEST));
  const size_t count = flm_documents_count (test);
  if (!flm_expect_count (site, "documents with text", flm_tokens_count (tokens).documents, count))
    return;
  g_autofree bool *overlaps = flm_overlap_find_lines (test, known);
  uint64_t wrong = 0;
  for (size_t i = 0; i < count; i++)
    wrong += overlaps[i] != flm_tokens_overlaps (tokens, i);
  flm_expect_count (site, "documents whose mark of overlap is wrong", 0, wrong);
}

void
flm_check_overlap (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!exam->tokenizer || !exam->audit->identity)
    return;
  g_autoptr (FlmDocuments) known = decode_documents (examiner, FLM_SPLIT_TRAIN);
  g_autoptr (FlmDocuments) validation = decode_documents (examiner, FLM_SPLIT_VALIDATION);
  g_autoptr (FlmDocuments) test = decode_documents (examiner, FLM_SPLIT_TEST);
  exam->audit->test_in_validation = flm_overlap_measure (test, validation).share;
  for (FlmSplit split = FLM_SPLIT_VALIDATION; split < FLM_SPLIT_COUNT; split++)
    {
      const FlmDocuments *held_out = split == FLM_SPLIT_TEST ? test : validation;
      const FlmOverlap overlap = flm_overlap_measure (held_out, known);
      g_autofree char *path
          = g_strconcat ("corpus.splits.", flm_split_names[split], ".overlap", NULL);
      flm_expect_members (FLM_SITE (examiner, OVERLAP, FLM_IDENTITY_FILE), path,
                          flm_member (exam->audit->identity, path), "{sI sI sf}", "documents",
                          (json_int_t)overlap.documents, "bytes", (json_int_t)overlap.bytes,
                          "share", overlap.share);
      if (split == FLM_SPLIT_TEST && exam->declaration->corpus.source_names)
        check_shared_lines (examiner, held_out, known);
    }
}

/** The expected score is built from the recorded losses and the true
    denominators.  Its sums run in a fixed order, so they must agree to the bit.  */

FlmScores *
flm_check_sums (FlmSite site, json_t *score, const FlmPassages *passages)
{
  json_t *documents = json_object_get (score, "documents");
  if (!flm_expect_count (site, "documents", passages->count, json_array_size (documents)))
    return NULL;
  g_autoptr (FlmScores) scores = flm_scores_new ();
  uint64_t impossible = 0;
  for (size_t i = 0; i < passages->count; i++)
    {
      const double nll = flm_member_number (json_array_get (documents, i), "nll");
      impossible += nll < 0 || nll > FLT_MAX * (double)passages->tokens[i];
      flm_passages_add_score (passages, i, nll, scores);
    }
  if (!flm_expect_count (site, "losses that no model can have", 0, impossible))
    return NULL;
  g_autoptr (json_t) expected = flm_scores_to_json (scores);
  flm_expect_json (site, "score", expected, score, 0);
  return g_steal_pointer (&scores);
}
