/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cores and memory  */

#include "base/machine.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

/* A limit reads "AMOUNT" or "AMOUNT PERIOD", and "max" where there is none.  */
static double
read_limit (const char *group, const char *name)
{
  g_autofree char *path = g_build_filename ("/sys/fs/cgroup", group, name, NULL);
  g_autofree char *text = NULL;
  if (!g_file_get_contents (path, &text, NULL, NULL) || !g_ascii_isdigit (text[0]))
    return HUGE_VAL;
  char *rest = NULL;
  const double amount = g_ascii_strtod (text, &rest);
  return *rest == ' ' ? amount / g_ascii_strtod (rest, NULL) : amount;
}

/** Linux holds a process to the limit of its control group and of every group
    above that one.  */

static double
group_limit (const char *name)
{
  g_autofree char *groups = NULL;
  if (!g_file_get_contents ("/proc/self/cgroup", &groups, NULL, NULL))
    return HUGE_VAL;
  char *unified = strstr (groups, "0::/");
  if (!unified)
    return HUGE_VAL;
  char *group = g_strdelimit (unified + strlen ("0::"), "\n", '\0');
  double least = read_limit (group, name);
  for (char *slash; (slash = strrchr (group, '/'));)
    {
      *slash = '\0';
      least = fmin (least, read_limit (group, name));
    }
  return least;
}

uint32_t
flm_machine_cores (void)
{
  return (uint32_t)fmax (1, fmin (omp_get_num_procs (), ceil (group_limit ("cpu.max"))));
}

uint64_t
flm_machine_memory (void)
{
  double least = (double)sysconf (_SC_PHYS_PAGES) * (double)sysconf (_SC_PAGESIZE);
  struct rlimit space;
  if (getrlimit (RLIMIT_AS, &space) == 0)
    least = fmin (least, (double)space.rlim_cur);
  return (uint64_t)fmin (least, group_limit ("memory.max"));
}
