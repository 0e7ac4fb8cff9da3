/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The OpenCL library

    Every call of OpenCL is behind this header.  In a build without it there are no devices, and
    nothing else differs.  */

#pragma once

#include "base/error.h"
#include "kernel/opencl/launches.h"

typedef struct
{
  char name[160]; /* as in "opencl:0 (its maker's name for it)" */
  bool is_cpu;
  uint64_t memory, largest_buffer;
  const char *defect; /* why it cannot give the CPU's bits, or NULL */
  void *id;
} FlmDeviceInfo;

/* Of FlmDeviceInfo, from every platform, in the loader's order.  */
GArray *flm_driver_devices (void);

/* Why there may be none.  */
extern const char flm_driver_absence[];

/* Our kernels, compiled for a device.  */
typedef struct FlmProgram FlmProgram;

FlmProgram *flm_program_build (const FlmDeviceInfo *device, GError **error);
void flm_program_free (FlmProgram *program);

#define FLM_LAUNCH_ID(name, type) FLM_LAUNCH_##name,
typedef enum
{
  FLM_LAUNCHES (FLM_LAUNCH_ID) FLM_LAUNCH_COUNT,
  FLM_OPERATION_WRITE = FLM_LAUNCH_COUNT, /* a large upload */
  FLM_OPERATION_READ
} FlmOperationId;

typedef struct
{
  FlmOperationId id;
  size_t offset; /* of a launch's table in the staged bytes, or of a transfer in the heap */
  size_t size;   /* in work-groups, or in bytes */
  uint32_t entries;
  void *host;
} FlmOperation;

/** A @dfn{round} is what a device is given at once.  Its staged bytes are written in one piece, its
    operations run in order, and the staged downloads are read back in one piece.  */

typedef struct
{
  GArray *operations; /* of FlmOperation */
  GByteArray *staged;
  size_t downloads; /* where they begin among those */
} FlmRound;

/* A heap with its own command queue.  One thread at a time may use it.  */
typedef struct FlmHeap FlmHeap;

FlmHeap *flm_heap_new (const FlmProgram *program, size_t bytes, GError **error);
void flm_heap_free (FlmHeap *heap);

/* Returns when all of ROUND is done.  Every failure is FLM_ERROR_MACHINE.  */
bool flm_heap_run (FlmHeap *heap, const FlmRound *round, GError **error);
