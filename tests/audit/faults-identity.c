/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the declaration, the identity and the inventories.  */

#include "audit/faults.h"

static void
edit_declaration (const Forgery *forgery)
{
  forge_replace (forgery, "study.yaml", "draws: 100", "draws: 101");
}

static void
declare_other_inventory (const Forgery *forgery)
{
  forge_redeclare (forgery, "frozen: 133", "frozen: 134");
}

static void
undeclare_contrast (const Forgery *forgery)
{
  forge_redeclare (forgery,
                   "contrasts: {primary: [[full, fixed]]}\nbootstrap: {draws: 100, seed: 3}", "");
  forge_set (forgery, "results.json", "contrasts 0", NULL);
}

static void
deny_test_access (const Forgery *forgery)
{
  forge_redeclare (forgery, "prior_test_access: none", "prior_test_access: It was read once.");
}

/* The checks find the first entry of a condition, and a report might print the second.  */
static void
repeat_inventory (const Forgery *forgery)
{
  g_autoptr (json_t) identity = forge_load (forgery, IDENTITY);
  json_t *entry = json_deep_copy (forge_at (identity, "inventories 1"));
  json_object_set_new (entry, "trainable", json_integer (9999));
  json_array_append_new (forge_at (identity, "inventories"), entry);
  forge_save (forgery, IDENTITY, identity);
}

static void
swap_caches (const Forgery *forgery)
{
  forge_copy (forgery, "prepared/validation.tokens", "prepared/test.tokens");
}

static void
train_frozen_condition (const Forgery *forgery)
{
  forge_copy (forgery, LAST_CHECKPOINT, "runs/fixed-s1/checkpoint-000010.safetensors");
}

static void
invent_ngram_counts (const Forgery *forgery)
{
  forge_nudge (forgery, "runs/ngram/checkpoint-000001.safetensors", "ngram.counts.0", 5);
}

static const Fault faults[] = {
  { "edited-declaration", "identity.declaration", RECORDS, AS_PLANTED, .plant = edit_declaration },
  { "other-test-cache", "identity.files", RECORDS, AS_PLANTED, .plant = swap_caches },
  { "file-outside", "identity.files", RECORDS, RESEALED,
    .edit = { IDENTITY, "files ../small/study.yaml", OTHER } },
  { "other-numerical-source", "identity.build", RECORDS, RESEALED,
    .edit = { IDENTITY, "numerical_sources src/base/digest.c", OTHER } },
  { "second-inventory", "identity.entries", RECORDS, RESEALED, .plant = repeat_inventory },
  { "start-not-shared", "identity.entries", RECORDS, RESEALED,
    .edit = { IDENTITY, "starts 1 conditions 1", NULL } },
  { "trial-of-another-kind", "identity.entries", RECORDS, RESEALED,
    .edit = { IDENTITY, "trials 0 conditions 0", "\"absent\"" } },
  { "other-start", "start.shared", RECORDS, RESEALED,
    .edit = { IDENTITY, "starts 1 parameters_sha256", OTHER } },
  { "inflated-inventory", "inventory.probe", RECORDS, RESEALED,
    .edit = { IDENTITY, "inventories 1 connected", "9999" } },
  { "frozen-condition-trained", "inventory.tensors", RECORDS, RESEALED,
    .plant = train_frozen_condition },
  { "invented-ngram-counts", "inventory.tensors", RECORDS, WIDE, .plant = invent_ngram_counts },
  { "other-declared-inventory", "inventory.declared", RECORDS, RESEALED,
    .plant = declare_other_inventory },
  { "contrast-undeclared", "identity.published", PUBLISHED, RESEALED, .plant = undeclare_contrast },
  { "test-access-rewritten", "identity.published", PUBLISHED, RESEALED, .plant = deny_test_access },
};

FAULTS (faults)
