/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From the sources again

    A declaration may name a source anywhere, and it is a stranger's text.  So a
    source is read only if it lies in the study's folder or, under its pinned
    digest, in the auditor's own cache, unless the auditor asks for more.  Without
    its sources a check is not run.

    A bundle may hold an extract in place of a source.  It has another digest than the identity binds,
    but must still give the prepared files.  */

#include "audit/checks.h"

#include "declaration/nulls.h"
#include "store/input.h"
#include "store/sources.h"

static bool
is_inside (const FlmExamination *exam, const FlmInput *input, const char *path)
{
  g_autofree char *cached = input->sha256 ? flm_cache_path (input->sha256) : NULL;
  if (g_strcmp0 (path, cached) == 0)
    return true;
  if (!flm_exam_holds (exam, path))
    return false;
  g_autoptr (GPtrArray) files
      = g_file_test (path, G_FILE_TEST_IS_DIR) ? flm_source_list (path, NULL) : NULL;
  for (guint i = 0; files && i < files->len; i++)
    {
      g_autofree char *file = g_build_filename (path, files->pdata[i], NULL);
      if (!flm_exam_holds (exam, file))
        return false;
    }
  return true;
}

/* Enters ERROR without the folder's path, which is no part of the study.  */
static void
expect_readable (FlmExaminer examiner, FlmSite site, GError *error)
{
  g_autofree char *prefix = g_build_filename (examiner.exam->audit->folder, "/", NULL);
  g_autoptr (GString) message = g_string_new (error->message);
  g_string_replace (message, prefix, "", 0);
  g_autoptr (GError) trimmed = g_error_new_literal (error->domain, error->code, message->str);
  flm_expect_success (site, "the source", "the one that was prepared", trimmed);
}

/* DECLARED, which may be NULL, or an input that stands for its extract.  */
static const FlmInput *
choose_input (const FlmExamination *exam, const FlmInput *declared, FlmArena *arena)
{
  if (!declared || !flm_input_has_only_extract (exam->audit->folder, declared))
    return declared;
  FlmInput *extract = flm_arena_allocate (arena, 1, sizeof *extract);
  extract->key = declared->key;
  extract->path = flm_arena_take (arena, flm_input_extract_name (declared));
  return extract;
}

/* Whether DECLARED, which may be NULL, can be read and is what the identity binds.  */
static bool
check_input (FlmExaminer examiner, FlmCheckId check, const FlmInput *declared)
{
  const FlmExamination *exam = examiner.exam;
  g_auto (FlmArena) arena = { 0 };
  const FlmInput *input = choose_input (exam, declared, &arena);
  if (!input)
    return true;
  g_autofree char *path = flm_input_locate (exam->audit->folder, input);
  const bool allowed = exam->options->outside_sources || (path && is_inside (exam, input, path));
  if (!path || !allowed)
    {
      const bool outside = !allowed && (path || flm_input_leaves_folder (input));
      flm_findings_omit (examiner.findings, check, "the source of %s %s", input->key,
                         outside ? "lies outside the folder, and --outside-sources was not given"
                                 : "is not at hand");
      return false;
    }
  g_autofree char *name = g_path_is_absolute (input->path) ? g_path_get_basename (input->path)
                                                           : g_strdup (input->path);
  const FlmSite site = { examiner.findings, check, name };
  g_autoptr (GError) error = NULL;
  g_auto (FlmResolved) resolved = { 0 };
  if (!flm_input_resolve (exam->audit->folder, input, &resolved, &error))
    {
      expect_readable (examiner, site, error);
      return false;
    }
  json_t *bound = json_object_get (json_object_get (exam->audit->identity, "inputs"), input->key);
  exam->audit->extracts += input != declared;
  return input != declared
         || flm_expect_text (site, "SHA-256", json_string_value (bound), resolved.digest.hex);
}

static void
expect_bytes (FlmExaminer examiner, const char *name, GBytes *made)
{
  const FlmDigest digest = flm_digest_of (made);
  flm_expect_text (FLM_SITE (examiner, SOURCE_TEXT, name), "SHA-256", digest.hex,
                   g_hash_table_lookup (examiner.findings->digests, name));
}

/* The study's declaration, with extracts for the sources of text that have only those.  */
static FlmDeclaration
choose_text (const FlmExamination *exam, FlmArena *arena)
{
  FlmDeclaration chosen = *exam->declaration;
  const FlmInput **declared = chosen.corpus.sources;
  const size_t count = g_strv_length ((char **)declared);
  chosen.corpus.sources = flm_arena_allocate (arena, count + 1, sizeof (const FlmInput *));
  for (size_t i = 0; i < count; i++)
    chosen.corpus.sources[i] = choose_input (exam, declared[i], arena);
  return chosen;
}

static void
check_text (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  const FlmDeclaration *declaration = exam->declaration;
  bool at_hand = true;
  for (const FlmInput *const *input = declaration->inputs; *input; input++)
    if (!g_str_has_prefix ((*input)->key, "graph"))
      at_hand &= check_input (examiner, FLM_CHECK_SOURCE_TEXT, *input);
  if (!at_hand)
    return;
  g_autoptr (GError) error = NULL;
  g_auto (FlmArena) arena = { 0 };
  const FlmDeclaration chosen = choose_text (exam, &arena);
  g_autoptr (FlmCorpus) corpus = flm_sources_corpus (exam->audit->folder, &chosen, true, &error);
  if (!corpus)
    {
      expect_readable (examiner, FLM_SITE (examiner, SOURCE_TEXT, FLM_DECLARATION_FILE), error);
      return;
    }
  expect_bytes (examiner, FLM_PREPARED_TOKENIZER, corpus->tokenizer_json);
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    expect_bytes (examiner, flm_prepared_tokens_name (split),
                  flm_tokens_image (corpus->tokens[split]));
  /* The size and digest of a file cannot be had from its extract.  */
  json_t *facts = flm_corpus_to_json (corpus);
  const json_t *recorded = flm_member (exam->audit->identity, "corpus.sources");
  for (size_t i = 0; chosen.corpus.sources[i]; i++)
    if (chosen.corpus.sources[i] != declaration->corpus.sources[i])
      json_array_set (json_object_get (facts, "sources"), i, json_array_get (recorded, i));
  flm_expect_members (FLM_SITE (examiner, SOURCE_TEXT, FLM_IDENTITY_FILE), "",
                      exam->audit->identity, "{so}", "corpus", facts);
}

/* Of each neuron's value; empty if GRAPH has no annotation NAME.  */
static FlmDigest
annotation_digest (const FlmGraph *graph, const char *name)
{
  for (uint32_t i = 0; i < graph->annotations->len; i++)
    {
      const FlmAnnotation *annotation = flm_graph_annotation (graph, i);
      if (strcmp (annotation->name, name) != 0)
        continue;
      g_autoptr (FlmHasher) hasher = flm_hasher_new ();
      for (uint32_t k = 0; k < graph->neurons; k++)
        {
          const char *label = annotation->labels->pdata[annotation->label_of[k]];
          flm_hasher_add (hasher, label, strlen (label) + 1);
        }
      return flm_hasher_digest (hasher);
    }
  return (FlmDigest){ "" };
}

/** Annotations enter no digest of a graph, yet they decide which neurons a port, a lesion or a null
    names.  The prepared graph may have fewer than its source, as it has none in older studies.  */

static void
check_annotations (FlmSite site, const FlmGraph *source, const FlmGraph *prepared)
{
  for (uint32_t i = 0; i < prepared->annotations->len; i++)
    {
      const char *name = flm_graph_annotation (prepared, i)->name;
      g_autofree char *subject = g_strconcat ("digest of the annotation ", name, NULL);
      flm_expect_text (site, subject, annotation_digest (source, name).hex,
                       annotation_digest (prepared, name).hex);
    }
}

static void
check_graph (FlmExaminer examiner, const FlmDeclaredGraph *declared, const FlmRunSpec *wiring,
             const FlmGraph *prepared)
{
  const FlmExamination *exam = examiner.exam;
  g_autofree char *name = flm_prepared_graph_name (wiring->graph, wiring->null);
  const FlmSite site = FLM_SITE (examiner, SOURCE_GRAPH, name);
  if (!check_input (examiner, FLM_CHECK_SOURCE_GRAPH, declared->input)
      || (!declared->input
          && !(flm_expect_count (site, "neurons", declared->neurons, prepared->neurons)
               && flm_expect_count (site, "edges", declared->edges, prepared->edges))))
    return;
  g_autoptr (GError) error = NULL;
  g_auto (FlmArena) arena = { 0 };
  FlmDeclaredGraph chosen = *declared;
  chosen.input = choose_input (exam, declared->input, &arena);
  g_autoptr (FlmGraph) graph = flm_sources_graph (exam->audit->folder, &chosen, &error);
  if (!graph)
    {
      expect_readable (examiner, site, error);
      return;
    }
  const FlmDigest edges[] = { flm_graph_wiring_digest (graph), flm_graph_wiring_digest (prepared) };
  const FlmDigest pools[] = { flm_graph_pools_digest (graph), flm_graph_pools_digest (prepared) };
  flm_expect_text (site, "digest of the wiring", edges[0].hex, edges[1].hex);
  flm_expect_text (site, "digest of the pools", pools[0].hex, pools[1].hex);
  if (!wiring->null)
    check_annotations (site, graph, prepared);
}

void
flm_check_sources (FlmExaminer examiner)
{
  if (!examiner.exam->audit->identity)
    return;
  check_text (examiner);
  const FlmExamination *exam = examiner.exam;
  for (guint i = 0; i < exam->wirings->len; i++)
    {
      const FlmRunSpec *wiring = exam->wirings->pdata[i];
      const FlmGraph *measured = exam->graphs->pdata[wiring->graph];
      if (measured && !wiring->null)
        check_graph (examiner, &exam->declaration->graphs.items[wiring->graph], wiring, measured);
      if (!wiring->null || !wiring->null->source)
        continue;
      const FlmDeclaredGraph file
          = { .input = flm_declaration_null_input (exam->declaration, wiring->null) };
      g_autoptr (FlmGraph) supplied = flm_exam_graph (examiner, wiring->graph, wiring->null);
      if (supplied)
        check_graph (examiner, &file, wiring, supplied);
    }
}
