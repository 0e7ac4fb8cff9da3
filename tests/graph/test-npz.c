/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/file.h"
#include "graph/npz.h"
#include "graph/synthetic.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>

/* A member as NumPy writes it; a NULL type leaves it out.  */
typedef struct
{
  const char *name, *type, *shape;
  size_t count;
  double values[4];
} Member;

/* Three neurons with edges 1 -> 2 and 0 -> 1, out of order, in every width.  */
static const Member sample[] = {
  { "row.npy", "<u2", "(2,)", 2, { 2, 1 } },
  { "col.npy", ">i8", "(2,)", 2, { 1, 0 } },
  { "notes.npy", "<U1", "(1, 1)", 1, { 65 } },
  { "weight.npy", "<f4", "(2,)", 2, { -0.5, 1 } },
  { "contacts.npy", "<u4", "(2,)", 2, { 4e9, 7 } },
  { "body_ids.npy", "<i8", "(3,)", 3, { 0x1p60, -5, 9 } },
  { "source_sign.npy", ">i2", "(3,)", 3, { 1, -1, 0 } },
  { "pool.npy", "|u1", "(3,)", 3, { 1, 0, 1 } },
};

static void
add_member (struct archive *zip, const Member *member)
{
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\0\0", 10);
  g_string_append_printf (file, "{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n",
                          member->type, member->shape);
  file->str[8] = (char)(file->len - 10);
  const size_t width = (size_t)(member->type[2] - '0');
  for (size_t i = 0; i < member->count; i++)
    {
      union
      {
        int64_t integer;
        float narrow;
        double wide;
        char bytes[8];
      } value = { .wide = member->values[i] };
      if (member->type[1] != 'f')
        value.integer = (int64_t)member->values[i];
      else if (width == 4)
        value.narrow = (float)member->values[i];
      for (size_t k = 0; k < width; k++)
        g_string_append_c (file, value.bytes[member->type[0] == '>' ? width - 1 - k : k]);
    }
  struct archive_entry *entry = archive_entry_new ();
  archive_entry_set_pathname (entry, member->name);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  g_assert_cmpint (archive_write_header (zip, entry), ==, ARCHIVE_OK);
  g_assert_cmpint (archive_write_data (zip, file->str, file->len), ==, (ssize_t)file->len);
  archive_entry_free (entry);
}

static FlmGraph *
parse_sample (const Member *change, GError **error)
{
  static char buffer[1 << 16];
  size_t size = 0;
  struct archive *zip = archive_write_new ();
  archive_write_set_format_zip (zip);
  archive_write_open_memory (zip, buffer, sizeof buffer, &size);
  for (size_t i = 0; i < G_N_ELEMENTS (sample); i++)
    {
      const Member *member = change && !strcmp (change->name, sample[i].name) ? change : &sample[i];
      if (member->type)
        add_member (zip, member);
    }
  archive_write_free (zip);
  g_autoptr (GBytes) file = g_bytes_new (buffer, size);
  return flm_graph_parse (file, "g.npz", error);
}

/* Holds graph/graph.h 5.  */
static void
test_any_width (void)
{
  const Member doubles = { "weight.npy", ">f8", "(2,)", 2, { -0.5, 1 } };
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmGraph) graph = parse_sample (i ? &doubles : NULL, &error);
      g_assert_no_error (error);
      g_assert_true (graph->neurons == 3 && graph->edges == 2 && graph->pools == 2);
      g_assert_true (graph->row[0] == 2 && graph->col[0] == 1 && graph->weight[0] == -0.5F);
      g_assert_true (graph->contacts[0] == 4000000000 && graph->contacts[1] == 7);
      g_assert_true (graph->body_ids[0] == INT64_C (1) << 60 && graph->body_ids[1] == -5);
      g_assert_true (graph->source_sign[1] == -1 && graph->pool[2] == 1);
    }
}

/* Holds graph/graph.h 1, 2, 3, 4.  */
static void
test_refusals (void)
{
  const struct
  {
    Member change;
    const char *message;
  } cases[] = {
    { { .name = "pool.npy" }, "g.npz: the array 'pool' is missing" },
    { { "col.npy", "<i4", "(1,)", 1, { 0 } }, "'col' has 1 entries, but 'row' has 2" },
    { { "col.npy", "<i4", "(2, 1)", 2, { 1, 0 } }, "array 'col': it does not have exactly one" },
    { { "col.npy", "<i4", "(3,)", 2, { 1, 0 } }, "holds 8 bytes, but its shape needs 12" },
    { { "col.npy", "<i4", "(99999999999999999999999,)", 0, { 0 } }, "longer than the limit" },
    { { "col.npy", "<f4", "(2,)", 2, { 1, 0 } }, "it must hold integers" },
    { { "col.npy", "|O8", "(2,)", 2, { 1, 0 } }, "its type is not" },
    { { "col.npy", "<i4", "(2,)", 2, { 1, -1 } }, "entry 1 is -1" },
    { { "col.npy", "<i8", "(2,)", 2, { 0x1p32 + 1, 0 } }, "entry 0 is 4294967297" },
    { { "col.npy", "<i4", "(2,)", 2, { 3, 0 } }, "col[0] is 3" },
    { { "row.npy", "<i4", "(2,)", 2, { 2, 3 } }, "row[1] is 3" },
    { { "weight.npy", "<i4", "(2,)", 2, { -1, 1 } }, "must hold floating-point" },
    { { "weight.npy", "<f4", "(2,)", 2, { -1, NAN } }, "weight[1] is not a finite" },
    { { "weight.npy", "<f4", "(2,)", 2, { 1, 1 } }, "has source_sign -1" },
    { { "contacts.npy", "<i4", "(2,)", 2, { 1, -1 } }, "contacts[1] is negative" },
    { { "body_ids.npy", "<i4", "(3,)", 3, { 4, 5, 4 } }, "repeats the id 4" },
    { { "source_sign.npy", "<i4", "(3,)", 3, { 1, -1, 2 } }, "source_sign[2] is 2" },
    { { "source_sign.npy", "<i4", "(3,)", 3, { 257, -1, 0 } }, "entry 0 is 257" },
    { { "pool.npy", "<i4", "(3,)", 3, { 0, 2, 2 } }, "no neuron is in pool 1" },
    { { "pool.npy", "<i4", "(3,)", 3, { 0, 1, 2e9 } }, "pool[2] is 2000000000" },
  };
  g_autoptr (GError) error = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_null (parse_sample (&cases[i].change, &error));
      flm_test_refused (&error, cases[i].message);
    }
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (2, 4, 1, 1, NULL);
  graph->row[3] = 0;
  g_assert_false (flm_graph_check (graph, "g", &error));
  flm_test_refused (&error, "edge 3 repeats an edge from neuron 1 to 0");
}

static void
assert_same (const FlmGraph *first, const FlmGraph *second)
{
  g_assert_cmpuint (first->pools, ==, second->pools);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const FlmGraphArray a = flm_graph_array (first, i), b = flm_graph_array (second, i);
      g_assert_cmpuint (a.count, ==, b.count);
      g_assert_true (a.count == 0 || memcmp (a.data, b.data, a.count * a.width) == 0);
    }
}

static GBytes *
encode (const FlmGraph *graph)
{
  g_autofree char *path = flm_test_scratch ("graph.npz");
  g_assert_true (flm_graph_write (graph, path, NULL));
  return flm_file_read (path, SIZE_MAX, NULL);
}

static void
test_round_trip (void)
{
  const uint32_t sizes[][3] = { { 1, 0, 1 }, { 1, 1, 1 }, { 7, 49, 7 }, { 301, 9001, 17 } };
  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (FlmGraph) graph
          = flm_graph_synthesize (sizes[i][0], sizes[i][1], sizes[i][2], i, NULL);
      g_autoptr (GBytes) file = encode (graph);
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmGraph) again = flm_graph_parse (file, "g", &error);
      g_assert_no_error (error);
      assert_same (graph, again);
    }
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_graph_synthesize (3, 10, 1, 0, &error));
  flm_test_refused (&error, "3 neurons cannot have 10 edges");
  g_assert_null (flm_graph_synthesize (3, 1, 4, 0, &error));
  flm_test_refused (&error, "3 neurons cannot fill 4 pools");
}

/* The digest is of the file that release 1.0 wrote with libarchive 3.6.
   Holds graph/zip.h 1.  */
static void
test_bytes (void)
{
  g_autoptr (FlmGraph) graph = flm_graph_new (2, 1, 2);
  graph->row[0] = graph->pool[1] = 1;
  graph->weight[0] = 1;
  graph->contacts[0] = 3;
  graph->body_ids[0] = 1;
  graph->source_sign[0] = graph->source_sign[1] = 1;
  graph->body_ids[1] = 2;
  g_autoptr (GBytes) file = encode (graph);
  const FlmDigest digest = flm_digest_of (file);
  g_assert_cmpstr (digest.hex, ==,
                   "5ac9120073aec65896361b437fee51b65982867b6234412070e80d18f0d5ad0e");
}

/* A changed byte either does not matter or is noticed; a cut file is always noticed.  */
static void
test_damage (void)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (20, 100, 4, 1, NULL);
  g_autoptr (GBytes) file = encode (graph);
  const size_t size = g_bytes_get_size (file);
  FlmPcg64 generator = flm_pcg64_seed (2);
  for (int trial = 0; trial < 400; trial++)
    {
      const uint32_t place = trial ? flm_pcg64_below (&generator, (uint32_t)size) : 0;
      uint8_t *bytes = g_memdup2 (g_bytes_get_data (file, NULL), size);
      bytes[place] ^= (uint8_t)(1 << trial % 8);
      g_autoptr (GBytes) changed = g_bytes_new_take (bytes, size);
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmGraph) read = flm_graph_parse (changed, "g", &error);
      g_assert_true (!read != !error);
      if (read)
        assert_same (graph, read);
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (file, 0, place);
      g_assert_null (flm_graph_parse (cut, "g", NULL));
    }
}

static void
test_digests (void)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (33, 200, 5, 7, NULL);
  const FlmDigest wiring = flm_graph_wiring_digest (graph), pools = flm_graph_pools_digest (graph);
  /* Stored studies name their graphs so: neither the generator nor the digest may change.  */
  g_assert_cmpstr (wiring.hex, ==,
                   "539e2bf63f1e8b5433d9295235fb4ae9c9abb418fadfac9cd9d23dc96d82b28a");
  g_assert_cmpstr (pools.hex, ==,
                   "b7cc88232fe1366efb7f48f770f81a380a4642172f408e819a417dde11899ab6");
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      g_autoptr (FlmGraph) copy = flm_graph_copy (graph);
      const FlmGraphArray array = flm_graph_array (copy, i);
      ((uint8_t *)array.data)[array.count * array.width - 1] ^= 1;
      const FlmDigest new_wiring = flm_graph_wiring_digest (copy);
      const FlmDigest new_pools = flm_graph_pools_digest (copy);
      g_assert_cmpint (flm_digest_equal (&wiring, &new_wiring), ==, array.data == copy->pool);
      g_assert_cmpint (flm_digest_equal (&pools, &new_pools), ==, array.data != copy->pool);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/npz/any-width", test_any_width);
  g_test_add_func ("/npz/refusals", test_refusals);
  g_test_add_func ("/npz/round-trip", test_round_trip);
  g_test_add_func ("/npz/bytes", test_bytes);
  g_test_add_func ("/npz/damage", test_damage);
  g_test_add_func ("/npz/digests", test_digests);
  return g_test_run ();
}
