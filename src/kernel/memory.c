/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Taking and counting buffers

    Edges jump all over the state, so large buffers on the host ask for huge pages: with small ones,
    address translation would cost more than the arithmetic.  A buffer is rounded up to whole units
    and given one more to be aligned in, and all of that is counted.  Counts are doubles, so that no
    declared size can overflow them.  */

#include "kernel/memory.h"

#include <math.h>
#include <sys/mman.h>

enum
{
  CACHE_LINE = 64,
  HUGE_PAGE = 2 << 20,
  LARGE_BUFFER = HUGE_PAGE / 8
};

FlmMemory
flm_memory_open (const FlmEngine *engine, bool sizing)
{
  return (FlmMemory){ engine, sizing, .buffers = g_ptr_array_new_with_free_func (g_free) };
}

void
flm_memory_close (FlmMemory *memory)
{
  if (memory->first)
    memory->engine->stages->release (memory->engine, memory->first);
  g_ptr_array_unref (memory->buffers);
}

static size_t
unit_for (double bytes)
{
  return bytes >= LARGE_BUFFER ? HUGE_PAGE : CACHE_LINE;
}

static double
whole_units (double bytes, size_t unit)
{
  return (ceil (bytes / (double)unit) + 1) * (double)unit;
}

void *
flm_memory_record (FlmMemory *memory, size_t bytes)
{
  const size_t unit = unit_for ((double)bytes), size = flm_round_up (bytes, unit);
  char *buffer = g_malloc0 (size + unit);
  g_ptr_array_add (memory->buffers, buffer);
  memory->host_bytes += (double)(size + unit);
  buffer += -(uintptr_t)buffer % unit;
#ifdef MADV_HUGEPAGE
  if (unit == HUGE_PAGE)
    madvise (buffer, size, MADV_HUGEPAGE);
#endif
  return buffer;
}

void *
flm_memory_host (FlmMemory *memory, size_t rows, size_t row_bytes)
{
  if (!memory->sizing)
    return flm_memory_record (memory, rows * row_bytes);
  const double bytes = (double)rows * (double)row_bytes;
  memory->host_bytes += whole_units (bytes, unit_for (bytes));
  return NULL;
}

static void *
take_on_device (FlmMemory *memory, size_t rows, size_t row_bytes)
{
  const double bytes = whole_units ((double)rows * (double)row_bytes, FLM_DEVICE_ALIGNMENT);
  memory->device_bytes += bytes;
  if (memory->sizing)
    return NULL;
  void *buffer = memory->engine->stages->allocate (memory->engine, (size_t)bytes);
  memory->first = memory->first ?: buffer;
  return buffer;
}

void *
flm_memory_take (FlmMemory *memory, size_t rows, size_t row_bytes)
{
  const FlmEngine *engine = memory->engine;
  if (!engine->stages->allocate)
    return flm_memory_host (memory, rows, row_bytes);
  void *buffer = take_on_device (memory, rows, row_bytes);
  if (buffer)
    engine->stages->clear (engine, buffer, rows * row_bytes);
  return buffer;
}

void *
flm_memory_mirror (FlmMemory *memory, const void *host, size_t count)
{
  const FlmEngine *engine = memory->engine;
  if (!engine->stages->allocate)
    return (void *)host;
  void *buffer = take_on_device (memory, count, sizeof (uint32_t));
  if (buffer)
    engine->stages->upload (engine, buffer, host, count * sizeof (uint32_t));
  return buffer;
}

FlmGroups
flm_memory_groups (FlmMemory *memory, const uint32_t *keys, uint32_t count, uint32_t groups)
{
  memory->host_bytes += sizeof (uint32_t) * ((double)count + groups + 1);
  if (memory->sizing)
    return (FlmGroups){ NULL, NULL };
  const FlmGroups made = flm_groups_make (keys, count, groups);
  g_ptr_array_add (memory->buffers, made.start);
  g_ptr_array_add (memory->buffers, made.item);
  return made;
}
