/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Looking ids up

    Two ids are looked up for each of millions of rows.  A table that holds the id in its slot takes
    one access to memory for that, where GLib's takes three.  */

#include "graph/import/neuron-index.h"

#include "graph/pairs.h"

enum
{
  LEAST_EVIDENCE = 6 /* long ids, to tell that they were rounded */
};

void
flm_neuron_index_start (FlmNeuronIndex *index, bool exact_names)
{
  *index = (FlmNeuronIndex){
    .neurons = g_array_new (FALSE, FALSE, sizeof (FlmNeuron)),
    .exact_names = exact_names,
    .names = g_ptr_array_new_with_free_func (g_free),
    .by_name = g_hash_table_new (g_str_hash, g_str_equal),
    .by_plain_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .slots = g_new0 (FlmNeuronIndexSlot, 2),
    .bits = 1,
  };
}

void
flm_neuron_index_clear (FlmNeuronIndex *index)
{
  g_array_unref (index->neurons);
  g_ptr_array_unref (index->names);
  g_hash_table_unref (index->by_name);
  g_hash_table_unref (index->by_plain_name);
  g_free (index->slots);
}

static size_t
home_slot (const FlmNeuronIndex *index, int64_t id)
{
  return (size_t)(flm_scramble ((uint64_t)id) >> (64 - index->bits));
}

static FlmNeuronIndexSlot *
find_slot (const FlmNeuronIndex *index, int64_t id)
{
  size_t at = home_slot (index, id);
  while (index->slots[at].neuron && index->slots[at].id != id)
    at = (at + 1) & (((size_t)1 << index->bits) - 1);
  return index->slots + at;
}

/** A slot is found by the highest bits of a hash, so slots that are moved in their order land in
    order too, and growing misses no cache.  */

static void
index_neuron (FlmNeuronIndex *index, int64_t id, uint32_t neuron)
{
  const size_t count = (size_t)1 << index->bits;
  if (neuron >= count / 2)
    {
      g_autofree FlmNeuronIndexSlot *old = index->slots;
      index->slots = g_new0 (FlmNeuronIndexSlot, (size_t)1 << ++index->bits);
      for (size_t i = 0; i < count; i++)
        if (old[i].neuron)
          *find_slot (index, old[i].id) = old[i];
    }
  *find_slot (index, id) = (FlmNeuronIndexSlot){ id, neuron + 1 };
}

static bool
add_neuron (FlmNeuronIndex *index, int64_t id, uint32_t *neuron, GError **error)
{
  if (index->neurons->len == FLM_MAX_NEURONS)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "more neurons than the limit of %d; choose some with --where or --ids",
                     FLM_MAX_NEURONS);
  const FlmNeuron added = { .id = id };
  *neuron = index->neurons->len;
  g_array_append_val (index->neurons, added);
  return true;
}

/** The key of a number is its value.  A name is looked up as it is read, and its key is its
    neuron.  */

bool
flm_neuron_index_find (FlmNeuronIndex *index, int64_t key, uint32_t *neuron, GError **error)
{
  *neuron = index->named ? (uint32_t)key : find_slot (index, key)->neuron - 1;
  if (*neuron != FLM_NO_NEURON || index->closed)
    return true;
  if (!add_neuron (index, key, neuron, error))
    return false;
  index_neuron (index, key, *neuron);
  return true;
}

bool
flm_neuron_index_has (const FlmNeuronIndex *index, int64_t number)
{
  g_autofree char *name = g_strdup_printf ("%jd", (intmax_t)number);
  return index->named ? g_hash_table_contains (index->by_name, name)
                      : find_slot (index, number)->neuron != 0;
}

/** CAVE calls its ids @code{pt_root_id}, and keeps their level in the highest of their eight
    bytes.  */

void
flm_neuron_index_sample (FlmNeuronIndex *index, const char *name, const char *cell)
{
  g_autoptr (GString) word = g_string_new (NULL);
  int64_t id = 0;
  index->segments |= strstr (flm_cell_keyword (word, name), "ptroot")
                     || (flm_cell_whole (cell, &id) == FLM_WHOLE_EXACT && id >= INT64_C (1) << 56);
}

bool
flm_neuron_index_is_none (const FlmNeuronIndex *index, const char *cell)
{
  int64_t id = 0;
  if (*cell >= '1' && *cell <= '9')
    return false;
  if (*cell == '0')
    return index->segments && flm_cell_whole (cell, &id) == FLM_WHOLE_EXACT && id == 0;
  return !*cell || (!index->exact_names && flm_cell_is_missing (cell));
}

bool
flm_label_is_total (const char *label)
{
  g_autoptr (GString) word = g_string_new (NULL);
  return flm_cell_find_word (
             "all (all) total totals grandtotal sum sums rowsum rowsums colsum colsums "
             "rowtotal columntotal",
             flm_cell_keyword (word, label))
         >= 0;
}

/* NAME without what typing varies: case, the zeros that pad a number, and the mark between
   words.  */
static char *
plain_name (const char *name)
{
  GString *plain = g_string_new (NULL);
  flm_cell_fold (plain, name);
  char *to = plain->str;
  for (const char *c = g_strdelimit (plain->str, " -_", '.'); *c; c++)
    if (*c != '0' || !g_ascii_isdigit (c[1]) || (to > plain->str && g_ascii_isdigit (to[-1])))
      *to++ = *c;
  *to = '\0';
  return g_string_free (plain, FALSE);
}

static bool
read_name (FlmNeuronIndex *index, const char *cell, uint32_t *neuron, GError **error)
{
  *neuron = GPOINTER_TO_UINT (g_hash_table_lookup (index->by_name, cell)) - 1;
  if (*neuron != FLM_NO_NEURON)
    return true;
  if (!g_utf8_validate (cell, -1, NULL))
    return flm_fail (error, FLM_ERROR_INPUT, "the name '%.60s' is not UTF-8", cell);
  g_autofree char *plain = plain_name (cell);
  const char *twin = g_hash_table_lookup (index->by_plain_name, plain);
  if (twin && !index->exact_names)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "'%.60s' looks like another spelling of '%.60s'; if they are two "
                     "neurons, give --names",
                     cell, twin);
  if (index->closed)
    return true;
  if (!add_neuron (index, 0, neuron, error))
    return false;
  char *name = g_strdup (cell);
  g_ptr_array_add (index->names, name);
  g_hash_table_insert (index->by_name, name, GUINT_TO_POINTER (*neuron + 1));
  g_hash_table_insert (index->by_plain_name, g_steal_pointer (&plain), name);
  return true;
}

/** R writes 100000 as @samp{1e+05}, but only where that is exact and shorter.  A spreadsheet writes
    a capital E, and C keeps six digits, when they round.  */

static bool
is_written_by_r (const char *cell, int64_t id)
{
  const char *exponent = strstr (cell, "e+");
  const int digits = g_snprintf (NULL, 0, "%jd", (intmax_t)id);
  return exponent && exponent - cell <= 6 && digits <= 15 && strlen (cell) < (size_t)digits;
}

bool
flm_neuron_index_parse (FlmNeuronIndex *index, const char *cell, int64_t *key, GError **error)
{
  int64_t id = 0;
  const FlmWhole found = index->exact_names ? FLM_WHOLE_NOT_A_NUMBER : flm_cell_whole (cell, &id);
  if ((found == FLM_WHOLE_PADDED && !is_written_by_r (cell, id)) || found == FLM_WHOLE_FLOATING)
    return flm_fail (
        error, FLM_ERROR_INPUT,
        "the id '%.60s' was rounded by a spreadsheet, or by reading it as floating point, "
        "and has lost digits; use the file as it was downloaded",
        cell);
  if (found == FLM_WHOLE_TOO_LARGE || found == FLM_WHOLE_FRACTION)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "the id '%.60s' is no signed 64-bit integer; if ids are names, give "
                     "--names",
                     cell);
  const bool name = found == FLM_WHOLE_NOT_A_NUMBER;
  if (name && !index->exact_names && !g_hash_table_contains (index->by_name, cell)
      && flm_label_is_total (cell))
    return flm_fail (
        error, FLM_ERROR_INPUT,
        "'%.60s' seems to stand for a sum; delete what it labels, or give --names if it "
        "is a neuron",
        cell);
  if (name ? index->numbered : index->named)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "the id '%.60s' is a %s, but those before it are %ss; if that is meant, "
                     "give --names",
                     cell, name ? "name" : "number", name ? "number" : "name");
  index->named = name;
  index->numbered = !name;
  uint32_t neuron = FLM_NO_NEURON;
  if (name && !read_name (index, cell, &neuron, error))
    return false;
  *key = name ? neuron : id;
  __builtin_prefetch (index->slots + home_slot (index, id));
  if (id >= INT64_C (100000000000000000))
    {
      index->long_ids++;
      index->round_long_ids += id % 100 == 0 || id % 16 == 0;
    }
  return true;
}

bool
flm_neuron_index_read (FlmNeuronIndex *index, const char *cell, uint32_t *neuron, GError **error)
{
  int64_t key = 0;
  return flm_neuron_index_parse (index, cell, &key, error)
         && flm_neuron_index_find (index, key, neuron, error);
}

/** Rounded in decimal, an id of eighteen digits may be saved with zeros for those that it lost;
    held in a double, it comes back as a multiple of 16.  One true id in fourteen looks so too, but
    not every id of a table.  */

bool
flm_neuron_index_end_table (FlmNeuronIndex *index, GError **error)
{
  const bool rounded
      = index->long_ids >= LEAST_EVIDENCE && index->round_long_ids == index->long_ids;
  index->long_ids = index->round_long_ids = 0;
  return !rounded
         || flm_fail (error, FLM_ERROR_INPUT,
                      "every long id is a round number: they were rounded by a spreadsheet, or by "
                      "reading them as floating point; use the file as it was downloaded");
}

int
flm_neuron_index_compare (const FlmNeuronIndex *index, uint32_t first, uint32_t second)
{
  const int64_t a = flm_neuron_index_neuron (index, first)->id,
                b = flm_neuron_index_neuron (index, second)->id;
  return index->named ? strcmp (index->names->pdata[first], index->names->pdata[second])
                      : (a > b) - (a < b);
}

char *
flm_neuron_index_label (const FlmNeuronIndex *index, uint32_t neuron)
{
  return index->named
             ? g_strdup (index->names->pdata[neuron])
             : g_strdup_printf ("%jd", (intmax_t)flm_neuron_index_neuron (index, neuron)->id);
}
