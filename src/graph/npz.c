/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and writing a graph

    Most annotations have few distinct values, so each is stored as its labels and a label's number
    for each neuron.  A vector of text alone, which is easier to write by hand, is read too.  In the
    name of a member, whatever a zip file might not keep is escaped as in an address.  */

#include "graph/npz.h"

#include "base/arena.h"
#include "base/file.h"
#include "graph/npy.h"
#include "graph/zip.h"

#define ANNOTATION "annotation."
#define LABELS "labels."

enum
{
  EDGE_RULER = 0, /* the arrays that give the two lengths */
  NEURON_RULER = FLM_GRAPH_ARRAYS - 1
};

static FlmGraphArray
layout (uint32_t index)
{
  return flm_graph_array (&(FlmGraph){ 0 }, index);
}

static bool
is_wanted (const char *name)
{
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    if (!strcmp (name, layout (i).name))
      return true;
  return g_str_has_prefix (name, ANNOTATION) || g_str_has_prefix (name, LABELS);
}

static bool
check_length (const char *name, uint32_t count, uint32_t ruler, uint32_t expected, GError **error)
{
  return count == expected
         || flm_fail (error, FLM_ERROR_INPUT, "'%.60s' has %u entries, but '%s' has %u", name,
                      count, layout (ruler).name, expected);
}

static bool
find_vectors (GHashTable *members, FlmNpy *vectors, GError **error)
{
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    if (!flm_npy_vector (members, layout (i).name,
                         layout (i).real ? FLM_NPY_REALS : FLM_NPY_INTEGERS, &vectors[i], error))
      return false;
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const uint32_t ruler = layout (i).per_edge ? EDGE_RULER : NEURON_RULER;
      if (!check_length (layout (i).name, vectors[i].count, ruler, vectors[ruler].count, error))
        return false;
    }
  if (vectors[NEURON_RULER].count > FLM_MAX_NEURONS)
    return flm_fail (error, FLM_ERROR_LIMIT, "more neurons than the limit of %d", FLM_MAX_NEURONS);
  return true;
}

static bool
fail_range (const char *name, size_t index, int64_t value, GError **error)
{
  return flm_fail (error, FLM_ERROR_INPUT, "array '%.60s': entry %zu is %jd, which is out of range",
                   name, index, (intmax_t)value);
}

/** In a graph the 32-bit integers are indices and the others are signed.  */

static bool
convert (const FlmNpy *vector, FlmGraphArray array, GError **error)
{
  const int64_t least = array.width == 1 && vector->kind == 'i' ? INT8_MIN : 0;
  const int64_t most = array.width == 1 ? INT8_MAX : INT32_MAX;
  for (size_t i = 0; array.real && i < vector->count; i++)
    ((float *)array.data)[i] = (float)flm_npy_real (vector, i);
  for (size_t i = 0; !array.real && i < vector->count; i++)
    {
      const int64_t value = flm_npy_integer (vector, i);
      if (array.width == sizeof (int64_t))
        ((int64_t *)array.data)[i] = value;
      else if (value < least || value > most)
        return fail_range (array.name, i, value, error);
      else if (array.width == sizeof (uint32_t))
        ((uint32_t *)array.data)[i] = (uint32_t)value;
      else
        ((int8_t *)array.data)[i] = (int8_t)value;
    }
  return true;
}

static bool
read_texts (GHashTable *members, const char *name, GPtrArray *texts, GError **error)
{
  FlmNpy vector;
  if (!flm_npy_vector (members, name, FLM_NPY_TEXT, &vector, error))
    return false;
  if (vector.count > FLM_MAX_NEURONS)
    return flm_fail (error, FLM_ERROR_LIMIT, "array '%.60s': it is longer than the limit of %d",
                     name, FLM_MAX_NEURONS);
  for (uint32_t i = 0; i < vector.count; i++)
    {
      char *text = flm_npy_text (&vector, i);
      if (!text)
        return flm_fail (error, FLM_ERROR_INPUT, "array '%.60s': entry %u is not Unicode text",
                         name, i);
      g_ptr_array_add (texts, g_strstrip (text));
    }
  return true;
}

static bool
read_annotation (GHashTable *members, const char *member, FlmGraph *graph, GError **error)
{
  const char *escaped = member + strlen (ANNOTATION);
  g_autofree char *name = g_uri_unescape_string (escaped, NULL);
  g_autofree char *labels_member = g_strconcat (LABELS, escaped, NULL);
  if (!name || !g_utf8_validate (name, -1, NULL))
    return flm_fail (error, FLM_ERROR_INPUT, "array '%.60s': its name is not escaped UTF-8",
                     member);
  if (graph->annotations->len == FLM_MAX_ANNOTATIONS)
    return flm_fail (error, FLM_ERROR_LIMIT, "more annotations than the limit of %d",
                     FLM_MAX_ANNOTATIONS);
  const bool coded = g_hash_table_contains (members, labels_member);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  FlmNpy codes = { 0 };
  if (!read_texts (members, coded ? labels_member : member, texts, error)
      || (coded && !flm_npy_vector (members, member, FLM_NPY_INTEGERS, &codes, error))
      || !check_length (member, coded ? codes.count : texts->len, NEURON_RULER, graph->neurons,
                        error))
    return false;
  g_autofree const char **values = g_new (const char *, graph->neurons);
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      const int64_t code = coded ? flm_npy_integer (&codes, i) : i;
      if (code < 0 || code >= texts->len)
        return fail_range (member, i, code, error);
      values[i] = texts->pdata[code];
    }
  flm_graph_annotate (graph, name, values);
  return true;
}

static FlmGraph *
assemble (GBytes *file, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GHashTable) members = flm_zip_read (file, is_wanted, FLM_NPY_LIMIT, names, error);
  FlmNpy vectors[FLM_GRAPH_ARRAYS];
  if (!members || !find_vectors (members, vectors, error))
    return NULL;
  g_autoptr (FlmGraph) graph
      = flm_graph_new (vectors[NEURON_RULER].count, vectors[EDGE_RULER].count, 0);
  for (uint32_t i = 0; i < names->len; i++)
    if (g_str_has_prefix (names->pdata[i], ANNOTATION)
        && !read_annotation (members, names->pdata[i], graph, error))
      return NULL;
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      if (!convert (&vectors[i], flm_graph_array (graph, i), error))
        return NULL;
      g_hash_table_remove (members, layout (i).name);
    }
  for (uint32_t i = 0; i < graph->neurons; i++)
    graph->pools = MAX (graph->pools, MIN (graph->pool[i] + 1, graph->neurons));
  return g_steal_pointer (&graph);
}

FlmGraph *
flm_graph_parse (GBytes *file, const char *name, GError **error)
{
  g_autoptr (FlmGraph) graph = assemble (file, error);
  if (!graph)
    g_prefix_error (error, "%s: ", name);
  return graph && flm_graph_check (graph, name, error) ? g_steal_pointer (&graph) : NULL;
}

FlmGraph *
flm_graph_read (const char *path, GError **error)
{
  g_autoptr (GBytes) file = flm_file_read (path, FLM_GRAPH_FILE_LIMIT, error);
  return file ? flm_graph_parse (file, path, error) : NULL;
}

static FlmZipMember
member_of (FlmGraphArray array)
{
  g_autofree char *type = g_strdup_printf ("%c%c%u", array.width == 1 ? '|' : '<',
                                           array.real ? 'f' : 'i', array.width);
  g_autofree char *shape = g_strdup_printf ("(%u,)", array.count);
  return (FlmZipMember){ array.name, flm_npy_header (type, shape), array.data,
                         (size_t)array.count * array.width };
}

bool
flm_graph_write (const FlmGraph *graph, const char *path, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  FLM_LIST (FlmZipMember) members = { 0 };
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    *FLM_APPEND (&arena, members) = member_of (flm_graph_array (graph, i));
  for (uint32_t i = 0; i < graph->annotations->len; i++)
    {
      const FlmAnnotation *annotation = flm_graph_annotation (graph, i);
      g_autofree char *name = g_uri_escape_string (annotation->name, " ()", FALSE);
      *FLM_APPEND (&arena, members) = member_of ((FlmGraphArray){
          .name = flm_arena_format (&arena, ANNOTATION "%s", name),
          .data = annotation->label_of,
          .width = sizeof *annotation->label_of,
          .count = graph->neurons,
      });
      *FLM_APPEND (&arena, members)
          = (FlmZipMember){ .name = flm_arena_format (&arena, LABELS "%s", name),
                            .header = flm_npy_of_texts (annotation->labels) };
    }
  const bool written = flm_zip_write (path, members.items, members.count, error);
  FLM_EACH (member, members)
    g_string_free (member->header, TRUE);
  return written;
}
