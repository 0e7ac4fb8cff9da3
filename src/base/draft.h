/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Drafts

    A draft is a new file beside its destination, which takes the destination's name once it is whole
    and on the disk.  Every durable file is written so.  Archives, which may not fit in memory, are
    written to their draft piece by piece.  */

#pragma once

#include "base/error.h"

/* Writes the contents to DESCRIPTOR, and leaves it open.  PATH is for messages.  */
typedef bool FlmDraftWriter (int descriptor, const char *path, const void *context, GError **error);

bool flm_draft_write (const char *path, FlmDraftWriter *writer, const void *context,
                      GError **error);

/* For a writer: writes all SIZE bytes.  */
bool flm_draft_put (int descriptor, const char *path, const void *bytes, size_t size,
                    GError **error);

/* Makes the entry of PATH in its folder durable.  */
bool flm_file_sync_name (const char *path, GError **error);
