/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study eval}  */

#include "base/machine.h"
#include "cli/study/commands.h"
#include "cli/values.h"
#include "run/gate.h"
#include "use/evaluate.h"

static const char *const row_names[] = { "document", "token", "total", NULL };

typedef struct
{
  char *by, *format, *documents, *field, *member, *threads;
} Options;

static void
clear_options (Options *options)
{
  g_free (options->by);
  g_free (options->format);
  g_free (options->documents);
  g_free (options->field);
  g_free (options->member);
  g_free (options->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

/** A file named like one of the study's own sources is read as they are, so
    that it gets the score that the study gives it.  */

static FlmTextFormat
usual_format (const FlmDeclaredCorpus *corpus, const FlmTextSource *source)
{
  g_autofree char *name = g_path_get_basename (source->member ? source->member : source->path);
  for (size_t i = 0; corpus->sources[i]; i++)
    {
      const FlmInput *input = corpus->sources[i];
      g_autofree char *own = g_path_get_basename (input->member ? input->member : input->path);
      if (strcmp (name, own) == 0)
        return corpus->layout.format;
    }
  g_autoptr (GPtrArray) files = flm_source_list (source->path, NULL);
  const bool records = g_regex_match_simple ("\\.(jsonl|ndjson)(\\.(gz|xz|zst|bz2|zip))?$",
                                             files && files->len ? files->pdata[0] : name,
                                             G_REGEX_CASELESS | G_REGEX_RAW, 0);
  return records ? FLM_TEXT_JSONL : FLM_TEXT_PLAIN;
}

static bool
read_document_rule (const char *text, FlmTextLayout *layout, GError **error)
{
  const char *value = strchr (text, '=');
  uint32_t rule = 0;
  uint64_t bytes = 0;
  if (g_str_has_prefix (text, "separator=") && value[1] && g_utf8_validate (value, -1, NULL))
    rule = FLM_DOCUMENTS_BY_SEPARATOR;
  else if (g_str_has_prefix (text, "bytes="))
    {
      rule = FLM_DOCUMENTS_BY_BYTES;
      if (!flm_command_integer ("--documents bytes", value + 1, 1, UINT32_MAX, &bytes, error))
        return false;
    }
  else if (!flm_command_choice ("--documents", text, flm_document_rule_names, &rule, NULL))
    return flm_fail (error, FLM_ERROR_USAGE,
                     "--documents must be file, blank_line, line, separator=MARKER or bytes=N");
  layout->documents = rule;
  layout->separator = value ? value + 1 : NULL;
  layout->block_bytes = (uint32_t)bytes;
  return true;
}

static FlmDocuments *
read_operand (const FlmDeclaredCorpus *corpus, const Options *options, const char *operand,
              GError **error)
{
  const FlmTextSource source = { strcmp (operand, "-") ? operand : "/dev/stdin", options->member };
  uint32_t format = options->field       ? FLM_TEXT_JSONL
                    : options->documents ? FLM_TEXT_PLAIN
                                         : usual_format (corpus, &source);
  FlmTextLayout layout = corpus->layout;
  if (!flm_command_choice ("--format", options->format, flm_text_format_names, &format, error)
      || (options->documents && !read_document_rule (options->documents, &layout, error)))
    return NULL;
  layout.format = format;
  layout.field = options->field ? options->field : layout.field;
  layout.literal = format == FLM_TEXT_PLAIN && (options->format || options->documents);
  return flm_source_read (&source, &layout, NULL, error);
}

static bool
evaluate (char *const *operands, const Options *options, FlmRowKind rows, uint32_t threads,
          GError **error)
{
  g_autoptr (FlmStudy) study = flm_study_open (operands[0], error);
  const FlmRun *named = study ? flm_command_run (study->declaration, operands[1], error) : NULL;
  g_autoptr (FlmFitted) fitted = named ? flm_selected_model (study, named, error) : NULL;
  if (!fitted)
    return false;
  g_autoptr (GPtrArray) sources
      = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_documents_free);
  for (char *const *operand = operands + 2; *operand; operand++)
    {
      FlmDocuments *documents
          = read_operand (&study->declaration->corpus, options, *operand, error);
      if (!documents)
        return false;
      g_ptr_array_add (sources, documents);
    }
  FlmTotals totals;
  if (!flm_evaluate (fitted, sources, rows, threads, stdout, &totals, error))
    return false;
  fflush (stdout);
  fprintf (stderr, "%s at update %u: %.6f bits per byte over %ju tokens and %ju bytes\n",
           named->name, fitted->learner->update, totals.bits_per_byte, (uintmax_t)totals.tokens,
           (uintmax_t)totals.bytes);
  return true;
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (Options) options = { 0 };
  const GOptionEntry entries[] = {
    { "by", 0, 0, G_OPTION_ARG_FILENAME, &options.by,
      "A row for each document (the default) or token, or the total", "document|token|total" },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &options.format,
      "The format of the files; by default their names decide", "text|jsonl|wikitext" },
    { "documents", 0, 0, G_OPTION_ARG_FILENAME, &options.documents,
      "What ends a document of plain text", "file|blank_line|line|separator=MARKER|bytes=N" },
    { "field", 0, 0, G_OPTION_ARG_FILENAME, &options.field, "The field of JSON Lines to score",
      "NAME" },
    { "member", 0, 0, G_OPTION_ARG_FILENAME, &options.member, "Read this member of an archive",
      "NAME" },
    { "threads", 0, 0, G_OPTION_ARG_FILENAME, &options.threads, "Use N threads", "N" },
    G_OPTION_ENTRY_NULL,
  };
  uint32_t rows = FLM_ROWS_BY_DOCUMENT;
  uint64_t threads = flm_machine_cores ();
  return flm_command_parse (call, entries, 3, UINT32_MAX, error)
         && flm_command_choice ("--by", options.by, row_names, &rows, error)
         && flm_command_integer ("--threads", options.threads, 1, FLM_MOST_THREADS, &threads, error)
         && evaluate (call->arguments, &options, rows, (uint32_t)threads, error);
}

const FlmCommand flm_eval_command
    = { "eval", "DIR RUN FILE...", "Score any text with a trained model, as CSV.", run };
