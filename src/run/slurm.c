/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Job scripts

    The user's text enters a script only as a quoted word of the shell.  It
    never stands in a comment or on an @code{#SBATCH} line, where other rules of
    quoting hold.  Nor does the study's path, so the folder can still be moved.  */

#include "run/slurm.h"

#include "base/file.h"

#include <sys/stat.h>

enum
{
  ARRAY_SIZE = 1000 /* Slurm's default MaxArraySize allows no index above this */
};

static void
append_assignment (GString *script, const char *variable, const char *text)
{
  g_autofree char *word = g_shell_quote (text);
  g_string_append_printf (script, "%s=%s", variable, word);
}

static GString *
start_job (const char *purpose, const FlmSlurmOptions *options)
{
  GString *script = g_string_new (NULL);
  g_string_printf (script,
                   "#!/bin/sh\n"
                   "# %s  Submitted by submit.sh, from the study's folder.\n"
                   "#SBATCH --nodes=1\n"
                   "#SBATCH --ntasks=1\n"
                   "#SBATCH --requeue\n"
                   "#SBATCH --open-mode=append\n",
                   purpose);
  if (options->gpus)
    g_string_append_printf (script, "#SBATCH --gres=gpu:%u\n", options->gpus);
  g_string_append (script,
                   options->gpus ? "set -eu\n" : "set -eu\nthreads=${SLURM_CPUS_PER_TASK:-1}\n");
  append_assignment (script, "program", options->program);
  g_string_append (script, "\nprogram=${FLM_STUDY:-$program}\n");
  return script;
}

static GString *
train_script (const FlmDeclaration *declaration, const FlmSlurmOptions *options, uint32_t *tasks)
{
  if (options->gpus)
    {
      *tasks = 1;
      return g_string_append (start_job ("Trains all runs, or resumes them.", options),
                              "\nexec \"$program\" train . --device=opencl\n");
    }
  GString *script = start_job ("Trains one run, or resumes it.", options);
  g_string_append (script, "\n# $1 is the number of the array's first run.\n"
                           "case $((${1:-0} + SLURM_ARRAY_TASK_ID)) in\n");
  for (size_t i = 0; i < declaration->run_count; i++)
    if (!declaration->runs[i].adopted)
      {
        g_string_append_printf (script, "  %u) ", (*tasks)++);
        append_assignment (script, "run", declaration->runs[i].name);
        g_string_append (script, " ;;\n");
      }
  return g_string_append (script,
                          "  *) echo 'no run has this number' >&2; exit 2 ;;\n"
                          "esac\n"
                          "exec \"$program\" train . --run=\"$run\" --threads=\"$threads\"\n");
}

static GString *
finish_script (const FlmSlurmOptions *options)
{
  return g_string_append (
      start_job ("Freezes and scores the study.", options),
      options->gpus ? "\n\"$program\" freeze .\nexec \"$program\" score . --device=opencl\n"
                    : "\n\"$program\" freeze . --jobs=1 --threads=\"$threads\"\n"
                      "exec \"$program\" score . --jobs=1 --threads=\"$threads\"\n");
}

/** Slurm reads the whole path of a log as a pattern, with the working folder.  */

static const char submit_opening[]
    = "#!/bin/sh\n"
      "# Submits a task for each run, and a job that freezes and scores once they all succeed.\n"
      "# Arguments go to sbatch, as in: submit.sh --partition=cpu --time=2:00:00 --mem=2G\n"
      "set -eu\n"
      "CDPATH='' cd -P -- \"$(dirname -- \"$0\")/..\"\n"
      "case $PWD in\n"
      "  *\\\\*) echo 'Slurm cannot write logs to a path with a backslash' >&2; exit 1 ;;\n"
      "esac\n"
      "mkdir -p " FLM_SLURM_FOLDER "/logs\n"
      "logs=$(pwd | sed 's/%/%%/g')/" FLM_SLURM_FOLDER "/logs\n"
      "after=\n";

static const char submit_closing[]
    = "\n\njob=$(sbatch --job-name=\"$name-finish\" --output=\"$logs/finish-%j.log\" \"$@\" \\\n"
      "  --parsable ${after:+\"--dependency=afterok$after\"} --kill-on-invalid-dep=yes \\\n"
      "  " FLM_SLURM_FOLDER "/finish.sbatch)\n"
      "echo \"finish: job ${job%%;*}\"\n";

static GString *
submit_script (const FlmDeclaration *declaration, const FlmSlurmOptions *options, uint32_t tasks)
{
  GString *script = g_string_new (submit_opening);
  append_assignment (script, "name", declaration->name);
  for (uint32_t first = 0; first < tasks; first += ARRAY_SIZE)
    {
      g_string_append (script, "\n\njob=$(sbatch --job-name=\"$name\" "
                               "--output=\"$logs/train-%A_%a.log\" \"$@\" \\\n");
      g_string_append_printf (script, "  --parsable --array=0-%u",
                              MIN (tasks - first, (uint32_t)ARRAY_SIZE) - 1);
      if (options->at_once)
        g_string_append_printf (script, "%%%u", options->at_once);
      g_string_append_printf (script, " " FLM_SLURM_FOLDER "/train.sbatch %u)\n", first);
      g_string_append (script, "after=$after:${job%%;*}\n"
                               "echo \"train: job ${job%%;*}\"");
    }
  return g_string_append (script, submit_closing);
}

static bool
check_unedited (const char *path, const GString *script, GError **error)
{
  g_autofree char *old = NULL;
  return !g_file_get_contents (path, &old, NULL, NULL) || strcmp (old, script->str) == 0
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: differs from what would be written; --force replaces it", path);
}

static bool
write_script (const char *path, const GString *script, GError **error)
{
  struct stat status;
  if (!flm_file_write (path, script->str, script->len, error))
    return false;
  /* Whoever may read it may run it.  */
  return (stat (path, &status) == 0
          && chmod (path, (status.st_mode & 0666) | (status.st_mode & 0444) >> 2) == 0)
         || flm_fail_errno (error, path, "make executable");
}

bool
flm_slurm_write (const char *folder, const FlmDeclaration *declaration,
                 const FlmSlurmOptions *options, GError **error)
{
  uint32_t tasks = 0;
  g_autoptr (GString) train = train_script (declaration, options, &tasks);
  g_autoptr (GString) finish = finish_script (options);
  g_autoptr (GString) submit = submit_script (declaration, options, tasks);
  const GString *const scripts[] = { train, finish, submit };
  const char *const names[] = { "train.sbatch", "finish.sbatch", "submit.sh" };

  g_autofree char *place = g_build_filename (folder, FLM_SLURM_FOLDER, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  for (size_t i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_ptr_array_add (paths, g_build_filename (place, names[i], NULL));
      if (!options->overwrite && !check_unedited (paths->pdata[i], scripts[i], error))
        return false;
    }
  if (!flm_folder_make (place, error))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS (scripts); i++)
    if (!write_script (paths->pdata[i], scripts[i], error))
      return false;
  return true;
}
