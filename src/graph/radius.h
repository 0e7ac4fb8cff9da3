/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The spectral radius

    The largest modulus of an eigenvalue of the weights says whether small activity grows or fades
    as it circulates.  It is found in memory proportional to the graph.  Its last bits depend on the
    CBLAS, so it is only ever used rounded.

    A model divides each weight by its target's sum of moduli.  The @dfn{starting radius} is that of
    those quotients on their largest strong component (on a tie, the one with the lowest neuron),
    rounded to four significant digits.  Leaving out the small components matters: one neuron whose
    only input is itself would give a whole brain the radius 1.

    Either is @code{NAN} if the iteration does not converge.  */

#pragma once

#include "graph/components.h"

double flm_graph_start_radius (const FlmGraph *graph);

/* Of the base weights.  START, unless NULL, receives the starting radius, which for the weights of
   an import costs no second iteration.  */
double flm_spectral_radius (const FlmGraph *graph, const FlmGroups *inputs,
                            const FlmComponents *components, double *start);
