/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Durable files too large for memory

    The invariants are those of @file{file.h}, but the contents are written piece by piece.  */

#pragma once

#include "base/error.h"

/* Writes the contents to DESCRIPTOR, and leaves it open.  PATH is for messages.  */
typedef bool FlmDraftWriter (int descriptor, const char *path, const void *context, GError **error);

bool flm_draft_write (const char *path, FlmDraftWriter *writer, const void *context,
                      GError **error);
