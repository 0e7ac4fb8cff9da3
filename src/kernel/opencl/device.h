/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A device and its queues

    Each run on a device has a thread on the host and a @dfn{queue}: a part of a heap, and a script.
    Its thread samples, hashes and writes as it would on the CPU.  When it must wait for its stages,
    they go to the device in one round with those of the other runs in that heap.  Four or more runs
    have at least two heaps, so that the device works on one while the host serves another.  */

#pragma once

#include "kernel/engine.h"
#include "kernel/opencl/script.h"

typedef struct FlmDevice FlmDevice;
typedef struct FlmCohort FlmCohort;

struct FlmQueue
{
  FlmScript script;
  size_t next, end; /* its free part of the heap, which is used as a stack */

  FlmCohort *cohort; /* the queues of its heap, whose mutex guards the rest */
  bool waiting, expected;
};

/* Compiles the kernels.  Fails if the device has a defect.  */
FlmDevice *flm_device_open (const FlmDeviceInfo *info, GError **error);
void flm_device_free (FlmDevice *device);

/* Replaces its queues by up to WANTED new ones of BYTES each, as many as its memory holds.  They
   belong to the device.  Fails if there is not room for one.  */
const GPtrArray *flm_device_reserve (FlmDevice *device, uint32_t wanted, uint64_t bytes,
                                     GError **error);

/* Waits for the queue's script to be done.  After one failure, all queues of the heap fail.  */
bool flm_queue_finish (FlmQueue *queue, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmDevice, flm_device_free)
