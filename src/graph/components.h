/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Strong components

    Two neurons are in one strong component if each can reach the other.  Only there can activity
    circulate.  */

#pragma once

#include "graph/graph.h"
#include "graph/groups.h"

typedef struct
{
  uint32_t count;
  uint32_t largest;  /* its label; on a tie, that of the one with the lowest neuron */
  uint32_t *label;   /* each neuron's component */
  FlmGroups members; /* each component's neurons */
} FlmComponents;

/* INPUTS groups the edges by row.  */
FlmComponents flm_components_find (const FlmGraph *graph, const FlmGroups *inputs);
void flm_components_clear (FlmComponents *components);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmComponents, flm_components_clear)
