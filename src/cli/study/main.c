/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The program @command{flm-study}

    The commands stand in the order of its help, which is the order of a study.  */

#include "cli/study/commands.h"

int
main (G_GNUC_UNUSED int count, char **arguments)
{
  static const FlmCommand *const commands[] = {
    &flm_init_command,         &flm_fetch_command,
    &flm_prepare_command,      &flm_train_command,
    &flm_freeze_command,       &flm_score_command,
    &flm_run_command,          &flm_status_command,
    &flm_eval_command,         &flm_generate_command,
    &flm_slurm_command,        &flm_graph_import_command,
    &flm_graph_rewire_command, &flm_graph_describe_command,
    &flm_devices_command,      NULL,
  };
  return flm_command_main ("flm-study",
                           "Run a preregistered study of a connectome as a language model.",
                           commands, arguments);
}
