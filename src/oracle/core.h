/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What the oracle's models share

    Several sequences, the @dfn{lanes}, advance side by side through a
    @dfn{chunk} of steps.  Every activation is a matrix with a row for each
    position: all the steps of the first lane, then those of the next.  A
    function that returns a matrix gives it to the caller.

    Parameters are found by name, so that a model reads like its definition.
    Going backward, each function adds to the gradients of the parameters that
    it used, and returns the gradient of its input.  */

#pragma once

#include "oracle/oracle.h"

#include <gsl/gsl_blas.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix, gsl_matrix_free)

typedef struct
{
  size_t lanes, steps;
  const uint32_t *const *ids; /* of each lane: its steps + 1 tokens */
} FlmChunk;

/** A core turns embedded tokens into the features that the head reads.  A
    @dfn{pass} starts from nothing and carries its state from chunk to chunk;
    lanes may drop off the end as it goes.  Only its first chunk can be run
    backward.  */

typedef struct
{
  /* Declares every parameter, in the optimizer's order.  */
  void (*declare) (FlmOracle *oracle);
  /* About how many numbers a pass keeps for each position.  */
  size_t (*footprint) (const FlmOracle *oracle);
  void *(*begin) (const FlmOracle *oracle, size_t lanes);
  gsl_matrix *(*forward) (void *pass, const gsl_matrix *embedded, FlmChunk chunk);
  gsl_matrix *(*backward) (void *pass, const gsl_matrix *embedded, const gsl_matrix *d_features);
  void (*end) (void *pass);
  /* Optional: what its passes may share when they only score, with a row for each token.  */
  gsl_matrix *(*tabulate) (const FlmOracle *oracle);
} FlmOracleCore;

#define FLM_DECLARE_ORACLE(NAME, name) extern const FlmOracleCore flm_oracle_##name;
FLM_NETWORKS (FLM_DECLARE_ORACLE)

struct FlmOracle
{
  FlmModelSpec spec;
  const FlmGraph *graph;
  const FlmOracleCore *core;
  FlmTensors *parameters;
  FlmTensors *gradients;
  FlmTensors *discarded;       /* the gradients of frozen and disconnected tensors */
  FlmTensors *means, *squares; /* AdamW's moments; NULL until the first update */
  uint32_t updates;

  bool only_scores;        /* so no pass will be run backward */
  const gsl_matrix *table; /* then the core's, or NULL */

  const FlmTensors *source; /* while parameters are declared: their values, */
  GError *fault;            /* and the first thing wrong with them */
};

/** The table of parameters.  A layer called @var{name} has the tensors
    @code{@var{name}.weight} and @code{@var{name}.bias}.  */

void flm_oracle_declare (FlmOracle *oracle, const char *name, FlmShape shape, bool connected);
void flm_oracle_declare_affine (FlmOracle *oracle, const char *layer, size_t outputs,
                                size_t inputs);
void flm_oracle_declare_norm (FlmOracle *oracle, const char *layer, size_t width);

/* output_bias, then embedding.weight.  */
void flm_oracle_declare_vocabulary (FlmOracle *oracle);

/* Views of a tensor; a vector or a scalar is one row.  */
typedef struct
{
  gsl_matrix value, gradient;
} FlmOracleParameter;

typedef struct
{
  FlmOracleParameter weight, bias;
} FlmOracleLayer;

FlmOracleParameter flm_oracle_parameter (const FlmOracle *oracle, const char *name);
FlmOracleLayer flm_oracle_layer (const FlmOracle *oracle, const char *layer);

/** Matrices and layers.  */

/* The first is of zeros, and the second is to be filled.  */
gsl_matrix *flm_oracle_matrix (size_t rows, size_t columns);
gsl_matrix *flm_oracle_unset_matrix (size_t rows, size_t columns);

/* Frees *PLACE, which may be NULL, and keeps MATRIX there.  */
void flm_oracle_keep (gsl_matrix **place, gsl_matrix *matrix);

static inline double *
flm_oracle_row (const gsl_matrix *matrix, size_t row)
{
  return matrix->data + row * matrix->tda;
}

/* A view of ROWS x COLUMNS entries, from the given corner.  */
gsl_matrix flm_oracle_block (const gsl_matrix *matrix, size_t top, size_t left, size_t rows,
                             size_t columns);

/* A view of one STEP of an activation, with a row for each lane.  */
gsl_matrix flm_oracle_at_step (const gsl_matrix *matrix, FlmChunk chunk, size_t step);

void flm_oracle_tanh (double *values, size_t count);

/* Turns COUNT logits into probabilities, and returns the log of the sum of their exponentials.  */
double flm_oracle_softmax (double *values, size_t count);

gsl_matrix *flm_oracle_affine (FlmOracleLayer layer, const gsl_matrix *input);
gsl_matrix *flm_oracle_affine_backward (FlmOracleLayer layer, const gsl_matrix *input,
                                        const gsl_matrix *d_output);
gsl_matrix *flm_oracle_norm (FlmOracleLayer layer, const gsl_matrix *input);
gsl_matrix *flm_oracle_norm_backward (FlmOracleLayer layer, const gsl_matrix *input,
                                      const gsl_matrix *d_output);

/** The history of a recurrent state: its value before a chunk, and after each
    step of it.  If it need not be kept, all of those are one matrix, changed in place.  */

typedef struct
{
  FlmChunk chunk;
  gsl_matrix *start, *states;
} FlmOracleHistory;

FlmOracleHistory flm_oracle_history_new (size_t lanes, size_t width);

/* Makes room for the next CHUNK, which starts where the last one ended.  */
void flm_oracle_history_advance (FlmOracleHistory *history, FlmChunk chunk, bool keep);
gsl_matrix flm_oracle_history_before (const FlmOracleHistory *history, size_t step);
gsl_matrix flm_oracle_history_after (const FlmOracleHistory *history, size_t step);
void flm_oracle_history_clear (FlmOracleHistory *history);

/** The two ends of every model.  */

/* Sets LOSSES, by position.  If WEIGHTS is not NULL, adds the gradient of their weighted sum.  */
void flm_oracle_run (const FlmOracle *oracle, void *pass, FlmChunk chunk, const double *weights,
                     double *losses);
