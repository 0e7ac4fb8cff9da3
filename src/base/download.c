/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Transfers  */

#include "base/download.h"

#ifdef HAVE_LIBCURL

#include "base/file.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  MOST_REDIRECTS = 10,
  CONNECT_SECONDS = 20,
  STALL_SECONDS = 60
};

typedef enum
{
  OUTCOME_AGAIN,   /* not tried yet, or failed in a way that may pass */
  OUTCOME_REFUSED, /* this address will not do */
  OUTCOME_DONE,
  OUTCOME_DISK /* no address will do */
} Outcome;

typedef struct
{
  const FlmDownload *download;
  const char *url;
  int descriptor;
  uint64_t received;
  bool too_large;
  int disk_errno;
} Transfer;

static size_t
receive (const char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
  Transfer *transfer = data;
  transfer->too_large = size > transfer->download->limit - transfer->received;
  for (size_t done = 0; done < size && !transfer->too_large;)
    {
      const ssize_t written
          = pwrite (transfer->descriptor, bytes + done, size - done, (off_t)transfer->received);
      if (written < 0)
        {
          transfer->disk_errno = errno;
          return 0;
        }
      done += (size_t)written;
      transfer->received += (uint64_t)written;
    }
  return transfer->too_large ? 0 : size;
}

static int
show_progress (void *data, curl_off_t total, G_GNUC_UNUSED curl_off_t received,
               G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
  const Transfer *transfer = data;
  transfer->download->progress (transfer->url, transfer->received, (uint64_t)total,
                                transfer->download->data);
  return 0;
}

static CURLcode
perform (Transfer *transfer, long *status, char cause[CURL_ERROR_SIZE])
{
  CURL *curl = curl_easy_init ();
  if (!curl)
    return CURLE_FAILED_INIT;
  curl_easy_setopt (curl, CURLOPT_URL, transfer->url);
  curl_easy_setopt (curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt (curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt (curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
  curl_easy_setopt (curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt (curl, CURLOPT_USERAGENT, PACKAGE_TARNAME "/" PACKAGE_VERSION);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
  curl_easy_setopt (curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->download->limit);
  curl_easy_setopt (curl, CURLOPT_ERRORBUFFER, cause);
  curl_easy_setopt (curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt (curl, CURLOPT_WRITEDATA, transfer);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, show_progress);
  curl_easy_setopt (curl, CURLOPT_XFERINFODATA, transfer);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  const CURLcode code = curl_easy_perform (curl);
  curl_easy_getinfo (curl, CURLINFO_RESPONSE_CODE, status);
  curl_easy_cleanup (curl);
  return code;
}

/** A host that cannot be found or reached is not tried again, so a user who is
    offline hears at once what to do.  */

static bool
may_pass (CURLcode code, long status)
{
  if (code == CURLE_HTTP_RETURNED_ERROR)
    return status == 408 || status == 429 || status >= 500;
  if (code == CURLE_OPERATION_TIMEDOUT)
    return status != 0;
  return code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR
         || code == CURLE_SEND_ERROR || code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
}

static Outcome
attempt (const FlmDownload *download, const char *url, int descriptor, const char *part,
         GError **error)
{
  Transfer transfer = { .download = download, .url = url, .descriptor = descriptor };
  char cause[CURL_ERROR_SIZE] = "";
  long status = 0;
  const CURLcode code
      = ftruncate (descriptor, 0) == 0 ? perform (&transfer, &status, cause) : CURLE_WRITE_ERROR;
  if (transfer.too_large || code == CURLE_FILESIZE_EXCEEDED)
    g_set_error (error, FLM_ERROR, FLM_ERROR_LIMIT, "larger than the limit of %ju bytes",
                 (uintmax_t)download->limit);
  else if (code == CURLE_WRITE_ERROR || (code == CURLE_OK && fsync (descriptor) != 0))
    {
      errno = transfer.disk_errno ? transfer.disk_errno : errno;
      flm_error_set_errno (error, part, "write");
      return OUTCOME_DISK;
    }
  else if (code != CURLE_OK)
    g_set_error_literal (error, FLM_ERROR, FLM_ERROR_SYSTEM,
                         *cause ? cause : curl_easy_strerror (code));
  else if (download->check (part, download->data, error))
    return OUTCOME_DONE;
  return may_pass (code, status) ? OUTCOME_AGAIN : OUTCOME_REFUSED;
}

/** Each round tries every address that is still hopeful, so a mirror is asked
    before anyone waits.  */

static bool
try_addresses (const FlmDownload *download, int descriptor, const char *part, GError **error)
{
  g_autoptr (GPtrArray) hopeful = g_ptr_array_new ();
  for (const char *const *url = download->urls; *url; url++)
    g_ptr_array_add (hopeful, (char *)*url);
  g_autoptr (GString) causes = g_string_new ("cannot download it");
  for (uint32_t round = 1; hopeful->len > 0; round++)
    {
      if (round > 1)
        g_usleep ((gulong)download->pause * 1000 << (round - 2));
      for (uint32_t i = 0; i < hopeful->len;)
        {
          g_autoptr (GError) cause = NULL;
          const Outcome outcome = attempt (download, hopeful->pdata[i], descriptor, part, &cause);
          if (outcome == OUTCOME_DONE)
            return true;
          if (outcome == OUTCOME_DISK)
            return flm_fail (error, FLM_ERROR_SYSTEM, "%s", cause->message);
          if (outcome == OUTCOME_AGAIN && round < download->attempts)
            i++;
          else
            g_string_append_printf (causes, "\n  %s: %s",
                                    (const char *)g_ptr_array_remove_index (hopeful, i),
                                    cause->message);
        }
    }
  return flm_fail (error, FLM_ERROR_SYSTEM, "%s", causes->str);
}

/** The partial file is its own lock, which ends with the process that holds it;
    what a killed download left is thus taken over by the next.  A waiter may
    wake to find that the file it locked has been renamed or removed, and then
    starts again.  */

static int
own_part (const char *part, GError **error)
{
  for (;;)
    {
      const int descriptor = open (part, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
      struct stat held, named;
      const bool locked
          = descriptor >= 0 && flock (descriptor, LOCK_EX) == 0 && fstat (descriptor, &held) == 0;
      if (!locked)
        flm_error_set_errno (error, part, "write");
      else if (stat (part, &named) == 0 && named.st_ino == held.st_ino)
        return descriptor;
      if (descriptor >= 0)
        close (descriptor);
      if (!locked)
        return -1;
    }
}

bool
flm_download (const FlmDownload *download, const char *path, GError **error)
{
  g_autofree char *part = g_strconcat (path, ".part", NULL);
  const int descriptor = own_part (part, error);
  if (descriptor < 0)
    return false;
  const bool present = download->check (path, download->data, NULL);
  const bool renamed = !present && try_addresses (download, descriptor, part, error)
                       && (g_rename (part, path) == 0 || flm_fail_errno (error, path, "write"));
  if (!renamed)
    g_unlink (part);
  close (descriptor);
  return present || (renamed && flm_file_sync_name (path, error));
}

#else

bool
flm_download (const FlmDownload *download, const char *path, GError **error)
{
  return download->check (path, download->data, NULL)
         || flm_fail (error, FLM_ERROR_SYSTEM,
                      "cannot download it, since this program was built without libcurl");
}

#endif
