/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Driving libcurl

    The size is limited as the bytes arrive, since a server need not announce it.  The variables that
    name trusted authorities are read here as the program @command{curl} reads them; its library reads
    only those for a proxy.  */

#include "base/transfer.h"

#ifdef HAVE_LIBCURL

#include "base/draft.h"

#include <curl/curl.h>
#include <unistd.h>

enum
{
  MOST_REDIRECTS = 10,
  CONNECT_SECONDS = 20
};

typedef struct
{
  const FlmDownload *download;
  const char *url, *path;
  int descriptor;
  uint64_t received;
  bool too_large;
  GError *local;
  char cause[CURL_ERROR_SIZE];
} Request;

static size_t
receive (const char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
  Request *request = data;
  request->too_large = size > request->download->limit - request->received;
  if (request->too_large
      || !flm_draft_put (request->descriptor, request->path, bytes, size, &request->local))
    return 0;
  request->received += size;
  return size;
}

static int
show_progress (void *data, curl_off_t total, G_GNUC_UNUSED curl_off_t received,
               G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
  const Request *request = data;
  request->download->progress (request->url, request->received, (uint64_t)total,
                               request->download->data);
  return 0;
}

/* NULL if the variable is unset or empty.  */
static const char *
setting (const char *name)
{
  const char *value = g_getenv (name);
  return value && *value ? value : NULL;
}

static void
choose_authorities (CURL *curl)
{
  const char *file = setting ("CURL_CA_BUNDLE") ?: setting ("SSL_CERT_FILE");
  const char *folder = setting ("SSL_CERT_DIR");
  if (file)
    {
      curl_easy_setopt (curl, CURLOPT_CAINFO, file);
      curl_easy_setopt (curl, CURLOPT_PROXY_CAINFO, file);
    }
  if (folder)
    {
      curl_easy_setopt (curl, CURLOPT_CAPATH, folder);
      curl_easy_setopt (curl, CURLOPT_PROXY_CAPATH, folder);
    }
}

static CURLcode
perform (CURL *curl, Request *request)
{
  curl_easy_setopt (curl, CURLOPT_URL, request->url);
  curl_easy_setopt (curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt (curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt (curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
  curl_easy_setopt (curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt (curl, CURLOPT_USERAGENT, PACKAGE_TARNAME "/" PACKAGE_VERSION);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_TIME, (long)request->download->patience);
  curl_easy_setopt (curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)request->download->limit);
  curl_easy_setopt (curl, CURLOPT_ERRORBUFFER, request->cause);
  curl_easy_setopt (curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt (curl, CURLOPT_WRITEDATA, request);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, show_progress);
  curl_easy_setopt (curl, CURLOPT_XFERINFODATA, request);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  choose_authorities (curl);
  return curl_easy_perform (curl);
}

/** A host that cannot be found or reached is not tried again, so a user who is offline learns at
    once what to do.  One that took the connection and then fell silent is.  */

static bool
may_pass (CURL *curl, CURLcode code)
{
  long status = 0, connections = 0;
  curl_easy_getinfo (curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo (curl, CURLINFO_NUM_CONNECTS, &connections);
  if (code == CURLE_HTTP_RETURNED_ERROR)
    return status == 408 || status == 429 || status >= 500;
  if (code == CURLE_OPERATION_TIMEDOUT)
    return connections > 0;
  return code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR
         || code == CURLE_SEND_ERROR || code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
}

/* Else the body ends where the connection does.  */
static bool
is_delimited (CURL *curl)
{
  curl_off_t length = -1;
  long version = 0;
  struct curl_header *header = NULL;
  curl_easy_getinfo (curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
  curl_easy_getinfo (curl, CURLINFO_HTTP_VERSION, &version);
  return length >= 0 || version > CURL_HTTP_VERSION_1_1
         || curl_easy_header (curl, "Transfer-Encoding", 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
}

static FlmTransferOutcome
judge (CURL *curl, CURLcode code, Request *request, GError **error)
{
  if (request->local)
    {
      g_propagate_error (error, request->local);
      return FLM_TRANSFER_LOCAL;
    }
  if (request->too_large || code == CURLE_FILESIZE_EXCEEDED)
    g_set_error (error, FLM_ERROR, FLM_ERROR_LIMIT, "larger than the limit of %ju bytes",
                 (uintmax_t)request->download->limit);
  else if (code != CURLE_OK)
    g_set_error (error, FLM_ERROR, FLM_ERROR_SYSTEM, "%s%s",
                 *request->cause ? request->cause : curl_easy_strerror (code),
                 code == CURLE_PEER_FAILED_VERIFICATION
                     ? "; SSL_CERT_FILE can name a file of the authorities to trust"
                     : "");
  return code == CURLE_OK        ? FLM_TRANSFER_DONE
         : may_pass (curl, code) ? FLM_TRANSFER_PASSING
                                 : FLM_TRANSFER_REFUSED;
}

FlmTransfer
flm_transfer (const FlmDownload *download, const char *url, int descriptor, const char *path,
              GError **error)
{
  Request request = { .download = download, .url = url, .path = path, .descriptor = descriptor };
  CURL *curl = curl_easy_init ();
  const bool emptied = ftruncate (descriptor, 0) == 0 && lseek (descriptor, 0, SEEK_SET) == 0;
  const CURLcode code = emptied && curl ? perform (curl, &request) : CURLE_FAILED_INIT;
  if (!emptied || (code == CURLE_OK && fsync (descriptor) != 0))
    flm_error_set_errno (&request.local, path, "write");
  curl_off_t retry_after = 0;
  curl_easy_getinfo (curl, CURLINFO_RETRY_AFTER, &retry_after);
  const FlmTransfer transfer
      = { judge (curl, code, &request, error), request.received,
          code == CURLE_OK && is_delimited (curl), (uint64_t)MAX (retry_after, 0) };
  curl_easy_cleanup (curl);
  return transfer;
}

#else

FlmTransfer
flm_transfer (G_GNUC_UNUSED const FlmDownload *download, G_GNUC_UNUSED const char *url,
              G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED const char *path, GError **error)
{
  g_set_error (error, FLM_ERROR, FLM_ERROR_SYSTEM, "this program was built without libcurl");
  return (FlmTransfer){ .outcome = FLM_TRANSFER_REFUSED };
}

#endif
