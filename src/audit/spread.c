/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Auditing on all cores

    Tasks run on GLib's threads, since a trainer or a scorer starts an OpenMP team
    of its own.  A task that starts when fewer are left than workers takes a
    larger team.  */

#include "audit/examination.h"

#include "base/machine.h"

typedef struct
{
  const FlmExamination *exam;
  FlmExamTask task;
  const char *doing;
  size_t count, workers;
  FlmFindings **findings; /* of each task */
  GMutex lock;
  size_t next;
} Spread;

static void *
work (void *data)
{
  Spread *spread = data;
  const FlmAuditOptions *options = spread->exam->options;
  for (;;)
    {
      g_mutex_lock (&spread->lock);
      const size_t index = spread->next++;
      g_mutex_unlock (&spread->lock);
      if (index >= spread->count)
        return NULL;
      g_autofree char *line
          = g_strdup_printf ("%s: %zu of %zu", spread->doing, index + 1, spread->count);
      flm_progress_show (options->progress, line);
      const size_t sharing = MIN (spread->workers, spread->count - index);
      spread->findings[index] = flm_findings_new ();
      spread->task ((FlmExaminer){ spread->exam, spread->findings[index] }, index,
                    (uint32_t)(options->threads / sharing));
    }
}

void
flm_exam_spread (FlmExaminer examiner, size_t count, uint64_t memory, const char *doing,
                 FlmExamTask task)
{
  const uint64_t room = MAX (1, flm_machine_memory () / 2 / MAX (memory, 1));
  const size_t workers = (size_t)MIN (room, MIN (count, examiner.exam->options->threads));
  g_autofree FlmFindings **findings = g_new (FlmFindings *, count);
  Spread spread = { examiner.exam, task, doing, count, workers, findings, { 0 }, 0 };
  g_mutex_init (&spread.lock);
  g_autofree GThread **threads = g_new (GThread *, workers);
  for (size_t i = 0; i < workers; i++)
    threads[i] = g_thread_new ("audit", work, &spread);
  for (size_t i = 0; i < workers; i++)
    g_thread_join (threads[i]);
  g_mutex_clear (&spread.lock);
  flm_progress_show (examiner.exam->options->progress, "");

  for (size_t i = 0; i < count; i++)
    {
      flm_findings_merge (examiner.findings, findings[i]);
      flm_findings_free (findings[i]);
    }
}
