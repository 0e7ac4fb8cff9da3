/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Locks on open files

    The commands with @samp{OFD} in their names tie a lock to the open file.  An older kind of lock
    belongs to the process, and ends when any of its descriptors of that file is closed.  */

#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct FlmLock
{
  int descriptor;
};

static struct flock
claim (uint32_t first, uint32_t count)
{
  return (
      struct flock){ .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = count };
}

/* NFS without its lock daemon gives the first, and Lustre mounted without "flock" the second.  */
void
flm_lock_set_errno (GError **error, const char *path, const char *remedy)
{
  if (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP || errno == EINVAL)
    g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE,
                 "%s: its file system has no locks, which keep two processes from writing one "
                 "file; %s",
                 path, remedy);
  else
    flm_error_set_errno (error, path, "lock");
}

bool
flm_lock_try (const char *path, uint32_t first, uint32_t count, FlmLock **lock, GError **error)
{
  *lock = NULL;
  const int descriptor = open (path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor < 0)
    return flm_fail_errno (error, path, "open for locking");
  struct flock slots = claim (first, count);
  if (fcntl (descriptor, F_OFD_SETLK, &slots) == 0)
    {
      *lock = g_new (FlmLock, 1);
      (*lock)->descriptor = descriptor;
      return true;
    }
  const bool taken = errno == EAGAIN || errno == EACCES;
  if (!taken)
    flm_lock_set_errno (error, path, "move the folder to one that has, or mount it with locks");
  close (descriptor);
  return taken;
}

void
flm_lock_free (FlmLock *lock)
{
  if (lock)
    close (lock->descriptor);
  g_free (lock);
}

bool
flm_lock_is_held (const char *path, uint32_t slot)
{
  const int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return false;
  struct flock holder = claim (slot, 1);
  const bool held = fcntl (descriptor, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
  close (descriptor);
  return held;
}
