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

/* Neurons that follow one another and share a pool.  */
typedef struct
{
  uint32_t first, count, pool;
  double share; /* one over the pool's size */
} FlmOracleSpan;

typedef struct
{
  size_t neurons, pools;
  FlmNeuronSet input; /* empty for all */
  FlmOracleSpan *spans;
  size_t span_count;
} FlmOraclePorts;

size_t flm_oracle_input_count (const FlmOracle *oracle);
size_t flm_oracle_pool_count (const FlmOracle *oracle);

FlmOraclePorts flm_oracle_ports_new (const FlmOracle *oracle);
void flm_oracle_ports_clear (FlmOraclePorts *ports);

/* U x for each row of EMBEDDED, with a column for each input neuron.  */
gsl_matrix *flm_oracle_project (FlmOracleLayer layer, const gsl_matrix *embedded);

/* Sets DRIVE to U x + b for every neuron, from such a row.  */
void flm_oracle_drive (const FlmOraclePorts *ports, FlmOracleLayer layer, const double *projected,
                       double *drive);

/* Of both.  D_DRIVE has the same number of rows for each row of EMBEDDED.  */
gsl_matrix *flm_oracle_drive_backward (const FlmOraclePorts *ports, FlmOracleLayer layer,
                                       const gsl_matrix *embedded, const gsl_matrix *d_drive);

/* Adds to MEANS that of FAST in each pool, and then that of SLOW.  */
void flm_oracle_pool (const FlmOraclePorts *ports, const double *fast, const double *slow,
                      double *means);
void flm_oracle_pool_backward (const FlmOraclePorts *ports, const double *d_means, double *d_fast,
                               double *d_slow);
