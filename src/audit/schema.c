/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Templates of records

    A template is JSON, with single quotes for ease of reading.  A string names a
    type, and a list holds the template of all its entries.  A key that ends in
    @samp{?} may be null or absent, and the key @samp{*} stands for every key.  */

#include "audit/schema.h"

#include "base/digest.h"

#define BUILD                                                                                      \
  "{'version': 'text', 'commit?': 'text', 'dirty?': 'flag', 'sources_sha256': 'digest',"           \
  " 'compiler': 'text', 'libraries': {'*': 'text'}}"
#define TEXT_COUNT "'documents': 'count', 'tokens': 'count', 'bytes': 'count'"
#define SPLIT                                                                                      \
  "{" TEXT_COUNT ", 'text_sha256': 'digest', 'repeats_left_out': 'count',"                         \
  " 'overlap?': {'documents': 'count', 'bytes': 'count', 'share': 'number'}}"
#define DESCRIPTION                                                                                \
  "{'neurons': 'count', 'edges': 'count', 'pools': 'count', 'reciprocity?': 'number',"             \
  " 'spectral_radius?': 'number', 'wiring_sha256': 'digest', 'pools_sha256': 'digest'}"
#define COUNTS                                                                                     \
  "'allocated': 'count', 'trainable': 'count', 'frozen': 'count', 'connected': 'count',"           \
  " 'nonzero': 'count'"
#define SAMPLER                                                                                    \
  "{'update': 'count', 'stream_sha256': 'digest', 'presented_tokens': 'count',"                    \
  " 'presented_bytes': 'count', 'scored_bytes': 'count', 'pcg64': {}}"
#define SCORE                                                                                      \
  "{'bits_per_byte': 'number', 'token_perplexity?': 'number', 'nll': 'number',"                    \
  " 'tokens': 'count', 'bytes': 'count',"                                                          \
  " 'documents': [{'document': 'text', 'nll': 'number', 'tokens': 'count', 'bytes': 'count'}]}"
#define OVER_SEEDS                                                                                 \
  "{'seeds': 'count', 'mean': 'number', 'standard_error?': 'number', 'lower?': 'number',"          \
  " 'upper?': 'number', 't?': 'number', 'p?': 'number', 'no_test?': 'text'}"
#define EQUIVALENCE                                                                                \
  "{'margin': 'number', 'lower?': 'number', 'upper?': 'number', 'p?': 'number',"                   \
  " 'equivalent': 'flag'}"
#define EFFECT                                                                                     \
  "'over_seeds': " OVER_SEEDS ", 'equivalence?': " EQUIVALENCE ","                                 \
  " 'over_graphs': {'nulls': 'count', 'rank': 'count', 'ties': 'count', 'p': 'number',"            \
  "                 'smallest_p': 'number'}"

static const char identity[]
    = "{'study': 'text', 'time': 'text', 'build': " BUILD ","
      " 'declaration': {'sha256': 'digest', 'version_control': 'text', 'commit?': 'text'},"
      " 'numerical_sources': {'*': 'digest'}, 'inputs': {'*': 'digest'},"
      " 'files': {'*': 'digest'}, 'vocabulary': 'count', 'sampled?': {" TEXT_COUNT "},"
      " 'corpus': {'sources': [{'sha256': 'digest', 'files': 'count', 'bytes': 'count'}],"
      "            'splits': {'train': " SPLIT ", 'validation': " SPLIT ", 'test': " SPLIT "}},"
      " 'validation': {'tokens': 'count', 'bytes': 'count',"
      "                'documents': [{'document': 'text', 'tokens': 'count', 'bytes': 'count'}]},"
      " 'graph?': {'file': 'text', 'description': " DESCRIPTION "},"
      " 'nulls': [{'kind': 'text', 'seed': 'count', 'file': 'text',"
      "            'making': {'edges': 'count', 'surviving_edges': 'count',"
      "                       'trace?': [{'*': 'count'}]},"
      "            'description': " DESCRIPTION "}],"
      " 'inventories': [{'condition': 'text', " COUNTS ", 'optimizer': ['text'],"
      "                  'tensors': [{'name': 'text', 'shape': ['count'], " COUNTS "}]}],"
      " 'starts': [{'architecture': 'text', 'seed': 'count', 'conditions': ['text'],"
      "             'parameters_sha256': 'digest', 'generator_sha256': 'digest'}],"
      " 'sampler': [{'seed': 'count', 'checkpoints': [" SAMPLER "]}],"
      " 'preflight': [{'architecture': 'text', 'arithmetic': 'text', 'seed': 'count',"
      "                'updates': 'count', 'loss': ['number'], 'parameters_sha256': 'digest',"
      "                'reference_windows': 'count', 'reference_tokens': 'count',"
      "                'differences': [{'against': 'text', 'quantity': 'text', 'each': ['number'],"
      "                                 'difference': 'number', 'bound': 'number'}]}],"
      " 'references': [{'run': 'text', 'study': 'text', 'original_run': 'text', 'update': 'count',"
      "                 'identity_sha256': 'digest', 'checkpoint_sha256': 'digest',"
      "                 'last_manifest_sha256': 'digest', 'score_sha256?': 'digest'}],"
      " 'notices': ['text']}";

static const char manifest[]
    = "{'run': 'text', 'update': 'count', 'time': 'text', 'identity_sha256': 'digest',"
      " 'previous_sha256?': 'digest', 'checkpoint_sha256': 'digest', 'history_sha256': 'digest',"
      " 'validation_sha256': 'digest', 'initial_validation_sha256?': 'digest',"
      " 'best': {'update': 'count', 'bits_per_byte': 'number'}, 'resumed_from?': 'count',"
      " 'build_change?': {'build': " BUILD ", 'parameters_sha256?': 'digest',"
      "                   'loss_difference?': 'number'}}";

static const char results[]
    = "{'study': 'text', 'identity_sha256': 'digest', 'selection_sha256': 'digest',"
      " 'runs': [{'run': 'text', 'condition': 'text', 'seed?': 'count', 'update': 'count',"
      "           'score_sha256': 'digest', 'bits_per_byte': 'number',"
      "           'token_perplexity?': 'number'}],"
      " 'conditions': [{'condition': 'text', 'mean_bits_per_byte': 'number'}],"
      " 'contrasts': [{'family': 'text', 'first': 'text', 'second': 'text', 'mean': 'number',"
      "                'seeds': [{'seed?': 'count', 'difference': 'number', 'lower?': 'number',"
      "                           'upper?': 'number', 'no_interval?': 'text'}],"
      "                'over_seeds?': " OVER_SEEDS ", 'holm_p?': 'number',"
      "                'equivalence?': " EQUIVALENCE "}],"
      " 'wiring?': [{'measured': 'text', 'family': 'text', 'nulls': ['text'], " EFFECT "}],"
      " 'interactions?': [{'first': 'text', 'second': 'text', 'first_family': 'text',"
      "                    'second_family': 'text', " EFFECT "}]}";

static const char *const templates[] = {
  [FLM_SCHEMA_IDENTITY] = identity,
  [FLM_SCHEMA_CARD] = "{'graph': {}}",
  [FLM_SCHEMA_MANIFEST] = manifest,
  [FLM_SCHEMA_VALIDATION] = "{'label': 'text', 'update': 'count', 'score': " SCORE "}",
  [FLM_SCHEMA_HISTORY]
  = "{'label': 'text', 'first_update': 'count', 'update': 'count', 'seconds': 'number',"
    " 'tokens_per_second?': 'number', 'loss': ['number'], 'learning_rate': ['number'],"
    " 'gradient_norm': ['number']}",
  [FLM_SCHEMA_STATE]
  = "{'architecture': 'text', 'seed?': 'count', 'update': 'count', 'sampler?': " SAMPLER ","
    " 'optimizer?': {'tensors': ['text']}}",
  [FLM_SCHEMA_SELECTION]
  = "{'time': 'text', 'identity_sha256': 'digest',"
    " 'runs': [{'run': 'text', 'condition': 'text', 'seed?': 'count', 'adopted': 'flag',"
    "           'update': 'count', 'validation_bits_per_byte': 'number',"
    "           'checkpoint_sha256': 'digest', 'last_manifest_sha256': 'digest'}]}",
  [FLM_SCHEMA_SCORE]
  = "{'label': 'text', 'update': 'count', 'seed?': 'count', 'parameters': 'count',"
    " 'selection_sha256': 'digest', 'checkpoint_sha256': 'digest', 'test_sha256': 'digest',"
    " 'reused_sha256?': 'digest', 'build': " BUILD ", 'score': " SCORE "}",
  [FLM_SCHEMA_RESULTS] = results,
};

static bool
has_type (const json_t *value, const char *type)
{
  FlmDigest digest;
  if (strcmp (type, "count") == 0)
    return json_is_integer (value) && json_integer_value (value) >= 0;
  if (strcmp (type, "number") == 0)
    return json_is_number (value);
  if (strcmp (type, "flag") == 0)
    return json_is_boolean (value);
  return json_is_string (value)
         && (strcmp (type, "text") == 0 || flm_digest_parse (json_string_value (value), &digest));
}

static bool fits (json_t *value, json_t *template, GString *fault);

/** On the way back from a misfit each level puts its key before the message.  */

static bool
member_fits (json_t *value, const char *key, json_t *template, GString *fault)
{
  if (fits (value, template, fault))
    return true;
  g_string_prepend_c (g_string_prepend (fault, key), '.');
  return false;
}

static bool
members_fit (json_t *object, json_t *template, GString *fault)
{
  const char *key;
  json_t *part, *every = json_object_get (template, "*");
  if (every)
    {
      json_object_foreach (object, key, part)
        if (!member_fits (part, key, every, fault))
          return false;
      return true;
    }
  json_object_foreach (template, key, part)
    {
      g_autofree char *name = g_strndup (key, strcspn (key, "?"));
      json_t *member = json_object_get (object, name);
      const bool waived = g_str_has_suffix (key, "?") && (!member || json_is_null (member));
      if (!waived && !member_fits (member, name, part, fault))
        return false;
    }
  return true;
}

static bool
entries_fit (json_t *list, json_t *template, GString *fault)
{
  for (size_t i = 0; i < json_array_size (list); i++)
    if (!fits (json_array_get (list, i), template, fault))
      {
        g_autofree char *index = g_strdup_printf ("[%zu]", i);
        g_string_prepend (fault, index);
        return false;
      }
  return true;
}

static bool
fits (json_t *value, json_t *template, GString *fault)
{
  if (json_is_object (template) && json_is_object (value))
    return members_fit (value, template, fault);
  if (json_is_array (template) && json_is_array (value))
    return entries_fit (value, json_array_get (template, 0), fault);
  const char *type = json_string_value (template);
  if (type && has_type (value, type))
    return true;
  if (!value)
    g_string_assign (fault, " is missing");
  else
    g_string_printf (fault, " is no %s",
                     type                       ? type
                     : json_is_array (template) ? "list"
                                                : "object");
  return false;
}

/** Two bytes of JSON can ask for a hundred of memory, so values are counted
    before they are parsed.  Each follows a comma or an opening bracket.  */

bool
flm_schema_has_room (GBytes *text, const char *name, GError **error)
{
  size_t size = 0, values = 0;
  const char *bytes = g_bytes_get_data (text, &size);
  for (size_t i = 0; i < size; i++)
    values += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
  return values <= FLM_SCHEMA_MOST_VALUES
         || flm_fail (error, FLM_ERROR_LIMIT, "%s: more than %d values", name,
                      FLM_SCHEMA_MOST_VALUES);
}

static bool
has_format (const json_t *record, const char *name, GError **error)
{
  const json_int_t format = json_integer_value (json_object_get (record, "format"));
  if (format > 1)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: format %jd, which needs a newer release", name,
                     (intmax_t)format);
  return format == 1 || flm_fail (error, FLM_ERROR_INPUT, "%s: no record of format 1", name);
}

json_t *
flm_schema_parse (GBytes *text, const char *name, FlmSchema schema, GError **error)
{
  g_autoptr (json_t) record
      = flm_schema_has_room (text, name, error) ? flm_json_parse (text, name, error) : NULL;
  if (!record || (schema != FLM_SCHEMA_STATE && !has_format (record, name, error)))
    return NULL;
  g_autofree char *source = g_strdelimit (g_strdup (templates[schema]), "'", '"');
  g_autoptr (json_t) template = json_loads (source, 0, NULL);
  g_autoptr (GString) fault = g_string_new (NULL);
  if (fits (record, template, fault))
    return g_steal_pointer (&record);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: %s", name, fault->str + 1);
  return NULL;
}

json_t *
flm_member (const json_t *record, const char *path)
{
  const size_t length = strcspn (path, ".");
  if (*path == '\0')
    return (json_t *)record;
  json_t *member = json_is_array (record) && g_ascii_isdigit (*path)
                       ? json_array_get (record, (size_t)g_ascii_strtoull (path, NULL, 10))
                       : json_object_getn (record, path, length);
  return path[length] ? flm_member (member, path + length + 1) : member;
}

const char *
flm_member_text (const json_t *record, const char *path)
{
  return json_string_value (flm_member (record, path));
}

double
flm_member_number (const json_t *record, const char *path)
{
  return json_number_value (flm_member (record, path));
}
