/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Filling phrases with facts  */

#include "report/wording.h"

#include "base/file.h"
#include "base/yaml.h"

json_t *
flm_wording_read (const char *path, GError **error)
{
  g_autoptr (GBytes) text = flm_file_read (path, FLM_JSON_LIMIT, error);
  g_auto (FlmArena) arena = { 0 };
  FlmYaml yaml = { path, &arena, NULL };
  const FlmNode *root = text ? flm_yaml_parse (&yaml, text) : NULL;
  if (yaml.error)
    g_propagate_error (error, yaml.error);
  return root ? flm_yaml_to_json (root) : NULL;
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
