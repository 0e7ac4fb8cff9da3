/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The ports of FLM

    A token enters the network at the input neurons, and the features are taken from the readout
    neurons.  By default each set is the whole graph.  Both ports are linear, so each function
    here has its transpose beside it, for the backward pass.

    The input weights have a row for each input neuron, but every neuron has a bias.  Without a
    readout set, the pools are the graph's own.  With @math{R} readout neurons there are
    @math{P' = \min (P, R)} pools, and the @math{j}th neuron is in pool
    @math{\lfloor j P' / R \rfloor}.  */

#pragma once

#include "graph/groups.h"
#include "oracle/core.h"

typedef struct
{
  size_t neurons, pools;
  FlmNeuronSet input; /* empty for all */
  FlmGroups members;  /* of each pool, and then those that are not read out */
} FlmOraclePorts;

size_t flm_oracle_input_count (const FlmOracle *oracle);
size_t flm_oracle_pool_count (const FlmOracle *oracle);

FlmOraclePorts flm_oracle_ports_new (const FlmOracle *oracle);
void flm_oracle_ports_clear (FlmOraclePorts *ports);

/* U x for each row of EMBEDDED, with a column for each input neuron.  */
gsl_matrix *flm_oracle_project (FlmOracleLayer layer, const gsl_matrix *embedded);
gsl_matrix *flm_oracle_project_backward (FlmOracleLayer layer, const gsl_matrix *embedded,
                                         const gsl_matrix *d_projected);

/** Below, the neurons' values have a row of @var{lanes} numbers for each neuron, and the others a
    row for each lane.  */

/* Sets DRIVE to U x + b, from such a row for each lane.  */
void flm_oracle_drive (const FlmOraclePorts *ports, FlmOracleLayer layer,
                       const double *const *projected, double *drive, size_t lanes);

/* Adds to the gradient of the bias, and to D_PROJECTED.  */
void flm_oracle_drive_backward (const FlmOraclePorts *ports, FlmOracleLayer layer,
                                const double *d_drive, gsl_matrix *d_projected);

/* Sets MEANS to those of STATE in each pool.  Its rows may end before the lanes do.  */
void flm_oracle_pool (const FlmOraclePorts *ports, const double *state, gsl_matrix *means,
                      size_t lanes);
void flm_oracle_pool_backward (const FlmOraclePorts *ports, const gsl_matrix *d_means,
                               double *d_state);
