/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Looking ids up

    Two ids are looked up for each of millions of rows.  A table that holds the id in its slot takes
    one access to memory for that, where GLib's takes three.  */

#include "graph/import/neuron-index.h"

#include "graph/cell.h"
#include "graph/pairs.h"

enum
{
  LEAST_EVIDENCE = 6 /* long ids, to tell that they were rounded */
};

void
flm_neuron_index_start (FlmNeuronIndex *roster, bool exact_names)
{
  *roster = (FlmNeuronIndex){
    .neurons = g_array_new (FALSE, FALSE, sizeof (FlmNeuron)),
    .exact_names = exact_names,
    .names = g_ptr_array_new_with_free_func (g_free),
    .by_name = g_hash_table_new (g_str_hash, g_str_equal),
    .by_folded_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .slots = g_new0 (FlmNeuronIndexSlot, 2),
    .bits = 1,
  };
}

void
flm_neuron_index_clear (FlmNeuronIndex *roster)
{
  g_array_unref (roster->neurons);
  g_ptr_array_unref (roster->names);
  g_hash_table_unref (roster->by_name);
  g_hash_table_unref (roster->by_folded_name);
  g_free (roster->slots);
}

static size_t
home_slot (const FlmNeuronIndex *roster, int64_t id)
{
  return (size_t)(flm_scramble ((uint64_t)id) >> (64 - roster->bits));
}

static FlmNeuronIndexSlot *
find_slot (const FlmNeuronIndex *roster, int64_t id)
{
  size_t at = home_slot (roster, id);
  while (roster->slots[at].neuron && roster->slots[at].id != id)
    at = (at + 1) & (((size_t)1 << roster->bits) - 1);
  return roster->slots + at;
}

static void
index_last_neuron (FlmNeuronIndex *roster)
{
  uint32_t first = roster->neurons->len - 1;
  if (roster->neurons->len > 1U << (roster->bits - 1))
    {
      g_free (roster->slots);
      roster->slots = g_new0 (FlmNeuronIndexSlot, (size_t)1 << ++roster->bits);
      first = 0;
    }
  for (uint32_t i = first; i < roster->neurons->len; i++)
    {
      const int64_t id = flm_neuron_index_neuron (roster, i)->id;
      *find_slot (roster, id) = (FlmNeuronIndexSlot){ id, i + 1 };
    }
}

static bool
add_neuron (FlmNeuronIndex *roster, const FlmTable *table, int64_t id, uint32_t *neuron,
            GError **error)
{
  if (roster->neurons->len == FLM_MAX_NEURONS)
    return flm_table_fail (table, error,
                           "more neurons than the limit of %d; choose some with --where or --ids",
                           FLM_MAX_NEURONS);
  const FlmNeuron added = { .id = id };
  *neuron = roster->neurons->len;
  g_array_append_val (roster->neurons, added);
  return true;
}

/** The key of a number is its value.  A name is looked up as it is read, and its key is its
    neuron.  */

bool
flm_neuron_index_find (FlmNeuronIndex *roster, const FlmTable *table, int64_t key, uint32_t *neuron,
                       GError **error)
{
  *neuron = roster->named ? (uint32_t)key : find_slot (roster, key)->neuron - 1;
  if (*neuron != FLM_NO_NEURON || roster->closed)
    return true;
  if (!add_neuron (roster, table, key, neuron, error))
    return false;
  index_last_neuron (roster);
  return true;
}

static bool
read_name (FlmNeuronIndex *roster, const FlmTable *table, const char *cell, uint32_t *neuron,
           GError **error)
{
  *neuron = GPOINTER_TO_UINT (g_hash_table_lookup (roster->by_name, cell)) - 1;
  if (*neuron != FLM_NO_NEURON)
    return true;
  if (!g_utf8_validate (cell, -1, NULL))
    return flm_table_fail (table, error, "the name '%.60s' is not UTF-8", cell);
  g_autoptr (GString) folded = g_string_new (NULL);
  const char *twin = g_hash_table_lookup (roster->by_folded_name, flm_cell_fold (folded, cell));
  if (twin && !roster->exact_names)
    return flm_table_fail (table, error,
                           "'%.60s' looks like another spelling of '%.60s'; if they are two "
                           "neurons, give --names",
                           cell, twin);
  if (roster->closed)
    return true;
  if (!add_neuron (roster, table, 0, neuron, error))
    return false;
  char *name = g_strdup (cell);
  g_ptr_array_add (roster->names, name);
  g_hash_table_insert (roster->by_name, name, GUINT_TO_POINTER (*neuron + 1));
  g_hash_table_insert (roster->by_folded_name, g_strdup (folded->str), name);
  return true;
}

bool
flm_neuron_index_parse (FlmNeuronIndex *roster, const FlmTable *table, const char *cell,
                        int64_t *key, GError **error)
{
  int64_t id = 0;
  const FlmWhole found = roster->exact_names ? FLM_WHOLE_NOT_A_NUMBER : flm_cell_whole (cell, &id);
  if (!*cell)
    return flm_table_fail (table, error, "the id of a neuron is missing");
  if (found == FLM_WHOLE_PADDED || found == FLM_WHOLE_FLOATING)
    return flm_table_fail (table, error,
                           "the id '%.60s' was rounded by a spreadsheet, or by reading it as "
                           "floating point, and has lost digits; use the file as it was downloaded",
                           cell);
  if (found == FLM_WHOLE_TOO_LARGE || found == FLM_WHOLE_FRACTION)
    return flm_table_fail (table, error,
                           "the id '%.60s' is no signed 64-bit integer; if ids are names, give "
                           "--names",
                           cell);
  const bool name = found == FLM_WHOLE_NOT_A_NUMBER;
  if (name ? roster->numbered : roster->named)
    return flm_table_fail (table, error,
                           "the id '%.60s' is a %s, but those before it are %ss; if that is meant, "
                           "give --names",
                           cell, name ? "name" : "number", name ? "number" : "name");
  roster->named = name;
  roster->numbered = !name;
  uint32_t neuron = FLM_NO_NEURON;
  if (name && !read_name (roster, table, cell, &neuron, error))
    return false;
  *key = name ? neuron : id;
  __builtin_prefetch (roster->slots + home_slot (roster, id));
  if (id >= INT64_C (100000000000000000))
    {
      roster->long_ids++;
      roster->round_long_ids += id % 100 == 0 || id % 16 == 0;
    }
  return true;
}

bool
flm_neuron_index_read (FlmNeuronIndex *roster, const FlmTable *table, const char *cell,
                       uint32_t *neuron, GError **error)
{
  int64_t key = 0;
  return flm_neuron_index_parse (roster, table, cell, &key, error)
         && flm_neuron_index_find (roster, table, key, neuron, error);
}

/** Rounded in decimal, an id of eighteen digits may be saved with zeros for those that it lost; held
    in a double, it comes back as a multiple of 16.  One true id in fourteen looks so too, but not
    every id of a table.  */

bool
flm_neuron_index_end_table (FlmNeuronIndex *roster, const FlmTable *table, GError **error)
{
  const bool rounded
      = roster->long_ids >= LEAST_EVIDENCE && roster->round_long_ids == roster->long_ids;
  roster->long_ids = roster->round_long_ids = 0;
  return !rounded
         || flm_table_fail (
             table, error,
             "every long id is a round number: they were rounded by a spreadsheet, or by "
             "reading them as floating point; use the file as it was downloaded");
}

int
flm_neuron_index_compare (const FlmNeuronIndex *roster, uint32_t first, uint32_t second)
{
  const int64_t a = flm_neuron_index_neuron (roster, first)->id,
                b = flm_neuron_index_neuron (roster, second)->id;
  return roster->named ? strcmp (roster->names->pdata[first], roster->names->pdata[second])
                       : (a > b) - (a < b);
}
