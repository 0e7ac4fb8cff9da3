/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Probes, as declared

    A @dfn{probe} scores a trained model with something taken away: a class of its neurons, or all
    but the last few tokens of its context.  Probes that stand in the declaration are fixed before
    any result is known, like its contrasts.  */

#pragma once

#include "base/record.h"

enum
{
  FLM_MOST_CONTEXT = 1 << 16, /* tokens */
  FLM_MOST_PROBED_CLASSES = 128
};

typedef struct
{
  const char *lesions;  /* the column whose classes are silenced; or NULL */
  uint32_t random_sets; /* beside each class */
  uint32_tList context; /* rising */
  uint32_t tokens;      /* about so many of the test set are scored */
  const bool *applies;  /* by the index of a condition */
} FlmProbes;
