/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared graphs

    A study has one graph, under @code{graph}, or several with names, under @code{graphs}.  They are
    numbered in the order in which conditions first read them.  A graph that no condition reads must
    be well declared, but need not exist.  */

#include "declaration/parts.h"

static const FlmNode *
find_named (FlmYaml *yaml, const FlmNode *graphs, const FlmNode *choice)
{
  const char *name = flm_yaml_line (yaml, choice, "");
  FlmStringList names = { 0 };
  for (const FlmNode *entry = graphs ? graphs->first : NULL; entry; entry = entry->next)
    if (g_str_equal (*FLM_APPEND (yaml->arena, names) = entry->key, name))
      return entry;
  *FLM_APPEND (yaml->arena, names) = NULL;
  if (graphs)
    flm_yaml_refuse_unknown (yaml, choice, "graph", name, names.items);
  else
    flm_yaml_refuse (yaml, choice,
                     "a condition names one of the study's 'graphs', as declared by "
                     "'graphs: {left: left.npz, right: right.npz}'");
  return NULL;
}

uint32_t
flm_declare_graph_choice (FlmDeclarationReader *reader, const FlmNode *choice)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmNode *graphs = flm_yaml_map (yaml, flm_yaml_get (reader->root, "graphs"), NULL);
  const FlmNode *node = choice   ? find_named (yaml, graphs, choice)
                        : graphs ? graphs->first
                                 : flm_yaml_get (reader->root, "graph");
  uint32_t index = 0;
  while (index < reader->graphs.count && reader->graphs.items[index] != node)
    index++;
  if (index == reader->graphs.count)
    *FLM_APPEND (yaml->arena, reader->graphs) = node;
  return index;
}

static void
read_synthetic_graph (FlmYaml *yaml, const FlmNode *node, FlmDeclaredGraph *graph)
{
  const FlmNode *map
      = flm_yaml_map (yaml, node, FLM_WORDS ("neurons", "edges", "pools", "seed", "ring"));

  graph->neurons
      = flm_yaml_size (yaml, flm_yaml_require (yaml, map, "neurons"), 1, FLM_MAX_NEURONS, 1);
  const uint64_t pairs = (uint64_t)graph->neurons * graph->neurons;
  graph->edges = flm_yaml_size (yaml, flm_yaml_require (yaml, map, "edges"), 1,
                                (uint32_t)MIN (pairs, FLM_MAX_EDGES), 1);
  graph->pools = flm_yaml_size (yaml, flm_yaml_require (yaml, map, "pools"), 1, graph->neurons, 1);
  graph->ring = flm_yaml_flag (yaml, flm_yaml_get (map, "ring"), false);
  graph->seed = flm_yaml_whole (yaml, flm_yaml_require (yaml, map, "seed"), 0, INT64_MAX, 0);
}

static void
read_graph (FlmDeclarationReader *reader, const FlmNode *node, const char *name)
{
  FlmYaml *yaml = &reader->yaml;
  const size_t other_inputs = reader->inputs.count;
  FlmDeclaredGraph graph = { .name = name };
  if (flm_yaml_get (node, "synthetic"))
    {
      flm_yaml_map (yaml, node, FLM_WORDS ("synthetic"));
      read_synthetic_graph (yaml, flm_yaml_get (node, "synthetic"), &graph);
    }
  else
    graph.input = flm_declare_input (
        reader, node, name ? flm_arena_format (yaml->arena, "graphs.%s", name) : "graph");
  for (size_t i = 0; i < reader->graphs.count; i++)
    if (reader->graphs.items[i] == node)
      {
        reader->declaration->graphs.items[i] = graph;
        return;
      }
  reader->inputs.count = other_inputs;
}

void
flm_declare_graphs (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  const FlmNode *single = flm_yaml_get (reader->root, "graph");
  const FlmNode *named = flm_yaml_map (yaml, flm_yaml_get (reader->root, "graphs"), NULL);
  for (size_t i = 0; i < reader->graphs.count; i++)
    FLM_APPEND (yaml->arena, reader->declaration->graphs);
  if (single && named)
    flm_yaml_refuse (yaml, named, "give either one 'graph' or several 'graphs'");
  else if (named && named->count == 0)
    flm_yaml_refuse (yaml, named, "expected names and files, as in {left: left.npz}");
  else if (!named && reader->graphs.count > 0)
    flm_yaml_require (yaml, reader->root, "graph");
  if (single)
    read_graph (reader, single, NULL);
  for (const FlmNode *entry = named ? named->first : NULL; entry; entry = entry->next)
    {
      flm_declare_check_name (yaml, entry, entry->key);
      read_graph (reader, entry, entry->key);
    }
}
