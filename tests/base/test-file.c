/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Files, digests and JSON records.  */

#include "base/digest.h"
#include "base/file.h"
#include "support/support.h"

static void
test_digest (void)
{
  /* The example of FIPS 180-2.  */
  const char *abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  g_autofree char *path = flm_test_file ("abc", "abc");
  FlmDigest of_file, parsed;
  g_assert_true (flm_digest_file (path, &of_file, NULL));
  g_assert_true (flm_digest_parse (abc, &parsed) && flm_digest_equal (&of_file, &parsed));
  g_assert_false (flm_digest_parse (abc + 1, &parsed));

  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  flm_hasher_add (hasher, "a", 1);
  const FlmDigest early = flm_hasher_digest (hasher);
  flm_hasher_add (hasher, "bc", 2);
  const FlmDigest late = flm_hasher_digest (hasher);
  g_assert_cmpstr (early.hex, !=, abc);
  g_assert_cmpstr (late.hex, ==, abc);
}

static void
test_refusals (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = flm_test_file ("twice.json", "{\"a\": 1,\n \"a\": 2}");
  g_assert_null (flm_file_read (path, 3, &error));
  flm_test_refused (&error, "the limit is 3");
  g_assert_null (flm_json_read (path, &error));
  flm_test_refused (&error, "twice.json:2: not valid JSON");
  g_assert_null (flm_file_read (g_get_tmp_dir (), SIZE_MAX, &error));
  flm_test_refused (&error, "not a regular file");
}

static void
test_reals_come_back (void)
{
  g_autofree char *path = flm_test_scratch ("real.json");
  g_autoptr (json_t) written = json_pack ("[f, f]", 0.1 + 0.2, 5e-324);
  g_assert_true (flm_json_write (path, written, NULL));
  g_autoptr (json_t) read = flm_json_read (path, NULL);
  g_assert_true (json_equal (written, read));
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/file/digest", test_digest);
  g_test_add_func ("/file/refusals", test_refusals);
  g_test_add_func ("/file/reals-come-back", test_reals_come_back);
  return g_test_run ();
}
