/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Locks, stops, progress and the machine's limits.  */

#include "base/lock.h"
#include "base/machine.h"
#include "base/progress.h"
#include "base/stop.h"
#include "support/support.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static FlmLock *
try_lock (const char *path, uint32_t first, uint32_t count)
{
  FlmLock *lock = NULL;
  g_assert_true (flm_lock_try (path, first, count, &lock, NULL));
  return lock;
}

/* Holds base/lock.h 2, 3.  */
static void
test_lock_slots (void)
{
  g_autofree char *path = flm_test_scratch ("slots");
  g_assert_false (flm_lock_is_held (path, 3));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  FlmLock *third = try_lock (path, 3, 1), *fourth = try_lock (path, 4, 1);
  g_assert_true (third && fourth);
  g_assert_null (try_lock (path, 3, 1));
  g_assert_null (try_lock (path, 0, 0));
  flm_lock_free (fourth);
  g_assert_true (flm_lock_is_held (path, 3));
  g_assert_false (flm_lock_is_held (path, 4));
  flm_lock_free (third);
  g_assert_true (g_file_test (path, G_FILE_TEST_EXISTS));
  g_autoptr (FlmLock) all = try_lock (path, 0, 0);
  g_assert_true (all && flm_lock_is_held (path, 100000));

  g_autofree char *nowhere = flm_test_scratch ("missing/lock");
  g_autoptr (GError) error = NULL;
  g_assert_false (flm_lock_try (nowhere, 0, 1, &third, &error));
  flm_test_refused (&error, "cannot open for locking");
}

/* Holds base/lock.h 1.  */
static void
test_lock_dies_with_holder (void)
{
  g_autofree char *path = flm_test_scratch ("killed");
  const pid_t child = fork ();
  g_assert_cmpint (child, >=, 0);
  if (child == 0)
    {
      try_lock (path, 1, 1);
      raise (SIGSTOP);
      _exit (1);
    }
  g_assert_cmpint (waitpid (child, NULL, WUNTRACED), ==, child);
  const bool held = flm_lock_is_held (path, 1);
  kill (child, SIGKILL);
  g_assert_cmpint (waitpid (child, NULL, 0), ==, child);
  g_autoptr (FlmLock) lock = try_lock (path, 1, 1);
  g_assert_true (held && lock);
}

static void
test_stop (void)
{
  if (g_test_subprocess ())
    {
      signal (SIGINT, SIG_IGN);
      signal (SIGTERM, SIG_DFL);
      flm_stop_catch_signals ("farewell\n");
      flm_stop_defer (true);
      raise (SIGINT);
      fprintf (stderr, "%d ", flm_stop_requested ());
      raise (SIGTERM);
      fprintf (stderr, "%d ", flm_stop_requested ());
      raise (SIGTERM);
      return;
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("0 1 farewell\n");
}

static void
report_to (FILE *stream)
{
  g_autoptr (FlmProgress) progress = flm_progress_new (stream);
  flm_progress_show (progress, "0123456789\né\nthird\n");
  flm_progress_say (progress, "said %s", "\033");
}

static void
test_progress_in_a_log (void)
{
  g_autofree char *path = flm_test_scratch ("log");
  FILE *stream = fopen (path, "w");
  report_to (stream);
  fclose (stream);
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "said \\u001b\n");
}

static void
test_progress_on_a_terminal (void)
{
  const int master = posix_openpt (O_RDWR | O_NOCTTY);
  if (master < 0 || grantpt (master) != 0 || unlockpt (master) != 0)
    {
      g_test_skip ("no pseudo-terminal");
      return;
    }
  FILE *stream = fdopen (open (ptsname (master), O_WRONLY | O_NOCTTY), "w");
  ioctl (master, TIOCSWINSZ, &(struct winsize){ .ws_row = 3, .ws_col = 6 });
  struct termios mode;
  g_assert_cmpint (tcgetattr (fileno (stream), &mode), ==, 0);
  cfmakeraw (&mode);
  g_assert_cmpint (tcsetattr (fileno (stream), TCSANOW, &mode), ==, 0);
  g_setenv ("TERM", "xterm", TRUE);
  report_to (stream);
  fclose (stream);
  g_autoptr (GString) seen = g_string_new (NULL);
  for (char byte; read (master, &byte, 1) == 1;)
    g_string_append_c (seen, byte);
  close (master);
  g_assert_cmpstr (seen->str, ==,
                   "01234\né\n"
                   "\r\033[2A\033[Jsaid \\u001b\n01234\né\n"
                   "\r\033[2A\033[J");
}

static void
test_durations (void)
{
  static const double seconds[] = { -1, 59.4, 59.6, 725, 12000 };
  static const char *const texts[] = { "0 s", "59 s", "1 min 00 s", "12 min 05 s", "3 h 20 min" };
  for (size_t i = 0; i < G_N_ELEMENTS (seconds); i++)
    {
      g_autofree char *text = flm_format_duration (seconds[i]);
      g_assert_cmpstr (text, ==, texts[i]);
    }
}

static void
test_affinity (void)
{
  if (g_test_subprocess ())
    {
      g_assert_cmpuint (flm_machine_cores (), ==, 1);
      return;
    }
  cpu_set_t all, one;
  g_assert_cmpint (sched_getaffinity (0, sizeof all, &all), ==, 0);
  CPU_ZERO (&one);
  CPU_SET ((size_t)sched_getcpu (), &one);
  g_assert_cmpint (sched_setaffinity (0, sizeof one, &one), ==, 0);
  g_test_trap_subprocess (NULL, 0, 0);
  sched_setaffinity (0, sizeof all, &all);
  g_test_trap_assert_passed ();
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/lock/slots", test_lock_slots);
  g_test_add_func ("/lock/dies-with-holder", test_lock_dies_with_holder);
  g_test_add_func ("/stop/signals", test_stop);
  g_test_add_func ("/progress/log", test_progress_in_a_log);
  g_test_add_func ("/progress/terminal", test_progress_on_a_terminal);
  g_test_add_func ("/progress/durations", test_durations);
  g_test_add_func ("/machine/affinity", test_affinity);
  return g_test_run ();
}
