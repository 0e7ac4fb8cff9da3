/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What the probes score

    A run's probes score its text a hundred times or more, so they take a sample of the test set.
    Both that sample and the sets of neurons follow from the declaration and the prepared inputs
    alone, so nobody chooses them after seeing a result.

    @enumerate
    @item Every run is probed on the same passages.
    @item A random set has the size of its class, and every set of that size is equally likely.
    Runs of one seed on one graph, or on its nulls, get the same sets.
    @end enumerate  */

#pragma once

#include "corpus/passages.h"
#include "declaration/declaration.h"
#include "random/pcg64.h"

typedef struct
{
  const char *value;
  FlmNeuronSet neurons;
} FlmNeuronClass;

typedef FLM_LIST (FlmNeuronClass) FlmNeuronClasses;

bool flm_run_is_probed (const FlmDeclaration *declaration, const FlmRun *run);

/* Beginnings of documents of TEST.  The result belongs to ARENA.  */
FlmPassages flm_probe_passages (const FlmProbes *probes, const FlmTokens *test, FlmArena *arena);

/* None if GRAPH is NULL or no lesions are declared.  Fails on an unknown column, and on one that
   gives a single class or too many.  */
bool flm_probe_classes (const FlmProbes *probes, const FlmGraph *graph, FlmArena *arena,
                        FlmNeuronClasses *classes, GError **error);

/* The source of all random sets of a run with SEED, which are drawn class by class.  */
FlmPcg64 flm_probe_generator (uint32_t seed);

/* Fills SET, whose count is given, from NEURONS neurons.  */
void flm_probe_draw (FlmPcg64 *generator, uint32_t neurons, FlmNeuronSet set);

/* How many times a run with so many CLASSES scores the passages.  */
double flm_probe_passes (const FlmProbes *probes, size_t classes);
