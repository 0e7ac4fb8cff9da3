/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight

    Before a study is bound to a build, that build shows on the study's own text and sizes that it
    repeats itself and agrees with the oracle.  Each whole model, with nothing switched off or
    frozen, is tried three times.  A second trial on one thread must equal the first.  One on four
    threads is held to the bounds that the original study declared; with @code{exact} arithmetic its
    differences are zero too.  Every other kind of condition is tried once, so that a later build
    has something to repeat.

    All of these are independent jobs for the worker pool.  Whichever ends last of those on one
    model judges them all and frees their tensors.  The records have their places beforehand, so
    the identity does not depend on the number of cores.  */

#include "prepare/preparation.h"

#include "prepare/preflight-oracle.h"

#include <math.h>

typedef enum
{
  FIRST,
  ONE_THREAD,
  FOUR_THREADS,
  TRIALS,
  ORACLE = TRIALS,
  ROLES
} Role;

static const struct
{
  const char *name;
  uint32_t threads;
  double parameters, loss, validation; /* bounds */
} roles[TRIALS] = {
  [FIRST] = { .threads = 1 },
  [ONE_THREAD] = { "one thread", 1, 0, 0, 0 },
  [FOUR_THREADS] = { "four threads", 4, 1e-7, 1e-6, 1e-4 },
};

/* A model under test.  One that is not whole has only the first role, and only a trial's record.  */
typedef struct
{
  const FlmConditionClass *class;
  FlmRunSpec spec;
  bool is_whole;
  size_t place;     /* among the identity's preflights, or its trials */
  uint32_t pending; /* jobs */
  FlmTrial trials[TRIALS];
  FlmOracleGaps gaps;
} Subject;

typedef struct
{
  FlmPreparation *preparation;
  FLM_LIST (Subject) subjects;
  GMutex mutex; /* guards the preparation, and each subject's count of jobs */
} Preflight;

/* Differences on their way into a record.  */
typedef struct
{
  FlmPreflightRecord *record;
  FlmArena *arena;
  const char *against;
} Judge;

/* Unlike fmax, this does not pass over a NaN.  */
static double
larger (double first, double second)
{
  return first > second || isnan (first) ? first : second;
}

static double *
compare_parameters (const FlmTensors *first, const FlmTensors *second)
{
  double *each = g_new0 (double, first->count);
  for (size_t t = 0; t < first->count; t++)
    for (size_t i = 0; i < first->items[t]->count; i++)
      each[t] = larger (each[t],
                        fabs ((double)first->items[t]->f32[i] - (double)second->items[t]->f32[i]));
  return each;
}

/* Keeps the COUNT measurements in EACH, and fails unless all are within BOUND.  */
static bool
hold (Judge judge, const char *quantity, const double *each, size_t count, double bound,
      GError **error)
{
  FlmPreflightDifference *kept = FLM_APPEND (judge.arena, judge.record->differences);
  *kept = (FlmPreflightDifference){ judge.against, quantity, .bound = bound };
  for (size_t i = 0; i < count; i++)
    kept->difference = larger (kept->difference, *FLM_APPEND (judge.arena, kept->each) = each[i]);
  return kept->difference <= bound
         || flm_fail (error, FLM_ERROR_NUMERIC, "%s against %s: the difference is %g, the bound %g",
                      quantity, judge.against, kept->difference, bound);
}

static bool
judge_replay (Judge judge, const Subject *subject, Role role, GError **error)
{
  const FlmTrial *first = &subject->trials[FIRST], *second = &subject->trials[role];
  g_autofree double *parameters = compare_parameters (first->parameters, second->parameters);
  judge.against = roles[role].name;
  if (!hold (judge, "parameters", parameters, first->parameters->count, roles[role].parameters,
             error))
    return false;
  double loss[FLM_TRIAL_UPDATES];
  for (size_t k = 0; k < FLM_TRIAL_UPDATES; k++)
    loss[k] = fabs (g_array_index (first->history, FlmUpdate, k).loss
                    - g_array_index (second->history, FlmUpdate, k).loss);
  const size_t documents = MIN (first->validation->count, second->validation->count);
  g_autofree double *nll = g_new (double, documents);
  double sum = 0;
  for (size_t i = 0; i < documents; i++)
    {
      const double difference
          = first->validation->documents[i].nll - second->validation->documents[i].nll;
      sum += difference;
      nll[i] = fabs (difference);
    }
  const double bound = roles[role].validation;
  return hold (judge, "loss", loss, FLM_TRIAL_UPDATES, roles[role].loss, error)
         && hold (judge, "validation NLL by document", nll, documents, bound, error)
         && hold (judge, "validation NLL in sum", &(double){ fabs (sum) }, 1, bound, error);
}

static bool
judge_gaps (Judge judge, const FlmOracleGaps *gaps, GError **error)
{
  judge.against = "reference model";
  judge.record->reference_windows = gaps->training.batch;
  judge.record->reference_sequence = gaps->training.sequence;
  judge.record->reference_tokens = gaps->tokens;
  if (hold (judge, "loss", gaps->loss, FLM_TRIAL_UPDATES, FLM_LOSS_BOUND, error)
      && hold (judge, "gradient", gaps->gradient, FLM_TRIAL_UPDATES, FLM_GRADIENT_BOUND, error)
      && hold (judge, "step", gaps->step, FLM_TRIAL_UPDATES, FLM_STEP_BOUND, error)
      && hold (judge, "validation NLL by document", (const double *)gaps->validation->data,
               gaps->validation->len, FLM_VALIDATION_BOUND, error))
    return true;
  if (gaps->is_ill_conditioned)
    g_prefix_error (error,
                    "the model magnifies rounding even within %u tokens, so no result of it could "
                    "be checked; lower its radius or its steps; ",
                    gaps->training.sequence);
  return false;
}

static bool
record_subject (FlmPreparation *preparation, const Subject *subject, GError **error)
{
  const FlmRunSpec *spec = &subject->spec;
  const FlmTrial *first = &subject->trials[FIRST];
  FlmTrialRecord trial = flm_trial_record (first, preparation->arena);
  trial.conditions = subject->class->names;
  trial.eased = flm_trial_easing (&spec->training, &first->training);
  if (!subject->is_whole)
    {
      preparation->identity->trials.items[subject->place] = trial;
      return true;
    }
  preparation->seconds_per_flop[spec->model.architecture]
      = first->seconds
        / flm_model_cost (&spec->model, flm_prepared_graph (preparation, spec), &first->training)
              .update_flops;
  const Judge judge
      = { .record = &preparation->identity->preflight.items[subject->place], preparation->arena };
  *judge.record = (FlmPreflightRecord){ flm_architecture_names[spec->model.architecture],
                                        flm_arithmetic_names[spec->arithmetic], spec->seed,
                                        FLM_TRIAL_UPDATES, .trial = trial };
  return judge_replay (judge, subject, ONE_THREAD, error)
         && judge_replay (judge, subject, FOUR_THREADS, error)
         && judge_gaps (judge, &subject->gaps, error);
}

static void
subject_clear (Subject *subject)
{
  for (Role role = 0; role < TRIALS; role++)
    flm_trial_clear (&subject->trials[role]);
  flm_oracle_gaps_clear (&subject->gaps);
}

/** Whether a condition's settings diverge is for its runs to show.  A trial is there to exercise
    code, so one that overflows is made again on easier settings.  */

static bool
make_trial (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text, uint32_t threads,
            FlmTrial *trial, GError **error)
{
  FlmRunSpec tried = flm_trial_affordable (spec, graph);
  while (!flm_trial_run (&tried, graph, text, threads, trial, error))
    {
      if (!g_error_matches (*error, FLM_ERROR, FLM_ERROR_NUMERIC)
          || !flm_trial_ease (&tried.training))
        return false;
      g_clear_error (error);
      flm_trial_clear (trial);
    }
  return true;
}

static bool
measure (const FlmPreparation *preparation, Subject *subject, Role role, GError **error)
{
  const FlmRunSpec *spec = &subject->spec;
  const FlmTrainingText text = preparation->study->text;
  g_autoptr (FlmGraph) null = NULL;
  if (spec->null && !flm_staged_graph (preparation, spec, &null, error))
    return false;
  const FlmGraph *graph = null ? null : flm_prepared_graph (preparation, spec);
  return role == ORACLE
             ? flm_oracle_gaps_measure (spec, graph, text, &subject->gaps, error)
             : make_trial (spec, graph, text, roles[role].threads, &subject->trials[role], error);
}

static bool
run_job (G_GNUC_UNUSED FlmWorker *worker, size_t index, void *data, GError **error)
{
  Preflight *preflight = data;
  FlmPreparation *preparation = preflight->preparation;
  Subject *subject = &preflight->subjects.items[index / ROLES];
  bool passed = measure (preparation, subject, index % ROLES, error);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&preflight->mutex);
  if (passed && --subject->pending == 0)
    {
      passed = record_subject (preparation, subject, error);
      subject_clear (subject);
    }
  if (!passed && subject->is_whole)
    g_prefix_error (error, "%s: preflight of %s: ", preparation->study->declaration->source,
                    flm_architecture_names[subject->spec.model.architecture]);
  else if (!passed)
    flm_condition_blame (preparation->study->declaration, subject->class->first, error);
  return passed;
}

/* All jobs count as equal work, which keeps those of one subject together.  The oracle's takes
   about as long as the other three, so it goes first.  */
static void
add_subject (Preflight *preflight, const FlmConditionClass *class, bool whole, GArray *jobs)
{
  FlmPreparation *preparation = preflight->preparation;
  FlmIdentity *identity = preparation->identity;
  Subject subject = { class, flm_trial_spec (&class->first->spec, whole), whole,
                      .place = whole ? identity->preflight.count : identity->trials.count,
                      .pending = whole ? ROLES : 1 };
  flm_identity_complete_spec (identity, &subject.spec);
  if (whole)
    FLM_APPEND (preparation->arena, identity->preflight)->updates = FLM_TRIAL_UPDATES;
  else
    FLM_APPEND (preparation->arena, identity->trials)->conditions = class->names;
  const FlmGraph *graph = flm_prepared_graph (preparation, &subject.spec);
  const FlmRunSpec tried = flm_trial_affordable (&subject.spec, graph);
  for (uint32_t turn = 0; turn < subject.pending; turn++)
    {
      const Role role = whole ? (ORACLE + turn) % ROLES : FIRST;
      const FlmJob job
          = { class->first->name, preflight->subjects.count * ROLES + role, 1,
              .memory = role == ORACLE
                            ? flm_oracle_gaps_memory (&subject.spec, graph)
                            : flm_run_cost (&tried, graph, preparation->study->text).memory };
      g_array_append_val (jobs, job);
    }
  *FLM_APPEND (preparation->arena, preflight->subjects) = subject;
}

bool
flm_prepare_preflight (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  Preflight preflight = { .preparation = preparation };
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  const FlmPartition classes
      = flm_declaration_partition (declaration, FLM_CLASS_PREFLIGHT, preparation->arena);
  FLM_EACH (class, classes)
    add_subject (&preflight, class, true, jobs);
  const FlmPartition kinds
      = flm_declaration_partition (declaration, FLM_CLASS_TRIAL, preparation->arena);
  FLM_EACH (kind, kinds)
    {
      const FlmRunSpec *spec = &kind->first->spec, whole = flm_trial_spec (spec, true);
      if (!flm_traits (spec).is_network || flm_spec_difference (spec, &whole, FLM_ASPECT_SWITCH))
        add_subject (&preflight, kind, false, jobs);
    }

  FlmPoolOptions pool = preparation->pool;
  pool.activity = "prepare: preflight";
  flm_progress_say (preparation->progress, "prepare: preflight");
  g_mutex_init (&preflight.mutex);
  const bool passed = flm_pool_run (jobs, &pool, run_job, &preflight, error);
  g_mutex_clear (&preflight.mutex);
  FLM_EACH (subject, preflight.subjects)
    subject_clear (subject);
  return passed;
}
