/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a checkpoint must be

    The same checks run before a checkpoint is written and after it is read, so a fault stops the run
    that caused it, and never a later one.  */

#include "store/checkpoint.h"

#include "base/safetensors.h"
#include "store/migration.h"

#include <float.h>

static char *
checkpoint_path (const FlmFitted *fitted, uint32_t update)
{
  g_autofree char *name = flm_run_file_name (fitted->run, FLM_RUN_CHECKPOINT, update);
  return flm_study_path (fitted->study, name);
}

/** All of a checkpoint's state is known in advance: the sampler's part comes
    from the audit that preparation made of it.  */

static FlmCheckpointState
expected_state (const FlmFitted *fitted, uint32_t update)
{
  const FlmRun *run = fitted->run;
  const FlmSamplerAudit *audit
      = flm_identity_sampler (&fitted->study->identity, run->condition->name, run->spec.seed);
  const uint32_t place = flm_spec_checkpoints (&run->spec, update) - 1;
  FlmCheckpointState state = fitted->constants;
  state.update = update;
  if (audit && place < audit->checkpoints.count)
    state.sampler = audit->checkpoints.items[place];
  return state;
}

static bool
check_sampler (const FlmFitted *fitted, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  const FlmSamplerRecord live = flm_sampler_record (fitted->learner->sampler, &arena);
  const FlmCheckpointState state = expected_state (fitted, fitted->learner->update);
  return flm_record_expect (NULL, FLM_SCHEMA (FlmSamplerRecord), &live, &state.sampler, 0, NULL)
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "update %u: the sampler has left the stream that the identity records",
                      state.update);
}

static bool
check_frozen (const FlmFitted *fitted, const FlmTensors *tensors, const char *path, GError **error)
{
  for (size_t i = 0; i < fitted->frozen->count; i++)
    {
      const FlmTensor *seeded = fitted->frozen->items[i];
      if (!flm_tensor_equal (seeded, flm_tensors_find (tensors, seeded->name)))
        return flm_fail (error, FLM_ERROR_PROTOCOL,
                         "%s: the frozen tensor '%s' differs from its seeded start", path,
                         seeded->name);
    }
  return true;
}

/* LEAST is the lowest value allowed.  */
static bool
check_values (const FlmTensor *tensor, float least, const char *path, GError **error)
{
  for (size_t i = 0; i < tensor->count; i++)
    if (!(tensor->f32[i] >= least && tensor->f32[i] <= FLT_MAX))
      return flm_fail (error, FLM_ERROR_NUMERIC, "%s: tensor '%s' has a value that is %snot finite",
                       path, tensor->name, least < 0 ? "" : "negative or ");
  return true;
}

static bool
check_tensor (const FlmTensors *tensors, const char *prefix, const FlmTensor *parameter,
              float least, const char *path, GError **error)
{
  g_autofree char *name = g_strconcat (prefix, parameter->name, NULL);
  const FlmTensor *tensor = flm_tensors_find (tensors, name);
  if (!tensor || !flm_tensor_same_layout (tensor, parameter))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: tensor '%s' is missing or of another shape",
                     path, name);
  return check_values (tensor, least, path, error);
}

/** A tensor has moments just if the identity's inventory found it connected.  */

static bool
has_moments (const FlmFitted *fitted, size_t index)
{
  const FlmInventory *inventory
      = flm_identity_inventory (&fitted->study->identity, fitted->run->condition);
  return inventory && index < inventory->tensors.count
         && inventory->tensors.items[index].counts.connected > 0;
}

static bool
check_tensors (const FlmFitted *fitted, const FlmTensors *tensors, const char *path, GError **error)
{
  const FlmTensors *parameters = flm_model_parameters (fitted->learner->model);
  size_t expected = parameters->count;
  for (size_t i = 0; i < parameters->count; i++)
    {
      const FlmTensor *parameter = parameters->items[i];
      if (!check_tensor (tensors, "", parameter, -FLT_MAX, path, error))
        return false;
      if (!has_moments (fitted, i))
        continue;
      expected += 2;
      if (!check_tensor (tensors, "optimizer.m.", parameter, -FLT_MAX, path, error)
          || !check_tensor (tensors, "optimizer.v.", parameter, 0, path, error))
        return false;
    }
  if (tensors->count != expected)
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: %zu tensors, but this run has %zu", path,
                     tensors->count, expected);
  return check_frozen (fitted, tensors, path, error);
}

static bool
check_live (const FlmFitted *fitted, const FlmTensors *moments, GError **error)
{
  g_autofree char *path = checkpoint_path (fitted, fitted->learner->update);
  const FlmTensors *parameters = flm_model_parameters (fitted->learner->model);
  g_autofree FlmTensor **items = g_new (FlmTensor *, parameters->count + moments->count);
  memcpy (mempcpy (items, parameters->items, parameters->count * sizeof *items), moments->items,
          moments->count * sizeof *items);
  return check_tensors (fitted, &(FlmTensors){ parameters->count + moments->count, items }, path,
                        error);
}

GBytes *
flm_checkpoint_encode (const FlmFitted *fitted, GError **error)
{
  const FlmTensors *moments = flm_learner_moments (fitted->learner);
  if (moments && (!check_sampler (fitted, error) || !check_live (fitted, moments, error)))
    return NULL;
  const FlmCheckpointState state = expected_state (fitted, fitted->learner->update);
  g_autoptr (json_t) json = flm_record_to_json (FLM_SCHEMA (FlmCheckpointState), &state);
  g_autofree char *text = flm_json_compact (json);
  g_autoptr (json_t) metadata
      = json_pack ("{so ss}", "format", json_sprintf ("%d", FLM_CHECKPOINT_FORMAT), "state", text);
  return flm_safetensors_encode (
      (const FlmTensors *[]){ flm_learner_parameters (fitted->learner), moments, NULL }, metadata);
}

bool
flm_checkpoint_state (const json_t *metadata, const char *name, FlmCheckpointState *state,
                      FlmStored *stored, GError **error)
{
  const char *text = flm_member_text (metadata, "state") ?: "";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  return flm_format_check (g_ascii_strtoll (flm_member_text (metadata, "format") ?: "", NULL, 10),
                           FLM_CHECKPOINT_FORMAT, name, error)
         && (stored->json
             = flm_arena_take_json (&stored->arena, flm_json_parse (bytes, name, error)))
         && flm_record_from_json (FLM_SCHEMA (FlmCheckpointState), stored->json, name,
                                  &stored->arena, state, error);
}

static bool
load_committed (FlmFitted *fitted, const FlmLedger *ledger, uint32_t update,
                __typeof__ (flm_learner_load) *load, GError **error)
{
  g_autofree char *path = checkpoint_path (fitted, update);
  g_autoptr (GBytes) file = flm_ledger_payload (ledger, FLM_RUN_CHECKPOINT, update, error);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors
      = file ? flm_safetensors_decode (file, path, &metadata, error) : NULL;
  g_auto (FlmStored) stored = { 0 };
  FlmCheckpointState state, expected = expected_state (fitted, update);
  if (!tensors || !flm_checkpoint_state (metadata, path, &state, &stored, error)
      || !flm_record_expect (path, FLM_SCHEMA (FlmCheckpointState), &state, &expected, 0, error)
      || (fitted->learner->model && !check_tensors (fitted, tensors, path, error)))
    return false;
  if (load (fitted->learner, tensors, update, error))
    return true;
  g_prefix_error (error, "%s: ", path);
  return false;
}

FlmFitted *
flm_checkpoint_resume (const FlmLedger *ledger, GError **error)
{
  const uint32_t update = ledger->last.update;
  g_autoptr (FlmFitted) fitted = flm_fitted_new (ledger->study, ledger->run, error);
  if (!fitted
      || (update > 0
          && !(load_committed (fitted, ledger, update, flm_learner_resume, error)
               && check_sampler (fitted, error))))
    return NULL;
  return g_steal_pointer (&fitted);
}

FlmFitted *
flm_checkpoint_open_best (const FlmLedger *ledger, GError **error)
{
  if (!flm_ledger_best (ledger))
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                   "%s: run %s has no checkpoint yet; 'flm-study train' makes them",
                   ledger->study->folder, ledger->run->name);
      return NULL;
    }
  g_autoptr (FlmFitted) fitted = flm_fitted_new (ledger->study, ledger->run, error);
  if (!fitted
      || !load_committed (fitted, ledger, ledger->last.best.update, flm_learner_load, error))
    return NULL;
  return g_steal_pointer (&fitted);
}

/** Verifying a run makes its selection again, from the losses by document.  */

static bool
verify_validation (const FlmLedger *ledger, const FlmPassages *passages, uint32_t update,
                   FlmBest *best, GError **error)
{
  g_autofree char *path = flm_ledger_path (ledger, FLM_RUN_VALIDATION, update);
  g_autoptr (GBytes) text = flm_ledger_payload (ledger, FLM_RUN_VALIDATION, update, error);
  g_auto (FlmStored) stored = { 0 };
  FlmValidation record;
  if (!text || !flm_record_parse (text, path, FLM_SCHEMA (FlmValidation), &record, &stored, error))
    return false;
  if (record.update != update)
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: update is %u, but should be %u", path,
                     record.update, update);
  g_autoptr (FlmScores) scores = flm_score_verify (path, &record.score, passages, error);
  if (scores)
    *best = flm_best_of (*best, &(FlmValidation){ NULL, update, flm_scores_record (scores) });
  return scores != NULL;
}

static bool
verify_commit (const FlmLedger *ledger, const FlmCommit *commit, const FlmPassages *passages,
               FlmFitted *fitted, FlmBest *best, GError **error)
{
  g_autoptr (GBytes) history = flm_ledger_payload (ledger, FLM_RUN_HISTORY, commit->update, error);
  if (!history || !load_committed (fitted, ledger, commit->update, flm_learner_load, error)
      || !verify_validation (ledger, passages, commit->update, best, error))
    return false;
  g_autofree char *path = flm_ledger_path (ledger, FLM_RUN_MANIFEST, commit->update);
  return (best->update == commit->best.update && best->bits_per_byte == commit->best.bits_per_byte)
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "%s: by the validation scores the best so far is update %u, at %.17g", path,
                      best->update, best->bits_per_byte);
}

bool
flm_run_verify (const FlmLedger *ledger, GError **error)
{
  if (ledger->commits->len == 0)
    return true;
  g_autoptr (FlmFitted) fitted = flm_fitted_new (ledger->study, ledger->run, error);
  g_autoptr (FlmPassages) passages
      = flm_validation_passages (&ledger->run->spec, ledger->study->text.validation);
  FlmBest initial = { 0 };
  if (!fitted
      || (fitted->learner->model && !verify_validation (ledger, passages, 0, &initial, error)))
    return false;
  FlmBest selection = { 0 };
  for (guint i = 0; i < ledger->commits->len; i++)
    if (!verify_commit (ledger, &g_array_index (ledger->commits, FlmCommit, i), passages, fitted,
                        &selection, error))
      return false;
  return true;
}
