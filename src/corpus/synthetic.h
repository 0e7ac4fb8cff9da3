/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Synthetic text

    Made-up text whose structure is known, for studies that must run anywhere
    and whose outcome can be foreseen.  It is no evidence about language.  Only
    integers take part, so a seed gives the same text on every machine, and it
    must give the same text in every release: stored studies name the seed and
    keep no copy.  */

#pragma once

#include "corpus/documents.h"

typedef enum
{
  FLM_SYNTHETIC_STORIES, /* readable sentences that echo earlier words */
  FLM_SYNTHETIC_CHOICE   /* each answer is a nonlinear function of earlier symbols */
} FlmSyntheticKind;

extern const char *const flm_synthetic_kind_names[]; /* stories, choice, NULL */

enum
{
  FLM_SYNTHETIC_MOST_DOCUMENTS = 1000000
};

typedef struct
{
  FlmSyntheticKind kind;
  uint64_t seed;
  uint32_t documents; /* at least 1; each has about 1,000 bytes */
} FlmSyntheticText;

FlmDocuments *flm_synthetic_text (const FlmSyntheticText *settings);
