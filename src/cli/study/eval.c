/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study eval}

    Options that the run's architecture cannot honour, and an output that may not be replaced, are
    refused before any text is read.  */

#include "base/machine.h"
#include "base/output.h"
#include "cli/study/commands.h"
#include "cli/values.h"
#include "graph/selection.h"
#include "run/gate.h"
#include "use/evaluate.h"
#include "use/states.h"

static const char *const row_names[] = { "document", "token", "total", NULL };

typedef struct
{
  char *by, *format, *documents, *field, *member, *threads, *context, *states, *device;
  char **lesion;
  gboolean force;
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
  g_free (options->context);
  g_free (options->states);
  g_free (options->device);
  g_strfreev (options->lesion);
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
check_architecture (const FlmRun *named, const Options *options, GError **error)
{
  const FlmTraits traits = flm_traits (&named->spec);
  if (!traits.reads_graph && (options->lesion || options->states))
    return flm_fail (error, FLM_ERROR_USAGE, "%s needs a model of a graph, and %s has no neurons",
                     options->lesion ? "--lesion" : "--states", named->name);
  return traits.is_network || !options->context
         || flm_fail (error, FLM_ERROR_USAGE,
                      "--context needs a network; the context of the n-gram %s is declared",
                      named->name);
}

static bool
select_lesion (FlmFitted *fitted, const Options *options, FlmNeuronSet *lesion, GError **error)
{
  if (!options->lesion
      || flm_graph_select (fitted->graph, (FlmNames)options->lesion, &fitted->arena, lesion, error))
    return true;
  g_prefix_error (error, "--lesion ");
  return false;
}

static bool
check_states_file (const Options *options, char *const *inputs, GError **error)
{
  const FlmOutputGuard guard
      = { "eval --states", flm_states_is_own, .inputs = (FlmNames)inputs, .force = options->force };
  if (options->states && options->context)
    return flm_fail (error, FLM_ERROR_USAGE,
                     "--states cannot go with --context, under which no state is carried");
  return !options->states || flm_output_check (&guard, options->states, error);
}

static void
print_summary (const FlmFitted *fitted, FlmIntervention intervention, FlmTotals totals)
{
  fflush (stdout);
  fprintf (stderr, "%s at update %u", fitted->run->name, fitted->learner->update);
  if (intervention.lesion.count > 0)
    fprintf (stderr, ", with %zu of %u neurons silenced", intervention.lesion.count,
             fitted->graph->neurons);
  if (intervention.context > 0)
    fprintf (stderr, ", in a context of %u", intervention.context);
  fprintf (stderr, ": %.6f bits per byte over %ju tokens and %ju bytes\n", totals.bits_per_byte,
           (uintmax_t)totals.tokens, (uintmax_t)totals.bytes);
}

static bool
evaluate (char *const *operands, const Options *options, FlmEvaluation request, GError **error)
{
  g_autoptr (FlmStudy) study = flm_study_open (operands[0], error);
  const FlmRun *named = study ? flm_command_run (study->declaration, operands[1], error) : NULL;
  if (!named || !check_architecture (named, options, error))
    return false;
  g_autoptr (FlmFitted) fitted = flm_selected_model (study, named, error);
  if (!fitted || !select_lesion (fitted, options, &request.intervention.lesion, error))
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
  if (!flm_evaluate (fitted, sources, &request, stdout, &totals, error))
    return false;
  print_summary (fitted, request.intervention, totals);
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
    { "lesion", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.lesion,
      "Silence such neurons, chosen as by graph import --where", "COLUMN=VALUE" },
    { "context", 0, 0, G_OPTION_ARG_FILENAME, &options.context,
      "Predict each token from the N before it alone", "N" },
    { "states", 0, 0, G_OPTION_ARG_FILENAME, &options.states,
      "Write every neuron's states after every token", "OUT.npz" },
    FLM_OPTION_FORCE (&options.force),
    { "threads", 0, 0, G_OPTION_ARG_FILENAME, &options.threads, "Use N threads", "N" },
    flm_device_option (&options.device),
    G_OPTION_ENTRY_NULL,
  };
  uint32_t rows = FLM_ROWS_BY_DOCUMENT;
  uint64_t threads = flm_machine_cores (), context = 0;
  if (!flm_command_parse (call, entries, 3, UINT32_MAX, error)
      || !flm_command_choice ("--by", options.by, row_names, &rows, error)
      || !flm_command_integer ("--threads", options.threads, 1, FLM_MOST_THREADS, &threads, error)
      || !flm_command_integer ("--context", options.context, 1, FLM_MOST_CONTEXT, &context, error)
      || !flm_command_device (&options.device, error)
      || !check_states_file (&options, call->arguments + 2, error))
    return false;
  g_autoptr (FlmProgress) progress = flm_progress_new (stderr);
  const FlmEvaluation request
      = { rows,           (uint32_t)threads, { .context = (uint32_t)context },
          options.states, options.device,    progress };
  return evaluate (call->arguments, &options, request, error);
}

const FlmCommand flm_eval_command
    = { "eval", "DIR RUN FILE...", "Score any text with a trained model, as CSV.", run };
