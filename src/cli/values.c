/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading those values

    Each function takes the text of an option or a variable, so that every command refuses a wrong one in
    the same words.  */

#include "cli/values.h"

#include "model/offload.h"

#include "cli/command.h"

enum
{
  RUNS_SHOWN = 12
};

bool
flm_command_choice (const char *option, const char *text, const char *const *names, uint32_t *index,
                    GError **error)
{
  if (!text)
    return true;
  for (*index = 0; names[*index]; ++*index)
    if (g_ascii_strcasecmp (text, names[*index]) == 0)
      return true;
  g_autofree char *list = g_strjoinv (", ", (char **)names);
  return flm_fail (error, FLM_ERROR_USAGE, "%s takes one of %s, not '%s'", option, list, text);
}

GOptionEntry
flm_device_option (char **choice)
{
  return (GOptionEntry){ "device",
                         0,
                         0,
                         G_OPTION_ARG_FILENAME,
                         choice,
                         "Where FLM runs (default: a GPU if that is faster)",
                         "auto|cpu|opencl[:N]" };
}

bool
flm_command_device (char **choice, GError **error)
{
  if (!*choice)
    *choice = g_strdup ("auto");
  return flm_device_choice_check (*choice, error);
}

const FlmRun *
flm_command_run (const FlmDeclaration *declaration, const char *name, GError **error)
{
  const FlmRun *run = flm_declaration_run (declaration, name);
  if (run)
    return run;
  g_autoptr (GString) list = g_string_new (NULL);
  for (size_t i = 0; i < MIN (declaration->run_count, (size_t)RUNS_SHOWN); i++)
    g_string_append_printf (list, "%s%s", i ? ", " : "", declaration->runs[i].name);
  g_set_error (error, FLM_ERROR, FLM_ERROR_USAGE, "there is no run '%s'; the study has %s%s", name,
               list->str, declaration->run_count > RUNS_SHOWN ? " and more" : "");
  return NULL;
}

bool
flm_command_source_date (int64_t *time, GError **error)
{
  const uint64_t end_of_year_9999 = UINT64_C (253402300799);
  const char *text = g_getenv ("SOURCE_DATE_EPOCH");
  *time = -1;
  if (!text || !*text)
    return true;
  uint64_t seconds = 0;
  if (!flm_command_integer ("SOURCE_DATE_EPOCH", text, 0, end_of_year_9999, &seconds, error))
    return false;
  *time = (int64_t)seconds;
  return true;
}
