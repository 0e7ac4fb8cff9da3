/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a checkpoint must be  */

#include "study/checkpoint.h"

#include "base/safetensors.h"

#include <float.h>

static char *
checkpoint_path (const FlmFitted *fitted, uint32_t update)
{
  g_autofree char *name = flm_run_file_name (fitted->run, FLM_RUN_CHECKPOINT, update);
  return flm_study_path (fitted->study, name);
}

/** All of a checkpoint's state is known in advance: the sampler's part comes
    from the audit that preparation made of it.  */

static json_t *
expected_state (const FlmFitted *fitted, uint32_t update)
{
  json_t *state = json_copy (fitted->constants);
  json_object_set_new (state, "update", json_integer (update));
  json_t *sampler = flm_identity_sampler (fitted->study->identity, fitted->run->seed, update);
  if (fitted->model)
    json_object_set (state, "sampler", sampler ? sampler : json_null ());
  return state;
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
  const json_t *inventory = flm_identity_find (fitted->study->identity, "inventories", "condition",
                                               fitted->run->condition->name);
  const json_t *row = json_array_get (json_object_get (inventory, "tensors"), index);
  return json_integer_value (json_object_get (row, "connected")) > 0;
}

static bool
check_tensors (const FlmFitted *fitted, const FlmTensors *tensors, const char *path, GError **error)
{
  const FlmTensors *parameters = flm_model_parameters (fitted->model);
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

/* What is written must be what flm_checkpoint_decode will accept.  */
static bool
check_live (const FlmFitted *fitted, const FlmTensors *moments, GError **error)
{
  g_autofree char *path = checkpoint_path (fitted, fitted->update);
  const FlmTensors *parameters = flm_model_parameters (fitted->model);
  g_autofree FlmTensor **items = g_new (FlmTensor *, parameters->count + moments->count);
  memcpy (mempcpy (items, parameters->items, parameters->count * sizeof *items), moments->items,
          moments->count * sizeof *items);
  return check_tensors (fitted, &(FlmTensors){ parameters->count + moments->count, items }, path,
                        error);
}

GBytes *
flm_checkpoint_encode (const FlmFitted *fitted, const FlmTensors *moments, GError **error)
{
  g_autoptr (json_t) state = expected_state (fitted, fitted->update);
  if (fitted->model && !check_live (fitted, moments, error))
    return NULL;
  char *text = json_dumps (state, JSON_COMPACT);
  g_autoptr (json_t) metadata
      = json_pack ("{so ss}", "format", json_sprintf ("%d", FLM_RECORD_FORMAT), "state", text);
  free (text);
  return flm_safetensors_encode (
      (const FlmTensors *[]){ flm_fitted_parameters (fitted), moments, NULL }, metadata);
}

static bool
check_state (const FlmFitted *fitted, json_t *metadata, uint32_t update, const char *path,
             GError **error)
{
  const char *format = "", *text = "";
  json_unpack (metadata, "{s?s s?s}", "format", &format, "state", &text);
  if (!flm_record_check_format (g_ascii_strtoll (format, NULL, 10), path, error))
    return false;
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (json_t) state = flm_json_parse (bytes, path, error);
  g_autoptr (json_t) expected = expected_state (fitted, update);
  g_autofree char *name = flm_run_file_name (fitted->run, FLM_RUN_CHECKPOINT, update);
  return state && flm_record_expect (fitted->study, name, state, expected, error);
}

FlmTensors *
flm_checkpoint_decode (const FlmFitted *fitted, GBytes *file, uint32_t update, GError **error)
{
  g_autofree char *path = checkpoint_path (fitted, update);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = flm_safetensors_decode (file, path, &metadata, error);
  if (!tensors || !check_state (fitted, metadata, update, path, error)
      || (fitted->model && !check_tensors (fitted, tensors, path, error)))
    return NULL;
  return g_steal_pointer (&tensors);
}

static bool
load_committed (FlmFitted *fitted, const FlmLedger *ledger, uint32_t update, GError **error)
{
  g_autoptr (GBytes) file = flm_ledger_payload (ledger, FLM_RUN_CHECKPOINT, update, error);
  g_autoptr (FlmTensors) tensors
      = file ? flm_checkpoint_decode (fitted, file, update, error) : NULL;
  if (!tensors)
    return false;
  if (flm_fitted_load (fitted, tensors, update, error))
    return true;
  g_autofree char *path = checkpoint_path (fitted, update);
  g_prefix_error (error, "%s: ", path);
  return false;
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
  if (!fitted || !load_committed (fitted, ledger, ledger->last.best_update, error))
    return NULL;
  return g_steal_pointer (&fitted);
}

/** Verifying a run makes its selection again, from the losses by document.  */

static bool
verify_validation (const FlmLedger *ledger, const FlmPassages *passages, uint32_t update,
                   double *bits_per_byte, GError **error)
{
  g_autofree char *name = flm_run_file_name (ledger->run, FLM_RUN_VALIDATION, update);
  g_autoptr (GBytes) text = flm_ledger_payload (ledger, FLM_RUN_VALIDATION, update, error);
  g_autoptr (json_t) record = text ? flm_record_read (ledger->study, name, NULL, error) : NULL;
  g_autoptr (json_t) head = json_pack ("{sI}", "update", (json_int_t)update);
  if (!record || !flm_record_expect (ledger->study, name, record, head, error))
    return false;
  g_autoptr (FlmScores) scores = flm_record_scores (ledger->study, name, record, passages, error);
  if (scores)
    *bits_per_byte = flm_scores_totals (scores).bits_per_byte;
  return scores != NULL;
}

static bool
verify_commit (const FlmLedger *ledger, const FlmCommit *commit, const FlmPassages *passages,
               FlmFitted *fitted, FlmCommit *selection, GError **error)
{
  g_autoptr (GBytes) history = flm_ledger_payload (ledger, FLM_RUN_HISTORY, commit->update, error);
  double bits_per_byte = 0;
  if (!history || !load_committed (fitted, ledger, commit->update, error)
      || !verify_validation (ledger, passages, commit->update, &bits_per_byte, error))
    return false;
  selection->update = commit->update;
  flm_commit_select (selection, bits_per_byte);
  if (selection->best_update == commit->best_update
      && selection->best_bits_per_byte == commit->best_bits_per_byte)
    return true;
  g_autofree char *name = flm_run_file_name (ledger->run, FLM_RUN_MANIFEST, commit->update);
  g_autofree char *path = flm_study_path (ledger->study, name);
  return flm_fail (error, FLM_ERROR_PROTOCOL,
                   "%s: by the validation scores the best so far is update %u, at %.17g", path,
                   selection->best_update, selection->best_bits_per_byte);
}

bool
flm_run_verify (const FlmLedger *ledger, GError **error)
{
  if (ledger->commits->len == 0)
    return true;
  g_autoptr (FlmFitted) fitted = flm_fitted_new (ledger->study, ledger->run, error);
  g_autoptr (FlmPassages) passages = flm_validation_passages (ledger->study, ledger->run);
  double initial = 0;
  if (!fitted || (fitted->model && !verify_validation (ledger, passages, 0, &initial, error)))
    return false;
  FlmCommit selection = { 0 };
  for (guint i = 0; i < ledger->commits->len; i++)
    if (!verify_commit (ledger, &g_array_index (ledger->commits, FlmCommit, i), passages, fitted,
                        &selection, error))
      return false;
  return true;
}
