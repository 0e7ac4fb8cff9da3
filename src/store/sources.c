/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading the declared inputs

    A declaration names inputs, and the layers below read files.  Each input is resolved to a file
    with the right digest here, and handed on with the settings that go with it.  */

#include "store/sources.h"

#include "base/file.h"
#include "base/stream.h"
#include "graph/npz.h"
#include "graph/synthetic.h"
#include "store/input.h"

typedef struct
{
  FlmCorpusSettings settings;
  FlmResolved resolved[FLM_SPLIT_COUNT * FLM_MOST_SOURCES];
  FlmTextSource sources[FLM_SPLIT_COUNT * FLM_MOST_SOURCES];
  FlmResolved tokenizer;
} Request;

static void
request_clear (Request *request)
{
  for (size_t i = 0; i < G_N_ELEMENTS (request->resolved); i++)
    flm_resolved_clear (&request->resolved[i]);
  flm_resolved_clear (&request->tokenizer);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

static bool
resolve_text (const char *folder, const FlmDeclaredCorpus *corpus, Request *request, GError **error)
{
  request->settings = (FlmCorpusSettings){ .name = corpus->name,
                                           .kind = corpus->kind,
                                           .layout = corpus->layout,
                                           .source_names = corpus->source_names,
                                           .sources = request->sources,
                                           .synthetic = corpus->synthetic,
                                           .division = corpus->division };
  for (size_t i = 0; corpus->sources[i]; i++)
    {
      FlmResolved *source = &request->resolved[i];
      if (!flm_input_resolve (folder, corpus->sources[i], source, error))
        return false;
      request->sources[i] = (FlmTextSource){ source->path, source->member };
    }
  return true;
}

FlmCorpus *
flm_sources_corpus (const char *folder, const FlmDeclaration *declaration, bool again,
                    GError **error)
{
  g_auto (Request) request = { 0 };
  const FlmInput *tokenizer = declaration->tokenizer.input;
  if (!resolve_text (folder, &declaration->corpus, &request, error)
      || (tokenizer && !flm_input_resolve (folder, tokenizer, &request.tokenizer, error)))
    return NULL;
  request.settings.layout.literal = request.settings.layout.drops_trailing = again;
  request.settings.division.groups_copies = flm_declaration_lead (declaration)->groups_copies;
  request.settings.tokenizer_path = request.tokenizer.path;
  request.settings.vocabulary = declaration->tokenizer.vocabulary;
  return flm_corpus_build (&request.settings, error);
}

FlmGraph *
flm_sources_graph (const char *folder, const FlmDeclaredGraph *graph, GError **error)
{
  if (!graph->input)
    return (graph->ring ? flm_graph_synthesize_ring : flm_graph_synthesize) (
        graph->neurons, graph->edges, graph->pools, graph->seed, error);
  g_auto (FlmResolved) file = { 0 };
  if (!flm_input_resolve (folder, graph->input, &file, error))
    return NULL;
  if (!file.member)
    return flm_graph_read (file.path, error);
  g_autoptr (GBytes) bytes
      = flm_stream_read_all (file.path, file.member, FLM_GRAPH_FILE_LIMIT, error);
  g_autofree char *name = g_strdup_printf ("%s(%s)", file.path, file.member);
  return bytes ? flm_graph_parse (bytes, name, error) : NULL;
}

json_t *
flm_sources_digests (const char *folder, const FlmDeclaration *declaration, GError **error)
{
  g_autoptr (json_t) digests = json_object ();
  for (const FlmInput *const *input = declaration->inputs; *input; input++)
    {
      g_auto (FlmResolved) file = { 0 };
      if (!flm_input_resolve (folder, *input, &file, error))
        return NULL;
      json_object_set_new (digests, (*input)->key, json_string (file.digest.hex));
    }
  return g_steal_pointer (&digests);
}
