/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The limits of control groups, from a made-up /proc and /sys; and threads that OpenMP was asked to
   bind.  */

#include "base/machine.h"
#include "base/pool.h"
#include "support/support.h"

#include <omp.h>
#include <sched.h>

/* Paths and contents by turns.  The linker sends the library's reads and its count of cores here.  */
static const char *const *files;
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__ (g_file_get_contents) __wrap_g_file_get_contents;
__typeof__ (omp_get_num_procs) __wrap_omp_get_num_procs;
/* NOLINTEND(bugprone-reserved-identifier) */

gboolean
__wrap_g_file_get_contents (const char *path, char **text, G_GNUC_UNUSED gsize *size,
                            G_GNUC_UNUSED GError **error)
{
  for (const char *const *file = files; file && *file; file += 2)
    if (strcmp (*file, path) == 0)
      return (*text = g_strdup (file[1])) != NULL;
  return FALSE;
}

int
__wrap_omp_get_num_procs (void)
{
  return 64;
}

static void
assert_limits (const char *const *tree, uint32_t cores, uint64_t memory)
{
  files = tree;
  if (flm_machine_address_space () == UINT64_MAX)
    g_assert_cmpuint (flm_machine_cores (), ==, cores);
  g_assert_cmpuint (flm_machine_memory (), ==, memory);
  files = NULL;
}

#define TREE(...) ((const char *const[]){ "/proc/self/cgroup", __VA_ARGS__, NULL })
#define ROOT "/sys/fs/cgroup/"

static void
test_groups (void)
{
  /* clang-format off */
  assert_limits (TREE ("0::/slice/job\n",
                       ROOT "slice/job/cpu.max", "250000 100000\n",
                       ROOT "slice/job/memory.max", "max\n",
                       ROOT "slice/memory.max", "5000000\n"), 3, 5000000);
  /* A batch job under version 1, beside an empty tree of version 2.  */
  assert_limits (TREE ("7:cpuset:/other\n5:memory:/slurm/job/step\n3:cpuacct,cpu:/slurm\n0::/\n",
                       ROOT "memory/slurm/job/step/memory.limit_in_bytes", "9223372036854771712\n",
                       ROOT "memory/slurm/job/memory.limit_in_bytes", "7000000\n",
                       ROOT "cpu/other/cpu.cfs_quota_us", "1\n",
                       ROOT "cpu/cpu.cfs_quota_us", "-1\n",
                       ROOT "cpu/slurm/cpu.cfs_quota_us", "200000\n",
                       ROOT "cpu/slurm/cpu.cfs_period_us", "50000\n"), 4, 7000000);
  /* A container sees its own group as the root.  */
  assert_limits (TREE ("5:memory:/docker/a:b\n3:cpu,cpuacct:/docker/a:b\n",
                       ROOT "memory/memory.limit_in_bytes", "9000000\n",
                       ROOT "cpu/cpu.cfs_quota_us", "-1\n",
                       ROOT "cpu/cpu.cfs_period_us", "100000\n"), 64, 9000000);
  /* clang-format on */
}

static int
count_own_cores (void)
{
  cpu_set_t cores;
  g_assert_no_errno (sched_getaffinity (0, sizeof cores, &cores));
  return CPU_COUNT (&cores);
}

static bool
print_cores (G_GNUC_UNUSED FlmWorker *worker, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data,
             G_GNUC_UNUSED GError **error)
{
#pragma omp parallel num_threads(2)
  g_printerr ("%d ", count_own_cores ());
  return true;
}

static void
test_binding (void)
{
  if (g_test_subprocess ())
    {
      g_autoptr (GArray) jobs = g_array_new (FALSE, TRUE, sizeof (FlmJob));
      g_array_set_size (jobs, 1);
      g_assert_true (flm_pool_run (jobs, &(FlmPoolOptions){ .jobs = 1 }, print_cores, NULL, NULL));
      return;
    }
  static const char *const settings[][2]
      = { { "OMP_PROC_BIND", "true" }, { "OMP_PLACES", "threads" } };
  g_autofree char *all = g_strdup_printf ("%d %d ", count_own_cores (), count_own_cores ());
  for (size_t i = 0; i < G_N_ELEMENTS (settings); i++)
    {
      g_setenv (settings[i][0], settings[i][1], TRUE);
      g_test_trap_subprocess (NULL, 0, 0);
      g_unsetenv (settings[i][0]);
      g_test_trap_assert_passed ();
      g_test_trap_assert_stderr (all);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/machine/groups", test_groups);
  g_test_add_func ("/machine/binding", test_binding);
  return g_test_run ();
}
