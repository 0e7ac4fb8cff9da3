/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Replays

    A second fit on one thread must equal the first.  A fit on four threads is
    held to the bounds that the original study declared; with @code{exact}
    arithmetic its differences are zero too.  */

#include "study/preflight-fit.h"

#include "corpus/passages.h"
#include "model/score.h"
#include "study/preparation.h"

#include <math.h>
#include <time.h>

typedef struct
{
  const char *name;
  uint32_t threads;
  double parameters, loss, validation; /* bounds */
} Replay;

static const Replay replays[] = {
  { "one thread", 1, 0, 0, 0 },
  { "four threads", FLM_PREFLIGHT_THREADS, 1e-7, 1e-6, 1e-4 },
};

/* Between two builds with cblas, relative to the loss.  */
#define REPEATED_LOSS_BOUND 1e-4

typedef struct
{
  double loss[FLM_PREFLIGHT_UPDATES];
  double seconds; /* of processor time, for the quickest update */
  FlmTensors *parameters;
  double *nll;
} Outcome;

static void
outcome_clear (Outcome *outcome)
{
  g_clear_pointer (&outcome->parameters, flm_tensors_free);
  g_free (outcome->nll);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

FlmSubject
flm_subject (const FlmStudy *study, FlmArchitecture architecture, const FlmGraph *graph)
{
  const FlmDeclaration *declaration = study->declaration;
  FlmSubject subject
      = { study, flm_study_blueprint (study, declaration->conditions),
          architecture == FLM_ARCHITECTURE_FLM ? graph : NULL, declaration->training };
  subject.blueprint.architecture = architecture;
  subject.blueprint.frozen = NULL;
  subject.blueprint.flm.lateral = subject.blueprint.flm.temporal = subject.blueprint.flm.slow
      = true;
  subject.training.updates = MAX (subject.training.updates, FLM_PREFLIGHT_UPDATES);
  return subject;
}

bool
flm_fit_begin (FlmFit *fit, const FlmSubject *subject, uint32_t threads, GError **error)
{
  const FlmDeclaration *declaration = subject->study->declaration;
  const uint32_t seed = declaration->seeds[0];
  fit->sampler = flm_sampler_new (subject->study->train, &subject->training, seed, error);
  if (fit->sampler)
    fit->model
        = flm_model_new (&subject->blueprint, subject->graph, declaration->arithmetic, seed, error);
  if (fit->model)
    fit->trainer = flm_trainer_new (fit->model, &subject->training, threads);
  return fit->trainer != NULL;
}

void
flm_fit_clear (FlmFit *fit)
{
  g_clear_pointer (&fit->trainer, flm_trainer_free);
  g_clear_pointer (&fit->model, flm_model_free);
  g_clear_pointer (&fit->sampler, flm_sampler_free);
}

/* PREFIXES may be NULL, to score nothing.  */
static bool
run_fit (const FlmSubject *subject, uint32_t threads, const FlmPassages *prefixes, Outcome *outcome,
         GError **error)
{
  g_auto (FlmFit) fit = { 0 };
  if (!flm_fit_begin (&fit, subject, threads, error))
    return false;
  outcome->seconds = INFINITY;
  for (size_t k = 0; k < FLM_PREFLIGHT_UPDATES; k++)
    {
      const clock_t start = clock ();
      FlmUpdate update;
      if (!flm_trainer_update (fit.trainer, flm_sampler_next (fit.sampler), &update, error))
        return false;
      outcome->loss[k] = update.loss;
      outcome->seconds = MIN (outcome->seconds, (double)(clock () - start) / CLOCKS_PER_SEC);
    }
  g_clear_pointer (&fit.trainer, flm_trainer_free);
  outcome->parameters = flm_tensors_copy (flm_model_parameters (fit.model));
  if (prefixes)
    {
      outcome->nll = g_new (double, prefixes->count);
      flm_model_score (fit.model, prefixes->sequences, prefixes->count, threads, outcome->nll,
                       NULL);
    }
  return true;
}

/* Unlike fmax, this does not pass over a NaN.  */
static double
larger (double first, double second)
{
  return first > second || isnan (first) ? first : second;
}

static json_t *
list_numbers (const double *numbers, size_t count)
{
  json_t *list = json_array ();
  for (size_t i = 0; i < count; i++)
    json_array_append_new (list, json_real (numbers[i]));
  return list;
}

bool
flm_preflight_judge (json_t *record, const char *against, const char *quantity, const double *each,
                     size_t count, double bound, GError **error)
{
  double largest = 0;
  for (size_t i = 0; i < count; i++)
    largest = larger (largest, each[i]);
  if (!(largest <= bound))
    return flm_fail (error, FLM_ERROR_NUMERIC, "%s against %s: the difference is %g, the bound %g",
                     quantity, against, largest, bound);
  json_array_append_new (json_object_get (record, "differences"),
                         json_pack ("{s:s, s:s, s:f, s:f, s:o}", "against", against, "quantity",
                                    quantity, "difference", largest, "bound", bound, "each",
                                    list_numbers (each, count)));
  return true;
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

static bool
check_replay (const FlmSubject *subject, const Replay *replay, const FlmPassages *prefixes,
              const Outcome *first, json_t *record, GError **error)
{
  g_auto (Outcome) second = { 0 };
  if (!run_fit (subject, replay->threads, prefixes, &second, error))
    return false;
  g_autofree double *parameters = compare_parameters (first->parameters, second.parameters);
  double loss[FLM_PREFLIGHT_UPDATES];
  for (size_t k = 0; k < FLM_PREFLIGHT_UPDATES; k++)
    loss[k] = fabs (first->loss[k] - second.loss[k]);
  g_autofree double *nll = g_new (double, prefixes->count);
  double sum = 0;
  for (size_t i = 0; i < prefixes->count; i++)
    {
      sum += first->nll[i] - second.nll[i];
      nll[i] = fabs (first->nll[i] - second.nll[i]);
    }
  const char *name = replay->name;
  return flm_preflight_judge (record, name, "parameters", parameters, first->parameters->count,
                              replay->parameters, error)
         && flm_preflight_judge (record, name, "loss", loss, FLM_PREFLIGHT_UPDATES, replay->loss,
                                 error)
         && flm_preflight_judge (record, name, "validation NLL by document", nll, prefixes->count,
                                 replay->validation, error)
         && flm_preflight_judge (record, name, "validation NLL in sum", &(double){ fabs (sum) }, 1,
                                 replay->validation, error);
}

static json_t *
check_replays (FlmPreparation *preparation, const FlmSubject *subject, GError **error)
{
  const FlmDeclaration *declaration = subject->study->declaration;
  const FlmArchitecture architecture = subject->blueprint.architecture;
  g_autoptr (FlmPassages) prefixes
      = flm_passages_prefixes (subject->study->validation, declaration->validation_tokens);
  g_auto (Outcome) first = { 0 };
  if (!run_fit (subject, 1, prefixes, &first, error))
    return NULL;
  const FlmCost cost = flm_model_cost (&subject->blueprint, subject->graph, &subject->training);
  preparation->seconds_per_flop[architecture] = first.seconds / cost.update_flops;
  g_autoptr (json_t) record = json_pack (
      "{s:s, s:s, s:I, s:i, s:o, s:s, s:[]}", "architecture", flm_architecture_names[architecture],
      "arithmetic", flm_arithmetic_names[declaration->arithmetic], "seed",
      (json_int_t)declaration->seeds[0], "updates", FLM_PREFLIGHT_UPDATES, "loss",
      list_numbers (first.loss, FLM_PREFLIGHT_UPDATES), "parameters_sha256",
      flm_tensors_digest (first.parameters).hex, "differences");
  for (size_t i = 0; i < G_N_ELEMENTS (replays); i++)
    if (!check_replay (subject, &replays[i], prefixes, &first, record, error))
      return NULL;
  return g_steal_pointer (&record);
}

/** A fit that is diverging amplifies rounding past any bound.  That is the
    fault of its settings, not of the build, and the message says so.  */

static void
explain_divergence (const json_t *record, GError **error)
{
  const json_t *losses = json_object_get (record, "loss");
  const double first = json_number_value (json_array_get (losses, 0));
  double highest = first;
  for (size_t k = 1; k < json_array_size (losses); k++)
    highest = MAX (highest, json_number_value (json_array_get (losses, k)));
  if (highest > 2 * first)
    g_prefix_error (error, "the loss rises from %.3g to %.3g, so lower the learning_rate; ", first,
                    highest);
}

bool
flm_prepare_preflight (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  for (FlmArchitecture architecture = 0; architecture < FLM_ARCHITECTURE_NGRAM; architecture++)
    {
      if (!flm_declaration_uses (declaration, architecture))
        continue;
      const char *name = flm_architecture_names[architecture];
      flm_progress_say (preparation->progress, "prepare: preflight of %s", name);
      const FlmSubject subject = flm_subject (preparation->study, architecture, preparation->graph);
      g_autoptr (json_t) record = check_replays (preparation, &subject, error);
      if (!record || !flm_preflight_reference (&subject, record, error))
        {
          explain_divergence (record, error);
          g_prefix_error (error, "%s: preflight of %s: ", declaration->source, name);
          return false;
        }
      flm_prepare_append (preparation, "preflight", g_steal_pointer (&record));
    }
  return true;
}

static bool
check_repetition (const FlmStudy *study, const json_t *record, const Outcome *outcome,
                  FlmRepetition *repetition, GError **error)
{
  *repetition = (FlmRepetition){ flm_tensors_digest (outcome->parameters), 0 };
  bool within = true;
  for (size_t k = 0; k < FLM_PREFLIGHT_UPDATES; k++)
    {
      const double loss = json_number_value (json_array_get (json_object_get (record, "loss"), k));
      const double difference = fabs (outcome->loss[k] - loss);
      repetition->loss_difference = larger (repetition->loss_difference, difference);
      within = within && difference <= REPEATED_LOSS_BOUND * MAX (loss, 1);
    }
  const char *digest = json_string_value (json_object_get (record, "parameters_sha256"));
  const bool exact = study->declaration->arithmetic == FLM_ARITHMETIC_EXACT;
  return (exact ? g_strcmp0 (digest, repetition->parameters.hex) == 0 : within)
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "%s: this build does not repeat the %s of the ten preflight updates (losses "
                      "differ by up to %g), so it cannot train this study; use the build that "
                      "prepared it",
                      study->folder, exact ? "parameters" : "losses", repetition->loss_difference);
}

bool
flm_preflight_repeat (const FlmStudy *study, FlmArchitecture architecture,
                      FlmRepetition *repetition, GError **error)
{
  const FlmCondition whole = { .blueprint.architecture = architecture };
  g_autoptr (FlmGraph) graph = NULL;
  if (!flm_study_graph (study, &whole, &graph, error))
    return false;
  const FlmSubject subject = flm_subject (study, architecture, graph);
  const json_t *record = flm_identity_find (study->identity, "preflight", "architecture",
                                            flm_architecture_names[architecture]);
  g_auto (Outcome) outcome = { 0 };
  return run_fit (&subject, 1, NULL, &outcome, error)
         && check_repetition (study, record, &outcome, repetition, error);
}
