/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Commands

    Both programs are a table of commands.  A command parses its arguments,
    calls the layers below and prints the result: results to standard output,
    progress to standard error.  The exit status is 0 for success, 1 for a
    failure or a failed check, and 2 for wrong usage.  */

#pragma once

#include "base/error.h"

typedef struct FlmCommand FlmCommand;

typedef struct
{
  const FlmCommand *command;
  char **arguments; /* the command's last word first; after parsing, the operands alone */
  bool answered;    /* parsing failed only because --help or --version was answered */
} FlmInvocation;

struct FlmCommand
{
  const char *name;     /* one word or two, as in "graph import" */
  const char *operands; /* as in "DIR RUN FILE..." */
  const char *summary;
  /* False with no error set is a failed check that was already reported.  */
  bool (*run) (FlmInvocation *call, GError **error);
};

/* COMMANDS ends in NULL.  Returns the exit status.  */
int flm_command_main (const char *program, const char *summary, const FlmCommand *const *commands,
                      char **arguments);

/* Parses OPTIONS, which may be NULL, and requires from LEAST to MOST operands.
   Declare every option that takes a value as G_OPTION_ARG_FILENAME, which
   keeps its bytes whatever the locale.  */
bool flm_command_parse (FlmInvocation *call, const GOptionEntry *options, uint32_t least,
                        uint32_t most, GError **error);

/* Reads TEXT, the value of OPTION, as a whole number from LEAST to MOST.  If
   TEXT is NULL, VALUE keeps its default.  */
bool flm_command_integer (const char *option, const char *text, uint64_t least, uint64_t most,
                          uint64_t *value, GError **error);
