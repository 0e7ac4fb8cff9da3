/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Into and out of the neurons

    An empty set in the settings means every neuron.  It is spelled out here once, so that the
    loops below have a single case.  */

#include "oracle/ports.h"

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

static uint32_t *
members (FlmNeuronSet set, size_t count)
{
  uint32_t *neurons = g_new (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    neurons[i] = set.count ? set.items[i] : (uint32_t)i;
  return neurons;
}

FlmOraclePorts
flm_oracle_ports_new (const FlmOracle *oracle)
{
  const FlmGraph *graph = oracle->graph;
  const FlmNeuronSet chosen = oracle->spec.flm.readout_neurons;
  const size_t inputs = flm_oracle_input_count (oracle);
  const size_t readouts = chosen.count ? chosen.count : graph->neurons;
  const FlmOraclePorts ports = { .neurons = graph->neurons,
                                 .inputs = inputs,
                                 .readouts = readouts,
                                 .pools = flm_oracle_pool_count (oracle),
                                 .input = members (oracle->spec.flm.input_neurons, inputs),
                                 .readout = members (chosen, readouts),
                                 .pool = g_new (uint32_t, readouts),
                                 .share = g_new (double, readouts) };
  g_autofree double *sizes = g_new0 (double, ports.pools);
  for (size_t j = 0; j < readouts; j++)
    {
      ports.pool[j] = chosen.count ? (uint32_t)(j * ports.pools / readouts) : graph->pool[j];
      sizes[ports.pool[j]]++;
    }
  for (size_t j = 0; j < readouts; j++)
    ports.share[j] = 1 / sizes[ports.pool[j]];
  return ports;
}

void
flm_oracle_ports_clear (FlmOraclePorts *ports)
{
  g_free (ports->input);
  g_free (ports->readout);
  g_free (ports->pool);
  g_free (ports->share);
}

gsl_matrix *
flm_oracle_drive (const FlmOraclePorts *ports, FlmOracleLayer layer, const gsl_matrix *embedded,
                  size_t repeats)
{
  g_autoptr (gsl_matrix) product = flm_oracle_matrix (embedded->size1, ports->inputs);
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1, embedded, &layer.weight.value, 0, product);
  gsl_matrix *drive = flm_oracle_matrix (embedded->size1 * repeats, ports->neurons);
  for (size_t row = 0; row < drive->size1; row++)
    {
      double *to = flm_oracle_row (drive, row);
      const double *from = flm_oracle_row (product, row / repeats);
      memcpy (to, layer.bias.value.data, ports->neurons * sizeof *to);
      for (size_t i = 0; i < ports->inputs; i++)
        to[ports->input[i]] += from[i];
    }
  return drive;
}

gsl_matrix *
flm_oracle_drive_backward (const FlmOraclePorts *ports, FlmOracleLayer layer,
                           const gsl_matrix *embedded, const gsl_matrix *d_drive)
{
  const size_t repeats = d_drive->size1 / embedded->size1;
  g_autoptr (gsl_matrix) d_product = flm_oracle_matrix (embedded->size1, ports->inputs);
  for (size_t row = 0; row < d_drive->size1; row++)
    {
      const double *from = flm_oracle_row (d_drive, row);
      double *to = flm_oracle_row (d_product, row / repeats);
      cblas_daxpy ((int)ports->neurons, 1, from, 1, layer.bias.gradient.data, 1);
      for (size_t i = 0; i < ports->inputs; i++)
        to[i] += from[ports->input[i]];
    }
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, d_product, embedded, 1, &layer.weight.gradient);
  gsl_matrix *d_embedded = flm_oracle_matrix (embedded->size1, embedded->size2);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, d_product, &layer.weight.value, 0, d_embedded);
  return d_embedded;
}

void
flm_oracle_pool (const FlmOraclePorts *ports, const double *state, double *means)
{
  for (size_t j = 0; j < ports->readouts; j++)
    means[ports->pool[j]] += ports->share[j] * state[ports->readout[j]];
}

void
flm_oracle_pool_backward (const FlmOraclePorts *ports, const double *d_means, double *d_state)
{
  for (size_t j = 0; j < ports->readouts; j++)
    d_state[ports->readout[j]] += ports->share[j] * d_means[ports->pool[j]];
}
