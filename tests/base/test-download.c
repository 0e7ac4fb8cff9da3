/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/download.h"
#include "base/file.h"
#include "support/server.h"
#include "support/support.h"

#include <errno.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/resource.h>

#define WANTED "the wanted bytes"

typedef struct
{
  FlmTestServer *server;
  char *folder, *path;
  uint64_t progress;
  uint32_t waited; /* milliseconds, in all */
} Fixture;

static void
set_up (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  fixture->server = flm_test_server_new ();
  fixture->folder = flm_test_scratch ("cache");
  fixture->path = flm_test_scratch ("cache/file");
  g_assert_true (flm_folder_make (fixture->folder, NULL));
  flm_test_server_offer (fixture->server, "/good", WANTED, strlen (WANTED));
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_free (fixture->server);
  g_assert_true (flm_folder_remove (fixture->folder, NULL));
  g_free (fixture->folder);
  g_free (fixture->path);
}

static bool
check (const char *path, G_GNUC_UNUSED void *data, GError **error)
{
  g_autofree char *text = NULL;
  return (g_file_get_contents (path, &text, NULL, NULL) && strcmp (text, WANTED) == 0)
         || flm_fail (error, FLM_ERROR_INPUT, "other bytes");
}

static void
note_progress (G_GNUC_UNUSED const char *url, uint64_t received, G_GNUC_UNUSED uint64_t total,
               void *data)
{
  Fixture *fixture = data;
  fixture->progress = received;
  g_assert_false (g_file_test (fixture->path, G_FILE_TEST_EXISTS));
}

static void
note_wait (uint32_t milliseconds, void *data)
{
  ((Fixture *)data)->waited += milliseconds;
}

/* The linker sends the library's locks here.  */
static int lock_errno;
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__typeof__ (flock) __real_flock, __wrap_flock;

int
__wrap_flock (int descriptor, int operation)
{
  errno = lock_errno;
  return lock_errno ? -1 : __real_flock (descriptor, operation);
}

/* PLACES are paths on the server, or whole addresses, with spaces between.  */
static bool
download (Fixture *fixture, const char *places, GError **error)
{
  g_auto (GStrv) urls = g_strsplit (places, " ", 0);
  for (char **url = urls; *url; url++)
    if (**url == '/')
      {
        g_autofree char *path = *url;
        *url = flm_test_server_url (fixture->server, path);
      }
  const FlmDownload request = { .urls = (const char *const *)urls,
                                .limit = 100,
                                .attempts = 3,
                                .pause = 1,
                                .patience = 1,
                                .check = check,
                                .wait = note_wait,
                                .progress = note_progress,
                                .data = fixture };
  return flm_download (&request, fixture->path, error);
}

static void
assert_files (const Fixture *fixture, uint32_t count)
{
  g_autoptr (GPtrArray) names = flm_folder_list (fixture->folder, NULL);
  g_assert_cmpuint (names->len, ==, count);
}

static void
assert_refused (Fixture *fixture, const char *places, const char *part)
{
  GError *error = NULL;
  g_assert_false (download (fixture, places, &error));
  flm_test_refused (&error, part);
  assert_files (fixture, 0);
}

static void
assert_arrives (Fixture *fixture, const char *places, uint32_t requests)
{
  g_autoptr (GError) error = NULL;
  download (fixture, places, &error);
  g_assert_no_error (error);
  g_assert_true (check (fixture->path, NULL, NULL));
  g_assert_cmpuint (flm_test_server_requests (fixture->server), ==, requests);
  assert_files (fixture, 1);
}

static void
test_present (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_free (flm_test_file ("cache/file", WANTED));
  assert_arrives (fixture, "/good", 0);
}

#ifdef HAVE_LIBCURL

static void
test_redirect (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_reply (fixture->server, "/moved", "302 Found\r\nLocation: /good", "see", 3);
  flm_test_server_reply (fixture->server, "/loop", "302 Found\r\nLocation: /loop", "", 0);
  assert_refused (fixture, "/loop", "redirects");
  assert_arrives (fixture, "/moved", 11 + 2);
  g_assert_cmpuint (fixture->progress, ==, strlen (WANTED));
}

/* Holds base/download.h 1.  */
static void
test_mirrors (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_offer (fixture->server, "/wrong", WANTED WANTED, 2 * strlen (WANTED));
  assert_refused (fixture, "/absent /wrong", "404\n  http://127.0.0.1:");
  assert_refused (fixture, "/wrong", "/wrong: other bytes");
  assert_arrives (fixture, "/absent /wrong /good", 2 + 1 + 3);
}

/* Holds base/download.h 1.  */
static void
test_retries (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_reply (fixture->server, "/busy", "503 Busy", "", 0);
  flm_test_server_reply (fixture->server, "/shaky", "503 Busy", "", 0);
  flm_test_server_reply (fixture->server, "/shaky", "200 OK\r\nContent-Length: 16", WANTED, 5);
  flm_test_server_offer (fixture->server, "/shaky", WANTED, strlen (WANTED));
  assert_refused (fixture, "/busy", "503");
  assert_arrives (fixture, "/shaky", 3 + 3);
}

static void
test_retry_after (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_reply (fixture->server, "/closed", "503 Busy\r\nRetry-After: 7200", "", 0);
  flm_test_server_reply (fixture->server, "/later", "429 Slow down\r\nRetry-After: 40", "", 0);
  flm_test_server_reply (fixture->server, "/later", "503 Busy", "", 0);
  flm_test_server_offer (fixture->server, "/later", WANTED, strlen (WANTED));
  assert_refused (fixture, "/closed", "asks to come back in 120 minutes");
  assert_arrives (fixture, "/later", 1 + 3);
  g_assert_cmpuint (fixture->waited, ==, 40000 + 2);
}

static void
test_silence (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_test_server_reply (fixture->server, "/silent", NULL, NULL, 0);
  flm_test_server_offer (fixture->server, "/silent", WANTED, strlen (WANTED));
  assert_arrives (fixture, "/silent", 2);
}

static void
test_no_length (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  static const char chunks[] = "5\r\nwrong\r\n0\r\n\r\n";
  flm_test_server_reply (fixture->server, "/chunked", "200 OK\r\nTransfer-Encoding: chunked",
                         chunks, strlen (chunks));
  flm_test_server_reply (fixture->server, "/cut", "200 OK", WANTED, 5);
  flm_test_server_reply (fixture->server, "/mended", "200 OK", WANTED, 5);
  flm_test_server_reply (fixture->server, "/mended", "200 OK", WANTED, strlen (WANTED));
  assert_refused (fixture, "/chunked", "/chunked: other bytes");
  assert_refused (fixture, "/cut", "closed after 5 bytes");
  assert_arrives (fixture, "/mended", 1 + 3 + 2);
}

static void
test_no_locks (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  static const int numbers[] = { ENOLCK, ENOSYS, EOPNOTSUPP };
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      GError *error = NULL;
      lock_errno = numbers[i];
      g_assert_false (download (fixture, "/good", &error));
      flm_test_refused (&error, "its file system has no locks");
    }
  lock_errno = 0;
}

static void
test_limit (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  const char large[101] = "";
  flm_test_server_offer (fixture->server, "/announced", large, sizeof large);
  flm_test_server_reply (fixture->server, "/unannounced", "200 OK", large, sizeof large);
  assert_refused (fixture, "/announced", "limit of 100 bytes");
  assert_refused (fixture, "/unannounced", "limit of 100 bytes");
}

/* Holds base/download.h 2.  */
static void
test_protocols (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *local = flm_test_file ("local", WANTED);
  g_autofree char *file = g_filename_to_uri (local, NULL, NULL);
  g_autofree char *http = flm_test_server_url (fixture->server, "/good");
  g_autofree char *to_file = g_strconcat ("302 Found\r\nLocation: ", file, NULL);
  g_autofree char *to_ftp = g_strconcat ("302 Found\r\nLocation: ftp", strchr (http, ':'), NULL);
  flm_test_server_reply (fixture->server, "/file", to_file, "", 0);
  flm_test_server_reply (fixture->server, "/ftp", to_ftp, "", 0);
  assert_refused (fixture, file, "\"file\"");
  assert_refused (fixture, "/file", "\"file\"");
  assert_refused (fixture, "/ftp", "\"ftp\"");
}

static void
test_leftover (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_free (flm_test_file ("cache/file.part", "what a killed download left behind"));
  assert_arrives (fixture, "/good", 1);
}

static void
test_full_disk (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  struct rlimit usual;
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &usual));
  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 5, usual.rlim_max }));
  GError *error = NULL;
  download (fixture, "/good /good", &error);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &usual));
  flm_test_refused (&error, "file.part: cannot write: File too large");
  g_assert_cmpuint (flm_test_server_requests (fixture->server), ==, 1);
  assert_files (fixture, 0);
}

static void *
download_beside (void *data)
{
  Fixture own = *(const Fixture *)data;
  g_assert_true (download (&own, "/good", NULL));
  return NULL;
}

/* Holds base/download.h 3.  */
static void
test_together (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  GThread *threads[6];
  for (size_t i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("download", download_beside, fixture);
  for (size_t i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  assert_arrives (fixture, "/good", 1);
}

#else

static void
test_left_out (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  assert_refused (fixture, "/good", "built without libcurl");
}

#endif

int
main (int count, char **arguments)
{
  flm_test_server_require ();
  flm_test_start (&count, &arguments);
  g_test_add ("/download/present", Fixture, NULL, set_up, test_present, tear_down);
#ifdef HAVE_LIBCURL
  g_test_add ("/download/redirect", Fixture, NULL, set_up, test_redirect, tear_down);
  g_test_add ("/download/mirrors", Fixture, NULL, set_up, test_mirrors, tear_down);
  g_test_add ("/download/retries", Fixture, NULL, set_up, test_retries, tear_down);
  g_test_add ("/download/retry-after", Fixture, NULL, set_up, test_retry_after, tear_down);
  g_test_add ("/download/silence", Fixture, NULL, set_up, test_silence, tear_down);
  g_test_add ("/download/no-length", Fixture, NULL, set_up, test_no_length, tear_down);
  g_test_add ("/download/no-locks", Fixture, NULL, set_up, test_no_locks, tear_down);
  g_test_add ("/download/limit", Fixture, NULL, set_up, test_limit, tear_down);
  g_test_add ("/download/protocols", Fixture, NULL, set_up, test_protocols, tear_down);
  g_test_add ("/download/leftover", Fixture, NULL, set_up, test_leftover, tear_down);
  g_test_add ("/download/full-disk", Fixture, NULL, set_up, test_full_disk, tear_down);
  g_test_add ("/download/together", Fixture, NULL, set_up, test_together, tear_down);
#else
  g_test_add ("/download/left-out", Fixture, NULL, set_up, test_left_out, tear_down);
#endif
  return g_test_run ();
}
