/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Trying a device

    A driver's word is not enough.  Before a device gets a run, it trains and scores a few small
    models, and must repeat the digest that every CPU gives for them.  It can also be timed.  */

#pragma once

#include "kernel/opencl/device.h"
#include "model/model.h"

/* The digest of those models on QUEUE, or on the CPU if that is NULL.  */
bool flm_device_digest (FlmQueue *queue, FlmDigest *digest, GError **error);

extern const char flm_known_device_digest[];

/* Opens the device, and fails unless it repeats the known digest.  */
FlmDevice *flm_device_open_tested (const FlmDeviceInfo *info, GError **error);

/* The updates a second of COUNT runs of SPEC side by side, on QUEUES or, if that is NULL, on the
   CPU with THREADS each.  It is 0 if they fail.  */
double flm_time_updates (const FlmRunSpec *spec, const FlmGraph *graph, void *const *queues,
                         uint32_t count, uint32_t threads);
