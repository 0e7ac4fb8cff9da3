/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the measured graphs and their nulls.  */

#include "audit/faults.h"

#include "base/file.h"
#include "graph/npz.h"
#include "graph/nulls/making.h"
#include "graph/synthetic.h"

static void
other_source_graph (const Forgery *forgery)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (21, 90, 5, 2, NULL);
  g_autofree char *path = forge_path (forgery, "graph.npz");
  FlmDigest digest;
  g_assert_true (flm_graph_write (graph, path, NULL) && flm_digest_file (path, &digest, NULL));
  forge_set (forgery, IDENTITY, "inputs graph", json_string (digest.hex));
}

static void
invent_annotation (const Forgery *forgery)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (21, 90, 5, 1, NULL);
  flm_graph_annotate (graph, "superclass", (const char *[21]){ "sensory", "motor" });
  g_autofree char *path = forge_path (forgery, "prepared/graph.npz");
  g_assert_true (flm_graph_write (graph, path, NULL));
}

static void
refine_radius (const Forgery *forgery)
{
  g_autoptr (json_t) identity = forge_load (forgery, IDENTITY);
  forge_set (forgery, IDENTITY, "graph rho",
             json_real (json_real_value (forge_at (identity, "graph rho")) * (1 + 1e-6)));
}

static void
measured_as_null (const Forgery *forgery)
{
  forge_copy (forgery, "prepared/graph.npz", "prepared/nulls/rewire-5.npz");
}

static void
other_graphs_checkpoint (const Forgery *forgery)
{
  forge_copy (forgery, "runs/full-s2/checkpoint-000004.safetensors",
              "runs/rewired-5-s2/checkpoint-000004.safetensors");
}

/* A null of the tiny study's graph, at PATH.  */
static void
write_null (const char *path, FlmNullKind kind, uint64_t seed, const char *keep)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmGraph) measured = flm_graph_synthesize (21, 90, 5, 1, NULL);
  FlmNullMaking making;
  const FlmNull null = { kind, seed, .keep = { &keep, keep != NULL } };
  g_autoptr (FlmGraph) graph = flm_null_make (measured, &null, &arena, &making, NULL);
  g_assert_true (flm_graph_write (graph, path, NULL));
}

/* Its nulls are, in order: random, keeping reciprocity, keeping pools, keeping strength, supplied.  */
static const char *
ladder_study (void)
{
  static char *folder;
  if (folder)
    return folder;
  g_autofree char *parent = g_path_get_dirname (forge_small_study ());
  g_autofree char *own = g_build_filename (parent, "ladder", "own", NULL);
  g_autofree char *file = g_build_filename (own, "a.npz", NULL);
  g_assert_true (flm_folder_make (own, NULL));
  write_null (file, FLM_NULL_RANDOM, 8, NULL);
  folder = forge_study ("ladder",
                        "seeds: [1]\ninventory:\ncontrasts:\n"
                        "graph: {synthetic: {neurons: 21, edges: 90, pools: 5, seed: 1}}\n"
                        "conditions: {random: {random: 5}, mutual: {rewire: 5, keep: reciprocity},"
                        " blocks: {rewire: 5, keep: pool}, strong: {rewire: 5, keep: strength},"
                        " own: {nulls: own}}",
                        FLM_TEST_SCORED);
  return folder;
}

/* Puts a rewiring that keeps nothing more in the place of the identity's null INDEX.  */
static void
rewire_plainly (const Forgery *forgery, size_t index)
{
  g_autoptr (json_t) identity = forge_load (forgery, IDENTITY);
  g_autofree char *path = forge_path (
      forgery,
      flm_member_text (json_array_get (json_object_get (identity, "nulls"), index), "file"));
  write_null (path, FLM_NULL_REWIRE, 5, NULL);
}

static void
lose_reciprocity (const Forgery *forgery)
{
  rewire_plainly (forgery, 1);
}

static void
lose_blocks (const Forgery *forgery)
{
  rewire_plainly (forgery, 2);
}

static void
lose_strength (const Forgery *forgery)
{
  rewire_plainly (forgery, 3);
}

static void
other_supplied_null (const Forgery *forgery)
{
  g_autofree char *path = forge_path (forgery, "own/a.npz");
  write_null (path, FLM_NULL_RANDOM, 9, NULL);
  FlmDigest digest;
  g_assert_true (flm_digest_file (path, &digest, NULL));
  forge_set (forgery, IDENTITY, "inputs graph.nulls:own/a.npz", json_string (digest.hex));
}

#define LADDER(path, value) RESEALED, .edit = { IDENTITY, path, value }, .study = ladder_study

static const Fault faults[] = {
  { "graph-statistic", "graph.description", RECORDS, RESEALED,
    .edit = { IDENTITY, "graph description reciprocity", "0.99" } },
  { "radius-of-more-digits", "graph.description", RECORDS, RESEALED, .plant = refine_radius },
  { "measured-graph-as-null", "null.promises", RECORDS, WIDE, .plant = measured_as_null },
  { "null-trained-on-measured", "checkpoint.graph", RECORDS, WIDE,
    .plant = other_graphs_checkpoint },
  { "other-graph", "sources.graph", RESCORE, RESEALED, .plant = other_source_graph },
  { "invented-annotation", "sources.graph", RESCORE, RESEALED, .plant = invent_annotation },
  { "null-of-other-making", "null.seed", RESCORE, WIDE,
    .edit = { IDENTITY, "nulls 1 making proposals", "7" } },
  { "null-without-reciprocity", "null.promises", RECORDS, RESEALED, lose_reciprocity,
    .study = ladder_study },
  { "null-without-blocks", "null.promises", RECORDS, RESEALED, lose_blocks, .study = ladder_study },
  { "null-without-strength", "null.promises", RECORDS, RESEALED, lose_strength,
    .study = ladder_study },
  { "other-supplied-null", "sources.graph", RESCORE, RESEALED, other_supplied_null,
    .study = ladder_study },
  { "null-keeping-other", "graph.description", RECORDS, LADDER ("nulls 1 keep", "[\"strength\"]") },
  { "null-of-other-source", "graph.description", RECORDS, LADDER ("nulls 4 source", "\"b.npz\"") },
  { "null-less-alike", "graph.description", RECORDS,
    LADDER ("nulls 4 comparison surviving_edges", "0") },
  { "null-of-other-share", "graph.description", RECORDS,
    LADDER ("nulls 2 comparison within_classes 0 null", "0.5") },
  { "null-of-other-mixing", "graph.description", RECORDS,
    LADDER ("nulls 1 comparison mixed", "false") },
  { "null-without-comparison", "graph.description", RECORDS, LADDER ("nulls 0 comparison", NULL) },
  { "random-null-of-other-making", "null.seed", RESCORE,
    LADDER ("nulls 0 making surviving_edges", "0") },
};

FAULTS (faults)
