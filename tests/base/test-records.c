/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Properties of the JSON writer, the comparison, typed records and arenas, on seeded random values.  */

#include "base/json-compare.h"
#include "base/record.h"
#include "support/support.h"

#include <math.h>

enum
{
  ROUNDS = 300
};

static GRand *generator;

static uint32_t
below (uint32_t bound)
{
  return (uint32_t)g_rand_int_range (generator, 0, (int32_t)bound);
}

static uint64_t
random_bits (void)
{
  const uint64_t high = g_rand_int (generator);
  return high << 32 | g_rand_int (generator);
}

static double
random_real (void)
{
  const union
  {
    uint64_t bits;
    double real;
  } drawn = { random_bits () };
  return isfinite (drawn.real) && below (2) ? drawn.real : below (100) / 8.0;
}

static const char *
random_text (FlmArena *arena)
{
  GString *text = g_string_new (NULL);
  for (uint32_t left = below (6); left > 0; left--)
    g_string_append_unichar (text, 1 + below (below (4) ? 0x7f : 0xd000));
  return flm_arena_take (arena, g_string_free (text, FALSE));
}

static json_t *
random_json (FlmArena *arena, uint32_t depth, bool reals)
{
  switch (below (depth > 0 ? 9 : 5))
    {
    case 0:
      return json_null ();
    case 1:
      return json_boolean (below (2));
    case 2:
      return json_integer ((json_int_t)random_bits ());
    case 3:
      return json_string (random_text (arena));
    case 4:
      return reals ? json_real (random_real ()) : json_integer (below (9));
    default:
      break;
    }
  json_t *value = below (2) ? json_array () : json_object ();
  for (uint32_t left = below (5); left > 0; left--)
    {
      json_t *member = random_json (arena, depth - 1, reals);
      if (json_is_array (value))
        json_array_append_new (value, member);
      else
        json_object_set_new (value, random_text (arena), member);
    }
  return value;
}

/* As release 1.0 wrote them, with Jansson 2.14.  */
static void
test_known_reals (void)
{
  g_autoptr (json_t) reals
      = json_pack ("[ffffffffff]", 0.1, 0.002, 1e-8, 1e-5, 3.0, -0.0, 1e16, 1e17, 1e100, 5e-324);
  g_autofree char *text = flm_json_compact (reals);
  g_assert_cmpstr (text, ==,
                   "[0.10000000000000001,0.002,1e-8,1.0000000000000001e-5,3.0,-0.0,"
                   "10000000000000000.0,1e17,1e100,4.9406564584124654e-324]");
}

/* Later releases of Jansson print reals otherwise.  */
static void
test_writer (void)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      g_auto (FlmArena) arena = { 0 };
      const bool as_jansson = round % 2;
      g_autoptr (json_t) value
          = random_json (&arena, 4, !as_jansson || jansson_version_cmp (2, 14, 0) == 0);
      g_autofree char *indented = flm_json_format (value), *compact = flm_json_compact (value);
      g_autoptr (json_t) back = json_loads (indented, JSON_DECODE_ANY, NULL);
      g_assert_true (json_equal (value, back));
      if (!as_jansson)
        continue;
      g_assert_cmpstr (
          g_strchomp (indented), ==,
          flm_arena_take (&arena, json_dumps (value, JSON_ENCODE_ANY | JSON_INDENT (1))));
      g_assert_cmpstr (compact, ==,
                       flm_arena_take (&arena, json_dumps (value, JSON_ENCODE_ANY | JSON_COMPACT)));
    }
}

static void
count_difference (const FlmJsonLeaf *leaf, void *count)
{
  *(uint32_t *)count += !leaf->agrees;
}

static uint32_t
differences (FlmJsonComparison how, json_t *expected, json_t *found)
{
  uint32_t count = 0;
  how.visit = count_difference;
  how.data = &count;
  const bool agrees = flm_json_compare (&how, "", expected, found);
  g_assert_cmpint (agrees, ==, count == 0);
  return count;
}

/* Makes one change somewhere in the array or object VALUE.  */
static void
change (json_t *value)
{
  void *first = json_object_iter (value);
  const size_t size = json_array_size (value), index = size ? below ((uint32_t)size) : 0;
  json_t *member = first ? json_object_iter_value (first) : json_array_get (value, index);
  json_t *other = json_string ("longer than any random text");
  if ((json_is_array (member) || json_is_object (member)) && below (4))
    change (member);
  else if (first && below (2))
    json_object_iter_set (value, first, other);
  else if (first && below (2))
    json_object_del (value, json_object_iter_key (first));
  else if (json_is_object (value))
    json_object_set (value, json_string_value (other), other);
  else if (member && below (2))
    json_array_set (value, index, other);
  else
    json_array_append (value, other);
  json_decref (other);
}

static void
test_one_difference (void)
{
  const FlmJsonComparison exact = { 0 };
  for (int round = 0; round < ROUNDS; round++)
    {
      g_auto (FlmArena) arena = { 0 };
      g_autoptr (json_t) value = json_pack ("[o]", random_json (&arena, 4, true));
      g_autoptr (json_t) copy = json_deep_copy (value);
      g_assert_cmpuint (differences (exact, value, copy), ==, 0);
      change (copy);
      g_assert_cmpuint (differences (exact, value, copy), ==, 1);
      g_assert_cmpuint (differences (exact, copy, value), ==, 1);
    }
}

static void
test_allowances (void)
{
  static const struct
  {
    const char *expected, *found;
    FlmJsonComparison how;
    uint32_t differences;
  } cases[] = {
    { "[100.0, 0.0]", "[100.9, 0.09]", { .tolerance = { 0.01, 0.1 } }, 0 },
    { "[100.0, 0.0]", "[101.1, 0.11]", { .tolerance = { 0.01, 0.1 } }, 2 },
    { "[100]", "[101]", { .tolerance = { 1, 1 } }, 1 },
    { "{\"a\": {}}", "{\"a\": {}, \"b\": 1}", { .allows_extras = true }, 0 },
    { "{\"a\": {}}", "{\"a\": {\"b\": 1}}", { .allows_extras = true }, 1 },
    { "[{}]", "[{\"b\": 1}]", { .allows_extras = true }, 1 },
    { "{\"no_test\": \"few\"}", "{\"no_test\": \"too few\"}", { .allows_extras = false }, 0 },
    { "{\"no_test\": \"few\"}", "{\"no_test\": null}", { .allows_extras = false }, 1 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (json_t) expected = json_loads (cases[i].expected, 0, NULL);
      g_autoptr (json_t) found = json_loads (cases[i].found, 0, NULL);
      g_assert_cmpuint (differences (cases[i].how, expected, found), ==, cases[i].differences);
    }
}

/* clang-format off */
FLM_RECORD (Inner,
  (uint32_t, number, ONE),
  (FlmString, text, OPTIONAL))

FLM_RECORD (Outer,
  (Inner, flat, FLAT),
  (bool, flag, ONE),
  (FlmCount, count, NULLABLE),
  (double, real, OPTIONAL),
  (FlmDigest, digest, ONE),
  (Inner, inner, NULLABLE),
  (Inner, inners, LIST),
  (double, reals, OPTIONAL_LIST),
  (uint64_t, map, MAP))
/* clang-format on */

static Inner
random_inner (FlmArena *arena)
{
  return (Inner){ g_rand_int (generator) | 1, below (2) ? random_text (arena) : NULL };
}

static Outer
random_outer (FlmArena *arena)
{
  Outer outer = { .flat = random_inner (arena),
                  .flag = below (2),
                  .count = below (2) ? (FlmCount)(random_bits () >> 1) : -1,
                  .real = below (2) ? random_real () : NAN,
                  .digest = flm_digest_bytes (arena, sizeof *arena),
                  .inner = below (2) ? random_inner (arena) : (Inner){ 0 },
                  .map = flm_arena_take_json (arena, json_pack ("{si}", "key", below (9))) };
  for (uint32_t left = below (20); left > 0; left--)
    *FLM_APPEND (arena, outer.inners) = random_inner (arena);
  for (uint32_t left = below (3); left > 0; left--)
    *FLM_APPEND (arena, outer.reals) = random_real ();
  return outer;
}

static void
assert_same_inner (Inner first, Inner second)
{
  g_assert_cmpuint (first.number, ==, second.number);
  g_assert_cmpstr (first.text, ==, second.text);
}

static void
test_round_trip (void)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      g_auto (FlmArena) arena = { 0 };
      const Outer outer = random_outer (&arena);
      g_autoptr (json_t) written = flm_record_to_json (FLM_SCHEMA (Outer), &outer);
      g_autofree char *text = flm_json_format (written);
      g_autoptr (json_t) parsed = json_loads (text, 0, NULL);
      Outer back;
      g_assert_true (flm_record_from_json (FLM_SCHEMA (Outer), parsed, "", &arena, &back, NULL));
      assert_same_inner (outer.flat, back.flat);
      assert_same_inner (outer.inner, back.inner);
      g_assert_true (outer.flag == back.flag && outer.count == back.count
                     && (isnan (outer.real) ? isnan (back.real) : outer.real == back.real)
                     && flm_digest_equal (&outer.digest, &back.digest)
                     && json_equal (outer.map, back.map) && outer.inners.count == back.inners.count
                     && outer.reals.count == back.reals.count);
      for (size_t i = 0; i < outer.inners.count; i++)
        assert_same_inner (outer.inners.items[i], back.inners.items[i]);
      for (size_t i = 0; i < outer.reals.count; i++)
        g_assert_cmpfloat (outer.reals.items[i], ==, back.reals.items[i]);
    }
}

/* A value of another type is refused by its path, in whatever form its member has.  */
static void
test_wrong_types (void)
{
  static const char *const cases[][2] = {
    { "{\"number\": 4294967296}", "file: number is no count" },
    { "{\"number\": null}", "file: number is no count" },
    { "{\"text\": 1}", "file: text is no text" },
    { "{\"flag\": 1}", "file: flag is no flag" },
    { "{\"count\": -1}", "file: count is no count" },
    { "{\"real\": \"1\"}", "file: real is no number" },
    { "{\"digest\": \"00\"}", "file: digest is no digest" },
    { "{\"inner\": {}}", "file: inner.number is missing" },
    { "{\"inners\": [{\"number\": 1}, []]}", "file: inners[1] is no object" },
    { "{\"reals\": {}}", "file: reals is no list" },
    { "{\"map\": {\"key\": 1.5}}", "file: map.key is no count" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (FlmArena) arena = { 0 };
      Outer outer = random_outer (&arena);
      g_autoptr (json_t) value = flm_record_to_json (FLM_SCHEMA (Outer), &outer);
      json_object_update_new (value, json_loads (cases[i][0], 0, NULL));
      GError *error = NULL;
      g_assert_false (
          flm_record_from_json (FLM_SCHEMA (Outer), value, "file", &arena, &outer, &error));
      flm_test_refused (&error, cases[i][1]);
    }
}

static void
test_arena (void)
{
  g_autoptr (json_t) value = json_object ();
  FlmArena arena = { 0 };
  flm_arena_take_json (&arena, json_incref (value));
  g_assert_null (flm_arena_take_json (&arena, NULL));
  uint64_tList list = { 0 };
  const uint64_t *addresses[1000];
  for (size_t i = 0; i < G_N_ELEMENTS (addresses); i++)
    {
      uint64_t *item = FLM_APPEND (&arena, list);
      g_assert_cmpuint (*item, ==, 0);
      *item = i + 1;
      addresses[i] = item;
    }
  size_t seen = 0;
  FLM_EACH (item, list)
    {
      g_assert_cmpuint (*addresses[seen], ==, seen + 1);
      g_assert_cmpuint (*item, ==, ++seen);
    }
  g_assert_cmpuint (seen, ==, G_N_ELEMENTS (addresses));
  flm_arena_clear (&arena);
  g_assert_cmpuint (value->refcount, ==, 1);
  g_assert_cmpstr (flm_arena_format (&arena, "%s", "used again"), ==, "used again");
  flm_arena_clear (&arena);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  generator = g_rand_new_with_seed (1);
  g_test_add_func ("/json/known-reals", test_known_reals);
  g_test_add_func ("/json/writer", test_writer);
  g_test_add_func ("/compare/one-difference", test_one_difference);
  g_test_add_func ("/compare/allowances", test_allowances);
  g_test_add_func ("/record/round-trip", test_round_trip);
  g_test_add_func ("/record/wrong-types", test_wrong_types);
  g_test_add_func ("/arena/lists", test_arena);
  return g_test_run ();
}
