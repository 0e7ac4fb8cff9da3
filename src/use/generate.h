/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Generating text

    A model reads a prompt as the beginning of a document, and then its own
    draws, until it closes the document or has drawn enough.  */

#pragma once

#include "store/fitted.h"
#include "use/choice.h"

#include <stdio.h>

typedef struct
{
  const char *prompt;   /* UTF-8, and past flm_check_prompt */
  uint64_t most_tokens; /* for an n-gram, bytes */
  uint64_t seed;
  FlmChoice choice;
} FlmGeneration;

/* Writes the prompt and its continuation to OUTPUT as they come, fit for a
   terminal, and sets DRAWN to the number of tokens added.  */
bool flm_generate (const FlmFitted *fitted, const FlmGeneration *request, FILE *output,
                   uint64_t *drawn, GError **error);
