/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight

    Before a study is bound to a build, that build shows on the study's own text and sizes that it
    repeats itself and agrees with the oracle.  Each whole model, with nothing switched off or frozen,
    is tried three times.  A second trial on one thread must equal the first.  One on four threads is
    held to the bounds that the original study declared; with @code{exact} arithmetic its differences
    are zero too.

    Every other kind of condition is tried once, so that a later build has something to repeat.  */

#include "prepare/preparation.h"

#include "prepare/preflight-oracle.h"

#include <math.h>

typedef struct
{
  const char *name;
  uint32_t threads;
  double parameters, loss, validation; /* bounds */
} Replay;

static const Replay replays[] = {
  { "one thread", 1, 0, 0, 0 },
  { "four threads", 4, 1e-7, 1e-6, 1e-4 },
};

/* A whole model under test, and its record so far.  */
typedef struct
{
  FlmPreparation *preparation;
  FlmRunSpec spec;
  const FlmGraph *graph;
  FlmPreflightRecord record;
} Preflight;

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
judge (Preflight *preflight, const char *against, const char *quantity, const double *each,
       size_t count, double bound, GError **error)
{
  FlmArena *arena = preflight->preparation->arena;
  FlmPreflightDifference *kept = FLM_APPEND (arena, preflight->record.differences);
  *kept = (FlmPreflightDifference){ against, quantity, .bound = bound };
  for (size_t i = 0; i < count; i++)
    kept->difference = larger (kept->difference, *FLM_APPEND (arena, kept->each) = each[i]);
  return kept->difference <= bound
         || flm_fail (error, FLM_ERROR_NUMERIC, "%s against %s: the difference is %g, the bound %g",
                      quantity, against, kept->difference, bound);
}

static bool
check_replay (Preflight *preflight, const Replay *replay, const FlmTrial *first, GError **error)
{
  g_auto (FlmTrial) second = { 0 };
  if (!flm_trial_run (&preflight->spec, preflight->graph, preflight->preparation->study->text,
                      replay->threads, &second, error))
    return false;
  g_autofree double *parameters = compare_parameters (first->parameters, second.parameters);
  double loss[FLM_TRIAL_UPDATES];
  for (size_t k = 0; k < FLM_TRIAL_UPDATES; k++)
    loss[k] = fabs (preflight->record.trial.loss.items[k]
                    - g_array_index (second.history, FlmUpdate, k).loss);
  const size_t documents = first->validation->count;
  g_autofree double *nll = g_new (double, documents);
  double sum = 0;
  for (size_t i = 0; i < documents; i++)
    {
      const double difference
          = first->validation->documents[i].nll - second.validation->documents[i].nll;
      sum += difference;
      nll[i] = fabs (difference);
    }
  const char *name = replay->name;
  return judge (preflight, name, "parameters", parameters, first->parameters->count,
                replay->parameters, error)
         && judge (preflight, name, "loss", loss, FLM_TRIAL_UPDATES, replay->loss, error)
         && judge (preflight, name, "validation NLL by document", nll, documents,
                   replay->validation, error)
         && judge (preflight, name, "validation NLL in sum", &(double){ fabs (sum) }, 1,
                   replay->validation, error);
}

static bool
check_replays (Preflight *preflight, GError **error)
{
  FlmPreparation *preparation = preflight->preparation;
  const FlmRunSpec *spec = &preflight->spec;
  g_auto (FlmTrial) first = { 0 };
  if (!flm_trial_run (spec, preflight->graph, preparation->study->text, 1, &first, error))
    return false;
  preparation->seconds_per_flop[spec->model.architecture]
      = first.seconds
        / flm_model_cost (&spec->model, preflight->graph, &spec->training).update_flops;
  preflight->record.trial = flm_trial_record (&first, preparation->arena);
  for (size_t i = 0; i < G_N_ELEMENTS (replays); i++)
    if (!check_replay (preflight, &replays[i], &first, error))
      return false;
  return true;
}

static bool
check_oracle (Preflight *preflight, GError **error)
{
  static const char name[] = "reference model";
  FlmPreparation *preparation = preflight->preparation;
  FlmOracleGaps gaps;
  if (!flm_oracle_gaps_measure (&preflight->spec, preflight->graph, preparation->study->text, &gaps,
                                preparation->arena, error))
    return false;
  preflight->record.reference_windows = gaps.windows;
  preflight->record.reference_tokens = gaps.tokens;
  return judge (preflight, name, "loss", gaps.loss, FLM_TRIAL_UPDATES, 1e-5, error)
         && judge (preflight, name, "gradient", gaps.gradient, FLM_TRIAL_UPDATES, 1e-3, error)
         && judge (preflight, name, "step", gaps.step, FLM_TRIAL_UPDATES, 1e-2, error)
         && judge (preflight, name, "validation NLL by document", gaps.validation.items,
                   gaps.validation.count, 1e-4, error);
}

/** A fit that is diverging amplifies rounding past any bound.  That is the
    fault of its settings, not of the build, and the message says so.  */

static void
explain_divergence (doubleList losses, GError **error)
{
  double highest = 0;
  FLM_EACH (loss, losses)
    highest = MAX (highest, *loss);
  if (losses.count > 0 && highest > 2 * losses.items[0])
    g_prefix_error (error, "the loss rises from %.3g to %.3g, so lower the learning_rate; ",
                    losses.items[0], highest);
}

static bool
check_class (FlmPreparation *preparation, const FlmConditionClass *class, GError **error)
{
  FlmRunSpec spec = flm_trial_spec (&class->first->spec, true);
  flm_identity_complete_spec (preparation->identity, &spec);
  const char *name = flm_architecture_names[spec.model.architecture];
  Preflight preflight = { preparation,
                          spec,
                          flm_prepared_graph (preparation, &spec),
                          { name, flm_arithmetic_names[spec.arithmetic], spec.seed,
                            .updates = FLM_TRIAL_UPDATES } };
  flm_progress_say (preparation->progress, "prepare: preflight of %s", name);
  if (!check_replays (&preflight, error) || !check_oracle (&preflight, error))
    {
      explain_divergence (preflight.record.trial.loss, error);
      g_prefix_error (error, "%s: preflight of %s: ", preparation->study->declaration->source,
                      name);
      return false;
    }
  preflight.record.trial.conditions = class->names;
  *FLM_APPEND (preparation->arena, preparation->identity->preflight) = preflight.record;
  return true;
}

static bool
try_kind (FlmPreparation *preparation, const FlmConditionClass *kind, GError **error)
{
  const FlmRunSpec spec = flm_trial_spec (&kind->first->spec, false),
                   whole = flm_trial_spec (&spec, true);
  if (flm_traits (&spec).is_network && !flm_spec_difference (&spec, &whole, FLM_ASPECT_SWITCH))
    return true;
  g_autoptr (FlmGraph) graph = NULL;
  g_auto (FlmTrial) trial = { 0 };
  if (!flm_staged_graph (preparation, &spec, &graph, error)
      || !flm_trial_run (&spec, graph, preparation->study->text, 1, &trial, error))
    return flm_condition_blame (preparation->study->declaration, kind->first, error);
  FlmTrialRecord *record = FLM_APPEND (preparation->arena, preparation->identity->trials);
  *record = flm_trial_record (&trial, preparation->arena);
  record->conditions = kind->names;
  return true;
}

bool
flm_prepare_preflight (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const FlmPartition classes
      = flm_declaration_partition (declaration, FLM_CLASS_PREFLIGHT, preparation->arena);
  FLM_EACH (class, classes)
    if (!check_class (preparation, class, error))
      return false;
  const FlmPartition kinds
      = flm_declaration_partition (declaration, FLM_CLASS_TRIAL, preparation->arena);
  FLM_EACH (kind, kinds)
    if (!try_kind (preparation, kind, error))
      return false;
  return true;
}
