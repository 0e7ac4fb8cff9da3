/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checkpoints that have their recorded scores, but not from the declared training.  */

#include "audit/faults.h"

/* Puts the tensors and scores of FROM under the names and states of TO, from checkpoint FIRST on.  */
static void
pass_off (const Forgery *forgery, const char *from, const char *to, size_t first)
{
  const Forgery original = { .folder = (char *)forgery->original };
  for (size_t i = first; i < G_N_ELEMENTS (forge_updates); i++)
    {
      g_autofree char *source = forge_run_file (from, "checkpoint", forge_updates[i]);
      g_autofree char *target = forge_run_file (to, "checkpoint", forge_updates[i]);
      g_autoptr (json_t) state = forge_load (forgery, target);
      forge_copy (forgery, source, target);
      forge_save (forgery, target, state);

      g_autofree char *scored = forge_run_file (from, "validation", forge_updates[i]);
      g_autofree char *validation = forge_run_file (to, "validation", forge_updates[i]);
      g_autoptr (json_t) record = forge_load (&original, scored);
      forge_set (forgery, validation, "score", json_incref (forge_at (record, "score")));
    }
}

static void
pass_off_other_seed (const Forgery *forgery)
{
  pass_off (forgery, "full-s2", "full-s1", 0);
  forge_select_again (forgery, "full-s1");
}

/* Such weights may have learned from any text.  Their scores are true.  */
static void
pass_off_last_checkpoint (const Forgery *forgery)
{
  pass_off (forgery, "full-s2", "full-s1", 2);
  forge_select_again (forgery, "full-s1");
}

static void
edit_weight_everywhere (const Forgery *forgery)
{
  for (size_t i = 0; i < G_N_ELEMENTS (forge_updates); i++)
    {
      g_autofree char *name = forge_run_file ("full-s1", "checkpoint", forge_updates[i]);
      forge_nudge (forgery, name, "readout.bias", 1e-7F * (float)(i + 1));
    }
}

/* In a first checkpoint, at which no chosen interval begins or ends; the rest is trained honestly.  */
static void
edit_weight_unpicked (const Forgery *forgery)
{
  g_autoptr (FlmAudit) audit
      = forge_audit (forgery->original, (FlmAuditOptions){ .level = FLM_LEVEL_REPLAY });
  guint i = 0;
  while (g_array_index (((FlmAuditedRun *)audit->runs->pdata[i])->replayed, uint32_t, 0) == 4)
    g_assert_cmpuint (++i, <, audit->runs->len);
  const char *run = ((FlmAuditedRun *)audit->runs->pdata[i])->name;
  g_autofree char *first = forge_run_file (run, "checkpoint", 4);
  forge_nudge (forgery, first, "readout.bias", 1e-7F);
  forge_reseal (forgery);
  for (size_t k = 1; k < G_N_ELEMENTS (forge_updates); k++)
    {
      g_autofree char *manifest = forge_run_file (run, "manifest", forge_updates[k]);
      forge_remove (forgery, manifest);
    }
  forge_finish (forgery, FLM_TEST_TRAINED);
}

static void
edit_losses (const Forgery *forgery)
{
  for (size_t i = 0; i < G_N_ELEMENTS (forge_updates); i++)
    {
      g_autofree char *name = forge_run_file ("full-s1", "history", forge_updates[i]);
      forge_set (forgery, name, "loss 1", json_real (4));
    }
}

static const Fault faults[] = {
  { "weights-edited-below-the-bound", "replay.checkpoints", REPLAY, RESEALED,
    .plant = edit_weight_everywhere },
  { "other-seed-passed-off", "replay.checkpoints", REPLAY, AS_PLANTED,
    .plant = pass_off_other_seed },
  { "selected-from-other-training", "replay.checkpoints", REPLAY, AS_PLANTED,
    .plant = pass_off_last_checkpoint },
  { "invented-losses", "replay.history", REPLAY, RESEALED, .plant = edit_losses },
  { "weight-edited-in-one-interval", "replay.checkpoints", REPLAY_ALL, AS_PLANTED,
    .plant = edit_weight_unpicked },
};

FAULTS (faults)
