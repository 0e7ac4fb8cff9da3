/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's edges

    This is the term @math{g W h} of FLM.  An edge with base weight @math{w} and
    log gain @math{x}, clamped to @math{[-3, 3]}, has @math{v = w e^x}; its
    entry of @math{W} is @math{v / Z}, where @math{Z} sums @math{|v|} over the
    edges into its target and is at least @math{10^{-8}}.  @math{W} is never
    stored as a matrix: a product walks the list of edges.

    The gain @math{g} is learned, and starts at 1.525.  With a declared
    @code{radius} @math{r}, it is multiplied by @math{c = r / (1.525 \rho)}, where
    @math{\rho} is the spectral radius of the starting @math{W}.  */

#pragma once

#include "oracle/core.h"

typedef struct FlmOracleWiring FlmOracleWiring;

FlmOracleWiring *flm_oracle_wiring_new (const FlmOracle *oracle);
void flm_oracle_wiring_free (FlmOracleWiring *wiring);

/* INPUT = DRIVE + g W STATE.  Each has a row of LANES numbers for each neuron.  */
void flm_oracle_wiring_forward (const FlmOracleWiring *wiring, const double *state,
                                const double *drive, double *input, size_t lanes);

/* Adds to D_STATE, and gathers what the parameters' gradients need.  */
void flm_oracle_wiring_backward (FlmOracleWiring *wiring, const double *state,
                                 const double *d_input, double *d_state, size_t lanes);

/* After the last backward step: adds to the gradients of the edges and the gain.  */
void flm_oracle_wiring_finish (const FlmOracleWiring *wiring);
