/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Filling phrases with facts

    A phrase is appended to the prose as it is read.  When one of its places cannot be filled, the
    prose is cut back to where the phrase began.  */

#include "report/wording.h"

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

/* NAMES is a condition's name, or a list of them.  A title is set as KIND.  */
static bool
add_titles (FlmProse *prose, json_t *names, FlmSpanKind kind, FlmScope scope)
{
  const size_t count = json_array_size (names);
  for (size_t i = 0; i < count; i++)
    {
      flm_prose_add_separator (prose, i, count);
      if (!add_titles (prose, json_array_get (names, i), kind, scope))
        return false;
    }
  if (!json_is_string (names))
    return count > 0;
  json_t *title = json_object_get (flm_scope_get (scope, "/_titles"), json_string_value (names));
  flm_prose_add (prose, title ? kind : FLM_SPAN_NAME, json_string_value (title ?: names));
  return true;
}

static bool
add_formatted (FlmProse *prose, json_t *value, const char *format, FlmScope scope)
{
  if (g_str_equal (format, "title") || g_str_equal (format, "label"))
    return add_titles (prose, value, *format == 't' ? FLM_SPAN_ITALIC : FLM_SPAN_PLAIN, scope);
  if (g_str_equal (format, "length"))
    {
      g_autoptr (json_t) length = json_integer ((json_int_t)json_array_size (value));
      return json_is_array (value) && flm_prose_add_value (prose, length, "count");
    }
  if (!g_str_equal (format, "estimate") && !g_str_equal (format, "change"))
    return flm_prose_add_value (prose, value, format);
  json_t *decimals = flm_scope_get (scope, "_decimals") ?: flm_scope_get (scope, "/_decimals");
  if (json_is_number (value))
    flm_prose_add_rounded (prose, json_number_value (value), (int)json_integer_value (decimals),
                           *format == 'c');
  return json_is_number (value);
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
  return add_formatted (prose, value, *rest ? rest + 1 : "", scope);
}

static bool
fill_phrase (FlmProse *prose, const char *phrase, FlmScope scope)
{
  static const char openings[] = "`*${", *const closings[] = { "`", "*", "$", "}" };
  static const FlmSpanKind kinds[] = { FLM_SPAN_NAME, FLM_SPAN_STRONG, FLM_SPAN_ITALIC };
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

/* Punctuation and citations cling to the phrase before them, and any phrase to an opening
   parenthesis or a space.  A phrase of guards alone says nothing.  */
static bool
wants_space (const FlmProse *prose, const char *phrase)
{
  if (prose->len == 0)
    return false;
  const char *before = g_array_index (prose, FlmProseSpan, prose->len - 1).text;
  while ((g_str_has_prefix (phrase, "{?") || g_str_has_prefix (phrase, "{!"))
         && strchr (phrase, '}'))
    phrase = strchr (phrase, '}') + 1;
  return !g_str_has_suffix (before, " (") && !g_str_equal (before, "(")
         && !g_str_has_suffix (before, " ") && !strchr (".,;:)", *phrase)
         && !g_str_has_prefix (phrase, "{@");
}

/* Whether the phrase from span FIRST on is " to X", and the word before it is X too.  */
static bool
ends_empty_range (const FlmProse *prose, guint first)
{
  const FlmProseSpan *spans = (const FlmProseSpan *)prose->data;
  if (prose->len < first + 3 || !g_str_equal (spans[first + 1].text, "to "))
    return false;
  const guint count = prose->len - first - 2;
  bool same = count <= first;
  for (guint i = 0; same && i < count; i++)
    same = g_str_equal (spans[first - count + i].text, spans[first + 2 + i].text);
  return same;
}

static bool add_wording (FlmProse *prose, json_t *wording, FlmScope scope);

enum
{
  MOST_LISTED = 6 /* in a sentence */
};

static bool
add_each (FlmProse *prose, json_t *wording, FlmScope scope)
{
  json_t *elements = flm_scope_get (scope, flm_member_text (wording, "each"));
  json_t *said = json_object_get (wording, "say");
  const char *join = flm_member_text (wording, "join");
  g_autoptr (json_t) chosen = json_array ();
  for (size_t i = 0; i < json_array_size (elements); i++)
    if (flm_wording_holds (said, (FlmScope){ scope.root, json_array_get (elements, i) }))
      json_array_append (chosen, json_array_get (elements, i));
  const size_t count = json_array_size (chosen);
  const size_t listed = !join && count > MOST_LISTED + 1 ? MOST_LISTED : count;
  for (size_t i = 0; i < listed; i++)
    {
      if (!join)
        flm_prose_add_separator (prose, i, count);
      else if (i > 0)
        flm_prose_add (prose, FLM_SPAN_PLAIN, join);
      add_wording (prose, said, (FlmScope){ scope.root, json_array_get (chosen, i) });
    }
  g_autofree char *rest = g_strdup_printf (" and %zu more", count - listed);
  flm_prose_add (prose, FLM_SPAN_PLAIN, listed < count ? rest : "");
  return count > 0;
}

static bool
add_parts (FlmProse *prose, json_t *wording, FlmScope scope)
{
  json_t *all = json_object_get (wording, "all"), *first = json_object_get (wording, "first");
  json_t *parts = all ?: first ?: wording;
  bool any = false;
  for (size_t i = 0; i < json_array_size (parts) && !(first && any); i++)
    {
      const bool said = add_wording (prose, json_array_get (parts, i), scope);
      if (all && !said)
        return false;
      any |= said;
    }
  return any;
}

static bool
add_wording (FlmProse *prose, json_t *wording, FlmScope scope)
{
  const guint before = prose->len;
  const char *phrase = json_string_value (wording);
  if (phrase && wants_space (prose, phrase))
    flm_prose_add (prose, FLM_SPAN_PLAIN, " ");
  const bool said = phrase                             ? fill_phrase (prose, phrase, scope)
                    : json_object_get (wording, "say") ? add_each (prose, wording, scope)
                                                       : add_parts (prose, wording, scope);
  if (!said || (phrase && ends_empty_range (prose, before)))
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
