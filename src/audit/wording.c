/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Filling phrases with facts  */

#include "audit/wording.h"

#include "audit/schema.h"
#include "base/file.h"

#include <yaml.h>

static json_t *
convert_node (yaml_document_t *document, const yaml_node_t *node)
{
  if (node->type == YAML_SCALAR_NODE)
    return json_string ((const char *)node->data.scalar.value);
  if (node->type == YAML_SEQUENCE_NODE)
    {
      json_t *list = json_array ();
      for (const yaml_node_item_t *item = node->data.sequence.items.start;
           item < node->data.sequence.items.top; item++)
        json_array_append_new (list,
                               convert_node (document, yaml_document_get_node (document, *item)));
      return list;
    }
  json_t *object = json_object ();
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       pair < node->data.mapping.pairs.top; pair++)
    {
      g_autoptr (json_t) key
          = convert_node (document, yaml_document_get_node (document, pair->key));
      json_object_set_new (object, json_string_value (key),
                           convert_node (document, yaml_document_get_node (document, pair->value)));
    }
  return object;
}

json_t *
flm_wording_read (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = flm_file_read (path, FLM_JSON_LIMIT, error);
  if (!bytes)
    return NULL;
  size_t size = 0;
  const unsigned char *text = g_bytes_get_data (bytes, &size);
  yaml_parser_t parser;
  yaml_document_t document;
  json_t *wording = NULL;
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, size ? text : (const unsigned char *)"", size);
  if (yaml_parser_load (&parser, &document))
    {
      const yaml_node_t *root = yaml_document_get_root_node (&document);
      wording = root ? convert_node (&document, root) : NULL;
      yaml_document_delete (&document);
    }
  if (!wording)
    g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s:%zu: %s", path,
                 parser.problem_mark.line + 1, parser.problem ? parser.problem : "empty");
  yaml_parser_delete (&parser);
  return wording;
}

json_t *
flm_scope_get (FlmScope scope, const char *path)
{
  if (!path)
    return NULL;
  return *path == '/' ? flm_member (scope.root, path + 1) : flm_member (scope.here, path);
}

static bool
is_true (json_t *value, const char *text)
{
  if (text)
    return g_strcmp0 (json_string_value (value), text) == 0;
  return json_is_true (value) || json_is_real (value) || json_integer_value (value) != 0
         || json_string_length (value) > 0 || json_array_size (value) > 0
         || json_object_size (value) > 0;
}

static bool
add_count (FlmProse *prose, json_t *value, const char *nouns)
{
  g_autoptr (json_t) count = json_is_array (value)
                                 ? json_integer ((json_int_t)json_array_size (value))
                                 : json_incref (value);
  g_auto (GStrv) forms = g_strsplit (nouns, "|", 2);
  if (g_strv_length (forms) != 2 || !flm_prose_add_value (prose, count, "count"))
    return false;
  flm_prose_add (prose, FLM_SPAN_PLAIN, "\u00a0");
  flm_prose_add (prose, FLM_SPAN_PLAIN, forms[json_number_value (count) != 1]);
  return true;
}

/* PLACE is what stood between the braces.  */
static bool
fill_place (FlmProse *prose, const char *place, FlmScope scope)
{
  if (*place == '@')
    {
      flm_prose_add (prose, FLM_SPAN_LINK, place + 1);
      return true;
    }
  const bool guard = *place == '?' || *place == '!';
  g_autofree char *path = g_strndup (place + guard, strcspn (place + guard, ":|="));
  const char *rest = place + guard + strlen (path);
  json_t *value = flm_scope_get (scope, path);
  if (guard)
    return is_true (value, *rest ? rest + 1 : NULL) == (*place == '?');
  if (*rest == '|')
    return add_count (prose, value, rest + 1);
  return flm_prose_add_value (prose, value, *rest ? rest + 1 : "");
}

static bool
fill_phrase (FlmProse *prose, const char *phrase, FlmScope scope)
{
  static const char openings[] = "`*${", *const closings[] = { "`", "*", "$", "}" };
  static const FlmSpanKind kinds[] = { FLM_SPAN_NAME, FLM_SPAN_STRONG, FLM_SPAN_SYMBOL };
  while (*phrase)
    {
      const char *mark = strchr (openings, *phrase);
      phrase += mark != NULL;
      const size_t length = strcspn (phrase, mark ? closings[mark - openings] : openings);
      g_autoptr (GString) part = g_string_new_len (phrase, (gssize)length);
      phrase += length + (mark && phrase[length]);
      g_string_replace (part, "~", "\u00a0", 0);
      if (!mark || *mark != '{')
        flm_prose_add (prose, mark ? kinds[mark - openings] : FLM_SPAN_PLAIN, part->str);
      else if (!fill_place (prose, part->str, scope))
        return false;
    }
  return true;
}

/* Punctuation and citations cling to the phrase before them.  */
static bool
wants_space (const char *phrase)
{
  while ((g_str_has_prefix (phrase, "{?") || g_str_has_prefix (phrase, "{!"))
         && strchr (phrase, '}'))
    phrase = strchr (phrase, '}') + 1;
  return !strchr (".,;:)", *phrase) && !g_str_has_prefix (phrase, "{@");
}

static bool
add_wording (FlmProse *prose, json_t *wording, FlmScope scope)
{
  bool said = false;
  for (size_t i = 0; i < json_array_size (wording); i++)
    said |= add_wording (prose, json_array_get (wording, i), scope);
  const char *phrase = json_string_value (wording);
  if (!phrase)
    return said;
  const guint before = prose->len;
  if (before > 0 && wants_space (phrase))
    flm_prose_add (prose, FLM_SPAN_PLAIN, " ");
  said = fill_phrase (prose, phrase, scope);
  if (!said)
    g_array_set_size (prose, before);
  return said;
}

FlmProse *
flm_wording_say (json_t *wording, FlmScope scope)
{
  g_autoptr (FlmProse) prose = flm_prose_new ();
  return add_wording (prose, wording, scope) ? g_steal_pointer (&prose) : NULL;
}

char *
flm_wording_text (json_t *wording, FlmScope scope)
{
  g_autoptr (FlmProse) prose = flm_wording_say (wording, scope);
  return prose ? flm_prose_text (prose) : NULL;
}

bool
flm_wording_holds (json_t *wording, FlmScope scope)
{
  g_autoptr (FlmProse) prose = flm_wording_say (wording, scope);
  return !wording || prose;
}
