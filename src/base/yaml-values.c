/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From nodes to values

    Each function reads one kind of value from a node's text, or refuses it with the node's line and its
    path of keys.  A word that is not known is answered with the nearest that is.  */

#include "base/yaml.h"

#include <math.h>

enum
{
  QUOTED_CHARACTERS = 60, /* of a wrong value in its message */
  LISTED_WORDS = 20,      /* of the right ones */
  NEAR_EDITS = 2          /* from a misspelt word to the one proposed */
};

void
flm_yaml_refuse (FlmYaml *yaml, const FlmNode *node, const char *format, ...)
{
  if (yaml->error)
    return;
  const uint32_t line = node->line;
  g_autoptr (GString) message = g_string_new (NULL);
  for (const FlmNode *above = node; above; above = above->parent)
    if (above->key)
      g_string_prepend (g_string_prepend (message, message->len ? "." : ": "), above->key);
  va_list arguments;
  va_start (arguments, format);
  g_string_append_vprintf (message, format, arguments);
  va_end (arguments);
  g_set_error (&yaml->error, FLM_ERROR, FLM_ERROR_INPUT, "%s:%u: %s", yaml->source, line,
               message->str);
}

static char
fold (char letter)
{
  return (char)(letter == '-' || letter == ' ' ? '_' : g_ascii_tolower (letter));
}

static bool
same_word (const char *first, const char *second)
{
  for (; *first && fold (*first) == fold (*second); first++)
    second++;
  return *first == *second;
}

/* Whether at most EDITS insertions, removals and changes lead from FIRST to SECOND.  */
static bool
is_near (const char *first, const char *second, uint32_t edits)
{
  for (; *first && fold (*first) == fold (*second); first++)
    second++;
  if (!*first || !*second)
    return strlen (first) + strlen (second) <= edits;
  return edits > 0
         && (is_near (first + 1, second, edits - 1) || is_near (first, second + 1, edits - 1)
             || is_near (first + 1, second + 1, edits - 1));
}

void
flm_yaml_refuse_unknown (FlmYaml *yaml, const FlmNode *node, const char *what, const char *name,
                         const char *const *known)
{
  for (uint32_t edits = 0; edits <= NEAR_EDITS; edits++)
    for (const char *const *word = known; *word && !yaml->error; word++)
      if (strlen (*word) > edits && is_near (name, *word, edits))
        flm_yaml_refuse (yaml, node, "unknown %s '%s'; did you mean '%s'?", what, name, *word);
  g_autoptr (GString) list = g_string_new (*known ? "; expected " : "");
  for (size_t i = 0; known[i] && i <= LISTED_WORDS; i++)
    g_string_append_printf (list, "%s%s", i == 0 ? "" : (known[i + 1] ? ", " : " or "),
                            i < LISTED_WORDS ? known[i] : "...");
  flm_yaml_refuse (yaml, node, "unknown %s '%s'%s", what, name, list->str);
}

static void
refuse_value (FlmYaml *yaml, const FlmNode *node, const char *expected)
{
  if (node->text && *node->text)
    {
      const glong length = g_utf8_strlen (node->text, -1);
      g_autofree char *start = g_utf8_substring (node->text, 0, MIN (length, QUOTED_CHARACTERS));
      flm_yaml_refuse (yaml, node, "expected %s, not '%s%s'", expected,
                       g_strdelimit (start, "\n\t", ' '), length > QUOTED_CHARACTERS ? "..." : "");
    }
  else
    flm_yaml_refuse (yaml, node, "expected %s, not %s", expected,
                     node->kind == FLM_NODE_SCALAR ? "a blank"
                     : node->kind == FLM_NODE_LIST ? "a list"
                                                   : "a map");
}

static const char *const *
find_word (const char *const *words, const char *text)
{
  for (; *words; words++)
    if (same_word (*words, text))
      return words;
  return NULL;
}

const FlmNode *
flm_yaml_map (FlmYaml *yaml, const FlmNode *node, const char *const *keys)
{
  if (node && node->kind != FLM_NODE_MAP && !node->nothing)
    refuse_value (yaml, node, "a map of 'key: value' entries");
  for (const FlmNode *entry = node && keys ? node->first : NULL; entry && !yaml->error;
       entry = entry->next)
    {
      const FlmNode place = { .line = entry->line, .parent = entry->parent };
      const FlmNode *first = flm_yaml_get (node, entry->key);
      if (!find_word (keys, entry->key))
        flm_yaml_refuse_unknown (yaml, &place, "key", entry->key, keys);
      else if (first != entry)
        flm_yaml_refuse (yaml, &place, "repeated key '%s', first on line %u", entry->key,
                         first->line);
    }
  return yaml->error ? NULL : node;
}

const FlmNode *
flm_yaml_get (const FlmNode *map, const char *key)
{
  const FlmNode *entry = map && map->kind == FLM_NODE_MAP ? map->first : NULL;
  while (entry && !same_word (entry->key, key))
    entry = entry->next;
  return entry;
}

const FlmNode *
flm_yaml_require (FlmYaml *yaml, const FlmNode *map, const char *key)
{
  const FlmNode *entry = flm_yaml_get (map, key);
  if (map && !entry)
    flm_yaml_refuse (yaml, map, "the key '%s' is missing", key);
  return entry;
}

const FlmNode *
flm_yaml_list (FlmYaml *yaml, const FlmNode *node, size_t *count)
{
  if (node && node->kind == FLM_NODE_MAP)
    refuse_value (yaml, node, "a list");
  *count = 0;
  if (!node || yaml->error || node->nothing)
    return NULL;
  if (node->kind == FLM_NODE_LIST)
    {
      *count = node->count;
      return node->first;
    }
  FlmNode *item = flm_arena_allocate (yaml->arena, 1, sizeof *item);
  *item = *node;
  item->next = NULL;
  *count = 1;
  return item;
}

bool
flm_yaml_is_word (const FlmNode *node, const char *word)
{
  return node && node->text && same_word (node->text, word);
}

const char *
flm_yaml_prose (FlmYaml *yaml, const FlmNode *node, const char *fallback)
{
  if (node && node->kind == FLM_NODE_MAP)
    flm_yaml_refuse (yaml, node, "expected text, not a map; quote text that holds ': '");
  else if (node && (!node->text || !*node->text))
    refuse_value (yaml, node, "text");
  return node && !yaml->error ? node->text : fallback;
}

const char *
flm_yaml_line (FlmYaml *yaml, const FlmNode *node, const char *fallback)
{
  if (strpbrk (flm_yaml_prose (yaml, node, ""), "\n\t"))
    refuse_value (yaml, node, "one line of text without tabs");
  return flm_yaml_prose (yaml, node, fallback);
}

const char *const *
flm_yaml_texts (FlmYaml *yaml, const FlmNode *node,
                const char *(*read) (FlmYaml *, const FlmNode *, const char *))
{
  size_t count = 0;
  const FlmNode *item = flm_yaml_list (yaml, node, &count);
  const char **texts = flm_arena_allocate (yaml->arena, count + 1, sizeof *texts);
  for (const char **text = texts; item; item = item->next)
    *text++ = read (yaml, item, "");
  return texts;
}

/** Numbers are decimal.  Underscores may group digits, and a whole number may
    be written as @samp{6e3} or @samp{6000.0} where a double holds it exactly.  A
    comma is refused, since it means two things.  */

static char *
number_text (const FlmNode *node)
{
  GString *text = g_string_new (node->text);
  g_string_replace (text, "_", "", 0);
  return g_string_free (text, FALSE);
}

static double
parse_real (const char *text)
{
  char *end = NULL;
  const double value = g_ascii_strtod (text, &end);
  return *text && !*end && !text[strspn (text, "0123456789+-.eE")] ? value : (double)NAN;
}

static bool
parse_whole (const char *text, uint64_t *value)
{
  guint64 digits = 0;
  const bool plain = g_ascii_string_to_unsigned (text, 10, 0, UINT64_MAX, &digits, NULL);
  const double real = parse_real (text);
  /* Where a point groups thousands, 6.000 is not six.  */
  const bool grouped = g_regex_match_simple ("\\.[0-9]{3}$", text, 0, 0);
  const bool exact = real >= 0 && real < 0x1p53 && real == floor (real) && !grouped;
  *value = plain || !exact ? digits : (uint64_t)real;
  return plain || exact;
}

uint64_t
flm_yaml_whole (FlmYaml *yaml, const FlmNode *node, uint64_t least, uint64_t most,
                uint64_t fallback)
{
  if (!node || yaml->error)
    return fallback;
  g_autofree char *text = number_text (node);
  uint64_t value = 0;
  if (parse_whole (text, &value) && value >= least && value <= most)
    return value;
  refuse_value (yaml, node,
                flm_arena_format (yaml->arena, "a whole number from %ju to %ju", (uintmax_t)least,
                                  (uintmax_t)most));
  return fallback;
}

uint32_t
flm_yaml_size (FlmYaml *yaml, const FlmNode *node, uint32_t least, uint32_t most, uint32_t fallback)
{
  return (uint32_t)flm_yaml_whole (yaml, node, least, most, fallback);
}

static double
read_real (FlmYaml *yaml, const FlmNode *node, bool positive, double most, double fallback)
{
  if (!node || yaml->error)
    return fallback;
  g_autofree char *text = number_text (node);
  const double value = parse_real (text);
  if ((positive ? value > 0 : value >= 0) && value <= most)
    return fabs (value);
  refuse_value (yaml, node,
                flm_arena_format (yaml->arena, "a number %s %g",
                                  positive ? "above 0 and up to" : "from 0 to", most));
  return fallback;
}

double
flm_yaml_real (FlmYaml *yaml, const FlmNode *node, double most, double fallback)
{
  return read_real (yaml, node, false, most, fallback);
}

double
flm_yaml_positive (FlmYaml *yaml, const FlmNode *node, double most, double fallback)
{
  return read_real (yaml, node, true, most, fallback);
}

bool
flm_yaml_flag (FlmYaml *yaml, const FlmNode *node, bool fallback)
{
  if (!node)
    return fallback;
  if (node->text && find_word (FLM_WORDS ("true", "yes", "on"), node->text))
    return true;
  if (node->text && find_word (FLM_WORDS ("false", "no", "off"), node->text))
    return false;
  refuse_value (yaml, node, "true or false");
  return fallback;
}

uint32_t
flm_yaml_choice (FlmYaml *yaml, const FlmNode *node, const char *const *words, uint32_t fallback)
{
  const char *text = flm_yaml_line (yaml, node, NULL);
  const char *const *word = text ? find_word (words, text) : NULL;
  if (text && !word)
    flm_yaml_refuse_unknown (yaml, node, "value", text, words);
  return word ? (uint32_t)(word - words) : fallback;
}
