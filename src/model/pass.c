/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The memory of a pass  */

#include "model/core.h"

#include <math.h>
#include <sys/mman.h>

enum
{
  CACHE_LINE = 64,
  HUGE_PAGE = 2 << 20,
  LARGE_BUFFER = HUGE_PAGE / 8
};

FlmWeight
flm_pass_weight (const FlmPass *pass, const char *prefix, const char *suffix)
{
  if (!pass->model->parameters)
    return (FlmWeight){ NULL, NULL };
  g_autofree char *name = g_strconcat (prefix, suffix, NULL);
  const FlmTensor *gradient = pass->gradients ? flm_tensors_find (pass->gradients, name) : NULL;
  return (FlmWeight){ flm_tensors_find (pass->model->parameters, name)->f32,
                      gradient ? gradient->f32 : NULL };
}

/** Edges jump all over the state, so large buffers ask for huge pages: with
    small ones, address translation would cost more than the arithmetic.  A
    buffer is rounded up to whole units and given one more to be aligned in,
    and all of that is counted.  */

static size_t
unit_for (double bytes)
{
  return bytes >= LARGE_BUFFER ? HUGE_PAGE : CACHE_LINE;
}

static void
count_buffer (FlmPass *pass, double bytes)
{
  const double unit = (double)unit_for (bytes);
  pass->bytes += (ceil (bytes / unit) + 1) * unit;
}

static void *
allocate (FlmPass *pass, size_t bytes)
{
  const size_t unit = unit_for ((double)bytes), size = flm_round_up (bytes, unit);
  char *buffer = g_malloc0 (size + unit);
  g_ptr_array_add (pass->buffers, buffer);
  buffer += -(uintptr_t)buffer % unit;
#ifdef MADV_HUGEPAGE
  if (unit == HUGE_PAGE)
    madvise (buffer, size, MADV_HUGEPAGE);
#endif
  return buffer;
}

void *
flm_pass_take (FlmPass *pass, size_t rows, size_t row_bytes)
{
  count_buffer (pass, (double)rows * (double)row_bytes);
  return pass->model->parameters ? allocate (pass, rows * row_bytes) : NULL;
}

float *
flm_pass_floats (FlmPass *pass, size_t rows, size_t columns)
{
  return flm_pass_take (pass, rows, columns * sizeof (float));
}

void *
flm_pass_record (FlmPass *pass, size_t bytes)
{
  count_buffer (pass, (double)bytes);
  return allocate (pass, bytes);
}

FlmGroups
flm_pass_groups (FlmPass *pass, const uint32_t *keys, uint32_t count, uint32_t groups)
{
  pass->bytes += sizeof (uint32_t) * ((double)count + groups + 1);
  if (!pass->model->parameters)
    return (FlmGroups){ NULL, NULL };
  const FlmGroups made = flm_groups_make (keys, count, groups);
  g_ptr_array_add (pass->buffers, made.start);
  g_ptr_array_add (pass->buffers, made.item);
  return made;
}
