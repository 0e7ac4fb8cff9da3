/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Studies to audit, and a forger's tools.  A forger works on a copy, and names
   files relative to it.  */

#pragma once

#include "audit/audit.h"
#include "base/tensors.h"
#include "random/pcg64.h"
#include "support/study.h"

/* Each of these is made once, and its folder belongs to this module.  All have
   checkpoints at updates 4, 8 and 10, and their text and graph as files.  */

extern const uint32_t forge_updates[3];

/* Runs full-s1, full-s2, fixed-s1 and fixed-s2.  */
const char *forge_small_study (void);

/* Three seeds of every architecture, with nulls and all inference; full-s1 is
   adopted from the small study.  */
const char *forge_wide_study (void);

/* A new variant of the small study.  */
char *forge_study (const char *name, const char *changes, FlmTestStage stage);

typedef struct
{
  const char *original;
  char *folder;
} Forgery;

Forgery forge_begin (const char *original);
void forge_clear (Forgery *forgery);

char *forge_path (const Forgery *forgery, const char *name);
char *forge_run_file (const char *run, const char *kind, uint32_t update);
GBytes *forge_read (const Forgery *forgery, const char *name);
void forge_write (const Forgery *forgery, const char *name, const void *bytes, size_t size);
void forge_copy (const Forgery *forgery, const char *from, const char *to);
void forge_remove (const Forgery *forgery, const char *name);
void forge_replace (const Forgery *forgery, const char *name, const char *text, const char *by);

/* Replaces TEXT in the declaration and in its prepared copy.  */
void forge_redeclare (const Forgery *forgery, const char *text, const char *by);

/* A JSON file, or the state in a checkpoint.  */
json_t *forge_load (const Forgery *forgery, const char *name);
void forge_save (const Forgery *forgery, const char *name, const json_t *record);

/* PATH is keys and indices joined by spaces.  VALUE is taken over; NULL removes.  */
json_t *forge_at (json_t *record, const char *path);
void forge_set (const Forgery *forgery, const char *name, const char *path, json_t *value);

/* Adds CHANGE to the first entry of TENSOR.  */
void forge_nudge (const Forgery *forgery, const char *name, const char *tensor, float change);

void forge_scale_tensor (const Forgery *forgery, const char *name, const char *tensor,
                         float factor);

/* Multiplies every loss in a score or validation file, and mends its totals.  */
void forge_scale_losses (const Forgery *forgery, const char *name, double factor);

/* Makes every digest in every record that of the file as it now is.  */
void forge_reseal (const Forgery *forgery);

/* Removes what came after STAGE, and lets the study itself make that again.  */
void forge_finish (const Forgery *forgery, FlmTestStage stage);

/* Mends "best" in the manifests of RUN, reseals, and has the study freeze and score again.  */
void forge_select_again (const Forgery *forgery, const char *run);

FlmAudit *forge_audit (const char *folder, FlmAuditOptions options);

/* NULL if there is no check with that id.  */
const FlmCheck *forge_find (const FlmAudit *audit, const char *id);

/* Prints the failures of AUDIT, and fails the test, if there are any.  */
void forge_assert_no_failure (const FlmAudit *audit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Forgery, forge_clear)
