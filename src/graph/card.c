/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Keeping a card with its graph

    The graph is written first.  If the card does not follow, the old one no longer matches, and is
    passed over.  */

#include "graph/card.h"

#include "base/output.h"
#include "graph/npz.h"

enum
{
  CARD_FORMAT = 1
};

static char *
path_of_card (const char *graph_path)
{
  const size_t length = strlen (graph_path) - (g_str_has_suffix (graph_path, ".npz") ? 4 : 0);
  return g_strdup_printf ("%.*s.card.json", (int)length, graph_path);
}

json_t *
flm_card_identify (const FlmGraph *graph)
{
  const FlmDigest wiring = flm_graph_wiring_digest (graph), pools = flm_graph_pools_digest (graph);
  return json_pack ("{sI sI sI ss ss}", "neurons", (json_int_t)graph->neurons, "edges",
                    (json_int_t)graph->edges, "pools", (json_int_t)graph->pools, "wiring_sha256",
                    wiring.hex, "pools_sha256", pools.hex);
}

static const struct
{
  const char *command, *member; /* that only its cards have */
} authors[] = {
  [FLM_CARD_IMPORT] = { "graph import", "sources" }, [FLM_CARD_REWIRE] = { "graph rewire", "null" }
};

static bool
is_own_card (const char *path, const void *member)
{
  g_autoptr (json_t) card = flm_json_read (path, NULL);
  return json_object_get (card, "graph") && json_object_get (card, member);
}

static bool
is_own_graph (const char *path, const void *member)
{
  g_autoptr (FlmGraph) graph = flm_graph_read (path, NULL);
  g_autoptr (json_t) card = NULL;
  return graph && flm_card_read (graph, path, &card, NULL) && json_object_get (card, member);
}

/** An input's card counts as an input, and so does that of @file{@var{name}.npz} when the output is
    @file{@var{name}}, whose card has the same path.  */

bool
flm_card_check_destination (FlmCardAuthor author, const char *path, const char *const *inputs,
                            bool force, GError **error)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (; *inputs; inputs++)
    {
      g_ptr_array_add (kept, g_strdup (*inputs));
      g_ptr_array_add (kept, path_of_card (*inputs));
    }
  g_autofree char *namesake = g_strconcat (path, ".npz", NULL), *card = path_of_card (path);
  if (g_file_test (namesake, G_FILE_TEST_EXISTS))
    g_ptr_array_add (kept, path_of_card (namesake));
  FlmOutputGuard guard = { authors[author].command, is_own_graph, authors[author].member,
                           (const char *const *)kept->pdata, force };
  if (!flm_output_check (&guard, path, error))
    return false;
  guard.is_own = is_own_card;
  return flm_output_check (&guard, card, error);
}

bool
flm_card_write_with_graph (const FlmGraph *graph, json_t *account, const char *path, GError **error)
{
  g_autofree char *card_path = path_of_card (path);
  g_autoptr (json_t) card
      = json_pack ("{si so}", "format", CARD_FORMAT, "graph", flm_card_identify (graph));
  json_object_update (card, account);
  return flm_graph_write (graph, path, error) && flm_json_write (card_path, card, error);
}

bool
flm_card_read (const FlmGraph *graph, const char *graph_path, json_t **card, GError **error)
{
  g_autofree char *path = path_of_card (graph_path);
  *card = NULL;
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return true;
  g_autoptr (json_t) found = flm_json_read (path, error);
  if (!found)
    return false;
  const json_int_t format = json_integer_value (json_object_get (found, "format"));
  if (format > CARD_FORMAT)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: format %jd needs a later release of FLM", path,
                     (intmax_t)format);
  g_autoptr (json_t) identity = flm_card_identify (graph);
  if (format == CARD_FORMAT && json_equal (identity, json_object_get (found, "graph")))
    *card = g_steal_pointer (&found);
  return true;
}
