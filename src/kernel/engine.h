/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The engine and its stages

    A model is a sequence of @dfn{stages}, each a whole layer over a whole batch.  An @dfn{engine}
    carries them out, on the CPU or on an OpenCL device, so a model says once what follows what.
    The CPU does a stage when it is called.  A device only notes it, and later launches it together
    with the same stage of other runs.  A model therefore keeps to three rules:

    @itemize
    @item It never reads or writes the engine's memory itself.
    @item What it uploads stays unchanged, and what it downloads unread, until @code{finish}.
    @item Successive calls of @code{clear}, @code{upload}, @code{download}, @code{dots} or
    @code{adam} touch different memory, so that they can run at once.
    @end itemize

    The GRU and the Transformer run on the CPU alone, and call its kernels directly too.  */

#pragma once

#include "graph/graph.h"
#include "kernel/cpu/table.h"
#include "spec/settings.h"

typedef struct FlmStages FlmStages;
typedef struct FlmMemory FlmMemory;
typedef struct FlmQueue FlmQueue;

typedef struct
{
  const FlmStages *stages;
  const FlmKernels *kernels;
  FlmArithmetic arithmetic;
  uint32_t threads;
  FlmQueue *queue; /* a run's share of a device; NULL for the CPU */
} FlmEngine;

typedef struct
{
  const uint32_t *tokens; /* [steps][lanes], on the host */
  size_t steps, lanes;
  size_t burn_in; /* steps that give no features */
} FlmBatch;

/** FLM's recurrence takes a table with a row of drives for each distinct token, and a batch whose
    tokens are rows of that table.  It gives the means over the pools.  Its state is carried from
    batch to batch in scoring, and starts at zero in learning.  */

typedef struct
{
  const FlmGraph *graph;
  size_t lanes, steps; /* the most of each */
  size_t substeps;
  bool learning;
  FlmRates rates;
  FlmPools pools;
  FlmEdges edges;                 /* without D_WEIGHT if they learn nothing */
  FlmSlices by_target, by_source; /* none without lateral recurrence */
  size_t backward_entries;
  float *drives;
  size_t most_drives, drive_stride;
  FlmNeuronSet inputs; /* the neuron of each column of the drives, on the host; empty for all */
  FlmWeight bias;      /* with INPUTS, which is then no part of the drives */
} FlmRecurrence;

/** The softmax takes rows of @code{code}, whose logits are their products with the embedding plus
    the bias.  In learning it adds to the gradients of those two for the mean loss of the targets,
    and replaces the code by its own gradient.  */

typedef struct
{
  FlmWeight embedding, bias;
  size_t vocabulary, width, rows; /* the most rows, and targets */
  size_t slices, slice_words;
  bool learning;
  float *code;
} FlmSoftmax;

struct FlmStages
{
  /* NULL if the engine's memory is the host's.  RELEASE frees FIRST and all taken after it.  */
  void *(*allocate) (const FlmEngine *engine, size_t bytes);
  void (*release) (const FlmEngine *engine, void *first);

  /* Sizes are multiples of 4.  FINISH waits for all stages so far; once it fails it always will.  */
  void (*clear) (const FlmEngine *engine, void *buffer, size_t bytes);
  void (*upload) (const FlmEngine *engine, void *to, const void *from, size_t bytes);
  void (*download) (const FlmEngine *engine, void *to, const void *from, size_t bytes);
  bool (*finish) (const FlmEngine *engine, GError **error);

  void (*product) (const FlmEngine *engine, const FlmProduct *product);
  void (*sum_rows) (const FlmEngine *engine, const FlmRowSum *sum);
  void (*gather_rows) (const FlmEngine *engine, const FlmIndexedRows *rows);
  void (*scatter_add_rows) (const FlmEngine *engine,
                            const FlmIndexedRows *rows); /* no index twice */
  void (*dots) (const FlmEngine *engine, const FlmDots *dots);
  void (*adam) (const FlmEngine *engine, const FlmAdamStep *step, const FlmLearned *tensor);

  /* The second turns the gradient by the output into that by the input.  */
  void (*normalise) (const FlmEngine *engine, const FlmNormRows *norm, const float *input,
                     size_t rows);
  void (*normalise_back) (const FlmEngine *engine, const FlmNormRows *norm, float *gradient,
                          size_t rows);

  void (*rates) (const FlmEngine *engine, const FlmRates *rates);
  void (*rates_back) (const FlmEngine *engine, const FlmRates *rates);
  void (*weights) (const FlmEngine *engine, const FlmEdges *edges);
  void (*weights_back) (const FlmEngine *engine, const FlmEdges *edges);

  /* The rows of a slice, and how many neighbouring neurons are sorted by length together.  */
  size_t slice_rows;
  size_t (*slice_span) (const FlmEngine *engine, size_t neurons);

  /* RECUR_BACK sets d_alpha, d_beta and d_weight, and replaces the first COUNT drives by their
     gradients.  READ_STATE finishes, and gives a float a neuron from the first lane.  */
  void *(*recurrence_new) (FlmMemory *memory, const FlmRecurrence *recurrence);
  void (*reset_lane) (void *recurrence, size_t lane);
  void (*recur) (void *recurrence, const FlmBatch *batch, float *features);
  void (*recur_back) (void *recurrence, const FlmBatch *batch, const float *d_features,
                      size_t count);
  void (*read_state) (void *recurrence, float *fast, float *slow);

  /* TARGETS are in the order of their rows.  They and SCORES are on the host.  */
  void *(*softmax_new) (FlmMemory *memory, const FlmSoftmax *softmax);
  void (*softmax) (void *softmax, size_t rows, const FlmTarget *targets, size_t count,
                   FlmTargetScore *scores);
};

static inline FlmMatrix
flm_matrix (const float *data, size_t rows, size_t columns, size_t stride)
{
  return (FlmMatrix){ data, rows, columns, stride, 1 };
}

static inline FlmMatrix
flm_transposed (FlmMatrix matrix)
{
  return (FlmMatrix){ matrix.data, matrix.columns, matrix.rows, matrix.column_stride,
                      matrix.row_stride };
}

/* RESULT = LEFT RIGHT, plus the row BIAS in each row unless it is NULL.  */
static inline void
flm_multiply (const FlmEngine *engine, FlmMatrix left, FlmMatrix right, const float *bias,
              float *result, size_t stride)
{
  engine->stages->product (engine, &(FlmProduct){ left, right, bias, 0, result, stride });
}

/* RESULT += LEFT RIGHT.  */
static inline void
flm_multiply_add (const FlmEngine *engine, FlmMatrix left, FlmMatrix right, float *result,
                  size_t stride)
{
  engine->stages->product (engine, &(FlmProduct){ left, right, result, stride, result, stride });
}

static inline size_t
flm_batch_scored (const FlmBatch *batch)
{
  return (batch->steps - batch->burn_in) * batch->lanes;
}

/* How many parts of SIZE it takes to cover COUNT.  */
static inline size_t
flm_parts (size_t count, size_t size)
{
  return (count + size - 1) / size;
}

static inline size_t
flm_round_up (size_t count, size_t multiple)
{
  return flm_parts (count, multiple) * multiple;
}
