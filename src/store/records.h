/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The records of training and scoring

    After preparation a study only gains files, and each names the digests of
    those that had to exist before it:

    @example
    identity <- manifest <- ... <- manifest <- selection <- score <- results
    @end example

    These are their shapes, for both programs.  The manual says what each member means.  */

#pragma once

#include "corpus/sampler.h"
#include "stats/bootstrap.h"
#include "stats/inference.h"
#include "store/build.h"

/** A run has @dfn{failed} if it diverged, or if its best checkpoint is no better on validation than
    its untrained start.  It is then not scored.  A run that is scored has failed too if it does no
    better than a uniform guess, as when its state drifts over a whole document.  Every result that a
    failed run would enter names it.  */

#define FLM_FAILURE_DIVERGED "diverged"
#define FLM_FAILURE_UNTRAINED "untrained"

/** A checkpoint's metadata holds its state.  A counted model has none of the optional members, and
    a network without a graph has null for those digests.  */

/* clang-format off */
FLM_RECORD (FlmOptimizerRecord,
  (FlmString, tensors, LIST)) /* that are not frozen; the settings stand before them */

FLM_RECORD (FlmCheckpointState,
  (FlmString, architecture, ONE),
  (FlmCount, seed, NULLABLE),
  (FlmDigest, wiring_sha256, OPTIONAL_JSON),
  (FlmDigest, pools_sha256, OPTIONAL_JSON),
  (FlmDigest, generator_sha256, OPTIONAL),
  (FlmOptimizerRecord, optimizer, OPTIONAL_JSON),
  (uint32_t, update, ONE),
  (FlmSamplerRecord, sampler, OPTIONAL))

FLM_RECORD (FlmValidation,
  (FlmString, label, ONE),
  (uint32_t, update, ONE),
  (FlmScore, score, ONE))

FLM_RECORD (FlmHistory,
  (FlmString, label, ONE),
  (uint32_t, first_update, ONE),
  (uint32_t, update, ONE),
  (double, seconds, ONE),
  (double, tokens_per_second, NULLABLE),
  (double, loss, LIST),
  (double, learning_rate, LIST),
  (double, gradient_norm, LIST))

FLM_RECORD (FlmBest,
  (uint32_t, update, ONE),
  (double, bits_per_byte, ONE))

FLM_RECORD (FlmBuildChange,
  (FlmBuild, build, JSON),
  (FlmDigest, parameters_sha256, NULLABLE),
  (double, loss_difference, NULLABLE))

FLM_RECORD (FlmManifest,
  (FlmString, run, ONE),
  (uint32_t, update, ONE),
  (FlmDigest, identity_sha256, ONE),
  (FlmDigest, previous_sha256, NULLABLE),
  (FlmString, time, ONE),
  (FlmDigest, checkpoint_sha256, ONE),
  (FlmDigest, validation_sha256, ONE),
  (FlmDigest, history_sha256, ONE),
  (FlmDigest, initial_validation_sha256, NULLABLE),
  (FlmBest, best, ONE),
  (FlmCount, resumed_from, NULLABLE),
  (FlmBuildChange, build_change, NULLABLE))

/* In place of the next manifest: a loss or a gradient was not finite, and the run ended.  */
FLM_RECORD (FlmDivergence,
  (FlmString, run, ONE),
  (uint32_t, update, ONE), /* the last that was completed */
  (FlmDigest, identity_sha256, ONE),
  (FlmDigest, previous_sha256, NULLABLE),
  (FlmString, time, ONE),
  (FlmBuildChange, build_change, NULLABLE))

FLM_RECORD (FlmRunLabel,
  (FlmString, run, ONE),
  (FlmString, condition, ONE),
  (FlmCount, seed, NULLABLE))

FLM_RECORD (FlmSelectedRun,
  (FlmRunLabel, label, FLAT),
  (bool, adopted, ONE),
  (uint32_t, update, ONE),
  (double, validation_bits_per_byte, NULLABLE), /* these three are of the best checkpoint, if any */
  (FlmDigest, checkpoint_sha256, NULLABLE),
  (FlmDigest, last_manifest_sha256, ONE), /* or of the divergence */
  (FlmString, failure, OPTIONAL))

FLM_RECORD (FlmCandidateResult,
  (FlmString, settings, MAP),
  (uint32_t, failed_runs, ONE),
  (double, validation_bits_per_byte, NULLABLE)) /* the mean over the other runs */

FLM_RECORD (FlmChoiceRecord,
  (FlmString, conditions, LIST),
  (FlmCandidateResult, candidates, LIST),
  (uint32_t, winner, ONE), /* counted from 0 */
  (FlmString, at_edge, LIST)) /* the settings whose best value may lie outside the grid */

FLM_RECORD (FlmSelection,
  (FlmString, time, ONE),
  (FlmDigest, identity_sha256, ONE),
  (FlmSelectedRun, runs, LIST),
  (FlmChoiceRecord, tuning, OPTIONAL_LIST))

/* The five facts that say what was scored, on what.  */
FLM_RECORD (FlmScoreSubject,
  (uint32_t, update, ONE),
  (FlmCount, seed, NULLABLE),
  (uint64_t, parameters, ONE),
  (FlmDigest, checkpoint_sha256, ONE),
  (FlmDigest, test_sha256, ONE))

FLM_RECORD (FlmTestScore,
  (FlmString, label, ONE),
  (FlmDigest, selection_sha256, ONE),
  (FlmScoreSubject, subject, FLAT),
  (FlmDigest, reused_sha256, NULLABLE),
  (FlmBuild, build, JSON),
  (FlmScore, score, ONE))

/** The results.  */

FLM_RECORD (FlmRunResult,
  (FlmRunLabel, label, FLAT),
  (uint32_t, update, ONE),
  (FlmDigest, score_sha256, NULLABLE),
  (double, bits_per_byte, NULLABLE),
  (double, token_perplexity, NULLABLE),
  (FlmString, failure, OPTIONAL))

FLM_RECORD (FlmConditionResult,
  (FlmString, condition, ONE),
  (double, mean_bits_per_byte, NULLABLE))

FLM_RECORD (FlmSeedContrast,
  (FlmCount, seed, NULLABLE),
  (FlmBootstrap, bootstrap, FLAT))

FLM_RECORD (FlmContrastResult,
  (FlmString, family, ONE),
  (FlmString, first, ONE),
  (FlmString, second, ONE),
  (FlmSeedContrast, seeds, LIST), /* those with a score on both sides */
  (double, mean, NULLABLE),
  (FlmString, failed_runs, OPTIONAL_LIST),
  (FlmPairedT, over_seeds, OPTIONAL),
  (FlmEquivalence, equivalence, OPTIONAL),
  (double, holm_p, OPTIONAL_JSON))

FLM_RECORD (FlmWiringResult,
  (FlmString, measured, ONE),
  (FlmString, family, ONE),
  (FlmString, nulls, LIST),
  (FlmString, failed_runs, OPTIONAL_LIST),
  (FlmWiringEffect, effect, FLAT),
  (FlmEquivalence, equivalence, OPTIONAL))

FLM_RECORD (FlmInteractionResult,
  (FlmString, first, ONE),
  (FlmString, second, ONE),
  (FlmString, first_family, ONE),
  (FlmString, second_family, ONE),
  (FlmString, failed_runs, OPTIONAL_LIST),
  (FlmWiringEffect, effect, FLAT),
  (FlmEquivalence, equivalence, OPTIONAL))

FLM_RECORD (FlmSubsetScore,
  (FlmString, run, ONE),
  (double, bits_per_byte, ONE))

FLM_RECORD (FlmSubsetResult,
  (FlmString, source, NULLABLE), /* null for all of them */
  (bool, without_overlap, ONE),
  (uint64_t, documents, ONE),
  (uint64_t, bytes, ONE),
  (FlmSubsetScore, runs, LIST), /* that have a score */
  (FlmConditionResult, conditions, LIST),
  (FlmContrastResult, contrasts, LIST))

FLM_RECORD (FlmResults,
  (FlmString, study, ONE),
  (FlmDigest, identity_sha256, ONE),
  (FlmDigest, selection_sha256, ONE),
  (FlmRunResult, runs, LIST),
  (FlmConditionResult, conditions, LIST),
  (FlmContrastResult, contrasts, LIST),
  (FlmWiringResult, wiring, OPTIONAL_LIST),
  (FlmInteractionResult, interactions, OPTIONAL_LIST),
  (FlmSubsetResult, subsets, OPTIONAL_LIST))
/* clang-format on */
