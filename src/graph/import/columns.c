/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The usual names

    Neuron tables often hold several annotations of one kind, and the earliest name in a list is
    preferred.  An edge list with two candidates for one of its three columns is refused.  */

#include "graph/import/columns.h"

#include "graph/cell.h"

static const struct
{
  const char *name, *usual;
} role_table[FLM_COLUMN_ROLES] = {
  [FLM_COLUMN_PRE] = { "pre", "prerootid preptrootid bodyidpre bodypre pre preid prebodyid preskid "
                              "presynaptic source sourceid from" },
  [FLM_COLUMN_POST]
  = { "post", "postrootid postptrootid bodyidpost bodypost post postid postbodyid "
              "postskid postsynaptic target targetid to" },
  [FLM_COLUMN_COUNT] = { "count", "syncount weight count contacts synapses nsyn synapsecount" },
  [FLM_COLUMN_TRANSMITTER]
  = { "transmitter", "transmitter neurotransmitter nttype consensusnt predictednt topnt nt sign" },
  [FLM_COLUMN_KIND] = { "kind", "synapsetype connectiontype edgetype kind type" },
  [FLM_COLUMN_ID]
  = { "id", "rootid ptrootid bodyid body skid skeletonid neuronid id neuron cell name" },
  [FLM_COLUMN_TYPE] = { "type", "celltype primarytype type" },
};

const char *
flm_column_role_name (FlmColumnRole role)
{
  return role_table[role].name;
}

/* Lower is better, and -1 is no match.  */
static int
rank_name (const char *name, FlmColumnRole role, const char *given)
{
  g_autoptr (GString) word = g_string_new (NULL);
  g_autoptr (GString) wanted = g_string_new (NULL);
  if (given && !strcmp (name, given))
    return 0;
  flm_cell_keyword (word, name);
  if (given)
    return !strcmp (word->str, flm_cell_keyword (wanted, given)) ? 1 : -1;
  return flm_cell_find_word (role_table[role].usual, word->str);
}

uint32_t
flm_column_find (FlmTableRow header, FlmColumnRole role, const char *given)
{
  uint32_t column = FLM_NO_COLUMN;
  for (uint32_t i = 0, best = UINT32_MAX; i < MIN (header.count, (uint32_t)FLM_MOST_COLUMNS); i++)
    {
      const uint32_t rank = (uint32_t)rank_name (header.cells[i], role, given);
      if (rank < best)
        {
          best = rank;
          column = i;
        }
    }
  return column;
}

static bool
check_sole (const FlmTable *table, FlmTableRow header, FlmColumnRole role, const char *given,
            uint32_t column, GError **error)
{
  const int own = rank_name (header.cells[column], role, given);
  for (uint32_t i = 0; i < header.count; i++)
    {
      const int rank = i == column ? -1 : rank_name (header.cells[i], role, given);
      if (rank == own)
        return flm_table_fail (table, error, "two columns are called '%.60s'", header.cells[i]);
      if (rank >= 0 && !given && role <= FLM_COLUMN_COUNT)
        return flm_table_fail (table, error,
                               "both '%.60s' and '%.60s' could be the %s column; choose with "
                               "--%s-column",
                               header.cells[column], header.cells[i], role_table[role].name,
                               role_table[role].name);
    }
  return true;
}

bool
flm_columns_assign (const FlmTable *table, FlmTableRow header, const FlmColumnRole *roles,
                    const FlmImport *import, FlmColumns *columns, json_t *record, GError **error)
{
  if (header.count > FLM_MOST_COLUMNS)
    return flm_table_fail (table, error, "more columns than the limit of %d", FLM_MOST_COLUMNS);
  json_t *names = json_object ();
  json_object_set_new (record, "columns", names);
  memset (columns, 0xff, sizeof *columns);
  for (; *roles != FLM_COLUMN_ROLES; roles++)
    {
      const char *given = import->columns[*roles];
      uint32_t column = flm_column_find (header, *roles, given);
      if (column == FLM_NO_COLUMN && *roles == FLM_COLUMN_ID)
        column = flm_column_find (header, *roles, given = NULL);
      if (column == FLM_NO_COLUMN)
        continue;
      if (!check_sole (table, header, *roles, given, column, error))
        return false;
      columns->at[*roles] = column;
      json_object_set_new (names, role_table[*roles].name, flm_cell_json (header.cells[column]));
    }
  return true;
}
