/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The commands of @command{flm-audit}

    Each has a file of its own, and none writes a record: @command{verify} and @command{compare} only
    print, and @command{report} and @command{bundle} write their own output.  */

#pragma once

#include "cli/command.h"

extern const FlmCommand flm_verify_command;
extern const FlmCommand flm_compare_command;
extern const FlmCommand flm_power_command;
extern const FlmCommand flm_report_command;
extern const FlmCommand flm_bundle_command;
