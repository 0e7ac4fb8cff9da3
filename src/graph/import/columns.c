/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The usual names

    Neuron tables often hold several annotations of one kind, and the earliest name in a list is
    preferred.  In an edge list, two candidates for the source, target or count are refused, unless
    one stands after the bar: those are last resorts.  In a name, @samp{#} stands for a release's
    number.  */

#include "graph/import/columns.h"

static const struct
{
  const char *name, *usual;
} role_table[FLM_COLUMN_ROLES] = {
  [FLM_COLUMN_PRE]
  = { "pre",
      "prerootid preptrootid bodyidpre bodypre pre preid prebodyid preskid presynaptic source "
      "sourceid from | preroot# presynapticid preneuron precell sourceneuron fromnodeid src" },
  [FLM_COLUMN_POST]
  = { "post", "postrootid postptrootid bodyidpost bodypost post postid postbodyid "
              "postskid postsynaptic target targetid to | postroot# postsynapticid "
              "postneuron postcell targetneuron tonodeid dst" },
  [FLM_COLUMN_COUNT] = { "count", "syncount weight count contacts synapses nsyn synapsecount | "
                                  "nsynapses numsynapses n freq 0" },
  [FLM_COLUMN_TRANSMITTER]
  = { "transmitter", "transmitter neurotransmitter nttype consensusnt predictednt topnt nt "
                     "predictednttype neurotransmitterpredicted sign verifiednttype "
                     "neurotransmitterverified" },
  [FLM_COLUMN_KIND] = { "kind", "synapsetype connectiontype edgetype kind type" },
  [FLM_COLUMN_REGION] = { "region", "roi neuropil region" },
  [FLM_COLUMN_ID] = { "id", "rootid ptrootid bodyid body skid skeletonid neuronid id root# banc#id "
                            "neuron cell name" },
  [FLM_COLUMN_TYPE] = { "type", "celltype primarytype primarycelltype type" },
};

const char *
flm_column_role_name (FlmColumnRole role)
{
  return role_table[role].name;
}

#define NO_RANK UINT32_MAX

/* Lower is better.  A header may begin with the mark of a comment.  */
static uint32_t
rank_usual (const char *name, FlmColumnRole role)
{
  g_autoptr (GString) word = g_string_new (NULL);
  flm_cell_keyword (word, name + (*name == '#'));
  const size_t start = strcspn (word->str, "0123456789");
  const size_t digits = strspn (word->str + start, "0123456789");
  if (start > 0 && digits > 0)
    g_string_insert_c (g_string_erase (word, (gssize)start, (gssize)digits), (gssize)start, '#');
  return strcmp (word->str, "|") != 0
             ? (uint32_t)flm_cell_find_word (role_table[role].usual, word->str)
             : NO_RANK;
}

static uint32_t
find_usual (FlmTableRow header, FlmColumnRole role)
{
  uint32_t column = FLM_NO_COLUMN;
  for (uint32_t i = 0, best = NO_RANK; i < MIN (header.count, (uint32_t)FLM_MOST_COLUMNS); i++)
    {
      const uint32_t rank = rank_usual (header.cells[i], role);
      if (rank < best)
        column = i;
      best = MIN (best, rank);
    }
  return column;
}

/** A number is a place.  But there is no place 0, so whoever gives it means the names that pandas
    makes, and then all numbers are names first.  */

static bool
numbers_are_names (const FlmImport *import)
{
  for (FlmColumnRole role = 0; role < FLM_COLUMN_ROLES; role++)
    if (!g_strcmp0 (import->columns[role], "0"))
      return true;
  return false;
}

static uint32_t
read_place (const char *given)
{
  guint64 number = 0;
  return g_ascii_string_to_unsigned (given, 10, 1, FLM_MOST_COLUMNS, &number, NULL)
             ? (uint32_t)number - 1
             : FLM_NO_COLUMN;
}

bool
flm_column_is_named (FlmTableRow row, FlmColumnRole role, const FlmImport *import)
{
  const char *given = import ? import->columns[role] : NULL;
  row.count = MIN (row.count, (uint32_t)FLM_MOST_COLUMNS);
  return find_usual (row, role) != FLM_NO_COLUMN
         || (given && *given && (read_place (given) == FLM_NO_COLUMN || numbers_are_names (import))
             && flm_row_find (row, given) != FLM_NO_COLUMN);
}

uint32_t
flm_column_given (FlmTableRow header, FlmColumnRole role, const FlmImport *import)
{
  const char *given = import->columns[role];
  if (!given)
    return FLM_NO_COLUMN;
  const uint32_t place = read_place (given), named = flm_row_find (header, given);
  return place < header.count && (named == FLM_NO_COLUMN || !numbers_are_names (import)) ? place
                                                                                         : named;
}

static bool
is_rival (FlmTableRow header, FlmColumnRole role, uint32_t column, uint32_t other)
{
  const uint32_t rank = rank_usual (header.cells[other], role);
  return rank == rank_usual (header.cells[column], role)
         || (role <= FLM_COLUMN_COUNT && rank < strcspn (role_table[role].usual, "|"));
}

bool
flm_column_choose (FlmTableRow header, FlmColumnRole role, const FlmImport *import,
                   uint32_t *column, GError **error)
{
  const char *given = import->columns[role], *name = role_table[role].name;
  if (header.count > FLM_MOST_COLUMNS)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "more columns than the limit of %d, which only a matrix may pass",
                     FLM_MOST_COLUMNS);
  *column = flm_column_given (header, role, import);
  const bool usual = *column == FLM_NO_COLUMN && (!given || role == FLM_COLUMN_ID);
  if (usual)
    *column = find_usual (header, role);
  else if (*column == read_place (given))
    return true;
  for (uint32_t i = 0; *column != FLM_NO_COLUMN && i < header.count; i++)
    if (i != *column
        && (usual ? is_rival (header, role, *column, i)
                  : !strcmp (header.cells[i], header.cells[*column])))
      return flm_fail (
          error, FLM_ERROR_INPUT,
          "both '%.60s' and '%.60s' could be the %s column; choose with --%s-column %u "
          "or --%s-column %u",
          header.cells[*column], header.cells[i], name, name, *column + 1, name, i + 1);
  return true;
}

bool
flm_columns_choose (FlmTableRow header, const FlmColumnRole *roles, const FlmImport *import,
                    FlmColumns *columns, GError **error)
{
  memset (columns, 0xff, sizeof *columns);
  for (; *roles != FLM_COLUMN_ROLES; roles++)
    if (!flm_column_choose (header, *roles, import, &columns->at[*roles], error))
      return false;
  return true;
}

json_t *
flm_columns_record (const FlmColumns *columns, FlmTableRow header)
{
  json_t *names = json_object ();
  for (FlmColumnRole role = 0; role < FLM_COLUMN_ROLES; role++)
    if (columns->at[role] != FLM_NO_COLUMN)
      json_object_set_new (names, role_table[role].name,
                           flm_cell_json (header.cells[columns->at[role]]));
  return names;
}
