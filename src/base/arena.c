/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Owning memory and JSON values

    A list doubles whenever its count reaches a power of two.  The smaller copies stay in the arena,
    which at most doubles the memory and keeps every earlier address readable.  */

#include "base/arena.h"

void *
flm_arena_take (FlmArena *arena, void *memory)
{
  if (!arena->blocks)
    arena->blocks = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (arena->blocks, memory);
  return memory;
}

json_t *
flm_arena_take_json (FlmArena *arena, json_t *value)
{
  if (!arena->values)
    arena->values = json_array ();
  json_array_append_new (arena->values, value);
  return value;
}

void *
flm_arena_allocate (FlmArena *arena, size_t count, size_t size)
{
  return flm_arena_take (arena, g_malloc0_n (MAX (count, 1), size));
}

const char *
flm_arena_format (FlmArena *arena, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return flm_arena_take (arena, text);
}

void *
flm_arena_grow (FlmArena *arena, void *items, size_t count, size_t size)
{
  if ((count & (count - 1)) != 0)
    return items;
  void *larger = flm_arena_allocate (arena, 2 * count, size);
  return count ? memcpy (larger, items, count * size) : larger;
}

void
flm_arena_clear (FlmArena *arena)
{
  g_clear_pointer (&arena->blocks, g_ptr_array_unref);
  g_clear_pointer (&arena->values, json_decref);
}
