/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The identity

    @file{identity.json} binds all that was fixed before training.  Its table
    @code{files} has the digest of everything under @file{prepared/}, so the
    digest of the identity stands for the whole preparation.

    Conditions may differ in any setting.  So whatever follows from settings, such as a start or a
    sampler's audit, is recorded once for each class of conditions that share it, and names them.  */

#pragma once

#include "graph/describe.h"
#include "graph/nulls/comparison.h"
#include "graph/paths.h"
#include "model/inventory.h"
#include "model/trial.h"
#include "store/build.h"
#include "store/names.h"

/* clang-format off */
FLM_RECORD (FlmDeclarationRecord,
  (FlmDigest, sha256, ONE),
  (FlmString, version_control, ONE),
  (FlmString, commit, NULLABLE))

/* The declaration's reader checks these, since they are laid beneath it.  */
FLM_RECORD (FlmDefaults,
  (FlmString, arithmetic, ONE))

FLM_RECORD (FlmPrefix,
  (FlmString, document, ONE),
  (uint64_t, tokens, ONE),
  (uint64_t, bytes, ONE))

FLM_RECORD (FlmDenominators,
  (uint64_t, tokens, ONE),
  (uint64_t, bytes, ONE),
  (FlmPrefix, documents, LIST))

FLM_RECORD (FlmValidationClass,
  (FlmString, conditions, LIST),
  (FlmTextCount, sampled, ONE),
  (FlmDenominators, validation, FLAT))

FLM_RECORD (FlmGraphRecord,
  (FlmString, file, ONE),
  (FlmGraphDescription, description, JSON),
  (double, rho, OPTIONAL)) /* its starting radius, if a condition scales it */

/* The neurons of a graph that some filters name.  */
FLM_RECORD (FlmPortRecord,
  (uint32_t, graph, ONE),
  (FlmString, filters, LIST),
  (uint32_t, neurons, LIST))

/* From the input neurons to the readout neurons, on the measured graph.  */
FLM_RECORD (FlmPathRecord,
  (FlmString, conditions, LIST),
  (FlmPathLengths, lengths, FLAT))

FLM_RECORD (FlmNullRecord,
  (FlmString, kind, ONE),
  (uint64_t, seed, ONE),
  (FlmString, keep, OPTIONAL_LIST),
  (FlmString, source, OPTIONAL), /* of a supplied null, which has no making */
  (FlmGraphRecord, graph, FLAT),
  (FlmNullMaking, making, OPTIONAL),
  (FlmNullComparison, comparison, OPTIONAL)) /* format 1 has none */

FLM_RECORD (FlmInventoryRecord,
  (FlmString, condition, ONE),
  (FlmInventory, inventory, FLAT))

FLM_RECORD (FlmStartRecord,
  (FlmString, architecture, ONE),
  (uint32_t, seed, ONE),
  (FlmString, conditions, LIST),
  (FlmDigest, parameters_sha256, ONE),
  (FlmDigest, generator_sha256, ONE))

FLM_RECORD (FlmSamplerAudit,
  (uint32_t, seed, ONE),
  (FlmString, conditions, LIST),
  (FlmSamplerRecord, checkpoints, LIST))

FLM_RECORD (FlmPreflightDifference,
  (FlmString, against, ONE),
  (FlmString, quantity, ONE),
  (double, difference, ONE),
  (double, bound, ONE),
  (double, each, LIST))

FLM_RECORD (FlmPreflightRecord,
  (FlmString, architecture, ONE),
  (FlmString, arithmetic, ONE),
  (uint32_t, seed, ONE),
  (uint32_t, updates, ONE),
  (FlmTrialRecord, trial, FLAT), /* of the whole model */
  (FlmPreflightDifference, differences, LIST),
  (uint32_t, reference_windows, ONE),
  (FlmCount, reference_sequence, OPTIONAL), /* the length of each */
  (uint64_t, reference_tokens, ONE))

FLM_RECORD (FlmAdoptionRecord,
  (FlmString, run, ONE),
  (FlmString, study, ONE),
  (FlmString, original_run, ONE),
  (FlmDigest, identity_sha256, ONE),
  (uint32_t, update, ONE),
  (FlmDigest, checkpoint_sha256, NULLABLE),
  (FlmDigest, last_manifest_sha256, ONE),
  (FlmDigest, score_sha256, NULLABLE))

/* The earlier study that this one extends.  */
FLM_RECORD (FlmExtensionRecord,
  (FlmString, study, ONE),
  (FlmDigest, identity_sha256, ONE),
  (bool, scored, ONE)) /* its test results were known */

FLM_RECORD (FlmIdentity,
  (FlmString, study, ONE),
  (FlmString, time, ONE),
  (FlmDeclarationRecord, declaration, ONE),
  (FlmDefaults, defaults, JSON),
  (FlmBuild, build, JSON),
  (FlmDigest, numerical_sources, MAP),
  (FlmDigest, inputs, MAP),
  (FlmDigest, files, MAP),
  (uint32_t, vocabulary, ONE),
  (FlmCorpusFacts, corpus, JSON),
  (FlmTextCount, sampled, ONE), /* by the declaration's lead */
  (FlmDenominators, validation, ONE), /* likewise */
  (FlmValidationClass, other_validation, OPTIONAL_LIST), /* of networks that differ from it */
  (FlmGraphRecord, graph, NULLABLE),
  (FlmGraphRecord, graphs, OPTIONAL_LIST), /* after the first */
  (FlmNullRecord, nulls, LIST),
  (FlmPortRecord, ports, OPTIONAL_LIST),
  (FlmPathRecord, paths, OPTIONAL_LIST), /* for each start that has a port */
  (FlmInventoryRecord, inventories, LIST),
  (FlmStartRecord, starts, LIST),
  (FlmSamplerAudit, sampler, LIST),
  (FlmPreflightRecord, preflight, LIST),
  (FlmTrialRecord, trials, LIST), /* of each kind of condition that is no whole network */
  (FlmAdoptionRecord, references, LIST),
  (FlmExtensionRecord, extends, OPTIONAL),
  (FlmString, notices, LIST))
/* clang-format on */

#define FLM_LEAST_RHO 0.001

enum
{
  FLM_MATCH_PERCENT = 2
};

static inline bool
flm_counts_match (uint64_t count, uint64_t target)
{
  return 100 * (MAX (count, target) - MIN (count, target)) <= FLM_MATCH_PERCENT * target;
}

/** The classes of conditions, by the aspects in which they agree.  */

enum
{
  FLM_CLASS_START = FLM_ASPECT_START,
  FLM_CLASS_SAMPLER = FLM_ASPECT_WINDOWS,
  FLM_CLASS_PREFLIGHT = FLM_ASPECT_START | FLM_ASPECT_PATH,
  FLM_CLASS_TRIAL = FLM_CLASS_PREFLIGHT | FLM_ASPECT_SWITCH
};

/** Each of these gives @code{NULL}, or a blank digest, if there is no such entry, and also for an
    identity that is @code{NULL}.  */

const FlmGraphRecord *flm_identity_graph (const FlmIdentity *identity, uint32_t graph,
                                          const FlmNull *null);
const FlmPortRecord *flm_identity_port (const FlmIdentity *identity, uint32_t graph,
                                        FlmNames filters);
const FlmInventory *flm_identity_inventory (const FlmIdentity *identity,
                                            const FlmCondition *condition);
const FlmStartRecord *flm_identity_start (const FlmIdentity *identity, const char *condition,
                                          uint32_t seed);
const FlmSamplerAudit *flm_identity_sampler (const FlmIdentity *identity, const char *condition,
                                             uint32_t seed);
const FlmAdoptionRecord *flm_identity_adoption (const FlmIdentity *identity, const FlmRun *run);
FlmDigest flm_identity_file (const FlmIdentity *identity, const char *name);

/* The trial that stands for CONDITION.  WHOLE says whether that is its preflight.  */
const FlmTrialRecord *flm_identity_trial (const FlmIdentity *identity, const char *condition,
                                          bool *whole);

/* Adds what the prepared inputs decide to SPEC, or to every specification of DECLARATION.  */
void flm_identity_complete_spec (const FlmIdentity *identity, FlmRunSpec *spec);
void flm_identity_complete (const FlmIdentity *identity, FlmDeclaration *declaration);
