/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declaring, drawing and loading parameters

    Starts are drawn in the order of the table, first every @code{built} one and then every
    @code{redone} one.  A load is checked whole before it changes anything.  */

#include "model/parameters.h"

#include "random/pcg64.h"
#include "random/twister.h"

#include <math.h>

void
flm_declare (GArray *table, const char *prefix, const char *suffix, FlmParameter row)
{
  g_snprintf (row.name, sizeof row.name, "%s%s", prefix, suffix);
  g_array_append_val (table, row);
}

void
flm_declare_vocabulary (GArray *table, const FlmModelSpec *spec)
{
  flm_declare (table, "output_bias", "", (FlmParameter){ .shape = { 1, { spec->vocabulary } } });
  flm_declare (table, "embedding", ".weight",
               (FlmParameter){ .shape = { 2, { spec->vocabulary, spec->embedding } },
                               .built = { FLM_START_NORMAL, 1, 0 },
                               .redone = { FLM_START_NORMAL, 0.2, 0 } });
}

void
flm_declare_affine (GArray *table, const char *name, size_t inputs, size_t outputs, FlmStart redone)
{
  const FlmStart built = { FLM_START_UNIFORM, 1 / sqrt ((double)inputs), 0 };
  const FlmStart zero = { .kind = redone.kind ? FLM_START_CONSTANT : FLM_START_UNSET };
  flm_declare (
      table, name, ".weight",
      (FlmParameter){ .shape = { 2, { outputs, inputs } }, .built = built, .redone = redone });
  flm_declare (table, name, ".bias",
               (FlmParameter){ .shape = { 1, { outputs } }, .built = built, .redone = zero });
}

void
flm_declare_norm (GArray *table, const char *name, size_t size)
{
  flm_declare (table, name, ".weight",
               (FlmParameter){ .shape = { 1, { size } }, .built = { FLM_START_CONSTANT, 1, 0 } });
  flm_declare (table, name, ".bias", (FlmParameter){ .shape = { 1, { size } } });
}

guint
flm_parameters_find (const GArray *table, const char *prefix, const char *suffix)
{
  g_autofree char *name = g_strconcat (prefix, suffix, NULL);
  for (guint i = 0; i < table->len; i++)
    if (strcmp (g_array_index (table, FlmParameter, i).name, name) == 0)
      return i;
  g_assert_not_reached ();
}

static bool
freeze (GArray *table, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  for (guint i = 0; i < table->len; i++)
    {
      FlmParameter *row = &g_array_index (table, FlmParameter, i);
      if (strcmp (row->name, name) == 0)
        return row->frozen = true;
      g_string_append_printf (names, "%s%s", i ? ", " : "", row->name);
    }
  return flm_fail (error, FLM_ERROR_INPUT, "cannot freeze '%s': the model's tensors are %s", name,
                   names->str);
}

bool
flm_parameters_freeze (GArray *table, const char *const *names, GError **error)
{
  for (; names && *names; names++)
    if (!freeze (table, *names, error))
      return false;
  for (guint i = 0; i < table->len; i++)
    if (flm_parameter_learns (&g_array_index (table, FlmParameter, i)))
      return true;
  return flm_fail (error, FLM_ERROR_INPUT,
                   "every tensor in use is frozen, so nothing is left to train");
}

static void
start (FlmTensor *tensor, FlmStart how, FlmTwister *twister)
{
  if (how.kind == FLM_START_UNIFORM)
    flm_twister_uniform (twister, tensor->f32, tensor->count, (float)how.value);
  else if (how.kind == FLM_START_NORMAL)
    flm_twister_normal (twister, tensor->f32, tensor->count, (float)how.value);
  else if (how.kind != FLM_START_UNSET)
    {
      const bool spaced = how.kind == FLM_START_SPACED && tensor->count > 1;
      const double step = spaced ? (how.last - how.value) / (double)(tensor->count - 1) : 0;
      for (size_t i = 0; i < tensor->count; i++)
        tensor->f32[i] = (float)(how.value + step * (double)i);
    }
}

/** The shuffle has a generator of its own, so every other tensor starts as it would without it.
    The offset keeps its stream apart from the sampler's, which has the same seed.  */

static void
shuffle (FlmTensor *tensor, uint32_t seed)
{
  FlmPcg64 generator = flm_pcg64_seed (seed + (UINT64_C (1) << 32));
  for (size_t count = tensor->count; count > 1; count--)
    {
      const uint32_t other = flm_pcg64_below (&generator, (uint32_t)count);
      const float last = tensor->f32[count - 1];
      tensor->f32[count - 1] = tensor->f32[other];
      tensor->f32[other] = last;
    }
}

FlmTensors *
flm_parameters_draw (const GArray *table, uint32_t seed, FlmDigest *generator, GError **error)
{
  g_autoptr (FlmTensors) tensors = flm_tensors_new ();
  g_autoptr (FlmTwister) twister = flm_twister_new (seed);
  for (guint i = 0; i < table->len; i++)
    {
      const FlmParameter *row = &g_array_index (table, FlmParameter, i);
      FlmTensor *tensor = flm_tensors_add (tensors, row->name, FLM_FLOAT32, row->shape);
      if (row->redone.kind == FLM_START_NORMAL && tensor->count < FLM_NORMAL_BLOCK)
        {
          g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                       "%s would have %zu entries, but a normal start needs at least %d; "
                       "declare a larger embedding",
                       row->name, tensor->count, FLM_NORMAL_BLOCK);
          return NULL;
        }
      if (row->built.kind == FLM_START_NORMAL && row->redone.kind != FLM_START_UNSET)
        flm_twister_skip_normal (twister, tensor->count);
      else
        start (tensor, row->built, twister);
      if (row->shuffled)
        shuffle (tensor, seed);
    }
  for (guint i = 0; i < table->len; i++)
    start (tensors->items[i], g_array_index (table, FlmParameter, i).redone, twister);
  *generator = flm_twister_digest (twister);
  return g_steal_pointer (&tensors);
}

void
flm_parameters_add_learning (const GArray *table, const char *prefix, FlmTensors *tensors)
{
  for (guint i = 0; i < table->len; i++)
    {
      const FlmParameter *row = &g_array_index (table, FlmParameter, i);
      g_autofree char *name = g_strconcat (prefix, row->name, NULL);
      if (flm_parameter_learns (row))
        flm_tensors_add (tensors, name, FLM_FLOAT32, row->shape);
    }
}

static bool
check_offer (const FlmTensor *wanted, const FlmTensor *offered, GError **error)
{
  if (!offered)
    return flm_fail (error, FLM_ERROR_INPUT, "the tensor %s is missing", wanted->name);
  if (!flm_tensor_same_layout (wanted, offered))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "the tensor %s has another shape or type than the model's", wanted->name);
  for (size_t i = 0; i < offered->count; i++)
    if (!isfinite (offered->f32[i]))
      return flm_fail (error, FLM_ERROR_INPUT, "entry %zu of the tensor %s is not finite", i,
                       wanted->name);
  return true;
}

bool
flm_parameters_load (FlmTensors *tensors, const FlmTensors *source, GError **error)
{
  for (size_t i = 0; i < tensors->count; i++)
    if (!check_offer (tensors->items[i], flm_tensors_find (source, tensors->items[i]->name), error))
      return false;
  for (size_t i = 0; i < tensors->count; i++)
    {
      FlmTensor *tensor = tensors->items[i];
      memmove (tensor->data, flm_tensors_find (source, tensor->name)->data,
               flm_tensor_size (tensor));
    }
  return true;
}
