/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The record of a run's probes

    @file{scores/probes/@var{run}.json} holds what the declared probes measured on one selected
    checkpoint.  Every loss in it is in bits per byte over the same passages of the test set, so a
    probe's cost is its loss less the record's own @code{bits_per_byte}, that of the intact
    model.  */

#pragma once

#include "store/records.h"

/* clang-format off */
/* Time constants in tokens, over the neurons of a class.  */
FLM_RECORD (FlmTimeConstantSummary,
  (double, median, ONE),
  (double, lower_quartile, ONE),
  (double, upper_quartile, ONE),
  (double, initial_median, ONE)) /* before training */

FLM_RECORD (FlmClassProbe,
  (FlmString, value, ONE), /* of the column */
  (uint32_t, neurons, ONE),
  (double, bits_per_byte, ONE), /* with the class silenced */
  (double, random, LIST), /* likewise for random sets of as many neurons */
  (FlmTimeConstantSummary, fast, OPTIONAL), /* each is absent if that state is not carried */
  (FlmTimeConstantSummary, slow, OPTIONAL))

FLM_RECORD (FlmContextProbe,
  (uint32_t, tokens, ONE), /* that the model may see */
  (double, bits_per_byte, ONE))

FLM_RECORD (FlmProbeRecord,
  (FlmString, run, ONE),
  (FlmDigest, selection_sha256, ONE),
  (FlmDigest, checkpoint_sha256, ONE),
  (uint64_t, documents, ONE),
  (uint64_t, tokens, ONE),
  (uint64_t, bytes, ONE),
  (double, bits_per_byte, ONE),
  (FlmClassProbe, classes, LIST), /* empty for a model without a graph */
  (FlmContextProbe, context, LIST))
/* clang-format on */
