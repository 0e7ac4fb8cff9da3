/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The sampler, drawn again

    One pass for each seed and class of conditions serves the identity and the checkpoints of all
    their runs.  A few digits in a declaration can ask for years of drawing.  So
    no pass begins unless some record has windows of the declared size, and none
    goes far beyond the updates that some history logs.  */

#include "audit/checks.h"

enum
{
  MOST_UNTRAINED_TOKENS = 1 << 28
};

bool
flm_audit_has_declared_windows (const FlmTraining *training, const FlmSamplerAudit *audit)
{
  const FlmSamplerRecord *first = audit ? audit->checkpoints.items : NULL;
  return first
         && flm_has_declared_windows (training, first->update, (double)first->presented_tokens);
}

/* The runs of seeds[INDEX] that share the sampler of SPEC, as FlmRunFacts.  */
static GPtrArray *
runs_of_seed (const FlmExamination *exam, const FlmRunSpec *spec, size_t index)
{
  const FlmDeclaration *declaration = exam->declaration;
  GPtrArray *runs = g_ptr_array_new ();
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      const FlmRun *run = flm_declaration_run_of (declaration, &declaration->candidates[i], index);
      if (flm_traits (&run->spec).is_network
          && !flm_spec_difference (spec, &run->spec, FLM_CLASS_SAMPLER))
        g_ptr_array_add (runs, &exam->runs[run->index]);
    }
  return runs;
}

static uint64_t
furthest_update (const FlmTraining *training, const GPtrArray *runs,
                 const FlmSamplerAudit *recorded)
{
  uint64_t logged = 0;
  for (guint i = 0; i < runs->len; i++)
    {
      const FlmRunFacts *facts = runs->pdata[i];
      logged = MAX (logged, facts->has_declared_windows ? facts->logged_updates : 0);
    }
  if (logged == 0 && !flm_audit_has_declared_windows (training, recorded))
    return 0;
  return logged + MOST_UNTRAINED_TOKENS / ((uint64_t)training->batch * training->sequence);
}

/* Holds the checkpoints of FACTS to STATES, which has the state of each update under its number.  */
static void
check_checkpoints (FlmExaminer examiner, const FlmRunFacts *facts, json_t *states)
{
  const char *update;
  json_t *found;
  json_object_foreach (facts->samplers, update, found)
    {
      json_t *expected = json_object_get (states, update);
      if (!expected)
        {
          flm_findings_omit (examiner.findings, FLM_CHECK_EXPOSURE, "update %s was not drawn",
                             update);
          continue;
        }
      g_autofree char *name = flm_run_file_name (facts->run, FLM_RUN_CHECKPOINT,
                                                 (uint32_t)flm_member_number (expected, "update"));
      flm_expect_json (FLM_SITE (examiner, EXPOSURE, name), "sampler", expected, found, 0);
    }
}

static json_t *
draw (FlmExaminer examiner, const FlmRunSpec *spec, uint64_t furthest,
      const FlmSamplerAudit *recorded)
{
  g_auto (FlmArena) arena = { 0 };
  const FlmSite site = FLM_SITE (examiner, SAMPLER, FLM_IDENTITY_FILE);
  json_t *states = json_object ();
  g_autoptr (FlmSampler) sampler = NULL;
  for (uint32_t update = 0; update < spec->training.updates;)
    {
      update = flm_spec_next_checkpoint (spec, update);
      g_autoptr (GError) error = NULL;
      if (update <= furthest && !sampler)
        sampler = flm_sampler_new (examiner.exam->tokens[FLM_SPLIT_TRAIN],
                                   flm_training_windows (&spec->training), spec->seed, &error);
      if (error)
        flm_expect_success (site, "the training text", "windows to draw", error);
      if (update > furthest || error)
        {
          flm_findings_omit (examiner.findings, FLM_CHECK_SAMPLER, "update %u was not drawn",
                             update);
          break;
        }
      flm_sampler_advance (sampler, update);
      const FlmSamplerRecord state = flm_sampler_record (sampler, &arena);
      const size_t place = json_object_size (states);
      g_autofree char *key = g_strdup_printf ("%u", update);
      g_autofree char *subject
          = g_strdup_printf ("sampler of seed %u at update %u", spec->seed, update);
      if (recorded)
        flm_expect_record (site, subject, FLM_SCHEMA (FlmSamplerRecord), &state,
                           place < recorded->checkpoints.count ? &recorded->checkpoints.items[place]
                                                               : NULL);
      json_object_set_new (states, key, flm_record_to_json (FLM_SCHEMA (FlmSamplerRecord), &state));
    }
  return states;
}

static void
check_seed (FlmExaminer examiner, size_t task, G_GNUC_UNUSED uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  const size_t index = task % exam->declaration->seed_count;
  const FlmCondition *first = exam->samplers.items[task / exam->declaration->seed_count].first;
  const FlmRunSpec *spec = &flm_declaration_run_of (exam->declaration, first, index)->spec;
  const FlmSamplerAudit *recorded = flm_identity_sampler (exam->identity, first->name, spec->seed);
  if (exam->identity)
    {
      const FlmSite site = FLM_SITE (examiner, SAMPLER, FLM_IDENTITY_FILE);
      flm_expect_count (site, "checkpoints in sampler",
                        flm_spec_checkpoints (spec, spec->training.updates),
                        recorded ? recorded->checkpoints.count : 0);
      if (!flm_audit_has_declared_windows (&spec->training, recorded))
        flm_expect (site, "sampler: presented_tokens", false, "those of the declared windows",
                    "others");
    }
  g_autoptr (GPtrArray) runs = runs_of_seed (exam, spec, index);
  g_autoptr (json_t) states
      = draw (examiner, spec, furthest_update (&spec->training, runs, recorded), recorded);
  for (guint i = 0; i < runs->len; i++)
    check_checkpoints (examiner, runs->pdata[i], states);
}

void
flm_check_samplers (FlmExaminer examiner)
{
  if (examiner.exam->tokenizer)
    flm_exam_run_tasks (examiner,
                        examiner.exam->samplers.count * examiner.exam->declaration->seed_count, 0,
                        "samplers", check_seed);
}
