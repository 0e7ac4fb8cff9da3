/* SPDX-License-Identifier: GPL-3.0-or-later */

/** OpenCL devices

    One run is too little work for a GPU, so each launch of a kernel serves many.  A launch has a
    table of @dfn{entries}, each with its own operands and its own number of work-groups.  Entries
    need agree in nothing but the kernel, so runs with different graphs, sizes and switches share
    it, and so do independent pieces of one run.

    All their buffers lie in one OpenCL buffer, the @dfn{heap}.  The host's pointers into it are
    offsets, which a kernel adds to the heap's address.  Host and device both have 64-bit pointers,
    so this header lays the operands out alike for C and for OpenCL C.  */

#pragma once

#include "kernel/kernels.h"

enum
{
  FLM_GROUP = 256,     /* work-items, in all kernels but recur_resident */
  FLM_TILE_ROWS = 128, /* of a product, for one work-group */
  FLM_TILE_COLUMNS = 96,
  FLM_WARP_ROWS = 32,        /* of a slice of a sparse matrix */
  FLM_QUADS = FLM_LANES / 4, /* work-items for a neuron, each with four lanes */
  FLM_RESIDENT_NEURONS
  = 2000,               /* whose quads fit the 32 KiB of local memory that every device has */
  FLM_COPY_WORDS = 4096 /* for one work-group */
};

/* Each kernel with the type of its operands.  */
#define FLM_LAUNCHES(X)                                                                            \
  X (transfer, FlmTransfer)                                                                        \
  X (product, FlmProduct)                                                                          \
  X (sum_rows, FlmRowSum)                                                                          \
  X (move_rows, FlmRowMove)                                                                        \
  X (dots, FlmDots)                                                                                \
  X (adam, FlmAdamLaunch)                                                                          \
  X (normalise, FlmNormLaunch)                                                                     \
  X (normalise_back, FlmNormLaunch)                                                                \
  X (rates, FlmRates)                                                                              \
  X (rates_back, FlmRates)                                                                         \
  X (weights, FlmEdges)                                                                            \
  X (weights_back, FlmEdges)                                                                       \
  X (gain_back, FlmEdges)                                                                          \
  X (carry_state, FlmRecurLaunch)                                                                  \
  X (recur_resident, FlmRecurLaunch)                                                               \
  X (recur_global, FlmRecurLaunch)                                                                 \
  X (pool_means, FlmRecurLaunch)                                                                   \
  X (pool_shares, FlmRecurLaunch)                                                                  \
  X (neuron_gradients, FlmRecurLaunch)                                                             \
  X (edge_gradients, FlmRecurLaunch)                                                               \
  X (drive_gradients, FlmRecurLaunch)                                                              \
  X (exponentiate, FlmSoftmaxLaunch)                                                               \
  X (join_slices, FlmSoftmaxLaunch)                                                                \
  X (logit_gradients, FlmSoftmaxLaunch)

typedef enum
{
  FLM_TRANSFER_CLEAR,
  FLM_TRANSFER_UPLOAD,
  FLM_TRANSFER_DOWNLOAD
} FlmTransferKind;

/* Small transfers go through the buffer that holds the tables, at the offset STAGED.  */
typedef struct
{
  FLM_GLOBAL uint32_t *buffer;
  size_t staged, words;
  uint32_t kind;
} FlmTransfer;

typedef struct
{
  FlmIndexedRows rows;
  uint32_t scatters;
} FlmRowMove;

typedef struct
{
  FlmAdamStep step;
  FlmLearned tensor;
} FlmAdamLaunch;

typedef struct
{
  FlmNormRows norm;
  FLM_GLOBAL float *data; /* the input, or the gradient */
  size_t rows;
} FlmNormLaunch;

/** A work-item of the recurrence has the lanes @math{q}, @math{q+4}, @math{q+8} and @math{q+12},
    which lie together as a @dfn{quad}.  It can thus take the first two levels of a fold alone.  A
    @dfn{time} counts substeps, and each group of sixteen lanes has @code{history} states.  */

static inline uint32_t
flm_lane_place (uint32_t lane)
{
  return lane % 4 * 4 + lane / 4; /* which is its own inverse */
}

typedef struct
{
  FlmSlices matrix;
  FlmPools pools;
  FLM_GLOBAL const FlmDynamics *neurons;
  FlmWeight bias;
  FLM_GLOBAL float *drives, *features;
  FLM_GLOBAL const uint32_t *rows;           /* of the drives: [step][lane] */
  FLM_GLOBAL const uint32_t *column, *input; /* with a port: by neuron, and by column */
  FLM_GLOBAL float *fast, *slow;             /* [group][time or step][neuron][place] */
  FLM_GLOBAL float *d_input, *d_drive;       /* likewise */
  FLM_GLOBAL float *adjoints;                /* [group][fast, slow, filtered][neuron][place] */
  FLM_GLOBAL float *shares;                  /* [group][step][fast, slow][pool + 1][place] */
  FLM_GLOBAL float *terms;                   /* [group][time][neuron][quad][alpha, beta] */
  FLM_GLOBAL float *d_alpha, *d_beta, *d_weight;
  FLM_GLOBAL const uint32_t *edge, *entry, *target, *source; /* as in FlmEdges and FlmGraph */
  FLM_GLOBAL const uint32_t *first_use, *uses; /* where each row of the drives stands in D_DRIVE */
  uint32_t count, edges, columns, drive_stride, history, drive_history;
  uint32_t lanes, steps, burn_in, substeps, temporal;
  uint32_t hubs;                  /* the first rows of the matrix, which have a work-group each */
  uint32_t backward, time, times; /* which substeps this launch takes */
  uint32_t carried_steps, kept_lanes; /* of the batch before; a bit for each lane that goes on */
} FlmRecurLaunch;

typedef struct
{
  FLM_GLOBAL float *logits;                /* [row][word], which become their gradient */
  FLM_GLOBAL float *peak, *total, *factor; /* [row][slice] */
  FlmWeight bias;
  FLM_GLOBAL const FlmTarget *targets;
  FLM_GLOBAL const uint32_t *first_target; /* of each row, and the end */
  FLM_GLOBAL FlmTargetScore *scores;
  double weight; /* of one target in the mean */
  uint32_t rows, vocabulary, slices, slice_words;
} FlmSoftmaxLaunch;
