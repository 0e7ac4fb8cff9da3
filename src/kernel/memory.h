/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Working memory

    The buffers of a pass are taken one by one and freed together.  Memory that is only
    @dfn{sizing} counts them and gives none.  The code that allocates is thus also the code that
    estimates, and a constructor must not touch its buffers while it is sizing.  */

#pragma once

#include "graph/groups.h"
#include "kernel/engine.h"

struct FlmMemory
{
  const FlmEngine *engine;
  bool sizing;
  GPtrArray *buffers; /* on the host */
  void *first;        /* on the device */
  double host_bytes, device_bytes;
};

enum
{
  FLM_DEVICE_ALIGNMENT = 256 /* bytes */
};

FlmMemory flm_memory_open (const FlmEngine *engine, bool sizing);
void flm_memory_close (FlmMemory *memory);

/* Zeros, aligned to a cache line: where the engine's stages run, or on the host.  */
void *flm_memory_take (FlmMemory *memory, size_t rows, size_t row_bytes);
void *flm_memory_host (FlmMemory *memory, size_t rows, size_t row_bytes);

/* Zeros on the host for a structure, which are given even in sizing.  */
void *flm_memory_record (FlmMemory *memory, size_t bytes);

/* What the stages see of the COUNT four-byte words at HOST: those themselves, or an uploaded copy.  */
void *flm_memory_mirror (FlmMemory *memory, const void *host, size_t count);

/* On the host.  */
FlmGroups flm_memory_groups (FlmMemory *memory, const uint32_t *keys, uint32_t count,
                             uint32_t groups);

static inline float *
flm_memory_floats (FlmMemory *memory, size_t rows, size_t columns)
{
  return flm_memory_take (memory, rows, columns * sizeof (float));
}
