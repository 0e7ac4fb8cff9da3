/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading archives

    An archive is a zip file, or a tar file that may be compressed.  Its members are its regular
    files, which are read one after another through a buffer.  */

#pragma once

#include "base/buffer.h"

typedef enum
{
  FLM_PACKING_NONE,
  FLM_PACKING_ZIP,
  FLM_PACKING_TAR
} FlmPacking;

/* What the first bytes of a decompressed file show it to be.  */
FlmPacking flm_archive_packing (FlmBuffer *contents);

/* The buffer holds nothing until it is moved to a member.  */
FlmBuffer *flm_archive_open (const char *path, FlmPacking packing, GError **error);

/* Moves to the next member and gives its name, which lasts until the next call.  NULL after the
   last member, and at a failure of the buffer.  */
const char *flm_archive_next (FlmBuffer *archive);

/* NAME as members are compared: without a leading "./".  */
const char *flm_archive_plain_name (const char *name);
