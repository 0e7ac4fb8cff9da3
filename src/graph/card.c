/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Keeping a card with its graph  */

#include "graph/card.h"

#include "graph/npz.h"

#include <sys/stat.h>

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

bool
flm_card_check_destination (const char *path, const char *input, GError **error)
{
  struct stat old, source;
  if (stat (path, &old) != 0)
    return true;
  if (!S_ISREG (old.st_mode))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: not a regular file", path);
  if (stat (input, &source) == 0 && source.st_dev == old.st_dev && source.st_ino == old.st_ino)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: the output would replace an input", path);
  return true;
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
