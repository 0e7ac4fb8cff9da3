/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Downloads

    A download is for a file whose digest is known, so any address that gives those bytes will do.
    Addresses are tried in order, and those whose failure may pass are tried again after a pause.

    @enumerate
    @item A file gets its final name only when it is whole, on the disk, and
    has passed its caller's check.
    @item Only HTTP and HTTPS are spoken, also after a redirect.
    @item Of several processes that want one file, one downloads it and the
    others wait for that.
    @end enumerate  */

#pragma once

#include "base/error.h"

typedef struct
{
  const char *const *urls; /* the address, then its mirrors; ending in NULL */
  uint64_t limit;          /* bytes */
  uint32_t attempts;       /* for an address whose failure may pass */
  uint32_t pause;          /* milliseconds before the second attempt; then doubled */
  uint32_t patience;       /* seconds without data, before an attempt is given up */

  /* Whether the file at PATH is the one wanted.  */
  bool (*check) (const char *path, void *data, GError **error);
  /* TOTAL is 0 while it is unknown.  */
  void (*progress) (const char *url, uint64_t received, uint64_t total, void *data);
  /* Lets the time pass between two rounds of attempts.  */
  void (*wait) (uint32_t milliseconds, void *data);
  void *data;
} FlmDownload;

/* Does nothing if PATH passes the check already.  After a failure, the message
   has a line for each address.  */
bool flm_download (const FlmDownload *download, const char *path, GError **error);
