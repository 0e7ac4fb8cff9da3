/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Dispatch, help and exit status

    The first words of the command line choose a command from the program's table, and GLib parses the
    rest.  As the GNU standards ask, @option{--help} and @option{--version} are answered on standard
    output as soon as they are seen, after a command too, and nothing else is then done.  */

#include "cli/command.h"

#include "base/libraries.h"
#include "base/quote.h"
#include "base/stop.h"
#include "base/yaml.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

enum
{
  STATUS_USAGE = 2
};

static void
print_version (const char *program)
{
  printf ("%.*s (" PACKAGE_NAME ") " PACKAGE_VERSION "\n"
          "Copyright (C) 2027 The FLM maintainers\n"
          "License GPLv3+: GNU GPL version 3 or later <https://gnu.org/licenses/gpl.html>\n"
          "This is free software: you are free to change and redistribute it.\n"
          "There is NO WARRANTY, to the extent permitted by law.\n",
          (int)strcspn (program, " "), program);
}

static void
print_end_of_help (void)
{
  printf ("\nThe exit status is 0 for success, 1 for a failure and 2 for wrong usage.\n\n"
          "Report bugs to the FLM maintainers, or to whoever packaged it for you.\n"
          "The manual is 'info flm'.\n");
}

/* What GLib passes to the callback of --help and --version.  */
typedef struct
{
  FlmInvocation *call;
  GOptionContext *context;
} Parse;

/* Fails, since only that ends the parsing.  */
static gboolean
answer (const char *option, G_GNUC_UNUSED const char *value, void *data, GError **error)
{
  const Parse *parse = data;
  parse->call->answered = true;
  if (strcmp (option, "--version") == 0)
    print_version (g_get_prgname ());
  else
    {
      g_autofree char *help = g_option_context_get_help (parse->context, TRUE, NULL);
      printf ("%s\n\nStandard options:\n"
              "  -h, --help    Show this text\n"
              "  --version     Show the version\n",
              g_strchomp (help));
      print_end_of_help ();
    }
  return flm_fail (error, FLM_ERROR_INTERRUPTED, "answered");
}

bool
flm_command_parse (FlmInvocation *call, const GOptionEntry *options, uint32_t least, uint32_t most,
                   GError **error)
{
  const FlmCommand *command = call->command;
  g_auto (GStrv) operands = NULL;
  const int unlisted = G_OPTION_FLAG_NO_ARG | G_OPTION_FLAG_HIDDEN;
  const GOptionEntry rest[] = {
    { "help", 'h', unlisted, G_OPTION_ARG_CALLBACK, answer, NULL, NULL },
    { "help-all", '?', unlisted, G_OPTION_ARG_CALLBACK, answer, NULL, NULL },
    { "version", 0, unlisted, G_OPTION_ARG_CALLBACK, answer, NULL, NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  Parse parse = { call, context };
  g_option_context_set_main_group (context, g_option_group_new (NULL, NULL, NULL, &parse, NULL));
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_summary (context, command->summary);
  g_option_context_add_main_entries (context, rest, NULL);
  if (options)
    g_option_context_add_main_entries (context, options, NULL);

  g_autoptr (GError) cause = NULL;
  if (!g_option_context_parse_strv (context, &call->arguments, &cause))
    return !call->answered && flm_fail (error, FLM_ERROR_USAGE, "%s", cause->message);
  g_strfreev (call->arguments);
  call->arguments = operands ? g_steal_pointer (&operands) : g_new0 (char *, 1);
  const uint32_t count = g_strv_length (call->arguments);
  if (count < least)
    return flm_fail (error, FLM_ERROR_USAGE, "missing operand; expected %s", command->operands);
  if (count > most)
    return flm_fail (error, FLM_ERROR_USAGE, "extra operand '%s'", call->arguments[most]);
  return flm_libraries_reserve (error);
}

bool
flm_command_integer (const char *option, const char *text, uint64_t least, uint64_t most,
                     uint64_t *value, GError **error)
{
  guint64 parsed = *value;
  if (text && !g_ascii_string_to_unsigned (text, 10, least, most, &parsed, NULL))
    return flm_fail (error, FLM_ERROR_USAGE, "%s takes a whole number from %ju to %ju, not '%s'",
                     option, (uintmax_t)least, (uintmax_t)most, text);
  *value = parsed;
  return true;
}

static void
print_help (const char *program, const char *summary, const FlmCommand *const *commands)
{
  printf ("Usage: %s COMMAND [OPTION]... [OPERAND]...\n%s\n\nCommands:\n", program, summary);
  for (; *commands; commands++)
    printf ("  %-16s%s\n", (*commands)->name, (*commands)->summary);
  printf ("\nOptions:\n"
          "  --help          Show this text; after a command, its operands and options.\n"
          "  --version       Show the version.\n");
  print_end_of_help ();
}

/* How many of WORDS spell NAME; 0 if they do not.  */
static size_t
words_matched (const char *name, char *const *words)
{
  g_auto (GStrv) parts = g_strsplit (name, " ", 0);
  size_t count = 0;
  for (; parts[count]; count++)
    if (g_strcmp0 (parts[count], words[count]) != 0)
      return 0;
  return count;
}

/* WORD may begin commands of two words, as "graph" does.  */
static bool
refuse_command (const FlmCommand *const *commands, const char *word, GError **error)
{
  g_autofree char *start = g_strconcat (word, " ", NULL);
  g_autoptr (GString) endings = g_string_new (NULL);
  for (; *commands; commands++)
    if (g_str_has_prefix ((*commands)->name, start))
      g_string_append_printf (endings, " %s", (*commands)->name + strlen (start));
  if (endings->len > 0)
    return flm_fail (error, FLM_ERROR_USAGE, "'%s' must be followed by one of:%s", word,
                     endings->str);
  return flm_fail (error, FLM_ERROR_USAGE, "unknown command '%s'", word);
}

static bool
dispatch (const char *program, const char *summary, const FlmCommand *const *commands, char **words,
          GError **error)
{
  if (!words[0])
    return flm_fail (error, FLM_ERROR_USAGE, "missing command");
  for (const FlmCommand *const *command = commands; *command; command++)
    {
      const size_t length = words_matched ((*command)->name, words);
      if (length == 0)
        continue;
      g_autofree char *full_name = g_strjoin (" ", program, (*command)->name, NULL);
      g_set_prgname (full_name);
      FlmInvocation call = { *command, g_strdupv (words + length - 1), false };
      const bool succeeded = (*command)->run (&call, error);
      g_strfreev (call.arguments);
      return succeeded || call.answered;
    }
  char **word = words;
  while (*word && !g_strv_contains (FLM_WORDS ("--version", "--help", "-h", "--"), *word))
    word++;
  if (!*word || strcmp (*word, "--") == 0)
    return refuse_command (commands, words[0], error);
  if (strcmp (*word, "--version") == 0)
    print_version (program);
  else
    print_help (program, summary, commands);
  return true;
}

/** The user's locale is never consulted, so that it can change no number and
    no order.  Text is UTF-8 throughout.  A write past a file size limit must
    fail like one to a full disk, not kill the process.  */

int
flm_command_main (const char *program, const char *summary, const FlmCommand *const *commands,
                  char **arguments)
{
  setlocale (LC_CTYPE, "C.UTF-8");
  signal (SIGXFSZ, SIG_IGN);
  flm_libraries_start ();
  flm_stop_catch_signals (NULL);

  g_autoptr (GError) error = NULL;
  bool succeeded = dispatch (program, summary, commands, arguments + 1, &error);
  if ((fflush (stdout) != 0 || ferror (stdout)) && !error)
    succeeded = flm_fail_errno (&error, "standard output", "write");
  if (error)
    {
      g_autofree char *message = flm_quote_terminal (error->message, strlen (error->message));
      fprintf (stderr, "%s: %s\n", program, message);
    }
  if (!g_error_matches (error, FLM_ERROR, FLM_ERROR_USAGE))
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
  fprintf (stderr, "Try '%s --help'.\n", g_get_prgname () ?: program);
  return STATUS_USAGE;
}
