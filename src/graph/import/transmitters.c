/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Spellings of transmitters

    A cell is folded and looked up the first time that it is met, and after that found as it is
    written.  */

#include "graph/import/transmitters.h"

enum
{
  MOST_SPELLINGS = 10000
};

static const struct
{
  const char *name;
  int8_t sign;
  const char *spellings;
} usual[] = {
  [FLM_TRANSMITTER_UNNAMED] = { "", 0, "na n/a #n/a nan <na> null" },
  [FLM_TRANSMITTER_UNCLEAR] = { "unclear", 0, "unknown unk uncertain none" },
  { "acetylcholine", 1, "ach acetylcholin cholinergic" },
  { "gaba", -1, "gabaergic" },
  { "glutamate", -1, "glut glu glutamatergic" },
  { "dopamine", 0, "da dopaminergic" },
  { "serotonin", 0, "ser 5ht serotonergic" },
  { "octopamine", 0, "oct oa octopaminergic" },
  { "histamine", 0, "his hist ha histaminergic" },
  { "tyramine", 0, "tyr ta" },
  [FLM_TRANSMITTER_EXCITATORY] = { "excitatory", 1, "exc" },
  [FLM_TRANSMITTER_INHIBITORY] = { "inhibitory", -1, "inh" },
};

FlmTransmitter *
flm_transmitter (const FlmTransmitters *set, uint16_t number)
{
  return &g_array_index (set->all, FlmTransmitter, number);
}

/* A column of signs names them -1, 0 and 1.  */
static char *
canonical_name (const char *text)
{
  int64_t sign = 0;
  if (flm_cell_whole (text, &sign) == FLM_WHOLE_EXACT && sign >= -1 && sign <= 1)
    return g_strdup (sign > 0 ? "excitatory" : sign < 0 ? "inhibitory" : "unclear");
  g_autoptr (GString) word = g_string_new (NULL);
  flm_cell_keyword (word, text);
  for (size_t i = 0; i < G_N_ELEMENTS (usual); i++)
    if (flm_cell_find_word (usual[i].spellings, word->str) >= 0)
      return g_strdup (usual[i].name);
  return g_utf8_make_valid (word->str, -1);
}

static uint16_t
intern (FlmTransmitters *set, const char *name)
{
  void *number = NULL;
  if (!g_hash_table_lookup_extended (set->numbers, name, NULL, &number))
    {
      const FlmTransmitter added = { .name = g_strdup (name), .sign = set->unknown_sign };
      number = GUINT_TO_POINTER (set->all->len);
      g_array_append_val (set->all, added);
      g_hash_table_insert (set->numbers, added.name, number);
    }
  return (uint16_t)GPOINTER_TO_UINT (number);
}

static bool
give_sign (FlmTransmitters *set, const char *rule, GError **error)
{
  const char *equals = strrchr (rule, '=');
  gint64 sign = 0;
  if (!equals || !g_ascii_string_to_signed (equals + 1, 10, -1, 1, &sign, NULL))
    return flm_fail (error, FLM_ERROR_USAGE,
                     "--sign takes TRANSMITTER=+1, -1 or 0, as in histamine=-1, not '%s'", rule);
  g_autofree char *text = g_strndup (rule, (size_t)(equals - rule));
  g_autofree char *name = canonical_name (text);
  if (flm_cell_same_name (text, "unknown"))
    {
      set->unknown_given = true;
      set->unknown_sign = (int8_t)sign;
      return true;
    }
  const uint16_t number = intern (set, name);
  FlmTransmitter *given = flm_transmitter (set, number);
  given->sign = (int8_t)sign;
  given->known = true;
  given->awaited = number > FLM_TRANSMITTER_UNCLEAR && number != FLM_TRANSMITTER_EXCITATORY
                   && number != FLM_TRANSMITTER_INHIBITORY;
  return true;
}

bool
flm_transmitters_start (FlmTransmitters *set, char *const *sign_of, GError **error)
{
  *set = (FlmTransmitters){
    .all = g_array_new (FALSE, FALSE, sizeof (FlmTransmitter)),
    .numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .spellings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  for (size_t i = 0; i < G_N_ELEMENTS (usual); i++)
    {
      FlmTransmitter *transmitter = flm_transmitter (set, intern (set, usual[i].name));
      transmitter->sign = usual[i].sign;
      transmitter->known = i > FLM_TRANSMITTER_UNCLEAR;
    }
  for (; sign_of && *sign_of; sign_of++)
    if (!give_sign (set, *sign_of, error))
      return false;
  for (uint16_t i = FLM_TRANSMITTER_UNNAMED; i <= (uint16_t)FLM_TRANSMITTER_UNCLEAR; i++)
    if (!flm_transmitter (set, i)->known)
      flm_transmitter (set, i)->sign = set->unknown_sign;
  return true;
}

void
flm_transmitters_clear (FlmTransmitters *set)
{
  g_array_unref (set->all);
  g_hash_table_unref (set->numbers);
  g_hash_table_unref (set->spellings);
}

/** An unknown word has the sign 0 and costs its neuron every edge.  That is wrong for a misspelt
    @samp{acetylcholine} and doubtful for @samp{ACh, sNPF}, so a word that resembles one with a sign
    is left to the user.  */

static bool
resembles_signed (const char *name)
{
  return g_regex_match_simple ("(?<!t)ach|acet|(?<!cate)chol(?!ecy)|gaba|glu|aminobut|excit|inhib",
                               name, 0, 0);
}

bool
flm_transmitters_read (FlmTransmitters *set, const char *cell, uint16_t *number, GError **error)
{
  void *found = NULL;
  if (g_hash_table_lookup_extended (set->spellings, cell, NULL, &found))
    {
      *number = (uint16_t)GPOINTER_TO_UINT (found);
      return true;
    }
  if (g_hash_table_size (set->spellings) == MOST_SPELLINGS)
    return flm_fail (error, FLM_ERROR_INPUT, "more transmitters than the limit of %d",
                     MOST_SPELLINGS);
  g_autofree char *name = canonical_name (cell);
  if (!g_hash_table_contains (set->numbers, name) && resembles_signed (name))
    {
      g_autofree char *rule = g_strconcat (cell, "=+1", NULL), *quoted = g_shell_quote (rule);
      return flm_fail (
          error, FLM_ERROR_INPUT,
          "the sign of the transmitter '%.60s' is in doubt; give it with --sign %s, or -1 or 0",
          cell, quoted);
    }
  *number = intern (set, name);
  flm_transmitter (set, *number)->awaited = false;
  g_hash_table_insert (set->spellings, g_strdup (cell), GUINT_TO_POINTER (*number));
  return true;
}

bool
flm_transmitters_check_used (const FlmTransmitters *set, GError **error)
{
  for (uint32_t i = 0; i < set->all->len; i++)
    if (flm_transmitter (set, (uint16_t)i)->awaited)
      return flm_fail (error, FLM_ERROR_INPUT, "--sign: no row names the transmitter '%s'",
                       flm_transmitter (set, (uint16_t)i)->name);
  return true;
}
