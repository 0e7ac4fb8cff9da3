/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Passages and sets of neurons

    A short context costs nothing at the beginning of a document, where there is no more to see.
    So the sample has few long passages rather than many short ones.  Each document offers its
    first @math{L} targets, where @math{L} is the greatest of 512, eight times the longest context
    and an even share of the quota @math{Q}, but at most @math{Q}.  If @math{n} documents offer
    @math{T > Q} in all, then @math{m = \lceil n Q / T \rceil} are taken, those at
    @math{\lfloor j n / m \rfloor}.  */

#include "probe/plan.h"

#include "graph/selection.h"

enum
{
  LEAST_LENGTH = 512,
  CONTEXTS_IN_A_PASSAGE = 8
};

/* Apart from the streams of the sampler and of the time constants.  */
static const uint64_t seed_offset = UINT64_C (2) << 32;

bool
flm_run_is_probed (const FlmDeclaration *declaration, const FlmRun *run)
{
  return declaration->probes.applies[run->condition->index];
}

static uint64_t
passage_length (const FlmProbes *probes, uint64_t documents)
{
  const uint32_tList context = probes->context;
  const uint64_t longest = context.count ? context.items[context.count - 1] : 0;
  const uint64_t share = (probes->tokens + documents - 1) / documents;
  return MIN (probes->tokens, MAX (MAX (LEAST_LENGTH, share), CONTEXTS_IN_A_PASSAGE * longest));
}

/* Without the boundary that closes it.  */
static size_t
offered_targets (const FlmTokens *test, size_t document, uint64_t length)
{
  return (size_t)MIN (flm_tokens_length (test, document) - 2, length);
}

FlmPassages
flm_probe_passages (const FlmProbes *probes, const FlmTokens *test, FlmArena *arena)
{
  const uint64_t documents = flm_tokens_count (test).documents;
  const uint64_t length = passage_length (probes, documents);
  uint64_t offered = 0;
  for (size_t i = 0; i < documents; i++)
    offered += offered_targets (test, i, length);
  const size_t count
      = offered > probes->tokens ? (documents * probes->tokens + offered - 1) / offered : documents;
  FlmPassages passages = { .count = count,
                           .sequences = flm_arena_allocate (arena, count, sizeof (FlmSequence)),
                           .names = flm_arena_allocate (arena, count + 1, sizeof (char *)),
                           .tokens = flm_arena_allocate (arena, count, sizeof (uint64_t)),
                           .bytes = flm_arena_allocate (arena, count, sizeof (uint64_t)),
                           .total.documents = count };
  for (size_t j = 0; j < count; j++)
    {
      const size_t document = j * documents / count;
      const size_t size = 1 + offered_targets (test, document, length);
      uint32_t *ids = flm_arena_allocate (arena, size, sizeof *ids);
      flm_tokens_copy (test, document, 0, size, ids);
      passages.sequences[j] = (FlmSequence){ ids, size };
      passages.names[j] = flm_arena_take (arena, flm_tokens_name (test, document));
      passages.total.tokens += passages.tokens[j] = size - 1;
      passages.total.bytes += passages.bytes[j] = flm_tokens_bytes_of (test, ids, size);
    }
  return passages;
}

bool
flm_probe_classes (const FlmProbes *probes, const FlmGraph *graph, FlmArena *arena,
                   FlmNeuronClasses *classes, GError **error)
{
  *classes = (FlmNeuronClasses){ 0 };
  FlmStringList labels;
  uint32_t *class_of;
  if (!graph || !probes->lesions)
    return true;
  if (!flm_graph_classes (graph, probes->lesions, arena, &labels, &class_of, error))
    return false;
  if (labels.count < 2)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: all neurons are of one class, so its lesion would leave none",
                     probes->lesions);
  if (labels.count > FLM_MOST_PROBED_CLASSES)
    return flm_fail (error, FLM_ERROR_LIMIT,
                     "%s: it has %zu classes, and at most %d can be probed; name a coarser column",
                     probes->lesions, labels.count, FLM_MOST_PROBED_CLASSES);
  FLM_EACH (label, labels)
    FLM_APPEND (arena, *classes)->value = *label;
  for (uint32_t neuron = 0; neuron < graph->neurons; neuron++)
    *FLM_APPEND (arena, classes->items[class_of[neuron]].neurons) = neuron;
  return true;
}

FlmPcg64
flm_probe_generator (uint32_t seed)
{
  return flm_pcg64_seed (seed + seed_offset);
}

/** Each neuron in turn is taken with the chance that the places left bear to the neurons left,
    which is Knuth's selection sampling.  */

void
flm_probe_draw (FlmPcg64 *generator, uint32_t neurons, FlmNeuronSet set)
{
  for (uint32_t neuron = 0, taken = 0; taken < set.count; neuron++)
    if (flm_pcg64_below (generator, neurons - neuron) < set.count - taken)
      set.items[taken++] = neuron;
}

double
flm_probe_passes (const FlmProbes *probes, size_t classes)
{
  double passes = 1 + (double)classes * (1 + probes->random_sets);
  FLM_EACH (tokens, probes->context)
    passes += *tokens;
  return passes;
}
