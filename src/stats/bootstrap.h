/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The paired bootstrap over documents

    Two fitted models score the same documents.  With @math{d_i} the first
    model's loss on document @math{i} less the second's, and @math{b_i} its
    bytes, their difference in bits per byte is
    @math{\sum d_i / (\ln 2 \sum b_i)}: negative favours the first.  Drawing
    documents with replacement shows how much that depends on the choice of
    documents.  It says nothing about training again with another seed.

    Documents from named sources are drawn within each source, as many as it has, and one ratio is
    taken over all.  The mixture of sources is part of the design, and so is held fixed.  */

#pragma once

#include "stats/scores.h"

enum
{
  FLM_BOOTSTRAP_LEAST_DOCUMENTS = 10,
  FLM_BOOTSTRAP_DEFAULT_DRAWS = 10000,
  FLM_BOOTSTRAP_LEAST_DRAWS = 100,
  FLM_BOOTSTRAP_MOST_DRAWS = 10000000
};

/* clang-format off */
FLM_RECORD (FlmBootstrap,
  (double, difference, ONE),
  (double, lower, NULLABLE), /* the 95% interval; NaN if there is none */
  (double, upper, NULLABLE),
  (FlmString, no_interval, OPTIONAL)) /* why there is none, as static text */
/* clang-format on */

/* Pairs documents by name, in whatever order they come.  Fails, naming one,
   if the documents, their sources or their byte counts differ; tokens may.  The result has
   the same bits on every machine.  */
bool flm_bootstrap (const FlmScores *first, const FlmScores *second, uint32_t draws, uint64_t seed,
                    FlmBootstrap *result, GError **error);

double flm_quantile (const double *sorted, size_t count, double share);
