/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/safetensors.h"
#include "support/support.h"

/* A file with HEADER and DATA_SIZE bytes 0, 1, 2...  */
static GBytes *
file_of (const char *header, size_t data_size)
{
  const uint64_t length = strlen (header);
  GByteArray *file = g_byte_array_new ();
  g_byte_array_append (file, (const uint8_t *)&length, sizeof length);
  g_byte_array_append (file, (const uint8_t *)header, (guint)length);
  for (size_t i = 0; i < data_size; i++)
    g_byte_array_append (file, &(uint8_t){ (uint8_t)i }, 1);
  return g_byte_array_free_to_bytes (file);
}

/* Holds base/safetensors.h 1.  */
static void
test_known_bytes (void)
{
  g_autoptr (FlmTensors) first = flm_tensors_new ();
  g_autoptr (FlmTensors) second = flm_tensors_new ();
  flm_tensors_add (first, "b", FLM_INT64, (FlmShape){ 0 })->i64[0] = 0x0706050403020100;
  memcpy (flm_tensors_add (second, "a", FLM_FLOAT32, (FlmShape){ 2, { 1, 2 } })->data,
          "\10\11\12\13\14\15\16\17", 8);
  g_autoptr (json_t) metadata = json_pack ("{ss}", "k", "v");
  g_autoptr (GBytes) file
      = flm_safetensors_encode ((const FlmTensors *[]){ first, second, NULL }, metadata);
  g_autoptr (GBytes) expected
      = file_of ("{\"__metadata__\":{\"k\":\"v\"},"
                 "\"b\":{\"dtype\":\"I64\",\"shape\":[],\"data_offsets\":[0,8]},"
                 "\"a\":{\"dtype\":\"F32\",\"shape\":[1,2],\"data_offsets\":[8,16]}}  ",
                 16);
  g_assert_true (g_bytes_equal (file, expected));
}

static void
test_order_of_bytes (void)
{
  g_autoptr (GBytes) file
      = file_of ("{\"a\":{\"dtype\":\"F32\",\"shape\":[1],\"data_offsets\":[8,12]},"
                 "\"b\":{\"data_offsets\":[0,8],\"shape\":[1,1],\"dtype\":\"I64\"}}",
                 12);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = flm_safetensors_decode (file, "f", &metadata, NULL);
  g_assert_cmpuint (tensors->count, ==, 2);
  g_assert_cmpint (tensors->items[0]->i64[0], ==, 0x0706050403020100);
  g_assert_cmpstr (tensors->items[1]->name, ==, "a");
  g_assert_true (json_is_object (metadata) && json_object_size (metadata) == 0);
}

static FlmTensors *
random_tensors (GRand *random)
{
  FlmTensors *tensors = flm_tensors_new ();
  for (int left = g_rand_int_range (random, 0, 6); left > 0; left--)
    {
      g_autofree char *name = g_strdup_printf ("t\"é%d", left);
      FlmShape shape = { .rank = (uint32_t)g_rand_int_range (random, 0, FLM_MAX_RANK + 1) };
      for (uint32_t axis = 0; axis < shape.rank; axis++)
        shape.extent[axis] = (size_t)g_rand_int_range (random, 0, 5);
      FlmTensor *tensor
          = flm_tensors_add (tensors, name, (FlmElementType)g_rand_int_range (random, 0, 3), shape);
      for (size_t i = 0; i < flm_tensor_size (tensor); i++)
        ((uint8_t *)tensor->data)[i] = (uint8_t)g_rand_int (random);
    }
  return tensors;
}

static void
test_round_trip_and_truncation (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (int trial = 0; trial < 50; trial++)
    {
      g_autoptr (FlmTensors) tensors = random_tensors (random);
      g_autoptr (GBytes) file
          = flm_safetensors_encode ((const FlmTensors *[]){ tensors, NULL }, NULL);
      g_autoptr (FlmTensors) back = flm_safetensors_decode (file, "f", NULL, NULL);
      const FlmDigest before = flm_tensors_digest (tensors), after = flm_tensors_digest (back);
      g_assert_cmpstr (before.hex, ==, after.hex);
      for (size_t size = 0; size < g_bytes_get_size (file); size++)
        {
          g_autoptr (GBytes) part = g_bytes_new (g_bytes_get_data (file, NULL), size);
          g_autoptr (GError) error = NULL;
          g_assert_null (flm_safetensors_decode (part, "f", NULL, &error));
          flm_test_refused (&error, "f: ");
        }
    }
}

#define TENSOR(name, type, shape, offsets)                                                         \
  "\"" name "\":{\"dtype\":\"" type "\",\"shape\":" shape ",\"data_offsets\":" offsets "}"

/* Holds base/safetensors.h 2.  */
static void
test_refusals (void)
{
  static const struct
  {
    const char *header, *cause;
  } cases[] = {
    { "[]", "not a JSON object" },
    { "{", "not valid JSON" },
    { "{}", "describes 0 bytes, but 8 follow" },
    { "{\"__metadata__\":{\"a\":1}}", "not an object of strings" },
    { "{\"__metadata__\":[]}", "not an object of strings" },
    { "{\"a\\u001b\":3}", "tensor 'a\\u001b': it lacks" },
    { "{" TENSOR ("a", "BF16", "[4]", "[0,8]") "}", "dtype" },
    { "{" TENSOR ("a", "F32", "[1,1,2]", "[0,8]") "}", "at most two" },
    { "{" TENSOR ("a", "F32", "[-2]", "[0,8]") "}", "possible size" },
    { "{" TENSOR ("a", "F32", "[2.0]", "[0,8]") "}", "possible size" },
    { "{" TENSOR ("a", "F32", "[4611686018427387906,1]", "[0,8]") "}", "possible size" },
    { "{" TENSOR ("a", "F32", "[3]", "[0,8]") "}", "disagree" },
    { "{" TENSOR ("a", "F32", "[2]", "[8,0]") "}", "out of order" },
    { "{" TENSOR ("a", "F32", "[1]", "[4,8]") "}", "does not begin" },
    { "{" TENSOR ("a", "F64", "[1000000000000]", "[0,8000000000000]") "}", "but 8 follow" },
    { "{" TENSOR ("a", "F32", "[2]", "[0,8]") "," TENSOR ("b", "F32", "[1]", "[4,8]") "}",
      "does not begin" },
    { "{" TENSOR ("a", "F32", "[1]", "[0,4]") "," TENSOR ("a", "F32", "[1]", "[4,8]") "}",
      "duplicate" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) file = file_of (cases[i].header, 8);
      g_autoptr (GError) error = NULL;
      g_assert_null (flm_safetensors_decode (file, "f", NULL, &error));
      flm_test_refused (&error, cases[i].cause);
    }
}

static void
test_limits (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *spaces = g_strnfill (FLM_SAFETENSORS_HEADER_LIMIT + 1, ' ');
  g_autoptr (GBytes) wide = file_of (spaces, 0);
  g_assert_null (flm_safetensors_decode (wide, "f", NULL, &error));
  flm_test_refused (&error, "the limit is");

  g_autoptr (GString) header = g_string_new (NULL);
  for (int i = 0; i <= FLM_SAFETENSORS_TENSOR_LIMIT; i++)
    g_string_append_printf (header, "%c\"%d\":0", i ? ',' : '{', i);
  g_autoptr (GBytes) crowded = file_of (g_string_append_c (header, '}')->str, 0);
  g_assert_null (flm_safetensors_decode (crowded, "f", NULL, &error));
  flm_test_refused (&error, "more than 16384 tensors");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/safetensors/known-bytes", test_known_bytes);
  g_test_add_func ("/safetensors/order-of-bytes", test_order_of_bytes);
  g_test_add_func ("/safetensors/round-trip-and-truncation", test_round_trip_and_truncation);
  g_test_add_func ("/safetensors/refusals", test_refusals);
  g_test_add_func ("/safetensors/limits", test_limits);
  return g_test_run ();
}
