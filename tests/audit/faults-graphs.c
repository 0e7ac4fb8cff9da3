/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the measured graphs and their nulls.  */

#include "audit/faults.h"

#include "graph/npz.h"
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
};

FAULTS (faults)
