/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A device as an engine

    Each stage adds a few steps to its queue's script and returns at once.  The recurrence and the
    softmax have files of their own.  */

#pragma once

#include "kernel/memory.h"
#include "kernel/opencl/device.h"

extern const FlmStages flm_opencl_stages;

/* A step of its own for KERNEL, with at least ITEMS work-items.  */
static inline void
flm_launch_items (const FlmEngine *engine, FlmOperationId kernel, const void *operands,
                  size_t items)
{
  flm_script_launch (&engine->queue->script, kernel, operands, flm_parts (items, FLM_GROUP), false);
}

static inline void
flm_launch_product (const FlmEngine *engine, const FlmProduct *product, bool independent)
{
  flm_script_launch (&engine->queue->script, FLM_LAUNCH_product, product,
                     flm_parts (product->left.rows, FLM_TILE_ROWS)
                         * flm_parts (product->right.columns, FLM_TILE_COLUMNS),
                     independent);
}

void *flm_opencl_recurrence_new (FlmMemory *memory, const FlmRecurrence *recurrence);
void flm_opencl_reset_lane (void *recurrence, size_t lane);
void flm_opencl_recur (void *recurrence, const FlmBatch *batch, float *features);
void flm_opencl_recur_back (void *recurrence, const FlmBatch *batch, const float *d_features,
                            size_t count);
void flm_opencl_read_state (void *recurrence, float *fast, float *slow);

void *flm_opencl_softmax_new (FlmMemory *memory, const FlmSoftmax *softmax);
void flm_opencl_softmax (void *softmax, size_t rows, const FlmTarget *targets, size_t count,
                         FlmTargetScore *scores);
