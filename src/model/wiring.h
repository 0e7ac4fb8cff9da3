/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The learned weights of a graph

    Edge @math{e} has the weight @math{v_e = w_e \exp x_e}, with @math{x_e}
    clamped to @math{[-3, 3]}.  The weights into a neuron are divided by the sum
    of their magnitudes, and all are multiplied by one gain @math{g}.  The result
    is kept twice, by target for the way forward and by source for the way back,
    so that neither way writes to scattered places.  */

#pragma once

#include "model/slices.h"

typedef struct FlmWiring FlmWiring;

FlmWiring *flm_wiring_build (FlmPass *pass);
void flm_wiring_arrange (FlmWiring *wiring);
void flm_wiring_refresh (FlmWiring *wiring);

/* Adds to the SUMS of the span that begins at neuron FIRST what they hear of STATE.  */
void flm_wiring_hear (const FlmWiring *wiring, size_t first, const float *state, float *sums);

/* The same for all neurons of a lone sequence, whose state has no lanes.  */
void flm_wiring_hear_solo (const FlmWiring *wiring, const float *state, float *sums);

/* The same along the reversed edges, from the gradient by the neurons' input.
   STATE is what the span said to them; the edges take note of both.  */
void flm_wiring_hear_back (const FlmWiring *wiring, size_t first, const float *by_input,
                           float *sums, const float *state);

/* Turns all that was noted since the refresh into gradients.  */
void flm_wiring_backward (FlmWiring *wiring);
