/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Initial models, and their checkpoints

    A declaration may ask for any size, so a model is built only if it fits in memory, and a
    checkpoint is read only up to the size that its model allows.  */

#include "audit/examination.h"

#include "base/machine.h"
#include "base/safetensors.h"

/* The vocabulary is the tokenizer's, whatever the identity says.  */
static FlmRunSpec
complete (const FlmExamination *exam, FlmRunSpec spec)
{
  if (exam->identity)
    flm_identity_complete_spec (exam->identity, &spec);
  spec.model.vocabulary = exam->tokenizer ? flm_tokenizer_vocabulary (exam->tokenizer) : 0;
  return spec;
}

FlmCost
flm_initial_model_cost (const FlmExamination *exam, const FlmRunSpec *declared)
{
  const FlmTraits traits = flm_traits (declared);
  const FlmGraph *graph = traits.reads_graph ? exam->graphs->pdata[declared->graph] : NULL;
  if (!exam->tokenizer || !traits.is_network || (traits.reads_graph && !graph))
    return (FlmCost){ 0 };
  const FlmRunSpec spec = complete (exam, *declared);
  return flm_model_cost (&spec.model, graph, &spec.training);
}

uint64_t
flm_initial_model_memory (const FlmExamination *exam)
{
  uint64_t most = 0;
  for (size_t i = 0; i < exam->declaration->candidate_count; i++)
    {
      const FlmCost cost = flm_initial_model_cost (exam, &exam->declaration->candidates[i].spec);
      most = MAX (most, cost.memory);
    }
  return most;
}

/* What is wrong with a null's file is found when its run reads it.  */
void
flm_initial_model_offer (FlmExaminer examiner, const FlmRunSpec *spec, FlmJob *job,
                         FlmOffload *offload)
{
  const FlmExamination *exam = examiner.exam;
  if (job->work == 0 || !flm_traits (spec).reads_graph)
    return;
  g_autoptr (FlmFindings) repeated = flm_findings_new (examiner.findings);
  g_autoptr (FlmGraph) null_graph
      = spec->null ? flm_exam_graph ((FlmExaminer){ exam, repeated }, spec->graph, spec->null)
                   : NULL;
  const FlmGraph *graph = spec->null ? null_graph : exam->graphs->pdata[spec->graph];
  const FlmRunSpec whole = complete (exam, *spec);
  if (graph)
    flm_offload_offer (offload, job, &whole, graph);
}

FlmInitialModel
flm_initial_model_make (FlmExaminer examiner, const FlmRunSpec *spec)
{
  const FlmExamination *exam = examiner.exam;
  FlmInitialModel initial = { .spec = complete (exam, *spec) };
  if (flm_traits (spec).reads_graph)
    {
      const FlmGraph *measured = exam->graphs->pdata[spec->graph];
      initial.null_graph = spec->null ? flm_exam_graph (examiner, spec->graph, spec->null) : NULL;
      initial.graph = spec->null ? initial.null_graph : measured;
      if (!initial.graph || !measured)
        return initial;
    }
  if (!exam->tokenizer)
    return initial;
  if (!exam->identity && flm_traits (spec).reads_graph
      && (spec->model.flm.radius > 0 || flm_spec_has_ports (spec)))
    {
      flm_findings_lack (examiner.findings, FLM_PART_MODEL,
                         "a model needs the identity's radius or ports");
      return initial;
    }
  const uint64_t memory = flm_initial_model_cost (exam, spec).memory;
  if (memory > flm_machine_memory ())
    {
      g_autofree char *size = g_format_size (memory);
      g_autoptr (GError) shortage
          = g_error_new (FLM_ERROR, FLM_ERROR_MACHINE,
                         "a model needs %s of memory, which is more than there is", size);
      flm_findings_lack (examiner.findings, FLM_PART_MODEL, "a model needs %s of memory", size);
      flm_findings_note_shortage (examiner.findings, shortage);
      return initial;
    }
  g_autoptr (GError) error = NULL;
  const FlmTrainingText text
      = { exam->tokenizer, exam->tokens[FLM_SPLIT_TRAIN], exam->tokens[FLM_SPLIT_VALIDATION] };
  initial.learner = flm_learner_new (&initial.spec, initial.graph, text, &error);
  if (!initial.learner)
    {
      flm_expect_success (FLM_SITE (examiner, START, FLM_DECLARATION_FILE), "a condition",
                          "a model that can be built", error);
      flm_findings_lack (examiner.findings, FLM_PART_MODEL, "a model could not be built");
    }
  return initial;
}

void
flm_initial_model_clear (FlmInitialModel *initial)
{
  g_clear_pointer (&initial->learner, flm_learner_free);
  g_clear_pointer (&initial->null_graph, flm_graph_free);
}

/** The size that a checkpoint can have is known beforehand: a value and two
    moments for each parameter, or a key and a count for each context in the
    training text.  Twice that is still read, for a finding that says more.  */

static size_t
checkpoint_limit (const FlmExamination *exam, const FlmInitialModel *initial)
{
  uint64_t size = 3 * sizeof (float) * flm_initial_model_cost (exam, &initial->spec).parameters;
  if (exam->tokenizer && !flm_traits (&initial->spec).is_network)
    {
      const FlmTextCount text = flm_tokens_count (exam->tokens[FLM_SPLIT_TRAIN]);
      size = 2 * sizeof (int64_t) * (initial->spec.model.ngram.context + 1)
             * (text.bytes + text.documents);
    }
  const uint64_t limit = size ? 2 * size + FLM_SAFETENSORS_HEADER_LIMIT : FLM_JSON_LIMIT;
  return (size_t)MIN (limit, SIZE_MAX);
}

FlmTensors *
flm_exam_checkpoint (FlmExaminer examiner, const FlmRun *run, const FlmInitialModel *initial,
                     uint32_t update, FlmDigest *digest, json_t **metadata)
{
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, update);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file
      = flm_exam_map (examiner, name, checkpoint_limit (examiner.exam, initial), &error);
  FlmTensors *tensors = file ? flm_safetensors_decode (file, name, metadata, &error) : NULL;
  *digest = flm_exam_enter (examiner, name, file, FLM_PART_CHECKPOINT, error);
  return tensors;
}

FlmTensors *
flm_exam_checkpoint_again (FlmExaminer examiner, const FlmRun *run, const FlmInitialModel *initial,
                           const FlmAuditedCheckpoint *checkpoint, json_t **metadata)
{
  g_autoptr (FlmFindings) repeated = flm_findings_new (examiner.findings);
  FlmDigest digest;
  g_autoptr (FlmTensors) tensors
      = flm_exam_checkpoint ((FlmExaminer){ examiner.exam, repeated }, run, initial,
                             checkpoint->update, &digest, metadata);
  if (flm_digest_equal (&digest, &checkpoint->checkpoint_digest))
    return g_steal_pointer (&tensors);
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, checkpoint->update);
  flm_expect_text (FLM_SITE (examiner, PAYLOADS, name), "SHA-256 on reading it again",
                   checkpoint->checkpoint_digest.hex, digest.hex);
  flm_findings_lack (examiner.findings, FLM_PART_CHECKPOINT, "%s changed during the audit", name);
  return NULL;
}
