/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Auditing on all cores

    Tasks run on GLib's threads, since a trainer or a scorer starts an OpenMP team
    of its own.  A task that starts when fewer are left than workers takes a
    larger team.  */

#include "audit/examination.h"

#include "base/machine.h"

#include <stdatomic.h>

enum
{
  QUIET_SECONDS = 10 /* at least, before and between the lines that stay */
};

typedef struct
{
  const FlmExamination *exam;
  FlmExamTask task;
  size_t count, workers;
  FlmFindings **findings; /* of each task */
  GAsyncQueue *finished;  /* the same, as they are done */
  atomic_size_t next;
} Spread;

static void *
work (void *data)
{
  Spread *spread = data;
  for (size_t index; (index = atomic_fetch_add (&spread->next, 1)) < spread->count;)
    {
      const size_t sharing = MIN (spread->workers, spread->count - index);
      spread->findings[index] = flm_findings_new ();
      spread->task ((FlmExaminer){ spread->exam, spread->findings[index] }, index,
                    (uint32_t)(spread->exam->options->threads / sharing));
      g_async_queue_push (spread->finished, spread->findings[index]);
    }
  return NULL;
}

/** One task can take an hour, so the panel keeps time.  A slow step also says
    that it has begun and when tasks end, for those who have only a log.  The time
    left is that of a round of tasks, for each round to come.  */

static void
watch (const Spread *spread, const char *doing)
{
  FlmProgress *progress = spread->exam->options->progress;
  g_autoptr (GTimer) timer = g_timer_new ();
  const size_t rounds = (spread->count - 1) / spread->workers + 1;
  double said = 0, expected = 0;
  for (size_t done = 0, told = SIZE_MAX; done < spread->count;)
    {
      const bool ended = g_async_queue_timeout_pop (spread->finished, G_USEC_PER_SEC) != NULL;
      const double now = g_timer_elapsed (timer, NULL);
      done += ended;
      if (ended && done % spread->workers == 0)
        expected = now * (double)(rounds * spread->workers) / (double)done;
      g_autofree char *spent = flm_format_duration (now);
      g_autofree char *left = flm_format_duration (MAX (expected - now, 0));
      g_autoptr (GString) line = g_string_new (NULL);
      g_string_printf (line, "%s: %zu of %zu done after %s", doing, done, spread->count, spent);
      if (expected > now + 1 && done < spread->count)
        g_string_append_printf (line, ", about %s left", left);
      if (done != told && now >= said + QUIET_SECONDS)
        {
          flm_progress_say (progress, "%s", line->str);
          told = done;
          said = now;
        }
      flm_progress_show (progress, done < spread->count ? line->str : "");
    }
}

void
flm_exam_spread (FlmExaminer examiner, size_t count, uint64_t memory, const char *doing,
                 FlmExamTask task)
{
  if (count == 0)
    return;
  const uint64_t room = MAX (1, flm_machine_memory () / 2 / MAX (memory, 1));
  const size_t workers = (size_t)MIN (room, MIN (count, examiner.exam->options->threads));
  g_autofree FlmFindings **findings = g_new (FlmFindings *, count);
  g_autoptr (GAsyncQueue) finished = g_async_queue_new ();
  Spread spread = { examiner.exam, task, count, workers, findings, finished, 0 };
  g_autofree GThread **threads = g_new (GThread *, workers);
  for (size_t i = 0; i < workers; i++)
    threads[i] = g_thread_new ("audit", work, &spread);
  watch (&spread, doing);
  for (size_t i = 0; i < workers; i++)
    g_thread_join (threads[i]);

  for (size_t i = 0; i < count; i++)
    {
      flm_findings_merge (examiner.findings, findings[i]);
      flm_findings_free (findings[i]);
    }
}
