/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/file.h"
#include "base/stream.h"
#include "prepare/fetch.h"
#include "store/input.h"
#include "support/packing.h"
#include "support/server.h"
#include "support/support.h"

static const char declared[]
    = "name: fetched\n"
      "corpus:\n"
      "  name: words\n"
      "  format: text\n"
      "  train: {path: a.txt, member: a, sha256: %A, url: '%/gone', mirrors: ['%/zip']PIN}\n"
      "  validation: {path: b.txt, member: b, sha256: %B, url: '%/gone', mirrors: ['%/zip']PIN}\n"
      "  test: {path: c.txt, sha256: %C, url: '%/c', note: Ask the library.}\n"
      "tokenizer: {vocabulary: 300}\n"
      "conditions: {counts: {architecture: ngram}}\n"
      "seeds: [1]\n";

typedef struct
{
  FlmTestServer *server;
  char *folder;
  GBytes *archive;
} Fixture;

static char *
digest_of (const char *text)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
}

static void
declare (const Fixture *fixture, const char *pin)
{
  g_autoptr (GString) text = g_string_new (declared);
  const char *const marks[][2] = { { "%A", "text a" }, { "%B", "text b" }, { "%C", "text c" } };
  for (size_t i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      g_autofree char *digest = digest_of (marks[i][1]);
      g_string_replace (text, marks[i][0], digest, 0);
    }
  g_autofree char *server = flm_test_server_url (fixture->server, "");
  g_string_replace (text, "%", server, 0);
  g_string_replace (text, "PIN", pin, 0);
  g_free (flm_test_file ("here/study/study.yaml", text->str));
}

static void
set_up (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  fixture->server = flm_test_server_new ();
  fixture->folder = flm_test_scratch ("here/study");
  g_assert_true (flm_folder_make (fixture->folder, NULL));
  g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                                         (const char *[]){ "a", "b", NULL }, "text ");
  fixture->archive = flm_file_read (path, SIZE_MAX, NULL);
  declare (fixture, "");
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *here = flm_test_scratch ("here");
  g_assert_true (flm_folder_remove (here, NULL));
  flm_test_server_free (fixture->server);
  g_bytes_unref (fixture->archive);
  g_free (fixture->folder);
}

static void
assert_at_hand (const Fixture *fixture, uint32_t requests)
{
  g_autoptr (GError) error = NULL;
  flm_study_fetch (fixture->folder, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (flm_test_server_requests (fixture->server), ==, requests);
  g_autoptr (FlmDeclaration) declaration = flm_declaration_read (fixture->folder, NULL);
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_auto (FlmResolved) file = { 0 };
      g_assert_true (flm_input_resolve (fixture->folder, declaration->inputs[split], &file, NULL));
      g_autoptr (GBytes) bytes = flm_stream_read_all (file.path, file.member, 99, NULL);
      g_autofree char *expected = g_strdup_printf ("text %c", 'a' + split);
      g_assert_cmpstr (g_bytes_get_data (bytes, NULL), ==, expected);
    }
}

static void
assert_refused (const Fixture *fixture, const char *part)
{
  GError *error = NULL;
  g_assert_false (flm_study_fetch (fixture->folder, NULL, &error));
  flm_test_refused (&error, part);
}

static void
test_placed_by_hand (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *whole = flm_test_scratch ("here/study/b.txt");
  g_assert_true (flm_file_write (whole, g_bytes_get_data (fixture->archive, NULL),
                                 g_bytes_get_size (fixture->archive), NULL));
  g_free (flm_test_file ("here/study/a.txt", "text a"));
  g_autofree char *mine = flm_test_file ("here/study/c.txt", "mine");
  assert_refused (fixture, "c.txt: has SHA-256 ");
  g_autofree char *kept = NULL;
  g_assert_true (g_file_get_contents (mine, &kept, NULL, NULL));
  g_assert_cmpstr (kept, ==, "mine");
  g_free (flm_test_file ("here/study/c.txt", "text c"));
  assert_at_hand (fixture, 0);
}

static void
test_advice (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *first = g_strdup_printf ("its member a at %s/a.txt\n", fixture->folder);
  g_autofree char *last = g_strdup_printf ("put it at %s/c.txt\n  Ask the", fixture->folder);
  assert_refused (fixture, first);
  assert_refused (fixture, "corpus.validation: needs the same download as corpus.train");
  assert_refused (fixture, last);

  const uint32_t requests = flm_test_server_requests (fixture->server);
  g_autoptr (FlmDeclaration) declaration = flm_declaration_read (fixture->folder, NULL);
  g_auto (FlmResolved) file = { 0 };
  GError *error = NULL;
  g_assert_false (flm_input_is_present (fixture->folder, declaration->inputs[0]));
  g_assert_false (flm_input_resolve (fixture->folder, declaration->inputs[0], &file, &error));
  flm_test_refused (&error, "'flm-study fetch' downloads it");
  g_assert_cmpuint (flm_test_server_requests (fixture->server), ==, requests);
}

static void
test_folder (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *folder = flm_test_scratch ("here/study/texts");
  g_assert_true (flm_folder_make (folder, NULL));
  g_free (flm_test_file ("here/study/texts/one", "1"));
  g_free (flm_test_file ("here/study/texts/.hidden", "2"));
  g_autofree char *inner = digest_of ("1");
  g_autofree char *listing = g_strconcat (inner, "  one\n", NULL);
  g_autofree char *expected = digest_of (listing);
  g_auto (FlmResolved) file = { 0 };
  g_assert_true (flm_input_resolve (fixture->folder, &(FlmInput){ .path = "texts" }, &file, NULL));
  g_assert_cmpstr (file.digest.hex, ==, expected);
}

#ifdef HAVE_LIBCURL

static void
offer (const Fixture *fixture)
{
  flm_test_server_offer (fixture->server, "/zip", g_bytes_get_data (fixture->archive, NULL),
                         g_bytes_get_size (fixture->archive));
  flm_test_server_offer (fixture->server, "/c", "text c", 6);
}

static void
test_cache (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  offer (fixture);
  assert_at_hand (fixture, 3);
  assert_at_hand (fixture, 3);
  g_autoptr (GPtrArray) own = flm_folder_list (fixture->folder, NULL);
  g_assert_cmpuint (own->len, ==, 1);

  /* A damaged member is unpacked again, and a damaged download is fetched again.  */
  const char *const texts[] = { "text a", "text c" };
  for (uint32_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *digest = digest_of (texts[i]);
      g_autofree char *name = g_strconcat ("here/cache/flm/", digest, NULL);
      g_free (flm_test_file (name, "damaged"));
      assert_at_hand (fixture, 3 + i);
    }
}

static void
test_pins (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_offer (fixture->server, "/c", "text d", 6);
  offer (fixture);
  g_autofree char *wrong = digest_of ("another archive");
  g_autofree char *wrong_pin = g_strconcat (", archive_sha256: ", wrong, NULL);
  declare (fixture, wrong_pin);
  assert_refused (fixture, wrong);
  g_autofree char *cache = flm_test_scratch ("here/cache/flm");
  g_autoptr (GPtrArray) kept = flm_folder_list (cache, NULL);
  g_assert_cmpuint (kept->len, ==, 0);

  g_autofree char *right = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, fixture->archive);
  g_autofree char *right_pin = g_strconcat (", archive_sha256: ", right, NULL);
  declare (fixture, right_pin);
  assert_at_hand (fixture, 6);
}

#endif

int
main (int count, char **arguments)
{
  flm_test_server_require ();
  flm_test_start (&count, &arguments);
  g_autofree char *cache = flm_test_scratch ("here/cache");
  g_setenv ("XDG_CACHE_HOME", cache, TRUE);
  g_test_add ("/fetch/placed-by-hand", Fixture, NULL, set_up, test_placed_by_hand, tear_down);
  g_test_add ("/fetch/advice", Fixture, NULL, set_up, test_advice, tear_down);
  g_test_add ("/fetch/folder", Fixture, NULL, set_up, test_folder, tear_down);
#ifdef HAVE_LIBCURL
  g_test_add ("/fetch/cache", Fixture, NULL, set_up, test_cache, tear_down);
  g_test_add ("/fetch/pins", Fixture, NULL, set_up, test_pins, tear_down);
#endif
  return g_test_run ();
}
