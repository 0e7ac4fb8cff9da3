/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Lists of tensors

    A model has a few dozen tensors, so a list is a plain array and a name is found by a linear search.
    Each tensor is allocated by itself, so that pointers to it last while the list grows.  */

#include "base/tensors.h"

FlmTensors *
flm_tensors_new (void)
{
  return g_new0 (FlmTensors, 1);
}

size_t
flm_shape_count (FlmShape shape)
{
  size_t count = 1;
  for (uint32_t axis = 0; axis < shape.rank; axis++)
    count *= shape.extent[axis];
  return count;
}

size_t
flm_element_size (FlmElementType type)
{
  return type == FLM_FLOAT32 ? 4 : 8;
}

size_t
flm_tensor_size (const FlmTensor *tensor)
{
  return tensor->count * flm_element_size (tensor->type);
}

FlmTensor *
flm_tensors_add (FlmTensors *tensors, const char *name, FlmElementType type, FlmShape shape)
{
  FlmTensor *tensor = g_new (FlmTensor, 1);
  *tensor = (FlmTensor){
    .name = g_strdup (name), .type = type, .shape = shape, .count = flm_shape_count (shape)
  };
  tensor->data = g_aligned_alloc0 (flm_tensor_size (tensor) / 64 + 1, 64, 64);
  tensors->items = g_renew (FlmTensor *, tensors->items, tensors->count + 1);
  tensors->items[tensors->count++] = tensor;
  return tensor;
}

FlmTensor *
flm_tensors_find (const FlmTensors *tensors, const char *name)
{
  for (size_t i = 0; i < tensors->count; i++)
    if (strcmp (tensors->items[i]->name, name) == 0)
      return tensors->items[i];
  return NULL;
}

FlmTensors *
flm_tensors_copy (const FlmTensors *tensors)
{
  FlmTensors *copy = flm_tensors_new ();
  for (size_t i = 0; i < tensors->count; i++)
    {
      const FlmTensor *tensor = tensors->items[i];
      memcpy (flm_tensors_add (copy, tensor->name, tensor->type, tensor->shape)->data, tensor->data,
              flm_tensor_size (tensor));
    }
  return copy;
}

/** Each tensor enters the digest as a line of text, such as
    @samp{input.weight float32 1024 96}, and then its little-endian bytes.  */

FlmDigest
flm_tensors_digest (const FlmTensors *tensors)
{
  static const char *const type_names[]
      = { [FLM_FLOAT32] = "float32", [FLM_FLOAT64] = "float64", [FLM_INT64] = "int64" };
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  g_autoptr (GString) line = g_string_new (NULL);
  for (size_t i = 0; i < tensors->count; i++)
    {
      const FlmTensor *tensor = tensors->items[i];
      g_string_printf (line, "%s %s", tensor->name, type_names[tensor->type]);
      for (uint32_t axis = 0; axis < tensor->shape.rank; axis++)
        g_string_append_printf (line, " %zu", tensor->shape.extent[axis]);
      g_string_append_c (line, '\n');
      flm_hasher_add (hasher, line->str, line->len);
      flm_hasher_add (hasher, tensor->data, flm_tensor_size (tensor));
    }
  return flm_hasher_digest (hasher);
}

bool
flm_tensor_same_layout (const FlmTensor *first, const FlmTensor *second)
{
  return first->type == second->type && first->shape.rank == second->shape.rank
         && memcmp (first->shape.extent, second->shape.extent, first->shape.rank * sizeof (size_t))
                == 0;
}

bool
flm_tensor_equal (const FlmTensor *first, const FlmTensor *second)
{
  return flm_tensor_same_layout (first, second)
         && memcmp (first->data, second->data, flm_tensor_size (first)) == 0;
}

void
flm_tensors_free (FlmTensors *tensors)
{
  if (!tensors)
    return;
  for (size_t i = 0; i < tensors->count; i++)
    {
      g_free (tensors->items[i]->name);
      g_aligned_free (tensors->items[i]->data);
      g_free (tensors->items[i]);
    }
  g_free (tensors->items);
  g_free (tensors);
}
