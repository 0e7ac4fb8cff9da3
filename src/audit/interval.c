/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Comparing a replayed interval

    Exact arithmetic must give the stored bytes.  The library's matrix product may
    round differently on another machine, so with it the parameters must end near
    the stored ones, measured against how far the interval moved them.  So must the
    moments, against their own size: the next interval starts from the stored ones,
    and false moments could slow a rival's training or steer it.  */

#include "audit/interval.h"

#include "base/safetensors.h"
#include "probe/rounding.h"

#include <float.h>
#include <math.h>

#define CBLAS_STEP_BOUND 0.01

/* How far the library's matrix product may move a loss within an interval, as a share of it or of 1 nat.  */
#define CBLAS_DRIFT_BOUND 1e-3

typedef struct
{
  FlmExaminer examiner;
  const FlmInitialModel *initial;
  uint32_t threads;
} Replay;

void
flm_replay_omit (FlmFindings *findings, const char *subject, const char *reason)
{
  flm_findings_omit (findings, FLM_CHECK_REPLAY_CHECKPOINTS, "%s %s", subject, reason);
  flm_findings_omit (findings, FLM_CHECK_REPLAY_HISTORY, "%s %s", subject, reason);
}

/** The metadata was checked with the records, so the replayed tensors are given
    the stored metadata, and then the whole file must be the same.  */

static void
expect_bytes (FlmSite site, const FlmTensors *const *lists, const json_t *metadata,
              const FlmTensors *stored, const FlmDigest *digest)
{
  g_autoptr (GBytes) file = flm_safetensors_encode (lists, metadata);
  const FlmDigest replayed = flm_digest_of (file);
  if (flm_expect_text (site, "SHA-256", replayed.hex, digest->hex))
    return;
  for (; *lists; lists++)
    for (size_t i = 0; i < (*lists)->count; i++)
      {
        const FlmTensor *tensor = (*lists)->items[i];
        const FlmTensor *found = flm_tensors_find (stored, tensor->name);
        if (!found || !flm_tensor_equal (tensor, found))
          {
            flm_expect (site, tensor->name, false, "the replayed values",
                        "others; it is the first tensor that differs");
            return;
          }
      }
}

/* Over the tensors of FIRST; infinite if SECOND lacks one.  */
static double
distance (const FlmTensors *first, const FlmTensors *second)
{
  double sum = 0;
  for (size_t i = 0; i < first->count; i++)
    {
      const FlmTensor *one = first->items[i], *other = flm_tensors_find (second, one->name);
      if (!other || !flm_tensor_same_layout (one, other))
        return INFINITY;
      for (size_t k = 0; k < one->count; k++)
        sum += ((double)one->f32[k] - other->f32[k]) * ((double)one->f32[k] - other->f32[k]);
    }
  return sqrt (sum);
}

/* How far OTHER is from MOMENTS of the kind 'm' or 'v', as a share of their size.
   Second moments are compared by their roots, which are what divides a step.  */
static double
moment_gap (const FlmTensors *moments, const FlmTensors *other, char kind)
{
  double gap = 0, size = DBL_MIN;
  for (size_t i = 0; i < moments->count; i++)
    {
      const FlmTensor *one = moments->items[i], *two = flm_tensors_find (other, one->name);
      if (!two || !flm_tensor_same_layout (one, two))
        return INFINITY;
      for (size_t k = 0; flm_moment_kind (one) == kind && k < one->count; k++)
        {
          const double first = kind == 'v' ? sqrtf (one->f32[k]) : one->f32[k];
          const double second = kind == 'v' ? sqrtf (two->f32[k]) : two->f32[k];
          gap += (first - second) * (first - second);
          size += first * first;
        }
    }
  return sqrt (gap / size);
}

/* The history in the file NAME, if it has an entry for each of UPDATES.  That bounds the work.  */
static json_t *
history_of (const Replay *replay, const char *name, uint32_t updates)
{
  g_autoptr (FlmFindings) repeated = flm_findings_new (replay->examiner.findings);
  FlmDigest digest;
  g_autoptr (json_t) history = flm_exam_record ((FlmExaminer){ replay->examiner.exam, repeated },
                                                name, FLM_SCHEMA (FlmHistory), 0, &digest);
  if (json_array_size (json_object_get (history, "loss")) == updates)
    return g_steal_pointer (&history);
  flm_replay_omit (replay->examiner.findings, name, "does not log its interval");
  return NULL;
}

typedef struct
{
  uint32_t first, last; /* updates */
  FlmTensors *start;    /* parameters and moments */
  FlmTensors *end;
  json_t *metadata, *history; /* of the end */
} Interval;

static void
clear_interval (Interval *interval)
{
  g_clear_pointer (&interval->start, flm_tensors_free);
  g_clear_pointer (&interval->end, flm_tensors_free);
  json_decref (interval->metadata);
  json_decref (interval->history);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Interval, clear_interval)

/* Gives "loss" and "gradient_norm" as a history has them.  START is NULL for a counted model.  */
static json_t *
train_from (FlmLearner *learner, const Interval *interval, const FlmTensors *start,
            uint32_t threads, GError **error)
{
  if (start
      && !(interval->first > 0 ? flm_learner_resume : flm_learner_load) (learner, start,
                                                                         interval->first, error))
    return NULL;
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  while (learner->update < interval->last)
    if (!flm_learner_step (learner, threads, history, error))
      return NULL;
  json_t *losses = json_array (), *norms = json_array ();
  for (guint i = 0; i < history->len; i++)
    {
      json_array_append_new (losses, json_real (g_array_index (history, FlmUpdate, i).loss));
      json_array_append_new (norms,
                             json_real (g_array_index (history, FlmUpdate, i).gradient_norm));
    }
  return json_pack ("{so so}", "loss", losses, "gradient_norm", norms);
}

typedef struct
{
  const FlmTensors *parameters, *moments;
  json_t *log;
} Outcome;

/* The largest difference between two outcomes, in bounds.  */
static double
excess (const Interval *interval, Outcome own, Outcome rival)
{
  double most = fmax (distance (own.parameters, rival.parameters)
                          / distance (own.parameters, interval->start),
                      fmax (moment_gap (own.moments, rival.moments, 'm'),
                            moment_gap (own.moments, rival.moments, 'v')))
                / CBLAS_STEP_BOUND;
  const char *key;
  json_t *list;
  json_object_foreach (own.log, key, list)
    for (size_t i = 0; i < json_array_size (list); i++)
      {
        const double one = json_real_value (json_array_get (list, i));
        const double other
            = json_number_value (json_array_get (json_object_get (rival.log, key), i));
        most = fmax (most, fabs (one - other) / (CBLAS_DRIFT_BOUND * fmax (1, one)));
      }
  return most;
}

/* Whether REPLAYED misses what is stored by no more than rounding does here.  */
static bool
is_inconclusive (const Replay *replay, const Interval *interval, Outcome replayed)
{
  const double found
      = excess (interval, replayed, (Outcome){ interval->end, interval->end, interval->history });
  if (!(found > 1))
    return false;
  const FlmInitialModel *initial = replay->initial;
  g_autoptr (FlmTensors) disturbed = flm_rounding_disturb (interval->start, 0);
  g_autoptr (FlmLearner) twin
      = flm_learner_new (&initial->spec, initial->graph, initial->learner->text, NULL);
  g_autoptr (json_t) twin_log = train_from (twin, interval, disturbed, replay->threads, NULL);
  const Outcome moved = { flm_learner_parameters (twin), flm_learner_moments (twin), twin_log };
  return twin_log && flm_rounding_explains (found, excess (interval, replayed, moved));
}

static bool
compare_within_bound (const Replay *replay, FlmSite site, const Interval *interval, json_t *log)
{
  const FlmTensors *replayed = flm_learner_parameters (replay->initial->learner);
  const FlmTensors *moments = flm_learner_moments (replay->initial->learner);
  if (is_inconclusive (replay, interval, (Outcome){ replayed, moments, log }))
    {
      flm_replay_omit (site.findings, site.file,
                       "ends an interval that magnifies rounding beyond the bound");
      return false;
    }
  flm_expect_within (site, "distance from the replayed parameters",
                     distance (replayed, interval->end),
                     CBLAS_STEP_BOUND * distance (replayed, interval->start));
  flm_expect_within (site, "first moments, as a share", moment_gap (moments, interval->end, 'm'),
                     CBLAS_STEP_BOUND);
  flm_expect_within (site, "second moments, as a share", moment_gap (moments, interval->end, 'v'),
                     CBLAS_STEP_BOUND);
  return true;
}

bool
flm_replay_between (FlmExaminer examiner, const FlmRun *run, const FlmInitialModel *initial,
                    const FlmAuditedCheckpoint *from, const FlmAuditedCheckpoint *to,
                    uint32_t threads)
{
  const Replay replay = { examiner, initial, threads };
  FlmLearner *learner = initial->learner;
  const bool is_network = flm_traits (&run->spec).is_network;
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, to->update);
  g_autofree char *log_name = flm_run_file_name (run, FLM_RUN_HISTORY, to->update);
  g_auto (Interval) interval = { .first = from ? from->update : 0, .last = to->update };
  interval.history
      = history_of (&replay, log_name, is_network ? interval.last - interval.first : 0);
  if (is_network)
    interval.start = from ? flm_exam_checkpoint_again (examiner, run, initial, from, NULL)
                          : flm_tensors_copy (flm_learner_parameters (learner));
  interval.end = flm_exam_checkpoint_again (examiner, run, initial, to, &interval.metadata);
  if (!interval.history || (is_network && !interval.start) || !interval.end)
    return false;

  const FlmSite site = FLM_SITE (examiner, REPLAY_CHECKPOINTS, name);
  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) log = train_from (learner, &interval, interval.start, threads, &error);
  if (!log)
    {
      flm_findings_omit (site.findings, FLM_CHECK_REPLAY_HISTORY, "%s was not reached", name);
      return flm_expect_success (site, "its interval", "one that can be trained", error);
    }
  const bool exact = !is_network || run->spec.arithmetic == FLM_ARITHMETIC_EXACT;
  if (exact)
    expect_bytes (site,
                  (const FlmTensors *[]){ flm_learner_parameters (learner),
                                          flm_learner_moments (learner), NULL },
                  interval.metadata, interval.end, &to->checkpoint_digest);
  else if (!compare_within_bound (&replay, site, &interval, log))
    return false;
  const char *key;
  json_t *list;
  json_object_foreach (log, key, list)
    if (is_network)
      flm_expect_json (FLM_SITE (examiner, REPLAY_HISTORY, log_name), key, list,
                       json_object_get (interval.history, key), exact ? 0 : CBLAS_DRIFT_BOUND);
  return true;
}
