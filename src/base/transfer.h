/* SPDX-License-Identifier: GPL-3.0-or-later */

/** One transfer

    This is one request through libcurl, with its redirects.  It says what became of the request in
    the terms that decide whether to ask again.  */

#pragma once

#include "base/download.h"

typedef enum
{
  FLM_TRANSFER_DONE,
  FLM_TRANSFER_PASSING, /* it failed in a way that may pass */
  FLM_TRANSFER_REFUSED, /* this address will not do */
  FLM_TRANSFER_LOCAL    /* this machine failed, so no address will do */
} FlmTransferOutcome;

typedef struct
{
  FlmTransferOutcome outcome;
  uint64_t received;
  bool delimited;       /* the protocol marked the end, so a break would have been seen */
  uint64_t retry_after; /* seconds that the server asked for, or 0 */
} FlmTransfer;

/* Replaces the contents of the file PATH, which is open as DESCRIPTOR, and syncs it.  Sets the
   error unless the outcome is FLM_TRANSFER_DONE.  */
FlmTransfer flm_transfer (const FlmDownload *download, const char *url, int descriptor,
                          const char *path, GError **error);
