/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing and reading safetensors

    The header gives each tensor's type, shape and range of bytes.  A reader trusts none of these: every
    size is held to the file's own before any memory is taken for it.  */

#include "base/safetensors.h"

#include "base/quote.h"

#define METADATA_KEY "__metadata__"

enum
{
  LENGTH_BYTES = 8
};

static const char *const type_names[]
    = { [FLM_FLOAT32] = "F32", [FLM_FLOAT64] = "F64", [FLM_INT64] = "I64" };

static json_t *
describe (const FlmTensor *tensor, size_t begin)
{
  json_t *shape = json_array ();
  for (uint32_t axis = 0; axis < tensor->shape.rank; axis++)
    json_array_append_new (shape, json_integer ((json_int_t)tensor->shape.extent[axis]));
  return json_pack ("{ss so s[II]}", "dtype", type_names[tensor->type], "shape", shape,
                    "data_offsets", (json_int_t)begin,
                    (json_int_t)begin + (json_int_t)flm_tensor_size (tensor));
}

/** The header is padded with spaces to a multiple of eight bytes, so that a
    reader that maps the file finds the data aligned.  */

GBytes *
flm_safetensors_encode (const FlmTensors *const *lists, const json_t *metadata)
{
  g_autoptr (json_t) header = json_object ();
  if (metadata)
    json_object_set_new (header, METADATA_KEY, json_deep_copy (metadata));
  size_t data_size = 0;
  for (const FlmTensors *const *list = lists; *list; list++)
    for (size_t i = 0; i < (*list)->count; i++)
      {
        const FlmTensor *tensor = (*list)->items[i];
        json_object_set_new (header, tensor->name, describe (tensor, data_size));
        data_size += flm_tensor_size (tensor);
      }

  const uint64_t header_size = (json_dumpb (header, NULL, 0, JSON_COMPACT) + 7) / 8 * 8;
  const size_t size = LENGTH_BYTES + header_size + data_size;
  char *file = g_malloc (size);
  memcpy (file, &header_size, LENGTH_BYTES);
  memset (file + LENGTH_BYTES, ' ', header_size);
  json_dumpb (header, file + LENGTH_BYTES, header_size, JSON_COMPACT);
  char *next = file + LENGTH_BYTES + header_size;
  for (const FlmTensors *const *list = lists; *list; list++)
    for (size_t i = 0; i < (*list)->count; i++)
      next = mempcpy (next, (*list)->items[i]->data, flm_tensor_size ((*list)->items[i]));
  return g_bytes_new_take (file, size);
}

/** Reading checks the whole header before it allocates a tensor, so a file
    cannot ask for more memory than its own size.  */

typedef struct
{
  const char *name;
  FlmElementType type;
  FlmShape shape;
  uint64_t begin, end;
} Entry;

/* The two readers below give what is wrong, or NULL.  */
static const char *
read_shape (const json_t *extents, Entry *entry)
{
  if (!json_is_array (extents) || json_array_size (extents) > FLM_MAX_RANK)
    return "its shape is not a list of at most two extents";
  entry->shape.rank = (uint32_t)json_array_size (extents);
  uint64_t size = flm_element_size (entry->type);
  for (uint32_t axis = 0; axis < entry->shape.rank; axis++)
    {
      const json_t *extent = json_array_get (extents, axis);
      if (!json_is_integer (extent) || json_integer_value (extent) < 0
          || !g_uint64_checked_mul (&size, size, (uint64_t)json_integer_value (extent)))
        return "an extent is not a possible size";
      entry->shape.extent[axis] = (size_t)json_integer_value (extent);
    }
  return size == entry->end - entry->begin ? NULL : "its shape and its offsets disagree";
}

static const char *
read_entry (json_t *description, Entry *entry)
{
  const char *type = NULL;
  json_t *extents = NULL;
  json_int_t begin = 0, end = 0;
  if (json_unpack (description, "{ss so s[II!]}", "dtype", &type, "shape", &extents, "data_offsets",
                   &begin, &end)
      != 0)
    return "it lacks a dtype, a shape or two data_offsets";
  if (begin < 0 || end < begin)
    return "its offsets are out of order";
  entry->begin = (uint64_t)begin;
  entry->end = (uint64_t)end;
  for (entry->type = FLM_FLOAT32; entry->type <= FLM_INT64; entry->type++)
    if (strcmp (type, type_names[entry->type]) == 0)
      return read_shape (extents, entry);
  return "its dtype is not F32, F64 or I64";
}

static int
compare_places (const void *first, const void *second)
{
  const Entry *a = first, *b = second;
  if (a->begin != b->begin)
    return a->begin < b->begin ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

static bool
refuse_tensor (const char *file, const char *tensor, const char *cause, GError **error)
{
  g_autofree char *shown = flm_quote_terminal (tensor, strnlen (tensor, 200));
  return flm_fail (error, FLM_ERROR_INPUT, "%s: tensor '%s': %s", file, shown, cause);
}

static bool
read_entries (json_t *header, size_t data_size, const char *name, GArray *entries, GError **error)
{
  if (json_object_size (header) > FLM_SAFETENSORS_TENSOR_LIMIT)
    return flm_fail (error, FLM_ERROR_LIMIT, "%s: more than %d tensors", name,
                     FLM_SAFETENSORS_TENSOR_LIMIT);
  const char *key;
  json_t *description;
  json_object_foreach (header, key, description)
    {
      Entry entry = { .name = key };
      const char *fault = read_entry (description, &entry);
      if (fault)
        return refuse_tensor (name, key, fault, error);
      g_array_append_val (entries, entry);
    }
  g_array_sort (entries, compare_places);
  uint64_t filled = 0;
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      if (entry->begin != filled)
        return refuse_tensor (name, entry->name, "it does not begin where the last one ends",
                              error);
      filled = entry->end;
    }
  return filled == data_size
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: the header describes %ju bytes, but %zu follow it", name,
                      (uintmax_t)filled, data_size);
}

static bool
read_header (GBytes *file, const char *name, json_t **header, size_t *data_begin, GError **error)
{
  const size_t size = g_bytes_get_size (file);
  uint64_t header_size = 0;
  if (size >= LENGTH_BYTES)
    memcpy (&header_size, g_bytes_get_data (file, NULL), LENGTH_BYTES);
  if (size < LENGTH_BYTES || header_size > size - LENGTH_BYTES)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: cut short, or not a safetensors file", name);
  if (header_size > FLM_SAFETENSORS_HEADER_LIMIT)
    return flm_fail (error, FLM_ERROR_LIMIT, "%s: a header of %ju bytes, but the limit is %d", name,
                     (uintmax_t)header_size, FLM_SAFETENSORS_HEADER_LIMIT);
  g_autoptr (GBytes) text = g_bytes_new_from_bytes (file, LENGTH_BYTES, header_size);
  *data_begin = LENGTH_BYTES + header_size;
  *header = flm_json_parse (text, name, error);
  return *header
         && (json_is_object (*header)
             || flm_fail (error, FLM_ERROR_INPUT, "%s: the header is not a JSON object", name));
}

static bool
take_metadata (json_t *header, const char *name, json_t **metadata, GError **error)
{
  json_t *found = json_object_get (header, METADATA_KEY);
  *metadata = found ? json_incref (found) : json_object ();
  json_object_del (header, METADATA_KEY);
  bool strings = json_is_object (*metadata);
  const char *key;
  json_t *value;
  json_object_foreach (*metadata, key, value)
    strings = strings && json_is_string (value);
  return strings
         || flm_fail (error, FLM_ERROR_INPUT, "%s: " METADATA_KEY " is not an object of strings",
                      name);
}

FlmTensors *
flm_safetensors_decode (GBytes *file, const char *name, json_t **metadata, GError **error)
{
  g_autoptr (json_t) header = NULL;
  g_autoptr (json_t) strings = NULL;
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  size_t data_begin = 0;
  if (!read_header (file, name, &header, &data_begin, error)
      || !take_metadata (header, name, &strings, error)
      || !read_entries (header, g_bytes_get_size (file) - data_begin, name, entries, error))
    return NULL;

  const char *data = (const char *)g_bytes_get_data (file, NULL) + data_begin;
  FlmTensors *tensors = flm_tensors_new ();
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      memcpy (flm_tensors_add (tensors, entry->name, entry->type, entry->shape)->data,
              data + entry->begin, entry->end - entry->begin);
    }
  if (metadata)
    *metadata = g_steal_pointer (&strings);
  return tensors;
}
