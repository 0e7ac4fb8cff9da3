/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Losses and time constants

    A state that keeps @math{1 - r} of itself in each of @math{k} updates for a token forgets by a
    factor of @math{e} in @math{-1 / (k \ln (1 - r))} tokens.  That is its @dfn{time constant}.  It
    is the neuron's own, and takes no account of what the edges feed back.  */

#include "probe/measure.h"

#include "base/elementary.h"
#include "probe/intervention.h"
#include "stats/bootstrap.h"

#include <gsl/gsl_sort_double.h>

bool
flm_probe_plan (const FlmProbes *probes, const FlmGraph *graph, const FlmTokens *test,
                FlmArena *arena, FlmProbePlan *plan, GError **error)
{
  *plan = (FlmProbePlan){ probes, graph, .passages = flm_probe_passages (probes, test, arena) };
  return flm_probe_classes (probes, graph, arena, &plan->classes, error);
}

static FlmClassProbe
class_outline (const char *value, size_t neurons, size_t random_sets, FlmArena *arena)
{
  return (FlmClassProbe){ value, (uint32_t)neurons,
                          .random = { flm_arena_allocate (arena, random_sets, sizeof (double)),
                                      random_sets } };
}

FlmProbeRecord
flm_probe_outline (const FlmProbePlan *plan, FlmProbeRecord head, FlmArena *arena)
{
  head.documents = plan->passages.count;
  head.tokens = plan->passages.total.tokens;
  head.bytes = plan->passages.total.bytes;
  FLM_EACH (class, plan->classes)
    *FLM_APPEND (arena, head.classes)
        = class_outline (class->value, class->neurons.count, plan->probes->random_sets, arena);
  FLM_EACH (tokens, plan->probes->context)
    FLM_APPEND (arena, head.context)->tokens = *tokens;
  return head;
}

FlmProbeRecord
flm_probe_outline_of (const FlmProbeRecord *record, FlmArena *arena)
{
  FlmProbeRecord outline = *record;
  outline.bits_per_byte = 0;
  outline.classes = (FlmClassProbeList){ 0 };
  outline.context = (FlmContextProbeList){ 0 };
  FLM_EACH (class, record->classes)
    *FLM_APPEND (arena, outline.classes)
        = class_outline (class->value, class->neurons, class->random.count, arena);
  FLM_EACH (context, record->context)
    FLM_APPEND (arena, outline.context)->tokens = context->tokens;
  return outline;
}

typedef struct
{
  const FlmProbePlan *plan;
  const FlmLearner *learner;
  uint32_t threads;
} Prober;

static bool
score (Prober prober, FlmIntervention intervention, double *bits_per_byte, GError **error)
{
  g_autoptr (FlmScores) scores
      = flm_intervention_score (prober.learner, prober.plan->graph, intervention,
                                &prober.plan->passages, prober.threads, NULL, error);
  if (scores)
    *bits_per_byte = flm_scores_totals (scores).bits_per_byte;
  return scores != NULL;
}

static bool
measure_lesions (Prober prober, FlmClassProbeList results, GError **error)
{
  const uint32_t neurons = prober.plan->graph->neurons;
  g_autofree uint32_t *drawn = g_new (uint32_t, neurons);
  FlmPcg64 generator = flm_probe_generator (prober.learner->spec.seed);
  for (size_t i = 0; i < results.count; i++)
    {
      const FlmNeuronSet class = prober.plan->classes.items[i].neurons;
      const FlmNeuronSet random = { drawn, class.count };
      if (!score (prober, (FlmIntervention){ .lesion = class }, &results.items[i].bits_per_byte,
                  error))
        return false;
      FLM_EACH (result, results.items[i].random)
        {
          flm_probe_draw (&generator, neurons, random);
          if (!score (prober, (FlmIntervention){ .lesion = random }, result, error))
            return false;
        }
    }
  return true;
}

static double
quantile (const float *rates, uint32_t updates, FlmNeuronSet neurons, double share)
{
  g_autofree double *constants = g_new (double, neurons.count);
  for (size_t i = 0; i < neurons.count; i++)
    constants[i] = -1 / (updates * flm_log (1 - (double)rates[neurons.items[i]]));
  gsl_sort (constants, 1, neurons.count);
  return flm_quantile (constants, neurons.count, share);
}

static FlmTimeConstantSummary
summarize (const float *rates, const float *initial_rates, uint32_t updates, FlmNeuronSet neurons)
{
  return (FlmTimeConstantSummary){ .median = quantile (rates, updates, neurons, 0.5),
                                   .lower_quartile = quantile (rates, updates, neurons, 0.25),
                                   .upper_quartile = quantile (rates, updates, neurons, 0.75),
                                   .initial_median
                                   = quantile (initial_rates, updates, neurons, 0.5) };
}

static bool
measure_time_constants (Prober prober, FlmClassProbeList results, GError **error)
{
  const FlmLearner *learner = prober.learner;
  const FlmConnectomeSettings *settings = &learner->spec.model.flm;
  const size_t neurons = prober.plan->graph->neurons;
  g_autoptr (FlmLearner) start
      = flm_learner_new (&learner->spec, prober.plan->graph, learner->text, error);
  if (!start)
    return false;
  g_autofree float *alpha = g_new (float, 2 * neurons), *beta = g_new (float, 2 * neurons);
  flm_model_rates (learner->model, alpha, beta);
  flm_model_rates (start->model, alpha + neurons, beta + neurons);
  for (size_t i = 0; settings->temporal && i < results.count; i++)
    {
      const FlmNeuronSet class = prober.plan->classes.items[i].neurons;
      results.items[i].fast = summarize (alpha, alpha + neurons, settings->steps, class);
      if (settings->slow)
        results.items[i].slow = summarize (beta, beta + neurons, 1, class);
    }
  return true;
}

bool
flm_probe_measure (const FlmProbePlan *plan, const FlmLearner *learner, uint32_t threads,
                   FlmProbeRecord *record, GError **error)
{
  const Prober prober = { plan, learner, threads };
  if (!score (prober, (FlmIntervention){ 0 }, &record->bits_per_byte, error))
    return false;
  FLM_EACH (result, record->context)
    if (!score (prober, (FlmIntervention){ .context = result->tokens }, &result->bits_per_byte,
                error))
      return false;
  return record->classes.count == 0
         || (measure_lesions (prober, record->classes, error)
             && measure_time_constants (prober, record->classes, error));
}
