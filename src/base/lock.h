/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Locks

    A lock is a claim on numbered slots of one empty file, made with
    @code{fcntl} on the bytes of those numbers.  The kernel holds it, or the
    server of a shared file system, and nothing is stored.

    @enumerate
    @item A lock ends with its holder, however that dies.
    @item It belongs to an open file, not to a process, so threads exclude each
    other as processes do.
    @item The file is never removed: a second file of that name would admit a
    second holder.
    @end enumerate  */

#pragma once

#include "base/error.h"

typedef struct FlmLock FlmLock;

/* Claims COUNT slots from FIRST on, or all from there if COUNT is 0.  Does not
   wait: if another holds one of them, *LOCK is NULL, which is no error.  */
bool flm_lock_try (const char *path, uint32_t first, uint32_t count, FlmLock **lock,
                   GError **error);
void flm_lock_free (FlmLock *lock);

/* Neither writes nor disturbs a holder.  */
bool flm_lock_is_held (const char *path, uint32_t slot);

/* Sets the error for a lock on PATH that errno says was not to be had.  REMEDY is the advice for a
   file system without locks.  */
void flm_lock_set_errno (GError **error, const char *path, const char *remedy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmLock, flm_lock_free)
