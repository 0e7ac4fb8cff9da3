/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Edges by neuron

    Most questions about a graph are asked of one neuron's edges at a time.  Grouping the edges
    by @code{row} gives each neuron's inputs, and by @code{col} its outputs.  */

#pragma once

#include "base/error.h"

typedef struct
{
  uint32_t *start; /* group g is item[start[g]] up to item[start[g + 1]] */
  uint32_t *item;  /* positions in the list of keys, rising within a group */
} FlmGroups;

/* Each of the COUNT keys is less than GROUPS.  */
FlmGroups flm_groups_make (const uint32_t *keys, uint32_t count, uint32_t groups);
void flm_groups_clear (FlmGroups *groups);

static inline uint32_t
flm_group_size (const FlmGroups *groups, uint32_t group)
{
  return groups->start[group + 1] - groups->start[group];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmGroups, flm_groups_clear)
