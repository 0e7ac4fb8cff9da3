/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The commands of @command{flm-study}  */

#pragma once

#include "cli/command.h"

extern const FlmCommand flm_fetch_command;
extern const FlmCommand flm_slurm_command;
extern const FlmCommand flm_graph_import_command;
extern const FlmCommand flm_graph_rewire_command;
extern const FlmCommand flm_graph_describe_command;
