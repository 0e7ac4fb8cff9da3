/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starts and inventories

    An inventory is taken in two ways, and the identity's must equal both.  A new
    probe says what the declared model ought to train.  A checkpoint says what was
    trained: its optimizer lists the trainable tensors, and a tensor has moments
    only if gradients reached it.  */

#include "audit/checks.h"

#include "model/inventory.h"

static json_t *
inventory_of (const FlmExamination *exam, const FlmRun *run)
{
  return flm_identity_find (exam->audit->identity, "inventories", "condition",
                            run->condition->name);
}

static json_t *
start_of (const FlmExamination *exam, const FlmRun *run)
{
  return flm_identity_start (exam->audit->identity, run->condition->blueprint.architecture,
                             run->seed);
}

bool
flm_check_is_known (FlmExaminer examiner, const FlmRun *run)
{
  if (!examiner.exam->audit->identity || !run->seeded)
    return false;
  const bool started = start_of (examiner.exam, run), counted = inventory_of (examiner.exam, run);
  if (!started)
    flm_expect (FLM_SITE (examiner, START, FLM_IDENTITY_FILE), run->name, false, "a start", "none");
  if (!counted)
    flm_expect (FLM_SITE (examiner, PROBE, FLM_IDENTITY_FILE), run->condition->name, false,
                "an inventory", "none");
  return started && counted;
}

static json_t *
shape_to_json (FlmShape shape)
{
  json_t *extents = json_array ();
  for (uint32_t axis = 0; axis < shape.rank; axis++)
    json_array_append_new (extents, json_integer ((json_int_t)shape.extent[axis]));
  return extents;
}

static void
expect_counts (FlmSite site, const char *subject, json_t *recorded, const FlmInventoryRow *row,
               bool with_nonzero)
{
  flm_expect_members (site, subject, recorded, "{sI sI sI sI so*}", "allocated",
                      (json_int_t)row->allocated, "trainable", (json_int_t)row->trainable, "frozen",
                      (json_int_t)row->frozen, "connected", (json_int_t)row->connected, "nonzero",
                      with_nonzero ? json_integer ((json_int_t)row->nonzero) : NULL);
}

static FlmInventoryRow
total_of (const GArray *rows)
{
  FlmInventoryRow total = { 0 };
  for (guint i = 0; i < rows->len; i++)
    {
      const FlmInventoryRow *row = &g_array_index (rows, FlmInventoryRow, i);
      total.allocated += row->allocated;
      total.trainable += row->trainable;
      total.frozen += row->frozen;
      total.connected += row->connected;
      total.nonzero += row->nonzero;
    }
  return total;
}

static void
expect_inventory (FlmSite site, const char *subject, json_t *recorded, const GArray *rows,
                  bool with_nonzero)
{
  const FlmInventoryRow total = total_of (rows);
  expect_counts (site, subject, recorded, &total, with_nonzero);
  json_t *tensors = json_object_get (recorded, "tensors"), *optimizer = json_array ();
  g_autofree char *entries = g_strconcat (subject, ": tensors", NULL);
  flm_expect_count (site, entries, rows->len, json_array_size (tensors));
  for (guint i = 0; i < rows->len; i++)
    {
      const FlmInventoryRow *row = &g_array_index (rows, FlmInventoryRow, i);
      g_autofree char *path = g_strconcat (subject, ": ", row->name, NULL);
      if (row->frozen == 0)
        json_array_append_new (optimizer, json_string (row->name));
      if (flm_expect_members (site, path, json_array_get (tensors, i), "{ss so}", "name", row->name,
                              "shape", shape_to_json (row->shape)))
        expect_counts (site, path, json_array_get (tensors, i), row, with_nonzero);
    }
  flm_expect_members (site, subject, recorded, "{so}", "optimizer", optimizer);
}

/** Which entries of a gradient are exactly zero depends on rounding and on the
    probe's tokens, so that count is compared only where both are the same.  */

static void
check_probe (FlmExaminer examiner, const FlmRun *run, FlmModel *model)
{
  const FlmExamination *exam = examiner.exam;
  g_autoptr (GArray) rows = flm_inventory_take (model);
  g_autofree char *subject = g_strconcat ("inventory of ", run->condition->name, NULL);
  expect_inventory (FLM_SITE (examiner, PROBE, FLM_IDENTITY_FILE), subject,
                    inventory_of (exam, run), rows,
                    exam->is_same_build && exam->declaration->arithmetic == FLM_ARITHMETIC_EXACT);
}

void
flm_check_start (FlmExaminer examiner, const FlmRun *run, const FlmSpecimen *specimen)
{
  const FlmExamination *exam = examiner.exam;
  if (!specimen->model || !exam->audit->identity)
    return;
  const FlmDigest parameters = flm_tensors_digest (flm_model_parameters (specimen->model));
  const FlmDigest generator = flm_model_generator_digest (specimen->model);
  g_autofree char *subject = g_strconcat ("start of ", run->name, NULL);
  if (start_of (exam, run))
    flm_expect_members (FLM_SITE (examiner, START, FLM_IDENTITY_FILE), subject,
                        start_of (exam, run), "{ss ss}", "parameters_sha256", parameters.hex,
                        "generator_sha256", generator.hex);
  if (run->seed == exam->declaration->seeds[0] && inventory_of (exam, run))
    check_probe (examiner, run, specimen->model);
}

static bool
lists (const json_t *names, const char *name)
{
  for (size_t i = 0; i < json_array_size (names); i++)
    if (strcmp (json_string_value (json_array_get (names, i)), name) == 0)
      return true;
  return false;
}

static GArray *
rows_of (const FlmTensors *tensors, const json_t *optimized, uint64_t *moments)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (FlmInventoryRow));
  for (size_t i = 0; i < tensors->count; i++)
    {
      const FlmTensor *tensor = tensors->items[i];
      if (flm_moment_kind (tensor))
        continue;
      const bool trainable = lists (optimized, tensor->name);
      const bool connected
          = flm_moment_of (tensors, tensor, 'm') && flm_moment_of (tensors, tensor, 'v');
      const FlmInventoryRow row = { .name = tensor->name,
                                    .shape = tensor->shape,
                                    .allocated = tensor->count,
                                    .trainable = trainable ? tensor->count : 0,
                                    .frozen = trainable ? 0 : tensor->count,
                                    .connected = connected ? tensor->count : 0 };
      g_array_append_val (rows, row);
      *moments += connected ? 2 : 0;
    }
  return rows;
}

void
flm_check_inventory (FlmExaminer examiner, const char *name, const FlmRun *run,
                     const FlmTensors *tensors, json_t *optimized)
{
  uint64_t moments = 0;
  g_autoptr (GArray) rows = rows_of (tensors, optimized, &moments);
  const FlmSite site = FLM_SITE (examiner, INVENTORY, name);
  flm_expect_count (site, "tensors, with their moments", rows->len + moments, tensors->count);
  json_t *recorded = inventory_of (examiner.exam, run);
  if (recorded)
    expect_inventory (site, "the identity's inventory", recorded, rows, false);

  const FlmInventoryRow total = total_of (rows);
  const uint64_t counts[FLM_COUNT_KINDS]
      = { total.allocated, total.trainable, total.frozen, total.connected };
  for (FlmCountKind kind = 0; kind < FLM_COUNT_KINDS; kind++)
    if (run->condition->inventory[kind])
      flm_expect_count (FLM_SITE (examiner, DECLARED_INVENTORY, name), flm_count_names[kind],
                        *run->condition->inventory[kind], counts[kind]);
}
