/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study graph import}

    It turns its options into the rules of an import, and prints the summary of the card.  */

#include "base/output.h"
#include "base/quote.h"
#include "cli/study/commands.h"
#include "cli/values.h"
#include "graph/card.h"
#include "graph/import/import.h"
#include "graph/import/summary.h"

#include <stdio.h>

enum
{
  MOST_TABLES = 100
};

typedef struct
{
  char *output, *member, *matrix, *ids, *least, *top, *pools, *signs, *inhibitory, *seed;
  char *columns[FLM_COLUMN_ROLES];
  char **neurons, **neurons_member, **where, **where_edge, **sign;
  gboolean unweighted, names, header, no_header, undirected, directed, force;
} Options;

static void
clear_options (Options *given)
{
  char *const values[]
      = { given->output, given->member, given->matrix, given->ids,  given->least,
          given->top,    given->pools,  given->signs,  given->seed, given->inhibitory };
  char **const lists[]
      = { given->neurons, given->neurons_member, given->where, given->where_edge, given->sign };
  for (size_t i = 0; i < G_N_ELEMENTS (values); i++)
    g_free (values[i]);
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    g_strfreev (lists[i]);
  for (size_t i = 0; i < FLM_COLUMN_ROLES; i++)
    g_free (given->columns[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

static bool
parse_options (FlmInvocation *call, Options *given, GError **error)
{
  const GOptionArg one = G_OPTION_ARG_FILENAME, many = G_OPTION_ARG_FILENAME_ARRAY;
  char **column = given->columns;
  const GOptionEntry options[] = {
    { "output", 'o', 0, one, &given->output, "Write the graph here, and its card beside it",
      "OUT.npz" },
    { "neurons", 0, 0, many, &given->neurons, "Join this table of neurons by id", "FILE" },
    { "where", 0, 0, many, &given->where, "Keep such neurons; != drops them", "COLUMN=VALUE" },
    { "ids", 0, 0, one, &given->ids, "Keep only the neurons in this list", "FILE" },
    { "top", 0, 0, one, &given->top, "Keep the N neurons with most contacts", "N" },
    { "pools", 0, 0, one, &given->pools, "Read the neurons out in P pools (128)", "P" },
    { "where-edge", 0, 0, many, &given->where_edge, "Keep such edge rows; != drops them",
      "COLUMN=VALUE" },
    { "min-contacts", 0, 0, one, &given->least, "Drop pairs with fewer contacts in all", "N" },
    { "signs", 0, 0, one, &given->signs, "transmitters (the default), excitatory or random",
      "RULE" },
    { "sign", 0, 0, many, &given->sign, "Give a transmitter the sign +1, -1 or 0", "NAME=SIGN" },
    { "inhibitory", 0, 0, one, &given->inhibitory, "The share of random signs that are -1",
      "PERCENT" },
    { "seed", 0, 0, one, &given->seed, "Seed the random signs", "S" },
    { "matrix", 0, 0, one, &given->matrix, "Read a matrix: rows-presynaptic or rows-postsynaptic",
      "ORIENTATION" },
    { "unweighted", 0, 0, G_OPTION_ARG_NONE, &given->unweighted, "Count each row as one contact",
      NULL },
    { "undirected", 0, 0, G_OPTION_ARG_NONE, &given->undirected, "Take every row both ways", NULL },
    { "directed", 0, 0, G_OPTION_ARG_NONE, &given->directed,
      "Take every row one way, even an electrical one", NULL },
    { "header", 0, 0, G_OPTION_ARG_NONE, &given->header, "The first row of EDGES is a header",
      NULL },
    { "no-header", 0, 0, G_OPTION_ARG_NONE, &given->no_header, "It is data", NULL },
    { "names", 0, 0, G_OPTION_ARG_NONE, &given->names, "Take ids as names, exactly as written",
      NULL },
    { "member", 0, 0, one, &given->member, "Read this file in the archive EDGES", "NAME" },
    { "neurons-member", 0, 0, many, &given->neurons_member, "The same for each --neurons in turn",
      "NAME" },
    { "pre-column", 0, 0, one, column + FLM_COLUMN_PRE,
      "The column of sources, by name or by number from 1", "NAME" },
    { "post-column", 0, 0, one, column + FLM_COLUMN_POST, "The column of targets", "NAME" },
    { "count-column", 0, 0, one, column + FLM_COLUMN_COUNT, "The column of contact counts",
      "NAME" },
    { "kind-column", 0, 0, one, column + FLM_COLUMN_KIND,
      "The column that says chemical or electrical", "NAME" },
    { "id-column", 0, 0, one, column + FLM_COLUMN_ID, "The column of neurons' ids", "NAME" },
    { "type-column", 0, 0, one, column + FLM_COLUMN_TYPE, "The column of cell types", "NAME" },
    { "transmitter-column", 0, 0, one, column + FLM_COLUMN_TRANSMITTER,
      "The column of transmitters", "NAME" },
    FLM_OPTION_FORCE (&given->force),
    G_OPTION_ENTRY_NULL,
  };
  return flm_command_parse (call, options, 1, 1, error);
}

static uint32_t
length (char **list)
{
  return list ? g_strv_length (list) : 0;
}

static bool
check_combination (const Options *given, FlmSignRule signs, GError **error)
{
  const bool random = signs == FLM_SIGNS_RANDOM;
  const struct
  {
    bool wrong;
    const char *message;
  } rules[] = {
    { !given->output, "-o OUT.npz is required" },
    { given->matrix && given->unweighted, "--unweighted is for edge lists, not for a matrix" },
    { given->header && given->no_header, "--header and --no-header exclude each other" },
    { given->directed && given->undirected, "--directed and --undirected exclude each other" },
    { random && !(given->seed && given->inhibitory),
      "--signs random needs --inhibitory and --seed" },
    { !random && (given->seed || given->inhibitory),
      "--inhibitory and --seed need --signs random" },
    { signs != FLM_SIGNS_TRANSMITTERS && given->sign, "--sign needs --signs transmitters" },
    { length (given->neurons) > MOST_TABLES, "--neurons can be given at most 100 times" },
    { length (given->neurons_member) > length (given->neurons),
      "each --neurons-member needs its --neurons" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (rules); i++)
    if (rules[i].wrong)
      return flm_fail (error, FLM_ERROR_USAGE, "%s", rules[i].message);
  return true;
}

static bool
read_rules (const Options *given, FlmImport *import, GError **error)
{
  uint64_t top = 0, pools = 0, inhibitory = 0, seed = 0;
  uint32_t signs = FLM_SIGNS_TRANSMITTERS, orientation = 0;
  char *end = NULL;
  const double least = given->least ? g_ascii_strtod (given->least, &end) : 0;
  if (given->least && (*end || end == given->least || !(least >= 0 && least <= UINT32_MAX)))
    return flm_fail (error, FLM_ERROR_USAGE, "--min-contacts takes a number from 0 to %u, not '%s'",
                     UINT32_MAX, given->least);
  if (!flm_command_integer ("--top", given->top, 1, FLM_MAX_NEURONS, &top, error)
      || !flm_command_integer ("--pools", given->pools, 1, FLM_MAX_NEURONS, &pools, error)
      || !flm_command_integer ("--inhibitory", given->inhibitory, 0, 100, &inhibitory, error)
      || !flm_command_integer ("--seed", given->seed, 0, INT64_MAX, &seed, error)
      || !flm_command_choice ("--signs", given->signs, flm_sign_rule_names, &signs, error)
      || !flm_command_choice ("--matrix", given->matrix,
                              flm_edge_layout_names + FLM_EDGES_ROWS_PRESYNAPTIC, &orientation,
                              error))
    return false;
  *import = (FlmImport){
    .layout = given->matrix       ? FLM_EDGES_ROWS_PRESYNAPTIC + orientation
              : given->unweighted ? FLM_EDGES_UNWEIGHTED
                                  : FLM_EDGES_LIST,
    .header = given->header      ? FLM_HEADER_PRESENT
              : given->no_header ? FLM_HEADER_ABSENT
                                 : FLM_HEADER_INFERRED,
    .direction = given->undirected ? FLM_DIRECTION_BOTH
                 : given->directed ? FLM_DIRECTION_ONE
                                   : FLM_DIRECTION_BY_KIND,
    .names = given->names,
    .where = given->where,
    .where_edge = given->where_edge,
    .id_list = given->ids,
    .least_contacts = least,
    .top = (uint32_t)top,
    .pools = (uint32_t)pools,
    .signs = signs,
    .sign_of = given->sign,
    .inhibitory_percent = (uint32_t)inhibitory,
    .seed = seed,
  };
  memcpy (import->columns, given->columns, sizeof import->columns);
  return check_combination (given, signs, error);
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (Options) given = { 0 };
  FlmImport import;
  if (!parse_options (call, &given, error) || !read_rules (&given, &import, error))
    return false;
  FlmTableSource tables[MOST_TABLES];
  const char *inputs[MOST_TABLES + 3] = { call->arguments[0] };
  import.edges = (FlmTableSource){ call->arguments[0], given.member };
  import.neuron_tables = tables;
  import.neuron_table_count = length (given.neurons);
  for (uint32_t i = 0; i < import.neuron_table_count; i++)
    {
      const bool packed = i < length (given.neurons_member);
      tables[i] = (FlmTableSource){ given.neurons[i], packed ? given.neurons_member[i] : NULL };
      inputs[1 + i] = given.neurons[i];
    }
  inputs[1 + import.neuron_table_count] = given.ids;
  if (!flm_card_check_destination (FLM_CARD_IMPORT, given.output, inputs, given.force, error))
    return false;
  g_autoptr (json_t) card = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_import (&import, &card, error);
  if (!graph || !flm_card_write_with_graph (graph, card, given.output, error))
    return false;
  g_autofree char *summary = flm_import_summary (card);
  g_autofree char *text
      = g_strdup_printf ("%sWrote %s and its card: %u neurons, %u edges, %u pools.\n", summary,
                         given.output, graph->neurons, graph->edges, graph->pools);
  g_autofree char *shown = flm_quote_terminal (text, strlen (text));
  fputs (shown, stdout);
  return true;
}

const FlmCommand flm_graph_import_command = {
  .name = "graph import",
  .operands = "EDGES -o OUT.npz",
  .summary = "Make a graph from a connectome's tables.",
  .run = run,
};
