/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting and interpolating

    A symbol is counted once, with the longest context that it has.  The shorter
    tables then follow from the longer by dropping the oldest symbol, at a cost
    for each distinct n-gram and not for each byte.  In a sorted table the
    followers of a context lie together; an index leads to them.  */

#include "model/ngram.h"

#include "base/elementary.h"
#include "model/ngram-map.h"

#include <math.h>

enum
{
  SYMBOL_BITS = 9,
  SYMBOL_MASK = (1 << SYMBOL_BITS) - 1
};

static const char strength_name[] = "ngram.strength";
static const double strengths[] = { 0.25, 1, 4 };

typedef struct
{
  const FlmNgramSlot *followers; /* keys and counts */
  size_t distinct;
  uint64_t total;
} Context;

typedef struct
{
  GArray *contexts;
  FlmNgramMap index; /* from a context's symbols to its place in CONTEXTS, plus 1 */
} Table;

struct FlmNgram
{
  uint32_t context;
  FlmTensors *tensors;
  double *strength;
  Table tables[FLM_NGRAM_MOST_CONTEXT + 1];
};

/* The latest symbols of a document, as a key.  */
typedef struct
{
  uint64_t symbols;
  uint32_t length;
} History;

static uint64_t
latest (uint64_t symbols, uint32_t length)
{
  return symbols & (((uint64_t)1 << SYMBOL_BITS * length) - 1);
}

static History
extend (History history, uint32_t symbol, uint32_t most)
{
  return (History){ latest (history.symbols << SYMBOL_BITS | symbol, most),
                    MIN (history.length + 1, most) };
}

static History
opening (uint32_t most)
{
  return extend ((History){ 0 }, FLM_NGRAM_OPEN, most);
}

static char *
table_name (uint32_t length)
{
  return g_strdup_printf ("ngram.counts.%u", length);
}

static FlmNgram *
ngram_new (uint32_t context, double strength)
{
  g_assert (context <= FLM_NGRAM_MOST_CONTEXT);
  FlmNgram *model = g_new0 (FlmNgram, 1);
  model->context = context;
  model->tensors = flm_tensors_new ();
  model->strength
      = flm_tensors_add (model->tensors, strength_name, FLM_FLOAT64, (FlmShape){ 0 })->f64;
  *model->strength = strength;
  return model;
}

/* Copies and indexes the sorted ROWS for contexts of LENGTH symbols.  */
static void
add_table (FlmNgram *model, uint32_t length, const FlmNgramSlot *rows, size_t count)
{
  g_autofree char *name = table_name (length);
  FlmTensor *tensor
      = flm_tensors_add (model->tensors, name, FLM_INT64, (FlmShape){ 2, { count, 2 } });
  const FlmNgramSlot *kept = memcpy (tensor->data, rows, flm_tensor_size (tensor));
  Table *table = &model->tables[length];
  *table = (Table){ g_array_new (FALSE, FALSE, sizeof (Context)), flm_ngram_map_new () };
  for (size_t i = 0; i < count;)
    {
      const uint64_t symbols = kept[i].key >> SYMBOL_BITS;
      Context context = { .followers = &kept[i] };
      for (; i < count && kept[i].key >> SYMBOL_BITS == symbols; i++)
        {
          context.distinct++;
          context.total += kept[i].value;
        }
      g_array_append_val (table->contexts, context);
      flm_ngram_map_add (&table->index, symbols, table->contexts->len);
    }
}

static void
count_document (FlmNgramMap *maps, uint32_t context, GBytes *document)
{
  size_t length = 0;
  const uint8_t *bytes = g_bytes_get_data (document, &length);
  History history = opening (context);
  for (size_t i = 0; i <= length; i++)
    {
      const uint32_t symbol = i < length ? bytes[i] : FLM_NGRAM_CLOSE;
      flm_ngram_map_add (&maps[history.length], history.symbols << SYMBOL_BITS | symbol, 1);
      history = extend (history, symbol, context);
    }
}

FlmNgram *
flm_ngram_count (GBytes *const *documents, size_t count, uint32_t context)
{
  FlmNgram *model = ngram_new (context, 1);
  FlmNgramMap maps[FLM_NGRAM_MOST_CONTEXT + 1];
  for (uint32_t length = 0; length <= context; length++)
    maps[length] = flm_ngram_map_new ();
  for (size_t i = 0; i < count; i++)
    count_document (maps, context, documents[i]);
  for (uint32_t length = context + 1; length-- > 0;)
    {
      flm_ngram_map_sort (&maps[length]);
      for (size_t i = 0; length > 0 && i < maps[length].used; i++)
        flm_ngram_map_add (&maps[length - 1], latest (maps[length].slots[i].key, length),
                           maps[length].slots[i].value);
    }
  for (uint32_t length = 0; length <= context; length++)
    {
      add_table (model, length, maps[length].slots, maps[length].used);
      g_free (maps[length].slots);
    }
  return model;
}

/** Loading admits only tables on which the formula gives a distribution: known
    symbols, each once, with positive counts whose sum a double holds exactly.  */

static bool
check_table (const FlmTensor *tensor, const char *name, uint32_t length, GError **error)
{
  if (!tensor || tensor->type != FLM_INT64 || tensor->shape.rank != 2
      || tensor->shape.extent[1] != 2)
    return flm_fail (error, FLM_ERROR_INPUT, "tensor '%s' is missing or no table of counts", name);
  const FlmNgramSlot *rows = tensor->data;
  uint64_t room = (uint64_t)1 << 53;
  for (size_t i = 0; i < tensor->shape.extent[0]; i++)
    {
      const uint64_t key = rows[i].key;
      if (key != latest (key, length + 1) || (key & SYMBOL_MASK) >= FLM_NGRAM_SYMBOLS
          || (i > 0 && key <= rows[i - 1].key))
        return flm_fail (error, FLM_ERROR_INPUT,
                         "tensor '%s', row %zu: the key is out of range or out of order", name, i);
      if (rows[i].value == 0 || rows[i].value > room)
        return flm_fail (error, FLM_ERROR_INPUT, "tensor '%s', row %zu: the count is out of range",
                         name, i);
      room -= rows[i].value;
    }
  return length > 0 || tensor->count > 0
         || flm_fail (error, FLM_ERROR_INPUT, "tensor '%s' holds no counts", name);
}

static bool
check_strength (const FlmTensor *tensor, GError **error)
{
  if (tensor && tensor->type == FLM_FLOAT64 && tensor->shape.rank == 0)
    for (size_t i = 0; i < G_N_ELEMENTS (strengths); i++)
      if (tensor->f64[0] == strengths[i])
        return true;
  return flm_fail (error, FLM_ERROR_INPUT, "tensor '%s' is missing or not 0.25, 1 or 4",
                   strength_name);
}

FlmNgram *
flm_ngram_load (const FlmTensors *source, uint32_t context, GError **error)
{
  const FlmTensor *strength = flm_tensors_find (source, strength_name);
  if (!check_strength (strength, error))
    return NULL;
  g_autoptr (FlmNgram) model = ngram_new (context, strength->f64[0]);
  for (uint32_t length = 0; length <= context; length++)
    {
      g_autofree char *name = table_name (length);
      const FlmTensor *tensor = flm_tensors_find (source, name);
      if (!check_table (tensor, name, length, error))
        return NULL;
      add_table (model, length, tensor->data, tensor->shape.extent[0]);
    }
  return g_steal_pointer (&model);
}

const FlmTensors *
flm_ngram_tensors (const FlmNgram *model)
{
  return model->tensors;
}

void
flm_ngram_free (FlmNgram *model)
{
  if (!model)
    return;
  for (uint32_t length = 0; length <= model->context && model->tables[length].contexts; length++)
    {
      g_array_unref (model->tables[length].contexts);
      g_free (model->tables[length].index.slots);
    }
  flm_tensors_free (model->tensors);
  g_free (model);
}

static double
times_followed (const Context *context, uint32_t symbol)
{
  const FlmNgramSlot *row = context->followers;
  for (size_t left = context->distinct; left > 1; left -= left / 2)
    row += (row[left / 2].key & SYMBOL_MASK) <= symbol ? left / 2 : 0;
  return (row->key & SYMBOL_MASK) == symbol ? (double)row->value : 0;
}

static double
probability (const FlmNgram *model, History history, uint32_t symbol)
{
  const Context *context = &g_array_index (model->tables[0].contexts, Context, 0);
  double p = (times_followed (context, symbol) + 0.1) / ((double)context->total + 25.8);
  for (uint32_t length = 1; length <= history.length; length++)
    {
      const Table *table = &model->tables[length];
      const uint64_t place = flm_ngram_map_get (&table->index, latest (history.symbols, length));
      if (place == 0)
        break; /* every longer context ends in this one */
      context = &g_array_index (table->contexts, Context, place - 1);
      const double prior = *model->strength * (double)context->distinct;
      p = (times_followed (context, symbol) + prior * p) / ((double)context->total + prior);
    }
  return p;
}

double
flm_ngram_score (const FlmNgram *model, const void *bytes, size_t length, double *by_byte)
{
  const uint8_t *text = bytes;
  History history = opening (model->context);
  double nll = 0;
  for (size_t i = 0; i < length; i++)
    {
      const double loss = -flm_log (probability (model, history, text[i]));
      if (by_byte)
        by_byte[i] = loss;
      nll += loss;
      history = extend (history, text[i], model->context);
    }
  return nll;
}

void
flm_ngram_predict (const FlmNgram *model, const void *bytes, size_t length,
                   double probabilities[FLM_NGRAM_SYMBOLS])
{
  const uint8_t *text = bytes;
  History history = opening (model->context);
  for (size_t i = length - MIN (length, model->context); i < length; i++)
    history = extend (history, text[i], model->context);
  for (uint32_t symbol = 0; symbol < FLM_NGRAM_SYMBOLS; symbol++)
    probabilities[symbol] = probability (model, history, symbol);
}

double
flm_ngram_choose_strength (FlmNgram *model, GBytes *const *documents, size_t count, uint64_t quota)
{
  double best = strengths[0], least = INFINITY;
  for (size_t candidate = 0; candidate < G_N_ELEMENTS (strengths); candidate++)
    {
      *model->strength = strengths[candidate];
      double nll = 0;
      for (size_t i = 0; i < count; i++)
        {
          size_t length = 0;
          const void *bytes = g_bytes_get_data (documents[i], &length);
          nll += flm_ngram_score (model, bytes, (size_t)MIN (length, quota / count), NULL);
        }
      if (nll < least)
        {
          least = nll;
          best = strengths[candidate];
        }
    }
  *model->strength = best;
  return best;
}
