/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Seeded models, and their checkpoints  */

#include "audit/examination.h"

#include "base/machine.h"
#include "base/safetensors.h"

static FlmCost
cost_of (const FlmExamination *exam, FlmBlueprint blueprint)
{
  const bool wired = blueprint.architecture == FLM_ARCHITECTURE_FLM;
  if (!exam->tokenizer || blueprint.architecture == FLM_ARCHITECTURE_NGRAM
      || (wired && !exam->graph))
    return (FlmCost){ 0 };
  blueprint.vocabulary = flm_tokenizer_vocabulary (exam->tokenizer);
  return flm_model_cost (&blueprint, wired ? exam->graph : NULL, &exam->declaration->training);
}

uint64_t
flm_specimen_memory (const FlmExamination *exam)
{
  uint64_t most = 0;
  for (size_t i = 0; i < exam->declaration->condition_count; i++)
    {
      const FlmCost cost = cost_of (exam, exam->declaration->conditions[i].blueprint);
      most = MAX (most, cost.memory);
    }
  return most;
}

FlmSpecimen
flm_specimen_make (FlmExaminer examiner, const FlmBlueprint *blueprint, const FlmNull *null,
                   uint32_t seed)
{
  const FlmExamination *exam = examiner.exam;
  FlmSpecimen specimen = { .blueprint = *blueprint };
  if (blueprint->architecture == FLM_ARCHITECTURE_FLM)
    {
      specimen.null_graph = null ? flm_exam_graph (examiner, null) : NULL;
      specimen.graph = null ? specimen.null_graph : exam->graph;
      if (!specimen.graph || !exam->graph)
        return specimen;
    }
  if (!exam->tokenizer || blueprint->architecture == FLM_ARCHITECTURE_NGRAM)
    return specimen;

  specimen.blueprint.vocabulary = flm_tokenizer_vocabulary (exam->tokenizer);
  const uint64_t memory = cost_of (exam, *blueprint).memory;
  if (memory > flm_machine_memory ())
    {
      g_autofree char *size = g_format_size (memory);
      flm_findings_lack (examiner.findings, FLM_PART_MODEL, "a model needs %s of memory", size);
      return specimen;
    }
  g_autoptr (GError) error = NULL;
  specimen.model = flm_model_new (&specimen.blueprint, specimen.graph,
                                  exam->declaration->arithmetic, seed, &error);
  if (!specimen.model)
    {
      flm_expect_success (FLM_SITE (examiner, START, FLM_DECLARATION_FILE), "a condition",
                          "a model that can be built", error);
      flm_findings_lack (examiner.findings, FLM_PART_MODEL, "a model could not be built");
    }
  return specimen;
}

FlmSpecimen
flm_specimen_of (FlmExaminer examiner, const FlmRun *run)
{
  return flm_specimen_make (examiner, &run->condition->blueprint, run->condition->null, run->seed);
}

void
flm_specimen_clear (FlmSpecimen *specimen)
{
  g_clear_pointer (&specimen->model, flm_model_free);
  g_clear_pointer (&specimen->null_graph, flm_graph_free);
}

/** The size that a checkpoint can have is known beforehand: a value and two
    moments for each parameter, or a key and a count for each context in the
    training text.  Twice that is still read, for a finding that says more.  */

static size_t
checkpoint_limit (const FlmExamination *exam, const FlmSpecimen *specimen)
{
  uint64_t size = 3 * sizeof (float) * cost_of (exam, specimen->blueprint).parameters;
  if (exam->tokenizer && specimen->blueprint.architecture == FLM_ARCHITECTURE_NGRAM)
    {
      const FlmTextCount text = flm_tokens_count (exam->tokens[FLM_SPLIT_TRAIN]);
      size = 2 * sizeof (int64_t) * (specimen->blueprint.ngram.context + 1)
             * (text.bytes + text.documents);
    }
  const uint64_t limit = size ? 2 * size + FLM_SAFETENSORS_HEADER_LIMIT : FLM_JSON_LIMIT;
  return (size_t)MIN (limit, SIZE_MAX);
}

FlmTensors *
flm_exam_checkpoint (FlmExaminer examiner, const FlmRun *run, const FlmSpecimen *specimen,
                     uint32_t update, FlmDigest *digest, json_t **metadata)
{
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, update);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file
      = flm_exam_map (examiner, name, checkpoint_limit (examiner.exam, specimen), &error);
  FlmTensors *tensors = file ? flm_safetensors_decode (file, name, metadata, &error) : NULL;
  *digest = flm_exam_enter (examiner, name, file, FLM_PART_CHECKPOINT, error);
  return tensors;
}

FlmTensors *
flm_exam_checkpoint_again (FlmExaminer examiner, const FlmRun *run, const FlmSpecimen *specimen,
                           const FlmAuditedCheckpoint *checkpoint, json_t **metadata)
{
  g_autoptr (FlmFindings) repeated = flm_findings_new ();
  FlmDigest digest;
  g_autoptr (FlmTensors) tensors
      = flm_exam_checkpoint ((FlmExaminer){ examiner.exam, repeated }, run, specimen,
                             checkpoint->update, &digest, metadata);
  if (flm_digest_equal (&digest, &checkpoint->checkpoint_digest))
    return g_steal_pointer (&tensors);
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, checkpoint->update);
  flm_expect_text (FLM_SITE (examiner, PAYLOADS, name), "SHA-256 on reading it again",
                   checkpoint->checkpoint_digest.hex, digest.hex);
  flm_findings_lack (examiner.findings, FLM_PART_CHECKPOINT, "%s changed during the audit", name);
  return NULL;
}
