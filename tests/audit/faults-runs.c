/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the checkpoints of a run and their records.  */

#include "audit/faults.h"

static void
declare_other_rate (const Forgery *forgery)
{
  forge_redeclare (forgery, "learning_rate: 0.02", "learning_rate: 0.03");
}

static void
flip_weight (const Forgery *forgery)
{
  forge_nudge (forgery, MIDDLE_CHECKPOINT, "input.weight", 0.5F);
}

static void
remove_manifest (const Forgery *forgery)
{
  forge_remove (forgery, MIDDLE ("manifest"));
}

static void
thaw_tensor (const Forgery *forgery)
{
  forge_nudge (forgery, "runs/fixed-s1/checkpoint-000010.safetensors", "alpha_logit", 1e-6F);
}

static void
move_disconnected (const Forgery *forgery)
{
  forge_nudge (forgery, "runs/flat-s2/checkpoint-000004.safetensors", "edge_log_gain", 1e-9F);
}

static void
impossible_moment (const Forgery *forgery)
{
  forge_nudge (forgery, MIDDLE_CHECKPOINT, "optimizer.m.input.bias", 1);
}

static void
swap_seeds (const Forgery *forgery)
{
  for (size_t i = 0; i < G_N_ELEMENTS (forge_updates); i++)
    {
      g_autofree char *first = forge_run_file ("full-s1", "checkpoint", forge_updates[i]);
      g_autofree char *second = forge_run_file ("full-s2", "checkpoint", forge_updates[i]);
      forge_copy (forgery, first, second);
      forge_copy (forgery, second, first);
    }
}

static void
change_build (const Forgery *forgery)
{
  g_autoptr (json_t) identity = forge_load (forgery, IDENTITY);
  forge_set (forgery, MIDDLE ("manifest"), "build_change",
             json_pack ("{sO sO sf}", "build", forge_at (identity, "build"), "parameters_sha256",
                        forge_at (identity, "declaration sha256"), "loss_difference", 0.0));
}

static const Fault faults[] = {
  { "edited-weight", "manifest.digests", RECORDS, AS_PLANTED, .plant = flip_weight },
  { "other-learning-rate", "history.schedule", RECORDS, RESEALED,
    .edit = { MIDDLE ("history"), "learning_rate 2", "0.5" } },
  { "gap", "manifest.chain", RECORDS, AS_PLANTED, .plant = remove_manifest },
  { "edited-manifest", "manifest.chain", RECORDS, AS_PLANTED,
    .edit = { MIDDLE ("manifest"), "time", "\"yesterday\"" } },
  { "edited-identity", "manifest.chain", RECORDS, AS_PLANTED,
    .edit = { IDENTITY, "time", "\"yesterday\"" } },
  { "repeated-exposure", "manifest.resumes", RECORDS, RESEALED,
    .edit = { RUN "manifest-000010.json", "resumed_from", "4" } },
  { "unproved-build", "manifest.resumes", RECORDS, RESEALED, .plant = change_build },
  { "changed-frozen-tensor", "checkpoint.frozen", RECORDS, RESEALED, .plant = thaw_tensor },
  { "changed-disconnected-tensor", "checkpoint.frozen", RECORDS, WIDE, .plant = move_disconnected },
  { "swapped-seeds", "checkpoint.state", RECORDS, RESEALED, .plant = swap_seeds },
  { "other-declared-rate", "checkpoint.state", RECORDS, RESEALED, .plant = declare_other_rate },
  { "impossible-moment", "checkpoint.values", RECORDS, RESEALED, .plant = impossible_moment },
  { "validation-total", "validation.sums", RECORDS, RESEALED,
    .edit = { MIDDLE ("validation"), "score nll", "1.0" } },
};

FAULTS (faults)
