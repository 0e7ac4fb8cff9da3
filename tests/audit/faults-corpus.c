/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the text, its caches, its named sources and the sampler.  */

#include "audit/faults.h"

#include "prepare/prepare.h"

static void
misstate_overlap (const Forgery *forgery)
{
  forge_remove (forgery, "train.txt");
  forge_set (forgery, IDENTITY, "corpus splits test overlap share", json_real (0.5));
}

static void
swap_caches (const Forgery *forgery)
{
  forge_copy (forgery, "prepared/validation.tokens", "prepared/test.tokens");
}

static void
edit_source (const Forgery *forgery)
{
  forge_replace (forgery, "test.txt", "fly", "bee");
}

#define SHARED_LINE "this one line stands in the training text and in the test text too\n"

static void
write_lines (const Forgery *study, const char *name, uint64_t seed, const char *first)
{
  FlmPcg64 generator = flm_pcg64_seed (seed);
  g_autoptr (GString) text = g_string_new (first);
  for (size_t i = 1; i <= 12 * 60; i++)
    g_string_append_c (text, i % 60 ? (char)('a' + flm_pcg64_below (&generator, 6)) : '\n');
  forge_write (study, name, text->str, text->len);
}

/* The first test document overlaps.  */
static const char *
sources_study (void)
{
  static Forgery study;
  if (study.folder)
    return study.folder;
  study.folder = flm_test_study_declare (
      "sources",
      "corpus: {format: text, documents: line, sources:"
      " {a: {train: 0, validation: 1, test: 2}, b: {train: 3, validation: 4, test: 5}}}\n"
      "tokenizer: bytes\nseeds: [1]\n"
      "conditions: {full: {}, fixed: {training: {sequence: 20}}}");
  for (uint64_t i = 0; i < 6; i++)
    write_lines (&study, (char[]){ (char)('0' + i), '\0' }, i, i == 2 || i == 3 ? SHARED_LINE : "");
  g_assert_true (flm_study_prepare (study.folder, false, NULL, NULL, NULL));
  forge_write (&study, "results.json", "", 0);
  forge_finish (&study, FLM_TEST_SCORED);
  return study.folder;
}

/* A forger who hides the overlap in the cache, withholds the source, and scores again.  */
static void
hide_overlap (const Forgery *forgery)
{
  size_t size = 0;
  g_autofree char *cache
      = g_bytes_unref_to_data (forge_read (forgery, "prepared/test.tokens"), &size);
  cache[size - 25] = 0;
  forge_write (forgery, "prepared/test.tokens", cache, size);
  forge_set (forgery, IDENTITY, "corpus named_sources 0 overlapping", json_integer (0));
  forge_remove (forgery, "2");
  forge_reseal (forgery);
  forge_finish (forgery, FLM_TEST_TRAINED);
}

static void
rename_source (const Forgery *forgery)
{
  forge_redeclare (forgery, "b: {train", "c: {train");
}

/* It validates on two of its three documents, and has adopted full-s1.  */
static const char *
capped_study (void)
{
#define CAPPED                                                                                     \
  "training: {updates: 2, batch: 2, sequence: 12, burn_in: 2, warmup_updates: 0,"                  \
  " validation_tokens: 24}\nseeds: [1]\nconditions: {full: {}}\ncontrasts:\ninventory:\n"
  static char *folder;
  if (folder)
    return folder;
  g_free (forge_study ("capped-first", CAPPED, FLM_TEST_TRAINED));
  return folder
         = forge_study ("capped", CAPPED "references: {full: ../capped-first}", FLM_TEST_PREPARED);
}

#define IN_SOURCES(name, check, ...)                                                               \
  {                                                                                                \
    name, check, RECORDS, RESEALED, .edit = { __VA_ARGS__ }, sources_study                         \
  }

static const Fault faults[] = {
  { "other-test-cache-resealed", "corpus.caches", RECORDS, RESEALED, .plant = swap_caches },
  { "validation-denominator", "corpus.caches", RECORDS, RESEALED,
    .edit = { IDENTITY, "validation documents 1 bytes", "99" } },
  { "other-stream", "sampler.audit", RECORDS, RESEALED,
    .edit = { IDENTITY, "sampler 1 checkpoints 2 stream_sha256", OTHER } },
  { "more-exposure", "sampler.checkpoints", RECORDS, RESEALED,
    .edit = { MIDDLE_CHECKPOINT, "sampler presented_bytes", "9999" } },
  { "edited-source", "sources.text", RESCORE, AS_PLANTED, .plant = edit_source },
  { "other-source-resealed", "sources.text", RESCORE, RESEALED, .plant = edit_source },
  { "other-overlap-without-sources", "corpus.overlap", RESCORE, RESEALED,
    .plant = misstate_overlap },
  IN_SOURCES ("score-of-a-source", "results.contrasts", "results.json",
              "subsets 1 runs 0 bits_per_byte", "1.5"),
  IN_SOURCES ("interval-without-overlap", "results.contrasts", "results.json",
              "subsets 2 contrasts 0 seeds 0 upper", "-0.5"),
  IN_SOURCES ("no-subsets", "results.contrasts", "results.json", "subsets", NULL),
  IN_SOURCES ("document-in-another-source", "score.sums", SCORE, "score documents 3 source",
              "\"b\""),
  IN_SOURCES ("overlap-unmarked-in-a-score", "score.sums", SCORE, "score documents 0 overlaps",
              NULL),
  IN_SOURCES ("size-of-a-source", "corpus.caches", IDENTITY, "corpus named_sources 1 test bytes",
              "9"),
  IN_SOURCES ("denominator-of-another-class", "corpus.caches", IDENTITY,
              "other_validation 0 documents 1 bytes", "99"),
  IN_SOURCES ("no-other-class", "corpus.caches", IDENTITY, "other_validation", NULL),
  { "adopted-with-other-passages", "reference.run", RECORDS, RESEALED,
    .edit = { ADOPTED IDENTITY, "defaults rules caps_validation", "false" }, capped_study },
  { "renamed-source", "corpus.caches", RECORDS, RESEALED, rename_source, .study = sources_study },
  { "overlap-hidden-in-the-cache", "corpus.overlap", RESCORE, AS_PLANTED, hide_overlap,
    .study = sources_study },
};

FAULTS (faults)
