/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Into and out of the neurons

    Pools mostly hold neurons that follow one another.  Each such span is summed before it is
    stored, which is much the faster, and right for any order.  */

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
  const size_t readouts = chosen.count ? chosen.count : graph->neurons;
  FlmOraclePorts ports = { .neurons = graph->neurons,
                           .pools = flm_oracle_pool_count (oracle),
                           .input = oracle->spec.flm.input_neurons,
                           .spans = g_new (FlmOracleSpan, readouts) };
  g_autofree double *sizes = g_new0 (double, ports.pools);
  FlmOracleSpan *span = NULL;
  for (uint32_t j = 0; j < readouts; j++)
    {
      const uint32_t neuron = chosen.count ? chosen.items[j] : j;
      const uint32_t pool = chosen.count ? (uint32_t)(j * ports.pools / readouts) : graph->pool[j];
      if (!span || span->pool != pool || span->first + span->count != neuron)
        *(span = &ports.spans[ports.span_count++]) = (FlmOracleSpan){ neuron, .pool = pool };
      span->count++;
      sizes[pool]++;
    }
  for (size_t i = 0; i < ports.span_count; i++)
    ports.spans[i].share = 1 / sizes[ports.spans[i].pool];
  return ports;
}

void
flm_oracle_ports_clear (FlmOraclePorts *ports)
{
  g_free (ports->spans);
}

gsl_matrix *
flm_oracle_project (FlmOracleLayer layer, const gsl_matrix *embedded)
{
  gsl_matrix *projected = flm_oracle_matrix (embedded->size1, layer.weight.value.size1);
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1, embedded, &layer.weight.value, 1, projected);
  return projected;
}

FLM_ORACLE_WIDE void
flm_oracle_drive (const FlmOraclePorts *ports, FlmOracleLayer layer, const double *projected,
                  double *drive)
{
  const double *bias = layer.bias.value.data;
  const size_t neurons = ports->neurons;
  if (ports->input.count == 0)
    {
#pragma omp simd
      for (size_t i = 0; i < neurons; i++)
        drive[i] = bias[i] + projected[i];
      return;
    }
  memcpy (drive, bias, neurons * sizeof *drive);
  for (size_t i = 0; i < ports->input.count; i++)
    drive[ports->input.items[i]] += projected[i];
}

gsl_matrix *
flm_oracle_drive_backward (const FlmOraclePorts *ports, FlmOracleLayer layer,
                           const gsl_matrix *embedded, const gsl_matrix *d_drive)
{
  const size_t repeats = d_drive->size1 / embedded->size1, inputs = layer.weight.value.size1;
  g_autoptr (gsl_matrix) d_projected = flm_oracle_matrix (embedded->size1, inputs);
  for (size_t row = 0; row < d_drive->size1; row++)
    {
      const double *from = flm_oracle_row (d_drive, row);
      double *to = flm_oracle_row (d_projected, row / repeats);
      cblas_daxpy ((int)ports->neurons, 1, from, 1, layer.bias.gradient.data, 1);
      for (size_t i = 0; i < inputs; i++)
        to[i] += from[ports->input.count ? ports->input.items[i] : i];
    }
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, d_projected, embedded, 1, &layer.weight.gradient);
  gsl_matrix *d_embedded = flm_oracle_matrix (embedded->size1, embedded->size2);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, d_projected, &layer.weight.value, 0, d_embedded);
  return d_embedded;
}

void
flm_oracle_pool (const FlmOraclePorts *ports, const double *fast, const double *slow, double *means)
{
  for (const FlmOracleSpan *span = ports->spans; span < ports->spans + ports->span_count; span++)
    {
      double fast_sum = 0, slow_sum = 0;
      for (size_t i = span->first; i < span->first + span->count; i++)
        {
          fast_sum += fast[i];
          slow_sum += slow[i];
        }
      means[span->pool] += span->share * fast_sum;
      means[ports->pools + span->pool] += span->share * slow_sum;
    }
}

void
flm_oracle_pool_backward (const FlmOraclePorts *ports, const double *d_means, double *d_fast,
                          double *d_slow)
{
  for (const FlmOracleSpan *span = ports->spans; span < ports->spans + ports->span_count; span++)
    for (size_t i = span->first; i < span->first + span->count; i++)
      {
        d_fast[i] += span->share * d_means[span->pool];
        d_slow[i] += span->share * d_means[ports->pools + span->pool];
      }
}
