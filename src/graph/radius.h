/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The spectral radius

    The largest modulus of an eigenvalue of the weights says whether small activity grows or fades
    as it circulates.  It is found in memory proportional to the graph.  Its last bits depend on the
    CBLAS, so it is reported rounded and reaches no checkpoint or score.  */

#pragma once

#include "graph/components.h"

/* NAN if the iteration does not converge.  */
double flm_spectral_radius (const FlmGraph *graph, const FlmGroups *inputs,
                            const FlmComponents *components);

/** A model divides each weight by its target's sum of moduli.  The @dfn{starting radius} is that of
    those quotients on their largest strong component (on a tie, the one with the lowest neuron),
    rounded to four significant digits.  It is @code{NAN} if the iteration does not converge.  */

double flm_graph_start_radius (const FlmGraph *graph);
