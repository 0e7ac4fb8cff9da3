/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The program @command{flm-audit}

    It is what a reviewer runs on another's study.  Dispatch, help and exit status are those that
    both programs share, so this is only the list of its commands.  */

#include "cli/audit/commands.h"

int
main (G_GNUC_UNUSED int count, char **arguments)
{
  static const FlmCommand *const commands[] = {
    &flm_verify_command, &flm_report_command, &flm_compare_command,
    &flm_power_command,  &flm_bundle_command, NULL,
  };
  return flm_command_main ("flm-audit", "Check a study from its files, and report on it.", commands,
                           arguments);
}
