/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/packing.h"

#include "support/support.h"

#include <archive_entry.h>

char *
flm_test_pack (int format, int filter, const char *const *names, const char *text)
{
  char *path = flm_test_scratch ("packed");
  struct archive *archive = archive_write_new ();
  archive_write_set_format (archive, format);
  archive_write_add_filter (archive, filter);
  archive_write_set_options (archive, filter == ARCHIVE_FILTER_XZ ? "compression-level=0" : "");
  g_assert_cmpint (archive_write_open_filename (archive, path), ==, ARCHIVE_OK);
  for (; *names; names++)
    {
      g_autofree char *whole = g_strconcat (text, *names, NULL);
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, *names);
      archive_entry_set_mode (entry, g_str_has_suffix (*names, "/") ? AE_IFDIR : AE_IFREG);
      archive_entry_set_size (entry, (la_int64_t)strlen (whole));
      g_assert_cmpint (archive_write_header (archive, entry), ==, ARCHIVE_OK);
      archive_write_data (archive, whole, strlen (whole));
      archive_entry_free (entry);
    }
  g_assert_cmpint (archive_write_free (archive), ==, ARCHIVE_OK);
  return path;
}
