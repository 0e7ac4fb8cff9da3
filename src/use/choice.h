/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Drawing the next token

    Generation draws from the model's softmax, sharpened by a temperature and cut to the likeliest
    tokens.  The draw uses only arithmetic whose bits are fixed, so a seed gives the same text
    everywhere.  */

#pragma once

#include "random/pcg64.h"

#include <stddef.h>

typedef struct
{
  double temperature; /* divides the logits; 0 takes the highest */
  uint32_t top_k;     /* only so many of the highest take part; 0 for all */
} FlmChoice;

/* An index of the COUNT finite LOGITS, with the probabilities of their softmax.
   A tie in rank goes to the lower index.  The result is the same on any CPU.  */
uint32_t flm_choose (const float *logits, uint32_t count, FlmChoice choice, FlmPcg64 *generator);
