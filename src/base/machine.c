/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cores and memory

    Linux has two versions of control groups, and a machine may use both at once.  In version 2 a
    process is in one group; in version 1 it is in one for each controller, under a folder of the
    controller's name.  @file{/proc/self/cgroup} has a line @samp{number:controllers:group} for each,
    which names no controller in version 2.  */

#include "base/machine.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

/* A thread's stack, its arena of malloc and its buffer of BLAS take two fifths of this.  */
#define ADDRESS_SPACE_OF_A_CORE 0x1p29

/* Where a controller's limit stands.  A quota of time is divided by its period.  */
typedef struct
{
  const char *controller, *unified, *amount, *period;
} Limit;

static const Limit cores = { "cpu", "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us" };
static const Limit memory = { "memory", "memory.max", "memory.limit_in_bytes", NULL };

/* A file reads "AMOUNT" or "AMOUNT PERIOD", and "max" or "-1" where there is no limit.  */
static double
read_number (const char *folder, const char *name, double otherwise)
{
  g_autofree char *path = g_build_filename (folder, name, NULL), *text = NULL;
  if (!name || !g_file_get_contents (path, &text, NULL, NULL) || !g_ascii_isdigit (text[0]))
    return otherwise;
  char *rest = NULL;
  const double amount = g_ascii_strtod (text, &rest);
  return *rest == ' ' ? amount / g_ascii_strtod (rest, NULL) : amount;
}

/** A process is held to the limit of its group and of every group above that one.  A container may
    see only the top of its part of the tree, which the same walk reaches.  */

static double
least_upward (const Limit *limit, bool unified, char *group)
{
  g_autofree char *folder
      = g_build_filename ("/sys/fs/cgroup", unified ? "" : limit->controller, group, NULL);
  const double own = unified ? read_number (folder, limit->unified, HUGE_VAL)
                             : read_number (folder, limit->amount, HUGE_VAL)
                                   / read_number (folder, limit->period, 1);
  char *slash = strrchr (group, '/');
  if (!slash)
    return own;
  *slash = '\0';
  return fmin (own, least_upward (limit, unified, group));
}

static double
group_limit (const Limit *limit)
{
  g_autofree char *text = NULL;
  if (!g_file_get_contents ("/proc/self/cgroup", &text, NULL, NULL))
    return HUGE_VAL;
  g_auto (GStrv) lines = g_strsplit (text, "\n", 0);
  double least = HUGE_VAL;
  for (char **line = lines; *line; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);
      if (g_strv_length (fields) < 3)
        continue;
      g_auto (GStrv) controllers = g_strsplit (fields[1], ",", 0);
      if (!*controllers || g_strv_contains ((const char *const *)controllers, limit->controller))
        least = fmin (least, least_upward (limit, !*controllers, fields[2]));
    }
  return least;
}

uint64_t
flm_machine_address_space (void)
{
  struct rlimit all = { RLIM_INFINITY, RLIM_INFINITY }, data = all;
  getrlimit (RLIMIT_AS, &all);
  getrlimit (RLIMIT_DATA, &data);
  const rlim_t least = MIN (all.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? UINT64_MAX : least;
}

uint32_t
flm_machine_cores (void)
{
  const double room = (double)flm_machine_address_space () / ADDRESS_SPACE_OF_A_CORE;
  return (uint32_t)fmax (1, fmin (fmin (omp_get_num_procs (), room), ceil (group_limit (&cores))));
}

uint64_t
flm_machine_memory (void)
{
  const double physical = (double)sysconf (_SC_PHYS_PAGES) * (double)sysconf (_SC_PAGESIZE);
  return MIN ((uint64_t)fmin (physical, group_limit (&memory)), flm_machine_address_space ());
}
