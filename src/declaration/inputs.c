/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared inputs

    A declaration may come from anyone.  What it downloads is pinned by a
    digest, comes by HTTP alone, and belongs inside the study's folder.  An
    input that is only read may lie anywhere.  */

#include "declaration/parts.h"

static const char *
read_address (FlmYaml *yaml, const FlmNode *node, const char *fallback)
{
  const char *address = flm_yaml_line (yaml, node, NULL);
  const char *scheme = address ? g_uri_peek_scheme (address) : NULL;
  if (address && !(scheme && g_strv_contains (FLM_WORDS ("http", "https"), scheme)))
    flm_yaml_refuse (yaml, node, "expected an address that begins with https:// or http://");
  return address ? address : fallback;
}

static void
check_download (FlmYaml *yaml, const FlmNode *node, const FlmInput *input)
{
  if (input->url && !input->sha256)
    flm_yaml_refuse (yaml, node, "a url needs a sha256, so that everyone gets the same bytes");
  if (input->url && flm_input_leaves_folder (input))
    flm_yaml_refuse (yaml, flm_yaml_get (node, "path"),
                     "the path of a download must stay inside the study's folder");
  if (*input->mirrors && !input->url)
    flm_yaml_refuse (yaml, flm_yaml_get (node, "mirrors"), "mirrors need a url");
  if (input->archive_sha256 && !(input->url && input->member))
    flm_yaml_refuse (yaml, flm_yaml_get (node, "archive_sha256"), "this needs a url and a member");
}

const FlmInput *
flm_declare_input (FlmDeclarationReader *reader, const FlmNode *node, const char *key)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmNode *path = node;
  if (node && node->kind != FLM_NODE_SCALAR)
    path = flm_yaml_require (yaml,
                             flm_yaml_map (yaml, node,
                                           FLM_WORDS ("path", "member", "sha256", "url", "mirrors",
                                                      "archive_sha256", "note")),
                             "path");
  FlmInput *input = flm_arena_allocate (yaml->arena, 1, sizeof *input);
  input->key = key;
  input->path = flm_yaml_line (yaml, path, "");
  input->member = flm_yaml_line (yaml, flm_yaml_get (node, "member"), NULL);
  input->sha256 = flm_declare_digest (yaml, flm_yaml_get (node, "sha256"));
  input->url = read_address (yaml, flm_yaml_get (node, "url"), NULL);
  input->mirrors = flm_yaml_texts (yaml, flm_yaml_get (node, "mirrors"), read_address);
  input->archive_sha256 = flm_declare_digest (yaml, flm_yaml_get (node, "archive_sha256"));
  input->note = flm_yaml_prose (yaml, flm_yaml_get (node, "note"), NULL);
  check_download (yaml, node, input);

  return *FLM_APPEND (yaml->arena, reader->inputs) = input;
}

/* Refuses each of KEYS that stands in MAP.  */
static void
forbid (FlmYaml *yaml, const FlmNode *map, const char *const *keys, const char *reason)
{
  for (; *keys; keys++)
    if (flm_yaml_get (map, *keys))
      flm_yaml_refuse (yaml, flm_yaml_get (map, *keys), "%s", reason);
}

static uint64_t
require_seed (FlmYaml *yaml, const FlmNode *map)
{
  return flm_yaml_whole (yaml, flm_yaml_require (yaml, map, "seed"), 0, INT64_MAX, 0);
}

static FlmDivision
read_division (FlmYaml *yaml, const FlmNode *corpus)
{
  const FlmNode *map = flm_yaml_map (yaml, flm_yaml_require (yaml, corpus, "split"),
                                     FLM_WORDS ("validation", "test", "seed"));
  FlmDivision division = { 0 };
  division.validation = flm_yaml_positive (yaml, flm_yaml_require (yaml, map, "validation"), 1, 0);
  division.test = flm_yaml_positive (yaml, flm_yaml_require (yaml, map, "test"), 1, 0);
  division.seed = require_seed (yaml, map);
  if (division.validation + division.test >= 1)
    flm_yaml_refuse (yaml, map, "validation and test leave nothing to train on");
  return division;
}

static void
read_document_rule (FlmYaml *yaml, const FlmNode *node, FlmTextLayout *layout)
{
  if (!node || node->kind != FLM_NODE_MAP)
    {
      if (flm_yaml_is_word (node, "separator") || flm_yaml_is_word (node, "bytes"))
        flm_yaml_refuse (yaml, node,
                         "this takes a value, as in {separator: MARKER} or {bytes: 16384}");
      layout->documents
          = flm_yaml_choice (yaml, node, flm_document_rule_names, FLM_DOCUMENTS_BY_FILE);
      return;
    }
  const FlmNode *map = flm_yaml_map (yaml, node, FLM_WORDS ("separator", "bytes"));
  if (node->count != 1)
    flm_yaml_refuse (yaml, node, "expected either 'separator' or 'bytes'");
  layout->separator = flm_yaml_line (yaml, flm_yaml_get (map, "separator"), NULL);
  layout->block_bytes = flm_yaml_size (yaml, flm_yaml_get (map, "bytes"), 1, UINT32_MAX, 0);
  layout->documents = layout->separator ? FLM_DOCUMENTS_BY_SEPARATOR : FLM_DOCUMENTS_BY_BYTES;
}

static FlmTextLayout
read_layout (FlmYaml *yaml, const FlmNode *corpus)
{
  FlmTextLayout layout = { 0 };
  layout.format = flm_yaml_choice (yaml, flm_yaml_require (yaml, corpus, "format"),
                                   flm_text_format_names, FLM_TEXT_PLAIN);
  read_document_rule (yaml, flm_yaml_get (corpus, "documents"), &layout);
  layout.field = flm_yaml_line (yaml, flm_yaml_get (corpus, "field"), NULL);
  if (layout.format != FLM_TEXT_PLAIN)
    forbid (yaml, corpus, FLM_WORDS ("documents"), "this goes with 'format: text'");
  if (layout.format != FLM_TEXT_JSONL)
    forbid (yaml, corpus, FLM_WORDS ("field"), "this goes with 'format: jsonl'");
  return layout;
}

static FlmSyntheticText
read_synthetic_text (FlmYaml *yaml, const FlmNode *node)
{
  const FlmNode *map = flm_yaml_map (yaml, node, FLM_WORDS ("kind", "documents", "seed"));
  FlmSyntheticText text = { 0 };
  text.kind = flm_yaml_choice (yaml, flm_yaml_require (yaml, map, "kind"), flm_synthetic_kind_names,
                               FLM_SYNTHETIC_STORIES);
  text.documents = flm_yaml_size (yaml, flm_yaml_require (yaml, map, "documents"), FLM_SPLIT_COUNT,
                                  FLM_SYNTHETIC_MOST_DOCUMENTS, 0);
  text.seed = require_seed (yaml, map);
  return text;
}

/** Named sources are read in the order of their names, so the order in which they are declared
    changes nothing.  */

static int
compare_keys (const void *first, const void *second)
{
  return strcmp ((*(const FlmNode *const *)first)->key, (*(const FlmNode *const *)second)->key);
}

static const FlmNode **
read_source_names (FlmYaml *yaml, const FlmNode *node, FlmDeclaredCorpus *corpus, size_t *count)
{
  const FlmNode *map = flm_yaml_map (yaml, node, NULL);
  if (map && (map->count == 0 || map->count > FLM_MOST_SOURCES))
    flm_yaml_refuse (yaml, map, "expected 1 to %d sources, each under its name", FLM_MOST_SOURCES);
  *count = map && !yaml->error ? map->count : 0;
  const FlmNode **entries = flm_arena_allocate (yaml->arena, *count + 1, sizeof (const FlmNode *));
  const char **names = flm_arena_allocate (yaml->arena, *count + 1, sizeof *names);
  for (size_t i = 0; i < *count; i++)
    entries[i] = i == 0 ? map->first : entries[i - 1]->next;
  qsort (entries, *count, sizeof (const FlmNode *), compare_keys);
  for (size_t i = 0; i < *count; i++)
    if (!*(names[i] = entries[i]->key) || strpbrk (names[i], "\n\t"))
      flm_yaml_refuse (yaml, entries[i], "a source's name is one line of text without tabs");
  corpus->source_names = names;
  return entries;
}

/* Each of the COUNT ENTRIES is a text to be divided, or a map with the three splits.  */
static void
read_sources (FlmDeclarationReader *reader, const FlmNode *const *entries, size_t count)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaredCorpus *corpus = &reader->declaration->corpus;
  const bool divided = corpus->kind == FLM_CORPUS_ONE_SOURCE;
  corpus->sources
      = flm_arena_allocate (yaml->arena, FLM_SPLIT_COUNT * (count + 1), sizeof (const FlmInput *));
  for (size_t i = 0; i < count; i++)
    {
      const char *key = corpus->source_names
                            ? flm_arena_format (yaml->arena, "corpus.sources.%s", entries[i]->key)
                        : divided ? "corpus.source"
                                  : "corpus";
      if (divided)
        {
          forbid (yaml, entries[i], flm_split_names, "give either 'split', or the three splits");
          corpus->sources[i] = flm_declare_input (reader, entries[i], key);
          continue;
        }
      if (corpus->source_names && entries[i]->kind != FLM_NODE_MAP)
        flm_yaml_refuse (yaml, entries[i],
                         "give its 'train', 'validation' and 'test', or give the corpus a 'split'");
      else if (corpus->source_names)
        flm_yaml_map (yaml, entries[i], flm_split_names);
      for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
        corpus->sources[split * count + i] = flm_declare_input (
            reader, flm_yaml_require (yaml, entries[i], flm_split_names[split]),
            flm_arena_format (yaml->arena, "%s.%s", key, flm_split_names[split]));
    }
}

static void
read_corpus (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaredCorpus *corpus = &reader->declaration->corpus;
  const FlmNode *map
      = flm_yaml_map (yaml, flm_yaml_require (yaml, reader->root, "corpus"),
                      FLM_WORDS ("name", "format", "documents", "field", "train", "validation",
                                 "test", "source", "sources", "synthetic", "split"));
  const FlmNode *source = flm_yaml_get (map, "source"), *named = flm_yaml_get (map, "sources");
  const FlmNode *const *entries = source ? &source : &map;
  size_t count = 1;
  corpus->name = flm_yaml_line (yaml, flm_yaml_get (map, "name"), "corpus");
  flm_declare_check_name (yaml, flm_yaml_get (map, "name"), corpus->name);
  corpus->kind = flm_yaml_get (map, "synthetic")                    ? FLM_CORPUS_SYNTHETIC
                 : source || (named && flm_yaml_get (map, "split")) ? FLM_CORPUS_ONE_SOURCE
                                                                    : FLM_CORPUS_THREE_SOURCES;
  if (corpus->kind == FLM_CORPUS_SYNTHETIC)
    {
      forbid (yaml, map,
              FLM_WORDS ("format", "documents", "field", "train", "validation", "test", "source",
                         "sources"),
              "a synthetic corpus reads no file");
      corpus->synthetic = read_synthetic_text (yaml, flm_yaml_get (map, "synthetic"));
      count = 0;
    }
  else
    corpus->layout = read_layout (yaml, map);
  if (named)
    {
      forbid (yaml, map, FLM_WORDS ("source", "train", "validation", "test"),
              "with 'sources', each text stands under its source's name");
      entries = read_source_names (yaml, named, corpus, &count);
    }
  else if (source)
    forbid (yaml, map, flm_split_names, "give either a source to split, or the three splits");
  else if (corpus->kind == FLM_CORPUS_THREE_SOURCES)
    forbid (yaml, map, FLM_WORDS ("split"), "name the text to be split as 'source'");
  read_sources (reader, entries, count);
  if (corpus->kind != FLM_CORPUS_THREE_SOURCES)
    corpus->division = read_division (yaml, map);
}

static void
read_tokenizer (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaredTokenizer *tokenizer = &reader->declaration->tokenizer;
  const FlmNode *node = flm_yaml_get (reader->root, "tokenizer");
  if (flm_yaml_is_word (node, "bytes"))
    tokenizer->vocabulary = FLM_LEAST_VOCABULARY;
  else if (node && node->text && !node->nothing)
    flm_yaml_refuse (yaml, node,
                     "expected 'bytes', or a map as in {vocabulary: 4096} or {path: FILE}");
  else if (flm_yaml_get (node, "path"))
    {
      forbid (yaml, node, FLM_WORDS ("vocabulary"), "a tokenizer's file decides its vocabulary");
      forbid (yaml, node, FLM_WORDS ("member"), "unpack the tokenizer from its archive first");
      tokenizer->input = flm_declare_input (reader, node, "tokenizer");
    }
  else
    {
      const FlmNode *map = flm_yaml_map (yaml, node, FLM_WORDS ("vocabulary", "path"));
      tokenizer->vocabulary = flm_yaml_size (yaml, flm_yaml_get (map, "vocabulary"),
                                             FLM_LEAST_VOCABULARY, FLM_MOST_VOCABULARY, 4096);
    }
}

void
flm_declare_inputs (FlmDeclarationReader *reader)
{
  read_corpus (reader);
  read_tokenizer (reader);
}

bool
flm_input_leaves_folder (const FlmInput *input)
{
  g_auto (GStrv) parts = g_strsplit (input->path, "/", 0);
  return g_path_is_absolute (input->path) || g_strv_contains ((const char *const *)parts, "..");
}
