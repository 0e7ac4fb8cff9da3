/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Into and out of the neurons

    The products with the embedding have a row for each position, and the state has a column for each
    lane, so each port is also a transposition.  */

#include "oracle/ports.h"

#include "oracle/wide.h"

size_t
flm_oracle_input_count (const FlmOracle *oracle)
{
  const size_t count = oracle->spec.flm.input_neurons.count;
  return count ? count : oracle->graph->neurons;
}

size_t
flm_oracle_pool_count (const FlmOracle *oracle)
{
  const size_t count = oracle->spec.flm.readout_neurons.count;
  return count ? MIN (count, oracle->graph->pools) : oracle->graph->pools;
}

FlmOraclePorts
flm_oracle_ports_new (const FlmOracle *oracle)
{
  const FlmGraph *graph = oracle->graph;
  const FlmNeuronSet chosen = oracle->spec.flm.readout_neurons;
  const uint32_t pools = (uint32_t)flm_oracle_pool_count (oracle);
  g_autofree uint32_t *pool = g_new (uint32_t, graph->neurons);
  for (size_t i = 0; i < graph->neurons; i++)
    pool[i] = chosen.count ? pools : graph->pool[i];
  for (size_t j = 0; j < chosen.count; j++)
    pool[chosen.items[j]] = (uint32_t)(j * pools / chosen.count);
  return (FlmOraclePorts){ graph->neurons, pools, oracle->spec.flm.input_neurons,
                           flm_groups_make (pool, graph->neurons, pools + 1) };
}

void
flm_oracle_ports_clear (FlmOraclePorts *ports)
{
  flm_groups_clear (&ports->members);
}

gsl_matrix *
flm_oracle_project (FlmOracleLayer layer, const gsl_matrix *embedded)
{
  gsl_matrix *projected = flm_oracle_matrix (embedded->size1, layer.weight.value.size1);
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1, embedded, &layer.weight.value, 1, projected);
  return projected;
}

gsl_matrix *
flm_oracle_project_backward (FlmOracleLayer layer, const gsl_matrix *embedded,
                             const gsl_matrix *d_projected)
{
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, d_projected, embedded, 1, &layer.weight.gradient);
  gsl_matrix *d_embedded = flm_oracle_matrix (embedded->size1, embedded->size2);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, d_projected, &layer.weight.value, 0, d_embedded);
  return d_embedded;
}

static inline size_t
input_neuron (const FlmOraclePorts *ports, size_t column)
{
  return ports->input.count ? ports->input.items[column] : column;
}

FLM_ORACLE_INLINE void
set_drive (const FlmOraclePorts *ports, FlmOracleLayer layer, const double *const *projected,
           double *restrict drive, size_t lanes)
{
  const double *bias = layer.bias.value.data;
  for (size_t i = 0; ports->input.count && i < ports->neurons; i++)
#pragma omp simd
    for (size_t lane = 0; lane < lanes; lane++)
      drive[i * lanes + lane] = bias[i];
  for (size_t column = 0; column < layer.weight.value.size1; column++)
    {
      const size_t i = input_neuron (ports, column);
#pragma GCC unroll 8
      for (size_t lane = 0; lane < lanes; lane++)
        drive[i * lanes + lane] = bias[i] + projected[lane][column];
    }
}

FLM_ORACLE_WIDE void
flm_oracle_drive (const FlmOraclePorts *ports, FlmOracleLayer layer, const double *const *projected,
                  double *drive, size_t lanes)
{
  FLM_ORACLE_FOR_LANES (lanes, set_drive, ports, layer, projected, drive);
}

void
flm_oracle_drive_backward (const FlmOraclePorts *ports, FlmOracleLayer layer, const double *d_drive,
                           gsl_matrix *d_projected)
{
  const size_t lanes = d_projected->size1;
  for (size_t i = 0; i < ports->neurons; i++)
    for (size_t lane = 0; lane < lanes; lane++)
      layer.bias.gradient.data[i] += d_drive[i * lanes + lane];
  for (size_t column = 0; column < d_projected->size2; column++)
    for (size_t lane = 0; lane < lanes; lane++)
      flm_oracle_row (d_projected, lane)[column]
          += d_drive[input_neuron (ports, column) * lanes + lane];
}

static inline double
pool_size (const FlmOraclePorts *ports, size_t pool)
{
  return MAX (flm_group_size (&ports->members, (uint32_t)pool), 1);
}

FLM_ORACLE_INLINE void
set_means (const FlmOraclePorts *ports, const double *state, gsl_matrix *means, size_t lanes)
{
  const FlmGroups members = ports->members;
  for (size_t first = 0; first < lanes; first += FLM_ORACLE_SCORING_LANES)
    for (size_t pool = 0; pool < ports->pools; pool++)
      {
        const size_t count = MIN (FLM_ORACLE_SCORING_LANES, lanes - first);
        const double share = 1 / pool_size (ports, pool);
        double sums[FLM_ORACLE_SCORING_LANES] = { 0 };
        for (size_t i = members.start[pool]; i < members.start[pool + 1]; i++)
          {
#pragma omp simd
            for (size_t lane = 0; lane < count; lane++)
              sums[lane] += state[members.item[i] * lanes + first + lane];
          }
#pragma GCC unroll 8
        for (size_t lane = 0; lane < count; lane++)
          if (first + lane < means->size1)
            flm_oracle_row (means, first + lane)[pool] = share * sums[lane];
      }
}

FLM_ORACLE_WIDE void
flm_oracle_pool (const FlmOraclePorts *ports, const double *state, gsl_matrix *means, size_t lanes)
{
  FLM_ORACLE_FOR_LANES (lanes, set_means, ports, state, means);
}

void
flm_oracle_pool_backward (const FlmOraclePorts *ports, const gsl_matrix *d_means, double *d_state)
{
  const FlmGroups members = ports->members;
  const size_t lanes = d_means->size1;
  for (size_t pool = 0; pool < ports->pools; pool++)
    for (size_t i = members.start[pool]; i < members.start[pool + 1]; i++)
      for (size_t lane = 0; lane < lanes; lane++)
        d_state[members.item[i] * lanes + lane]
            += flm_oracle_row (d_means, lane)[pool] / pool_size (ports, pool);
}
