/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Throwaway fits

    What the parts of preflight share: the model under test, a fit of it in
    progress, and the form in which a difference is kept.  */

#pragma once

#include "corpus/sampler.h"
#include "model/trainer.h"
#include "study/preflight.h"

/* The whole model of an architecture, with nothing switched off or frozen.  */
typedef struct
{
  const FlmStudy *study;
  FlmBlueprint blueprint;
  const FlmGraph *graph; /* or NULL */
  FlmTraining training;
} FlmSubject;

typedef struct
{
  FlmModel *model;
  FlmTrainer *trainer;
  FlmSampler *sampler;
} FlmFit;

FlmSubject flm_subject (const FlmStudy *study, FlmArchitecture architecture, const FlmGraph *graph);

/* Declare FIT as "g_auto (FlmFit) fit = { 0 }".  */
bool flm_fit_begin (FlmFit *fit, const FlmSubject *subject, uint32_t threads, GError **error);
void flm_fit_clear (FlmFit *fit);

/* Keeps the COUNT measurements in EACH among the "differences" of RECORD, and
   fails unless all are within BOUND.  */
bool flm_preflight_judge (json_t *record, const char *against, const char *quantity,
                          const double *each, size_t count, double bound, GError **error);

/* Adds the comparison with the reference model to RECORD.  */
bool flm_preflight_reference (const FlmSubject *subject, json_t *record, GError **error);

/* The bytes that this comparison takes.  */
uint64_t flm_preflight_reference_memory (const FlmSubject *subject);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmFit, flm_fit_clear)
