/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Small models of every kind, on made-up tokens.  */

#pragma once

#include "model/model.h"

/* The conditions of the published studies and the two baselines, ending in NULL.  */
extern const char *const flm_test_conditions[];

/* CONDITION at the published sizes.  */
FlmModelSpec flm_test_spec (const char *condition);

/* The same with small sizes that are multiples of nothing.  */
FlmModelSpec flm_test_odd_spec (const char *condition);

/* The fair designs, one by one and together, ending in NULL.  */
extern const char *const flm_test_designs[];

/* DESIGN at the odd sizes, with scattered ports among the neurons of GRAPH that belong to ARENA.  */
FlmModelSpec flm_test_design_spec (const char *design, const FlmGraph *graph, FlmArena *arena);

/* The published settings, at another size of batch.  */
FlmTraining flm_test_training (uint32_t batch, uint32_t sequence, uint32_t burn_in);

/* A graph with edges in no order and pools of scattered neurons.  */
FlmGraph *flm_test_graph (uint32_t neurons, uint32_t edges, uint32_t pools);

/* A model whose every parameter is moved off its start, so that no term of a gradient vanishes.  */
FlmModel *flm_test_model (const FlmModelSpec *spec, const FlmGraph *graph,
                          FlmArithmetic arithmetic);

/* Small ids are frequent, as in text.  */
uint32_t *flm_test_tokens (size_t count, uint32_t vocabulary, uint64_t seed);

/* Adds TEST under PREFIX once for each condition, whose name it is given.  */
void flm_test_add_for_conditions (const char *prefix, GTestDataFunc test);
void flm_test_add_for_designs (const char *prefix, GTestDataFunc test);
