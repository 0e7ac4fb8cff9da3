/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The commands of @command{flm-study}

    Each command is a file that reads its options, calls one layer below, and prints the result.
    None holds any rule of the protocol.  */

#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "cli/command.h"

/* Prepares FOLDER, if that is still to do, and prints what was fixed; or, if BRIEF, only its
   notices, digest and estimate.  */
bool flm_command_prepare (const char *folder, bool again, bool brief, const FlmPoolOptions *pool,
                          GError **error);

extern const FlmCommand flm_init_command;
extern const FlmCommand flm_fetch_command;
extern const FlmCommand flm_prepare_command;
extern const FlmCommand flm_train_command;
extern const FlmCommand flm_freeze_command;
extern const FlmCommand flm_score_command;
extern const FlmCommand flm_run_command;
extern const FlmCommand flm_status_command;
extern const FlmCommand flm_eval_command;
extern const FlmCommand flm_generate_command;
extern const FlmCommand flm_devices_command;
extern const FlmCommand flm_slurm_command;
extern const FlmCommand flm_graph_import_command;
extern const FlmCommand flm_graph_rewire_command;
extern const FlmCommand flm_graph_describe_command;
