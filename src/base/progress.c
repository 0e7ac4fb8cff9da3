/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Lines and the panel

    The panel is always the last thing on the terminal.  To say a line, the reporter erases the panel,
    writes the line and draws the panel again, all under one mutex.  */

#include "base/progress.h"

#include "base/quote.h"

#include <sys/ioctl.h>
#include <unistd.h>

struct FlmProgress
{
  FILE *stream;
  bool terminal, detailed;
  GMutex mutex;
  char *panel;
  uint32_t rows_drawn;
};

FlmProgress *
flm_progress_new (FILE *stream)
{
  FlmProgress *progress = g_new0 (FlmProgress, 1);
  progress->stream = stream;
  progress->terminal = isatty (fileno (stream)) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
  progress->panel = g_strdup ("");
  g_mutex_init (&progress->mutex);
  return progress;
}

/** The panel is erased by counting rows upwards, so no row of it may wrap and
    it may not be taller than the screen.  */

static uint32_t
append_panel (GString *output, const FlmProgress *progress)
{
  struct winsize screen = { 0 };
  if (ioctl (fileno (progress->stream), TIOCGWINSZ, &screen) != 0 || screen.ws_col == 0)
    screen = (struct winsize){ .ws_row = 24, .ws_col = 80 };
  g_auto (GStrv) lines = g_strsplit (progress->panel, "\n", 0);
  uint32_t rows = 0;
  for (; lines[rows] && *lines[rows] && rows + 1 < screen.ws_row; rows++)
    {
      uint32_t columns = 0;
      for (const char *next = lines[rows]; *next; next = g_utf8_next_char (next))
        {
          const gunichar character = g_utf8_get_char (next);
          columns += g_unichar_iswide (character) ? 2 : 1;
          if (columns < screen.ws_col)
            g_string_append_unichar (output, character);
        }
      g_string_append_c (output, '\n');
    }
  return rows;
}

/* One write, so that nothing flickers and two processes can share a log.  */
static void
redraw (FlmProgress *progress, const char *line)
{
  g_autoptr (GString) output = g_string_new (NULL);
  if (progress->rows_drawn > 0)
    g_string_printf (output, "\r\033[%uA\033[J", progress->rows_drawn);
  if (line)
    g_string_append_printf (output, "%s\n", line);
  progress->rows_drawn = append_panel (output, progress);
  fputs (output->str, progress->stream);
  fflush (progress->stream);
}

G_GNUC_PRINTF (2, 0)
static void
say (FlmProgress *progress, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  g_autofree char *line = flm_quote_terminal (text, strlen (text));
  g_mutex_lock (&progress->mutex);
  redraw (progress, line);
  g_mutex_unlock (&progress->mutex);
}

void
flm_progress_say (FlmProgress *progress, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  if (progress)
    say (progress, format, arguments);
  va_end (arguments);
}

void
flm_progress_detail (FlmProgress *progress, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  if (progress && progress->detailed)
    say (progress, format, arguments);
  va_end (arguments);
}

void
flm_progress_want_details (FlmProgress *progress, bool wanted)
{
  progress->detailed = wanted;
}

bool
flm_progress_has_panel (const FlmProgress *progress)
{
  return progress && progress->terminal;
}

void
flm_progress_show (FlmProgress *progress, const char *lines)
{
  if (!flm_progress_has_panel (progress))
    return;
  g_mutex_lock (&progress->mutex);
  g_free (progress->panel);
  progress->panel = flm_quote_terminal (lines, strlen (lines));
  redraw (progress, NULL);
  g_mutex_unlock (&progress->mutex);
}

void
flm_progress_free (FlmProgress *progress)
{
  if (!progress)
    return;
  flm_progress_show (progress, "");
  g_mutex_clear (&progress->mutex);
  g_free (progress->panel);
  g_free (progress);
}

char *
flm_format_duration (double seconds)
{
  const uintmax_t whole = (uintmax_t)(CLAMP (seconds, 0, 1e12) + 0.5);
  if (whole < 60)
    return g_strdup_printf ("%ju s", whole);
  if (whole < 3600)
    return g_strdup_printf ("%ju min %02ju s", whole / 60, whole % 60);
  return g_strdup_printf ("%ju h %02ju min", whole / 3600, whole / 60 % 60);
}
