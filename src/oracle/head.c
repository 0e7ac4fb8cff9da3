/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From tokens to losses

    Every model embeds its tokens, runs its core, reads the features out to the
    width of the embedding, and takes logits against that same embedding.  So
    the embedding gets a gradient from both ends.  */

#include "oracle/core.h"

enum
{
  LOGIT_ROWS = 128 /* positions whose logits exist at one time */
};

static FlmOracleLayer
vocabulary_layer (const FlmOracle *oracle)
{
  return (FlmOracleLayer){ flm_oracle_parameter (oracle, "embedding.weight"),
                           flm_oracle_parameter (oracle, "output_bias") };
}

static uint32_t
token_at (FlmChunk chunk, size_t position, size_t ahead)
{
  return chunk.ids[position / chunk.steps][position % chunk.steps + ahead];
}

/** The loss is @math{-\ln p_y} for the target @math{y}, and its gradient in the
    logits is @math{p} less 1 at @math{y}.  */

/* With WEIGHTS, returns the gradient of OUTPUTS.  */
static gsl_matrix *
cross_entropy (FlmOracleLayer vocabulary, const gsl_matrix *outputs, FlmChunk chunk,
               const double *weights, double *losses)
{
  gsl_matrix *d_outputs = weights ? flm_oracle_matrix (outputs->size1, outputs->size2) : NULL;
  for (size_t top = 0; top < outputs->size1; top += LOGIT_ROWS)
    {
      const size_t rows = MIN (LOGIT_ROWS, outputs->size1 - top);
      const gsl_matrix part = flm_oracle_block (outputs, top, 0, rows, outputs->size2);
      g_autoptr (gsl_matrix) logits = flm_oracle_affine (vocabulary, &part);
      for (size_t position = top; position < top + rows; position++)
        {
          double *row = flm_oracle_row (logits, position - top);
          const uint32_t target = token_at (chunk, position, 1);
          const double target_logit = row[target];
          losses[position] = flm_oracle_softmax (row, logits->size2) - target_logit;
          if (!weights)
            continue;
          row[target] -= 1;
          cblas_dscal ((int)logits->size2, weights[position], row, 1);
        }
      if (!weights)
        continue;
      g_autoptr (gsl_matrix) d_part = flm_oracle_affine_backward (vocabulary, &part, logits);
      gsl_matrix place = flm_oracle_block (d_outputs, top, 0, rows, outputs->size2);
      gsl_matrix_memcpy (&place, d_part);
    }
  return d_outputs;
}

void
flm_oracle_run (const FlmOracle *oracle, void *pass, FlmChunk chunk, const double *weights,
                double *losses)
{
  const FlmOracleLayer vocabulary = vocabulary_layer (oracle);
  const FlmOracleLayer readout = flm_oracle_layer (oracle, "readout");
  const size_t positions = chunk.lanes * chunk.steps, width = oracle->spec.embedding;

  g_autoptr (gsl_matrix) embedded = flm_oracle_unset_matrix (positions, width);
  for (size_t at = 0; at < positions; at++)
    memcpy (flm_oracle_row (embedded, at),
            flm_oracle_row (&vocabulary.weight.value, token_at (chunk, at, 0)),
            width * sizeof (double));
  g_autoptr (gsl_matrix) features = oracle->core->forward (pass, embedded, chunk);
  g_autoptr (gsl_matrix) outputs = flm_oracle_affine (readout, features);
  g_autoptr (gsl_matrix) d_outputs = cross_entropy (vocabulary, outputs, chunk, weights, losses);
  if (!weights)
    return;

  g_autoptr (gsl_matrix) d_features = flm_oracle_affine_backward (readout, features, d_outputs);
  g_autoptr (gsl_matrix) d_embedded = oracle->core->backward (pass, embedded, d_features);
  for (size_t at = 0; at < positions; at++)
    cblas_daxpy ((int)width, 1, flm_oracle_row (d_embedded, at), 1,
                 flm_oracle_row (&vocabulary.weight.gradient, token_at (chunk, at, 0)), 1);
}
