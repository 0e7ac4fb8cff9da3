/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Recording the neurons

    The fast and slow state of every neuron after every token, as a NumPy file for analyses that
    this package does not make.  It has a row for each row of @samp{eval --by token}.  */

#pragma once

#include "model/learner.h"

/* Fails at once if the states of PASSAGES would not fit in memory or in such a file.  LEARNER is an
   FLM on GRAPH.  */
bool flm_states_write (const FlmLearner *learner, const FlmGraph *graph,
                       const FlmPassages *passages, const char *path, GError **error);

/* Whether PATH is such a file.  For FlmOutputGuard.  */
bool flm_states_is_own (const char *path, const void *data);
