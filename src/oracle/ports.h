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

#include "oracle/core.h"

typedef struct
{
  size_t neurons, inputs, readouts, pools;
  uint32_t *input;   /* [inputs]: which neuron */
  uint32_t *readout; /* [readouts]: which neuron, */
  uint32_t *pool;    /* into which pool, */
  double *share;     /* and one over that pool's size */
} FlmOraclePorts;

size_t flm_oracle_input_count (const FlmOracle *oracle);
size_t flm_oracle_pool_count (const FlmOracle *oracle);

FlmOraclePorts flm_oracle_ports_new (const FlmOracle *oracle);
void flm_oracle_ports_clear (FlmOraclePorts *ports);

/* U x + b, with a column for every neuron and each row of EMBEDDED repeated REPEATS times.  */
gsl_matrix *flm_oracle_drive (const FlmOraclePorts *ports, FlmOracleLayer layer,
                              const gsl_matrix *embedded, size_t repeats);
gsl_matrix *flm_oracle_drive_backward (const FlmOraclePorts *ports, FlmOracleLayer layer,
                                       const gsl_matrix *embedded, const gsl_matrix *d_drive);

/* Adds the mean of STATE in each pool to MEANS.  */
void flm_oracle_pool (const FlmOraclePorts *ports, const double *state, double *means);
void flm_oracle_pool_backward (const FlmOraclePorts *ports, const double *d_means, double *d_state);
