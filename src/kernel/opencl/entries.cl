/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding a work-group's entry

    A launch's table begins with the number of each entry's first work-group, and then has their
    operands.  @code{OPERANDS} finds the entry by bisection, and declares its operands @code{a}, the
    @code{group}'s number within it, and the @code{item}'s.  @code{RESOLVE} turns one of the host's
    offsets into an address.  */

#define KERNEL_OF_ANY_GROUP(name)                                                                  \
  kernel void name##_kernel (global char *heap, global char *staging, ulong table, uint entries)

/* Unless it is told the size of a group, a compiler may take more registers than that size allows.  */
#define KERNEL(name) __attribute__ ((reqd_work_group_size (FLM_GROUP, 1, 1))) KERNEL_OF_ANY_GROUP (name)

INLINE uint
find_entry (global const uint *first_group, uint entries)
{
  uint low = 0;
  for (uint high = entries; high - low > 1;)
    {
      const uint middle = (low + high) / 2;
      if (first_group[middle] <= get_group_id (0))
        low = middle;
      else
        high = middle;
    }
  return low;
}

#define OPERANDS(Type)                                                                             \
  global const uint *const first_group = (global const uint *)(staging + table);                   \
  const uint entry = find_entry (first_group, entries);                                            \
  Type a = ((global const Type *)(first_group + (entries + 1) / 2 * 2))[entry];                    \
  const uint group = (uint)get_group_id (0) - first_group[entry];                                  \
  const uint local_id = (uint)get_local_id (0);                                                    \
  const size_t item = (size_t)group * FLM_GROUP + local_id

#define RESOLVE(pointer) (pointer) = (pointer) ? (global void *)(heap + (ulong)(pointer)) : 0
#define RESOLVE_WEIGHT(weight) RESOLVE ((weight).value), RESOLVE ((weight).gradient)

/** A GPU fetches a sum's terms together only if no exit from the loop lies between them.  A
    compiler keeps every exit of an index that strides to a bound, so long sums count their terms by
    ones.  */

INLINE uint
parts (uint count, uint size)
{
  return (count + size - 1) / size;
}

/* How many of FIRST, FIRST + STRIDE and so on are below END.  */
INLINE uint
count_below (uint first, uint stride, uint end)
{
  return parts (max (first, end) - first, stride);
}

INLINE float
fold (float16 lanes)
{
  const float8 eight = lanes.lo + lanes.hi;
  const float4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}

/* Gives each sixteen neighbouring work-items the fold of their values.  The whole group calls it.  */
INLINE float
fold_items (float value, local float *scratch)
{
  scratch[get_local_id (0)] = value;
  barrier (CLK_LOCAL_MEM_FENCE);
  const float sum = fold (vload16 (get_local_id (0) / FLM_LANES, scratch));
  barrier (CLK_LOCAL_MEM_FENCE);
  return sum;
}

KERNEL (transfer)
{
  OPERANDS (FlmTransfer);
  RESOLVE (a.buffer);
  global uint *const staged = (global uint *)(staging + a.staged);
  const size_t first = (size_t)group * FLM_COPY_WORDS, end = min (first + FLM_COPY_WORDS, a.words);
  for (size_t i = first + local_id; i < end; i += FLM_GROUP)
    if (a.kind == FLM_TRANSFER_DOWNLOAD)
      staged[i] = a.buffer[i];
    else
      a.buffer[i] = a.kind == FLM_TRANSFER_UPLOAD ? staged[i] : 0;
}
