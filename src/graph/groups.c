/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Grouping by a counting sort

    The counts become the ends of the groups, and each group is then filled from its end, so that one
    array serves as counts, cursors and starts.  */

#include "graph/groups.h"

FlmGroups
flm_groups_make (const uint32_t *keys, uint32_t count, uint32_t groups)
{
  uint32_t *start = g_new0 (uint32_t, (size_t)groups + 1), *item = g_new (uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    start[keys[i]]++;
  for (uint32_t g = 0; g < groups; g++)
    start[g + 1] += start[g];
  for (uint32_t i = count; i-- > 0;)
    item[--start[keys[i]]] = i;
  return (FlmGroups){ start, item };
}

void
flm_groups_clear (FlmGroups *groups)
{
  g_free (groups->start);
  g_free (groups->item);
}
