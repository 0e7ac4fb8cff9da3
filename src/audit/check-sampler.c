/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The sampler, drawn again

    One pass for each seed serves the identity and the checkpoints of all that
    seed's runs.  A few digits in a declaration can ask for years of drawing.  So
    no pass begins unless some record has windows of the declared size, and none
    goes far beyond the updates that some history logs.  */

#include "audit/checks.h"

#include "corpus/sampler.h"

enum
{
  MOST_UNTRAINED_TOKENS = 1 << 28
};

bool
flm_has_declared_windows (const FlmTraining *training, const json_t *state)
{
  const double update = flm_member_number (state, "update");
  return update > 0
         && flm_member_number (state, "presented_tokens")
                == update * training->batch * training->sequence;
}

/* The runs of seeds[INDEX], as FlmRunFacts.  */
static GPtrArray *
runs_of_seed (const FlmExamination *exam, size_t index)
{
  const FlmDeclaration *declaration = exam->declaration;
  GPtrArray *runs = g_ptr_array_new ();
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmRun *run = flm_declaration_run_of (declaration, &declaration->conditions[i], index);
      if (run->seeded)
        g_ptr_array_add (runs, &exam->runs[run->index]);
    }
  return runs;
}

static uint64_t
furthest_update (const FlmTraining *training, const GPtrArray *runs, const json_t *recorded)
{
  uint64_t logged = 0;
  for (guint i = 0; i < runs->len; i++)
    {
      const FlmRunFacts *facts = runs->pdata[i];
      logged = MAX (logged, facts->has_declared_windows ? facts->logged_updates : 0);
    }
  if (logged == 0 && !flm_has_declared_windows (training, json_array_get (recorded, 0)))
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
draw (FlmExaminer examiner, uint32_t seed, uint64_t furthest, json_t *recorded)
{
  const FlmDeclaration *declaration = examiner.exam->declaration;
  const FlmSite site = FLM_SITE (examiner, SAMPLER, FLM_IDENTITY_FILE);
  json_t *states = json_object ();
  g_autoptr (FlmSampler) sampler = NULL;
  for (uint32_t update = 0; update < declaration->training.updates;)
    {
      update = flm_declaration_next_checkpoint (declaration, update);
      g_autoptr (GError) error = NULL;
      if (update <= furthest && !sampler)
        sampler = flm_sampler_new (examiner.exam->tokens[FLM_SPLIT_TRAIN], &declaration->training,
                                   seed, &error);
      if (error)
        flm_expect_success (site, "the training text", "windows to draw", error);
      if (update > furthest || error)
        {
          flm_findings_omit (examiner.findings, FLM_CHECK_SAMPLER, "update %u was not drawn",
                             update);
          break;
        }
      flm_sampler_advance (sampler, update);
      const FlmSamplerState state = flm_sampler_state (sampler);
      json_t *expected = flm_sampler_state_to_json (&state);
      g_autofree char *key = g_strdup_printf ("%u", update);
      g_autofree char *subject = g_strdup_printf ("sampler of seed %u at update %u", seed, update);
      if (recorded)
        flm_expect_json (site, subject, expected,
                         json_array_get (recorded, json_object_size (states)), 0);
      json_object_set_new (states, key, expected);
    }
  return states;
}

static void
check_seed (FlmExaminer examiner, size_t index, G_GNUC_UNUSED uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  const FlmDeclaration *declaration = exam->declaration;
  g_autoptr (GPtrArray) runs = runs_of_seed (exam, index);
  if (runs->len == 0)
    return;
  const uint32_t seed = declaration->seeds[index];
  json_t *audits = json_object_get (exam->audit->identity, "sampler");
  json_t *recorded = json_object_get (json_array_get (audits, index), "checkpoints");
  if (audits)
    {
      const FlmSite site = FLM_SITE (examiner, SAMPLER, FLM_IDENTITY_FILE);
      flm_expect_members (site, "sampler", json_array_get (audits, index), "{sI}", "seed",
                          (json_int_t)seed);
      flm_expect_count (site, "checkpoints in sampler",
                        (declaration->training.updates - 1) / declaration->checkpoint_every + 1,
                        json_array_size (recorded));
      if (!flm_has_declared_windows (&declaration->training, json_array_get (recorded, 0)))
        flm_expect (site, "sampler: presented_tokens", false, "those of the declared windows",
                    "others");
    }
  g_autoptr (json_t) states
      = draw (examiner, seed, furthest_update (&declaration->training, runs, recorded), recorded);
  for (guint i = 0; i < runs->len; i++)
    check_checkpoints (examiner, runs->pdata[i], states);
}

void
flm_check_samplers (FlmExaminer examiner)
{
  if (examiner.exam->tokenizer)
    flm_exam_spread (examiner, examiner.exam->declaration->seed_count, 0, "samplers", check_seed);
}
