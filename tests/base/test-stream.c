/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/file.h"
#include "base/stream.h"
#include "support/packing.h"
#include "support/support.h"

#include <archive_entry.h>

static const int filters[] = { ARCHIVE_FILTER_NONE, ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_XZ,
                               ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_BZIP2 };

static const char *const lone[] = { "end", NULL };

/* Short lines, empty ones, and one longer than any block.  */
static char *
random_lines (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GString *text = g_string_new (NULL);
  for (int line = 0; line < 3000; line++)
    {
      for (int left = line == 1500 ? 300000 : g_rand_int_range (random, 0, 90); left > 0; left--)
        g_string_append_c (text, (char)g_rand_int_range (random, 'a', 'e'));
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

static void
assert_holds (const char *path, const char *member, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = flm_stream_read_all (path, member, strlen (expected), &error);
  g_assert_no_error (error);
  g_assert_cmpuint (g_bytes_get_size (bytes), ==, strlen (expected));
  g_assert_cmpstr (g_bytes_get_data (bytes, NULL), ==, expected);
}

static void
assert_refused (const char *path, const char *member, uint64_t limit, const char *part)
{
  GError *error = NULL;
  g_assert_null (flm_stream_read_all (path, member, limit, &error));
  flm_test_refused (&error, part);
}

static void
test_filters (void)
{
  g_autofree char *text = random_lines ();
  g_autofree char *expected = g_strconcat (text, "end", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_RAW, filters[i], lone, text);
      assert_holds (path, NULL, expected);
    }
}

static void
test_text_is_no_archive (void)
{
  g_autofree char *padding = g_strnfill (257, 'x');
  g_autofree char *like_tar = g_strconcat (padding, "ustar  ", padding, NULL);
  const char *const texts[]
      = { "", "x", "PK001,PK002,3\n", "BZh9 is a name\n", "#mtree\n", "!<arch>\n", like_tar };
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *path = flm_test_file ("text.zip", texts[i]);
      assert_holds (path, NULL, texts[i]);
      assert_refused (path, "x", 1000, "not a zip or tar archive");
      g_assert_true (flm_folder_remove (path, NULL));
    }
}

static void
test_members (void)
{
  const int kinds[][2] = { { ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE },
                           { ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_NONE },
                           { ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP } };
  const char *const two[] = { "./a", "in/", "in/b\033", NULL };
  const char *const one[] = { "in/", "in/b", "__MACOSX/in/._b", "in/.DS_Store", NULL };
  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *path = flm_test_pack (kinds[i][0], kinds[i][1], two, "I am ");
      assert_holds (path, "a", "I am ./a");
      assert_holds (path, "in/b\033", "I am in/b\033");
      assert_refused (path, NULL, 99, "name one of its members: 'a', 'in/b\\u001b'");
      assert_refused (path, "c", 99, "has no member 'c'; it holds 'a', ");
      assert_refused (path, "a", 7, "packed(a): holds more than the limit of 7 bytes");
      g_free (flm_test_pack (kinds[i][0], kinds[i][1], one, "I am "));
      assert_holds (path, NULL, "I am in/b");
    }
}

static void
assert_cuts_refused (const char *path)
{
  g_autoptr (GBytes) whole = flm_file_read (path, SIZE_MAX, NULL);
  g_autofree char *cut = flm_test_scratch ("cut");
  const size_t size = g_bytes_get_size (whole);
  const size_t kept[] = { 40, size / 2, size - 1 };
  for (size_t i = 0; i < G_N_ELEMENTS (kept); i++)
    {
      g_assert_true (flm_file_write (cut, g_bytes_get_data (whole, NULL), kept[i], NULL));
      assert_refused (cut, NULL, UINT64_MAX, "truncated or damaged");
    }
}

static void
test_truncation (void)
{
  g_autofree char *text = random_lines ();
  for (size_t i = 1; i < G_N_ELEMENTS (filters); i++)
    {
      g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_RAW, filters[i], lone, text);
      assert_cuts_refused (path);
    }
  g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, lone, text);
  assert_cuts_refused (path);
}

/* A flipped bit is refused, unless the decoder never looks at it.  */
static void
assert_damage_noticed (int format, int filter, const char *member)
{
  g_autofree char *text = random_lines ();
  text[50000] = '\0';
  g_autofree char *expected = g_strconcat (text, "end", NULL);
  g_autofree char *path = flm_test_pack (format, filter, lone, text);
  g_autofree char *bytes = NULL;
  size_t size;
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  for (size_t place = 100; place < size; place += size / 8)
    {
      bytes[place] ^= 4;
      g_assert_true (flm_file_write (path, bytes, size, NULL));
      g_autoptr (GBytes) read = flm_stream_read_all (path, member, UINT64_MAX, NULL);
      g_assert_true (!read || strcmp (g_bytes_get_data (read, NULL), expected) == 0);
      bytes[place] ^= 4;
    }
}

static void
test_damage (void)
{
  assert_damage_noticed (ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, NULL);
  assert_damage_noticed (ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ, NULL);
  assert_damage_noticed (ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2, NULL);
  assert_damage_noticed (ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, NULL);
  assert_damage_noticed (ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP, "end");
}

/* The checksum that covers the first member stands after the last.  */
static void
test_checksum_of_tar (void)
{
  g_autofree char *text = random_lines ();
  const struct
  {
    int filter;
    size_t from_end;
  } cases[]
      = { { ARCHIVE_FILTER_GZIP, 6 }, { ARCHIVE_FILTER_XZ, 28 }, { ARCHIVE_FILTER_BZIP2, 3 } };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_TAR_USTAR, cases[i].filter,
                                             (const char *[]){ "a", "b", NULL }, text);
      g_autofree char *bytes = NULL;
      size_t size;
      g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
      bytes[size - cases[i].from_end] ^= 4;
      g_assert_true (flm_file_write (path, bytes, size, NULL));
      assert_refused (path, "a", UINT64_MAX, "truncated or damaged");
    }
}

/* The bytes of TEXT and "end", compressed.  */
static GString *
compressed (int filter, const char *text)
{
  g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_RAW, filter, lone, text);
  g_autoptr (GBytes) bytes = flm_file_read (path, SIZE_MAX, NULL);
  return g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize)g_bytes_get_size (bytes));
}

static void
store (const char *path, const GString *bytes)
{
  g_assert_true (flm_file_write (path, bytes->str, bytes->len, NULL));
}

/* Holds base/decompress.h 1.  */
static void
test_trailing_bytes (void)
{
  g_autofree char *path = flm_test_scratch ("joined");
  for (size_t i = 1; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GString) file = compressed (filters[i], "one ");
      g_autoptr (GString) second = compressed (filters[i], " two ");
      const size_t first = file->len;
      g_autofree char *message = g_strdup_printf ("ends after %zu bytes, but the file goes", first);
      store (path, g_string_append_len (file, second->str, (gssize)second->len));
      assert_holds (path, NULL, "one end two end");
      store (path, g_string_append_len (file, "\0\0\0", 3));
      assert_holds (path, NULL, "one end two end");
      store (path, g_string_append (file, "a,b,1\n"));
      assert_refused (path, NULL, 99, "but the file goes on");
      g_string_truncate (file, first + second->len)->str[first] ^= 1;
      store (path, file);
      assert_refused (path, NULL, 99, message);
      store (path, g_string_truncate (file, first + 1));
      assert_refused (path, NULL, 99, message);
    }
}

/* What "zstd --long=31" writes to a pipe: a window of 2 GiB, and one raw block.  */
static void
test_long_window (void)
{
  static const char frame[] = "(\xb5/\xfd\0\xa8\x21\0\0text";
  g_autofree char *path = flm_test_scratch ("long.zst");
  g_assert_true (flm_file_write (path, frame, sizeof frame - 1, NULL));
  assert_holds (path, NULL, "text");
}

static void
test_compressed_member (void)
{
  g_autofree char *path = flm_test_scratch ("outer");
  for (size_t i = 1; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GString) inner = compressed (filters[i], "the ");
      struct archive *archive = archive_write_new ();
      archive_write_set_format (archive, i % 2 ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_TAR_USTAR);
      archive_write_add_filter (archive, i % 2 ? ARCHIVE_FILTER_NONE : ARCHIVE_FILTER_GZIP);
      archive_write_open_filename (archive, path);
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, "edges.csv.gz");
      archive_entry_set_mode (entry, AE_IFREG);
      archive_entry_set_size (entry, (la_int64_t)inner->len);
      archive_write_header (archive, entry);
      archive_write_data (archive, inner->str, inner->len);
      archive_entry_free (entry);
      archive_write_free (archive);
      assert_holds (path, NULL, "the end");
      assert_holds (path, "edges.csv.gz", "the end");
      g_autoptr (GBytes) stored = flm_stream_read_stored (path, "edges.csv.gz", 999, NULL);
      g_autoptr (GBytes) expected = g_bytes_new_static (inner->str, inner->len);
      g_assert_true (g_bytes_equal (stored, expected));
    }
}

static void
test_refusals (void)
{
  g_autofree char *text = random_lines ();
  g_autofree char *path = flm_test_pack (ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD, lone, text);
  assert_refused (path, NULL, 10, "more than the limit of 10 bytes");
  assert_refused (path, NULL, strlen (text) + 2, "more than the limit");
  g_autofree char *folder = flm_test_scratch ("");
  g_autofree char *absent = flm_test_scratch ("absent");
  assert_refused (folder, NULL, 10, "a folder");
  assert_refused (absent, NULL, 10, "absent: cannot read: No such file");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/stream/filters", test_filters);
  g_test_add_func ("/stream/text-is-no-archive", test_text_is_no_archive);
  g_test_add_func ("/stream/members", test_members);
  g_test_add_func ("/stream/truncation", test_truncation);
  g_test_add_func ("/stream/damage", test_damage);
  g_test_add_func ("/stream/checksum-of-tar", test_checksum_of_tar);
  g_test_add_func ("/stream/trailing-bytes", test_trailing_bytes);
  g_test_add_func ("/stream/long-window", test_long_window);
  g_test_add_func ("/stream/compressed-member", test_compressed_member);
  g_test_add_func ("/stream/refusals", test_refusals);
  return g_test_run ();
}
