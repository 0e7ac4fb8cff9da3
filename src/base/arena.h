/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Arenas

    A parsed declaration or record consists of many small allocations that all live equally long.  An
    arena owns them and frees them together.  An arena of zeros is empty.  */

#pragma once

#include "base/json.h"

typedef struct
{
  GPtrArray *blocks;
  json_t *values;
} FlmArena;

/* Each gives back what it takes.  MEMORY is from g_malloc; VALUE may be NULL.  */
void *flm_arena_take (FlmArena *arena, void *memory);
json_t *flm_arena_take_json (FlmArena *arena, json_t *value);

/* Zeros.  */
void *flm_arena_allocate (FlmArena *arena, size_t count, size_t size);
const char *flm_arena_format (FlmArena *arena, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* ITEMS, or a copy of them, with room for one more.  They were NULL when COUNT was 0.  */
void *flm_arena_grow (FlmArena *arena, void *items, size_t count, size_t size);
void flm_arena_clear (FlmArena *arena);

/** A list is a structure of @code{items} and their @code{count}.  @code{FLM_APPEND} adds an item
    of zeros to one, and gives its address.  */

#define FLM_LIST(type)                                                                             \
  struct                                                                                           \
  {                                                                                                \
    type *items;                                                                                   \
    size_t count;                                                                                  \
  }
#define FLM_APPEND(arena, list)                                                                    \
  ((list).items = flm_arena_grow (arena, (list).items, (list).count, sizeof *(list).items),        \
   &(list).items[(list).count++])
#define FLM_EACH(item, list)                                                                       \
  for (__auto_type item = (list).items; item && item < (list).items + (list).count; item++)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmArena, flm_arena_clear)
