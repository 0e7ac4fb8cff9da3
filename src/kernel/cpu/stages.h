/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The CPU as an engine

    Its memory is the host's, and a stage is done when its call returns.  The three largest stages
    have files of their own.  */

#pragma once

#include "kernel/cpu/threads.h"
#include "kernel/memory.h"

extern const FlmStages flm_cpu_stages;

void flm_cpu_product (const FlmEngine *engine, const FlmProduct *whole);

size_t flm_cpu_span_size (const FlmEngine *engine, size_t neurons);
void *flm_cpu_recurrence_new (FlmMemory *memory, const FlmRecurrence *recurrence);
void flm_cpu_reset_lane (void *recurrence, size_t lane);
void flm_cpu_recur (void *recurrence, const FlmBatch *batch, float *features);
void flm_cpu_recur_back (void *recurrence, const FlmBatch *batch, const float *d_features,
                         size_t count);
void flm_cpu_read_state (void *recurrence, float *fast, float *slow);

void *flm_cpu_softmax_new (FlmMemory *memory, const FlmSoftmax *softmax);
void flm_cpu_softmax (void *softmax, size_t rows, const FlmTarget *targets, size_t count,
                      FlmTargetScore *scores);
