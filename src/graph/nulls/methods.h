/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The methods

    Each turns a copy of the measured graph into a null, and adds its counts to the making.  All
    draws come from one PCG64 with the null's seed.  */

#pragma once

#include "graph/nulls/making.h"

typedef struct
{
  const FlmGraph *measured;
  const FlmNull *null;
  FlmGraph *graph;
  FlmNullMaking *making;
  FlmArena *arena; /* of the making */
} FlmNullDraw;

typedef bool FlmNullMethod (const FlmNullDraw *draw, GError **error);

FlmNullMethod flm_null_shuffle, flm_null_randomise, flm_null_rewire;
