/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Inside a checkpoint

    A digest shows that a checkpoint is unchanged, not that it ever came from its run.  So each is
    opened and held to what can be known without training: the run's graph, seed and optimizer
    settings, the tensors that must still be at their seeded start, and the values that AdamW can
    reach.  That finds a swapped or mislabelled checkpoint at once.  Edited weights take rescoring or
    replay.  */

#include "audit/checks.h"

#include "store/checkpoint.h"

#include <float.h>
#include <math.h>

/** The moments are averages of one series of gradients:
    @math{m = 0.1 \sum 0.9^i g_i} and @math{v = 0.001 \sum 0.999^i g_i^2}.  By the
    Cauchy--Schwarz inequality, whatever that series was,
    @math{m^2 \le 10 v / (1 - 0.81 / 0.999) < 53 v}.  And as no gradient is longer
    than the clip @math{c}, the entries of all @math{v} sum to at most @math{c^2}.
    The slack is for rounding and for squares that underflow.  */

static void
check_values (FlmSite site, const FlmTensors *tensors, double clip)
{
  double sum = 0;
  for (size_t i = 0; i < tensors->count; i++)
    {
      const FlmTensor *tensor = tensors->items[i];
      g_autofree char *subject = g_strconcat (tensor->name, ": impossible entries", NULL);
      if (tensor->type != FLM_FLOAT32)
        flm_expect (site, tensor->name, false, "float32", "another type");
      if (tensor->type != FLM_FLOAT32 || flm_moment_kind (tensor))
        continue;
      uint64_t impossible = 0;
      for (size_t k = 0; k < tensor->count; k++)
        impossible += !(fabsf (tensor->f32[k]) <= FLT_MAX);
      const FlmTensor *m = flm_moment_of (tensors, tensor, 'm');
      const FlmTensor *v = flm_moment_of (tensors, tensor, 'v');
      for (size_t k = 0; m && v && k < tensor->count; k++)
        {
          const double first = m->f32[k], second = v->f32[k];
          impossible += !(second >= 0 && first * first <= 54 * second + 1e-30);
          sum += second;
        }
      flm_expect_count (site, subject, 0, impossible);
    }
  g_autofree char *expected = g_strdup_printf ("at most %.3g", clip * clip);
  g_autofree char *found = g_strdup_printf ("%.3g", sum);
  flm_expect (site, "sum of the second moments", sum <= 1.01 * clip * clip, expected, found);
}

/** A tensor without a gradient gets no weight decay either, so a disconnected
    tensor must be as unmoved as a frozen one.  */

static void
check_unmoved (FlmSite site, const FlmTensors *tensors, const FlmModel *model)
{
  const FlmTensors *start = flm_model_parameters (model);
  for (size_t i = 0; i < start->count; i++)
    {
      const FlmTensor *seeded = start->items[i];
      const FlmTensor *stored = flm_tensors_find (tensors, seeded->name);
      if (!flm_model_is_frozen (model, i) && flm_moment_of (tensors, seeded, 'm'))
        continue;
      const bool same = stored && flm_tensor_equal (seeded, stored);
      const char *const expected = "the values of the seeded start";
      flm_expect (site, seeded->name, same, expected, same ? expected : "other values");
    }
}

static void
check_constants (FlmExaminer examiner, const char *name, json_t *state,
                 const FlmInitialModel *initial)
{
  const bool wired = flm_traits (&initial->spec).reads_graph;
  const FlmGraph *graph = initial->graph;
  if (graph || !wired)
    {
      const FlmDigest wiring = graph ? flm_graph_wiring_digest (graph) : (FlmDigest){ "" };
      const FlmDigest pools = graph ? flm_graph_pools_digest (graph) : (FlmDigest){ "" };
      flm_expect_members (FLM_SITE (examiner, WIRING, name), "", state, "{ss? ss?}",
                          "wiring_sha256", graph ? wiring.hex : NULL, "pools_sha256",
                          graph ? pools.hex : NULL);
    }
  if (!initial->learner)
    return;
  const FlmTensors *start = flm_model_parameters (initial->learner->model);
  json_t *optimizer
      = json_pack ("{ss sf sf sf}", "name", "adamw", "beta1", 0.9, "beta2", 0.999, "epsilon", 1e-8);
  json_object_update_new (optimizer, flm_spec_to_json (&initial->spec, "", FLM_ASPECT_OPTIMIZER));
  json_t *names = json_array ();
  for (size_t i = 0; i < start->count; i++)
    if (!flm_model_is_frozen (initial->learner->model, i))
      json_array_append_new (names, json_string (start->items[i]->name));
  json_object_set_new (optimizer, "tensors", names);
  const FlmDigest generator = flm_model_generator_digest (initial->learner->model);
  flm_expect_members (FLM_SITE (examiner, STATE, name), "", state, "{ss so}", "generator_sha256",
                      generator.hex, "optimizer", optimizer);
}

/** Each table of an n-gram counts every position that has so long a context, so
    the first counts every byte and every end of a document.  */

static void
check_ngram (FlmExaminer examiner, const char *name, const FlmTensors *tensors, uint32_t context)
{
  const FlmSite site = FLM_SITE (examiner, INVENTORY, name);
  g_autoptr (GError) error = NULL;
  FlmNgram *model = flm_ngram_load (tensors, context, &error);
  g_clear_pointer (&model, flm_ngram_free);
  flm_expect_count (site, "tensors", context + 2, tensors->count);
  if (!flm_expect_success (site, "the tables", "those of an n-gram", error)
      || !examiner.exam->tokenizer)
    return;
  const FlmTensor *counts = flm_tensors_find (tensors, "ngram.counts.0");
  const FlmTextCount text = flm_tokens_count (examiner.exam->tokens[FLM_SPLIT_TRAIN]);
  uint64_t total = 0;
  for (size_t i = 1; i < counts->count; i += 2)
    total += (uint64_t)counts->i64[i];
  flm_expect_count (site, "symbols counted", text.bytes + text.documents, total);
}

static json_t *
read_state (FlmExaminer examiner, const char *name, json_t *metadata)
{
  const FlmSite site = FLM_SITE (examiner, READABLE, name);
  g_autoptr (GError) error = NULL;
  g_auto (FlmStored) stored = { 0 };
  FlmCheckpointState state;
  flm_checkpoint_state (metadata, name, &state, &stored, &error);
  if (flm_expect_success (site, "metadata", "a well-formed state", error))
    return json_incref (stored.json);
  flm_findings_lack (examiner.findings, FLM_PART_CHECKPOINT, "%s could not be read", name);
  return NULL;
}

void
flm_check_checkpoint (FlmExaminer examiner, FlmRunFacts *facts, const FlmInitialModel *initial,
                      FlmAuditedCheckpoint *checkpoint)
{
  const FlmRun *run = facts->run;
  g_autofree char *name = flm_run_file_name (run, FLM_RUN_CHECKPOINT, checkpoint->update);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = flm_exam_checkpoint (examiner, run, initial, checkpoint->update,
                                                        &checkpoint->checkpoint_digest, &metadata);
  g_autoptr (json_t) state = tensors ? read_state (examiner, name, metadata) : NULL;
  if (!state)
    return;
  facts->parameters = 0;
  for (size_t i = 0; i < tensors->count; i++)
    facts->parameters += flm_moment_kind (tensors->items[i]) ? 0 : tensors->items[i]->count;
  flm_expect_members (FLM_SITE (examiner, STATE, name), "", state, "{sI so ss}", "update",
                      (json_int_t)checkpoint->update, "seed", flm_exam_seed (run), "architecture",
                      flm_architecture_names[initial->spec.model.architecture]);
  if (!flm_traits (&run->spec).is_network)
    {
      check_ngram (examiner, name, tensors, initial->spec.model.ngram.context);
      return;
    }
  g_autofree char *key = g_strdup_printf ("%u", checkpoint->update);
  json_t *sampler = json_object_get (state, "sampler");
  json_object_set (facts->samplers, key, sampler ? sampler : json_null ());
  facts->has_declared_windows
      |= flm_has_declared_windows (&run->spec.training, flm_member_number (sampler, "update"),
                                   flm_member_number (sampler, "presented_tokens"));
  check_constants (examiner, name, state, initial);
  flm_check_inventory (examiner, name, run, tensors, flm_member (state, "optimizer.tensors"));
  check_values (FLM_SITE (examiner, MOMENTS, name), tensors, run->spec.training.clip_norm);
  if (initial->learner)
    check_unmoved (FLM_SITE (examiner, FROZEN, name), tensors, initial->learner->model);
}
