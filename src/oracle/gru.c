/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's GRU

    Two affine layers, on the embedded token and on the state @math{h}, each
    give three parts: @math{x_r, x_z, x_n} and @math{h_r, h_z, h_n}.  Then

    @displaymath
    r = \sigma (x_r + h_r), \quad z = \sigma (x_z + h_z), \quad
    n = \tanh (x_n + r h_n), \quad h' = (1 - z) n + z h.
    @end displaymath

    The features are @math{h'}.  Going backward the gates are computed again,
    not kept.  */

#include "oracle/core.h"

#include "oracle/wide.h"

typedef struct
{
  size_t width;
  FlmOracleLayer from_input, from_state;
  FlmOracleHistory hidden;
  gsl_matrix *input_parts;
} Pass;

typedef struct
{
  double r, z, n;
} Gates;

static void
declare (FlmOracle *oracle)
{
  const size_t width = oracle->spec.gru.hidden, embedding = oracle->spec.embedding;
  flm_oracle_declare_vocabulary (oracle);
  flm_oracle_declare (oracle, "core.weight_ih_l0", (FlmShape){ 2, { 3 * width, embedding } }, true);
  flm_oracle_declare (oracle, "core.weight_hh_l0", (FlmShape){ 2, { 3 * width, width } }, true);
  flm_oracle_declare (oracle, "core.bias_ih_l0", (FlmShape){ 1, { 3 * width } }, true);
  flm_oracle_declare (oracle, "core.bias_hh_l0", (FlmShape){ 1, { 3 * width } }, true);
  flm_oracle_declare_affine (oracle, "readout", embedding, width);
}

static size_t
footprint (const FlmOracle *oracle)
{
  return 9 * (size_t)oracle->spec.gru.hidden;
}

static void *
begin (const FlmOracle *oracle, size_t lanes)
{
  Pass *pass = g_new (Pass, 1);
  *pass = (Pass){ .width = oracle->spec.gru.hidden,
                  .from_input = { flm_oracle_parameter (oracle, "core.weight_ih_l0"),
                                  flm_oracle_parameter (oracle, "core.bias_ih_l0") },
                  .from_state = { flm_oracle_parameter (oracle, "core.weight_hh_l0"),
                                  flm_oracle_parameter (oracle, "core.bias_hh_l0") },
                  .hidden = flm_oracle_history_new (lanes, oracle->spec.gru.hidden) };
  return pass;
}

static void
end (void *opaque)
{
  Pass *pass = opaque;
  flm_oracle_history_clear (&pass->hidden);
  gsl_matrix_free (pass->input_parts);
  g_free (pass);
}

/* X and H point at one unit's first part.  */
FLM_ORACLE_INLINE Gates
gates (const double *x, const double *h, size_t width)
{
  const double r = flm_oracle_sigmoid (x[0] + h[0]);
  return (Gates){ .r = r,
                  .z = flm_oracle_sigmoid (x[width] + h[width]),
                  .n = flm_oracle_tangent (x[2 * width] + r * h[2 * width]) };
}

FLM_ORACLE_INLINE double
next_state (Gates g, double before)
{
  return (1 - g.z) * g.n + g.z * before;
}

FLM_ORACLE_WIDE static void
step_lane (const double *x, const double *h, const double *before, size_t width, double *after)
{
#pragma omp simd
  for (size_t i = 0; i < width; i++)
    after[i] = next_state (gates (x + i, h + i, width), before[i]);
}

static gsl_matrix *
forward (void *opaque, const gsl_matrix *embedded, FlmChunk chunk)
{
  Pass *pass = opaque;
  flm_oracle_history_advance (&pass->hidden, chunk, true);
  flm_oracle_keep (&pass->input_parts, flm_oracle_affine (pass->from_input, embedded));
  for (size_t step = 0; step < chunk.steps; step++)
    {
      const gsl_matrix x = flm_oracle_at_step (pass->input_parts, chunk, step);
      const gsl_matrix before = flm_oracle_history_before (&pass->hidden, step);
      const gsl_matrix after = flm_oracle_history_after (&pass->hidden, step);
      g_autoptr (gsl_matrix) h = flm_oracle_affine (pass->from_state, &before);
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        step_lane (flm_oracle_row (&x, lane), flm_oracle_row (h, lane),
                   flm_oracle_row (&before, lane), pass->width, flm_oracle_row (&after, lane));
    }
  gsl_matrix *features = flm_oracle_matrix (embedded->size1, pass->width);
  gsl_matrix_memcpy (features, pass->hidden.states);
  return features;
}

/* Replaces the parts X and H of one lane by their gradients, and D_STATE, the gradient of the
   new state, by the part that goes straight to the OLD one.  */
static void
step_backward (double *x, double *h, const double *old, double *d_state, size_t width)
{
  for (size_t i = 0; i < width; i++)
    {
      const Gates g = gates (x + i, h + i, width);
      const double d_n = d_state[i] * (1 - g.z) * (1 - g.n * g.n);
      x[i] = h[i] = d_n * h[2 * width + i] * g.r * (1 - g.r);
      x[width + i] = h[width + i] = d_state[i] * (old[i] - g.n) * g.z * (1 - g.z);
      x[2 * width + i] = d_n;
      h[2 * width + i] = d_n * g.r;
      d_state[i] *= g.z;
    }
}

static gsl_matrix *
backward (void *opaque, const gsl_matrix *embedded, const gsl_matrix *d_features)
{
  Pass *pass = opaque;
  const FlmChunk chunk = pass->hidden.chunk;
  g_autoptr (gsl_matrix) d_state = flm_oracle_matrix (chunk.lanes, pass->width);
  for (size_t step = chunk.steps; step-- > 0;)
    {
      const gsl_matrix d_feature = flm_oracle_at_step (d_features, chunk, step);
      const gsl_matrix x = flm_oracle_at_step (pass->input_parts, chunk, step);
      const gsl_matrix before = flm_oracle_history_before (&pass->hidden, step);
      g_autoptr (gsl_matrix) h = flm_oracle_affine (pass->from_state, &before);
      gsl_matrix_add (d_state, &d_feature);
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        step_backward (flm_oracle_row (&x, lane), flm_oracle_row (h, lane),
                       flm_oracle_row (&before, lane), flm_oracle_row (d_state, lane), pass->width);
      g_autoptr (gsl_matrix) d_before = flm_oracle_affine_backward (pass->from_state, &before, h);
      gsl_matrix_add (d_state, d_before);
    }
  return flm_oracle_affine_backward (pass->from_input, embedded, pass->input_parts);
}

const FlmOracleCore flm_oracle_gru = { declare, footprint, begin, forward, backward, end, NULL };
