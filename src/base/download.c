/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Attempts and mirrors

    Bytes arrive in @file{@var{name}.part}, which is renamed once it passes the caller's check.  Each
    round tries every address that may still serve, so a mirror is asked before anyone waits.  */

#include "base/download.h"

#include "base/draft.h"
#include "base/lock.h"
#include "base/temporary.h"
#include "base/transfer.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  LONGEST_WAIT = 300 /* seconds, that a server may ask for */
};

/** Where only the closing of the connection ends a body, a broken transfer looks like a whole one of
    other bytes.  It is tried again, and its digest is not blamed.  */

static FlmTransfer
attempt (const FlmDownload *download, const char *url, int descriptor, const char *part,
         GError **error)
{
  FlmTransfer transfer = flm_transfer (download, url, descriptor, part, error);
  if (transfer.outcome == FLM_TRANSFER_PASSING && transfer.retry_after > LONGEST_WAIT)
    {
      g_prefix_error (error, "the server asks to come back in %ju minutes: ",
                      (uintmax_t)(transfer.retry_after + 59) / 60);
      transfer.outcome = FLM_TRANSFER_REFUSED;
    }
  if (transfer.outcome != FLM_TRANSFER_DONE || download->check (part, download->data, error))
    return transfer;
  transfer.outcome = flm_error_is_machine (*error) ? FLM_TRANSFER_LOCAL
                     : transfer.delimited          ? FLM_TRANSFER_REFUSED
                                                   : FLM_TRANSFER_PASSING;
  if (transfer.outcome == FLM_TRANSFER_PASSING)
    {
      g_clear_error (error);
      g_set_error (error, FLM_ERROR, FLM_ERROR_SYSTEM,
                   "the connection closed after %ju bytes, which are not the wanted file; the "
                   "server gave no length, so the transfer may have broken off",
                   (uintmax_t)transfer.received);
    }
  return transfer;
}

static bool
try_addresses (const FlmDownload *download, int descriptor, const char *part, GError **error)
{
  g_autoptr (GPtrArray) left = g_ptr_array_new ();
  for (const char *const *url = download->urls; *url; url++)
    g_ptr_array_add (left, (char *)*url);
  g_autoptr (GString) causes = g_string_new ("cannot download it");
  for (uint32_t round = 1; left->len > 0; round++)
    {
      uint32_t pause = download->pause << (round - 1);
      for (uint32_t i = 0; i < left->len;)
        {
          g_autoptr (GError) cause = NULL;
          const FlmTransfer transfer = attempt (download, left->pdata[i], descriptor, part, &cause);
          if (transfer.outcome == FLM_TRANSFER_DONE)
            return true;
          if (transfer.outcome == FLM_TRANSFER_LOCAL)
            return flm_fail (error, FLM_ERROR_MACHINE, "%s", cause->message);
          if (transfer.outcome == FLM_TRANSFER_PASSING && round < download->attempts)
            {
              pause = MAX (pause, (uint32_t)transfer.retry_after * 1000);
              i++;
            }
          else
            g_string_append_printf (causes, "\n  %s: %s",
                                    (const char *)g_ptr_array_remove_index (left, i),
                                    cause->message);
        }
      if (left->len > 0)
        download->wait (pause, download->data);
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
      if (descriptor < 0)
        {
          flm_error_set_errno (error, part, "write");
          return -1;
        }
      struct stat held, named;
      if (flock (descriptor, LOCK_EX) != 0 || fstat (descriptor, &held) != 0)
        {
          flm_lock_set_errno (error, part, "set XDG_CACHE_HOME to a folder on one that has");
          close (descriptor);
          return -1;
        }
      if (stat (part, &named) == 0 && named.st_ino == held.st_ino)
        return descriptor;
      close (descriptor);
    }
}

bool
flm_download (const FlmDownload *download, const char *path, GError **error)
{
  g_autofree char *part = g_strconcat (path, ".part", NULL);
  const int descriptor = own_part (part, error);
  if (descriptor < 0)
    return false;
  flm_temporary_add (part);
  const bool present = download->check (path, download->data, NULL);
  const bool arrived = !present && try_addresses (download, descriptor, part, error);
  /* Once the name is given up, it may be another process's.  */
  flm_temporary_forget (part);
  const bool renamed
      = arrived && (g_rename (part, path) == 0 || flm_fail_errno (error, path, "write"));
  if (!renamed)
    g_unlink (part);
  close (descriptor);
  return present || (renamed && flm_file_sync_name (path, error));
}
