/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The slots of the lock

    Run @math{i} has slot @math{i + 1}.  Slot 0 belongs to no run, so whoever holds it is not
    training.  */

#include "store/locks.h"

bool
flm_run_try_lock (const FlmStudy *study, const FlmRun *run, FlmLock **lock, GError **error)
{
  g_autofree char *path = flm_study_path (study, FLM_LOCK_FILE);
  return flm_lock_try (path, run->index + 1, 1, lock, error);
}

bool
flm_run_is_locked (const FlmStudy *study, const FlmRun *run)
{
  g_autofree char *path = flm_study_path (study, FLM_LOCK_FILE);
  return flm_lock_is_held (path, run->index + 1) && !flm_lock_is_held (path, 0);
}

FlmLock *
flm_study_lock (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_LOCK_FILE, NULL);
  FlmLock *lock = NULL;
  if (flm_lock_try (path, 0, 0, &lock, error) && !lock)
    g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                 "%s: another process is working on this study; try again when it has ended",
                 folder);
  return lock;
}
