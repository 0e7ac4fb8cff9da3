/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Dividing documents among the splits

    Where the user gives one text, a seed decides which of it is held out.  */

#pragma once

#include "base/record.h"
#include "corpus/documents.h"

typedef enum
{
  FLM_SPLIT_TRAIN,
  FLM_SPLIT_VALIDATION,
  FLM_SPLIT_TEST,
  FLM_SPLIT_COUNT
} FlmSplit;

extern const char *const flm_split_names[]; /* train, validation, test, NULL */

/* The shares that are held out: each above 0, together below 1.  */
typedef struct
{
  double validation;
  double test;
  uint64_t seed;
  bool groups_copies; /* else each document is drawn by itself */
} FlmDivision;

/* Of the groups of two documents or more.  */
/* clang-format off */
FLM_RECORD (FlmCopyCount,
  (uint64_t, documents, ONE),
  (uint64_t, groups, ONE),
  (uint64_t, largest, ONE))
/* clang-format on */

/* An FlmSplit for each document.  NAMES stand for the sources of DOCUMENTS in messages.  */
uint8_t *flm_divide (const FlmDocuments *documents, const FlmDivision *division,
                     const char *const *names, FlmCopyCount *copies, GError **error);
