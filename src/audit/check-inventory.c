/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starts and inventories

    An inventory is taken in two ways, and the identity's must equal both.  A new
    probe says what the declared model ought to train.  A checkpoint says what was
    trained: its optimizer lists the trainable tensors, and a tensor has moments
    only if gradients reached it.  */

#include "audit/checks.h"

static const FlmInventory *
inventory_of (const FlmExamination *exam, const FlmRun *run)
{
  return flm_identity_inventory (exam->identity, run->condition);
}

static const FlmStartRecord *
start_of (const FlmExamination *exam, const FlmRun *run)
{
  return flm_identity_start (exam->identity, run->condition->name, run->spec.seed);
}

bool
flm_check_is_known (FlmExaminer examiner, const FlmRun *run)
{
  if (!examiner.exam->audit->identity || !flm_traits (&run->spec).is_network)
    return false;
  const bool started = start_of (examiner.exam, run), counted = inventory_of (examiner.exam, run);
  if (!started)
    flm_expect (FLM_SITE (examiner, START, FLM_IDENTITY_FILE), run->name, false, "a start", "none");
  if (!counted)
    flm_expect (FLM_SITE (examiner, PROBE, FLM_IDENTITY_FILE), run->condition->name, false,
                "an inventory", "none");
  return started && counted;
}

static void
expect_inventory (FlmSite site, const char *subject, FlmInventory expected,
                  const FlmInventory *recorded, bool with_nonzero)
{
  if (!with_nonzero)
    expected.total.nonzero = recorded->total.nonzero;
  for (size_t i = 0; !with_nonzero && i < MIN (expected.tensors.count, recorded->tensors.count);
       i++)
    expected.tensors.items[i].counts.nonzero = recorded->tensors.items[i].counts.nonzero;
  flm_expect_record (site, subject, FLM_SCHEMA (FlmInventory), &expected, recorded);
}

/** Which entries of a gradient are exactly zero depends on rounding and on the
    probe's tokens, so that count is compared only where both are the same.  */

static void
check_probe (FlmExaminer examiner, const FlmRun *run, FlmModel *model)
{
  const FlmExamination *exam = examiner.exam;
  g_auto (FlmArena) arena = { 0 };
  g_autofree char *subject = g_strconcat ("inventory of ", run->condition->name, NULL);
  expect_inventory (FLM_SITE (examiner, PROBE, FLM_IDENTITY_FILE), subject,
                    flm_inventory_take (model, &arena), inventory_of (exam, run),
                    exam->is_same_build && run->spec.arithmetic == FLM_ARITHMETIC_EXACT);
}

void
flm_check_start (FlmExaminer examiner, const FlmRun *run, const FlmInitialModel *initial)
{
  const FlmExamination *exam = examiner.exam;
  if (!initial->learner || !initial->learner->model || !exam->audit->identity)
    return;
  const FlmDigest parameters = flm_tensors_digest (flm_model_parameters (initial->learner->model));
  const FlmDigest generator = flm_model_generator_digest (initial->learner->model);
  g_autofree char *subject = g_strconcat ("start of ", run->name, NULL);
  const FlmStartRecord *start = start_of (exam, run);
  if (start)
    flm_expect_record (
        FLM_SITE (examiner, START, FLM_IDENTITY_FILE), subject, FLM_SCHEMA (FlmStartRecord),
        &(FlmStartRecord){ flm_architecture_names[run->spec.model.architecture], run->spec.seed,
                           start->conditions, parameters, generator },
        start);
  if (run->spec.seed == exam->declaration->seeds[0] && inventory_of (exam, run))
    check_probe (examiner, run, initial->learner->model);
}

static bool
lists (const json_t *names, const char *name)
{
  for (size_t i = 0; i < json_array_size (names); i++)
    if (strcmp (json_string_value (json_array_get (names, i)), name) == 0)
      return true;
  return false;
}

void
flm_check_inventory (FlmExaminer examiner, const char *name, const FlmRun *run,
                     const FlmTensors *tensors, json_t *optimized)
{
  g_auto (FlmArena) arena = { 0 };
  FlmInventory trained = { 0 };
  uint64_t moments = 0;
  for (size_t i = 0; i < tensors->count; i++)
    {
      const FlmTensor *tensor = tensors->items[i];
      if (flm_moment_kind (tensor))
        continue;
      const bool connected
          = flm_moment_of (tensors, tensor, 'm') && flm_moment_of (tensors, tensor, 'v');
      flm_inventory_add (&trained, tensor, !lists (optimized, tensor->name), connected, 0, &arena);
      moments += connected ? 2 : 0;
    }
  const FlmSite site = FLM_SITE (examiner, INVENTORY, name);
  flm_expect_count (site, "tensors, with their moments", trained.tensors.count + moments,
                    tensors->count);
  const FlmInventory *recorded = inventory_of (examiner.exam, run);
  if (recorded)
    expect_inventory (site, "the identity's inventory", trained, recorded, false);
  const FlmCounts total = trained.total;
  const uint64_t counts[FLM_COUNT_KINDS]
      = { total.allocated, total.trainable, total.frozen, total.connected };
  for (FlmCountKind kind = 0; kind < FLM_COUNT_KINDS; kind++)
    if (run->condition->inventory[kind])
      flm_expect_count (FLM_SITE (examiner, DECLARED_INVENTORY, name), flm_count_names[kind],
                        *run->condition->inventory[kind], counts[kind]);
}
