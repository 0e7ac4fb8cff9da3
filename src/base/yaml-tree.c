/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From YAML events to a tree

    The tree is built from events, so that a file is refused as soon as it
    nests too deeply.  An alias is a copy of its anchor.  Copies are charged to
    a budget, since a few lines of aliases can stand for billions of nodes.  */

#include "base/yaml.h"

#include "base/quote.h"

#include <yaml.h>

typedef struct
{
  FlmYaml *yaml;
  GBytes *text;
  yaml_parser_t parser;
  yaml_event_t event;
  GHashTable *anchors;
  size_t expanded;
} Builder;

static bool
stop (Builder *builder, FlmErrorCode code, size_t line, const char *cause)
{
  FlmYaml *yaml = builder->yaml;
  return flm_fail (&yaml->error, (int)code, "%s:%zu: %s", yaml->source, line, cause);
}

static bool
stop_here (Builder *builder, FlmErrorCode code, const char *cause)
{
  return stop (builder, code, builder->event.start_mark.line + 1, cause);
}

/* libyaml names the rule that was broken; this names the usual slip.  */
static const char *
advise (const char *problem, const char *text)
{
  if (strstr (text, "```"))
    return "; remove the lines of backquotes around the declaration";
  if (strstr (text, ":\u00a0") || strstr (text, "\n\u00a0"))
    return "; replace the no-break spaces with plain ones";
  if (strstr (problem, "mapping values are not allowed"))
    return "; check the indentation, and quote text that holds ': '";
  if (strstr (text, "\n\t") || strstr (problem, "tab character"))
    return "; indent with spaces, not tabs";
  return strstr (problem, "cannot start any token") ? "; quote text that opens with a sign" : "";
}

static bool
stop_at_syntax (Builder *builder)
{
  const yaml_parser_t *parser = &builder->parser;
  if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
    return stop (builder, FLM_ERROR_MACHINE, parser->mark.line + 1, "out of memory");
  const char *problem = parser->problem;
  const size_t size = g_bytes_get_size (builder->text);
  g_autofree char *text = g_strndup (size ? g_bytes_get_data (builder->text, NULL) : "", size);
  size_t line = parser->problem_mark.line + 1;
  if (parser->error == YAML_READER_ERROR)
    {
      for (size_t i = 0; i < MIN (size, parser->problem_offset); i++)
        line += text[i] == '\n';
      return stop (builder, FLM_ERROR_INPUT, line,
                   flm_arena_format (builder->yaml->arena, "not UTF-8 text: %s", problem));
    }
  g_autoptr (GString) cause = g_string_new ("not valid YAML: ");
  g_string_append (cause, problem);
  if (parser->context && parser->context_mark.line + 1 != line)
    g_string_append_printf (cause, " %s from line %zu", parser->context,
                            parser->context_mark.line + 1);
  return stop (builder, FLM_ERROR_INPUT, line,
               g_string_append (cause, advise (problem, text))->str);
}

static bool
advance (Builder *builder)
{
  yaml_event_delete (&builder->event);
  return yaml_parser_parse (&builder->parser, &builder->event) || stop_at_syntax (builder);
}

static FlmNode *
new_node (Builder *builder, FlmNodeKind kind, size_t text_size, uint32_t depth)
{
  builder->expanded += sizeof (FlmNode) + text_size;
  if (depth > FLM_YAML_MOST_DEPTH)
    stop_here (
        builder, FLM_ERROR_LIMIT,
        flm_arena_format (builder->yaml->arena, "nested more than %d deep", FLM_YAML_MOST_DEPTH));
  else if (builder->expanded > FLM_YAML_MOST_EXPANDED)
    stop_here (builder, FLM_ERROR_LIMIT,
               flm_arena_format (builder->yaml->arena,
                                 "more than %d MiB once aliases are spelt out",
                                 FLM_YAML_MOST_EXPANDED >> 20));
  if (builder->yaml->error)
    return NULL;
  FlmNode *node = flm_arena_allocate (builder->yaml->arena, 1, sizeof *node);
  node->kind = kind;
  node->line = (uint32_t)builder->event.start_mark.line + 1;
  return node;
}

static void
append (FlmNode *parent, FlmNode *child)
{
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
  parent->count++;
  child->parent = parent;
  child->next = NULL;
}

static FlmNode *
copy_node (Builder *builder, const FlmNode *original, uint32_t depth)
{
  const size_t text_size = (original->text ? strlen (original->text) : 0)
                           + (original->key ? strlen (original->key) : 0);
  FlmNode *copy = new_node (builder, original->kind, text_size, depth);
  if (!copy)
    return NULL;
  copy->text = original->text;
  copy->nothing = original->nothing;
  for (const FlmNode *child = original->first; child; child = child->next)
    {
      FlmNode *child_copy = copy_node (builder, child, depth + 1);
      if (!child_copy)
        return NULL;
      child_copy->key = child->key;
      append (copy, child_copy);
    }
  return copy;
}

static FlmNode *
build_alias (Builder *builder, uint32_t depth)
{
  const char *name = (const char *)builder->event.data.alias.anchor;
  const FlmNode *anchor = g_hash_table_lookup (builder->anchors, name);
  if (anchor)
    return copy_node (builder, anchor, depth);
  stop_here (
      builder, FLM_ERROR_INPUT,
      flm_arena_format (builder->yaml->arena, "no anchor &%s is complete before this alias", name));
  return NULL;
}

/** Text that a terminal would obey is refused here, once, so that messages and
    records can quote any scalar as it is.  */

static FlmNode *
build_scalar (Builder *builder, uint32_t depth)
{
  const char *text = (const char *)builder->event.data.scalar.value;
  const size_t size = builder->event.data.scalar.length;
  g_autofree char *harmless = flm_quote_terminal (text, size);
  if (strlen (harmless) != size || memcmp (harmless, text, size) != 0)
    stop_here (builder, FLM_ERROR_INPUT, "the text holds a control character");
  FlmNode *node = builder->yaml->error ? NULL : new_node (builder, FLM_NODE_SCALAR, size, depth);
  if (!node)
    return NULL;
  node->text = flm_arena_format (builder->yaml->arena, "%s", g_strstrip (harmless));
  node->nothing = !*node->text
                  || (builder->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                      && g_strv_contains (FLM_WORDS ("~", "null", "Null", "NULL"), node->text));
  return node;
}

static FlmNode *build_node (Builder *builder, uint32_t depth);

static FlmNode *
build_list (Builder *builder, uint32_t depth)
{
  FlmNode *list = new_node (builder, FLM_NODE_LIST, 0, depth);
  while (list && advance (builder))
    {
      if (builder->event.type == YAML_SEQUENCE_END_EVENT)
        return list;
      FlmNode *item = build_node (builder, depth + 1);
      if (!item)
        break;
      append (list, item);
    }
  return NULL;
}

/** The key @samp{<<} merges a map, or a list of them, into its own.  A key that
    is there already keeps its value.  */

static bool
merge (Builder *builder, FlmNode *map, GHashTable *entries, FlmNode *source)
{
  if (source->kind == FLM_NODE_SCALAR)
    return stop (builder, FLM_ERROR_INPUT, source->line, "'<<' merges maps, as in '<<: *anchor'");
  for (FlmNode *child = source->first; child; child = child->next)
    if (source->kind == FLM_NODE_LIST)
      {
        if (!merge (builder, map, entries, child))
          return false;
      }
    else if (!g_hash_table_contains (entries, child->key))
      {
        FlmNode *entry = flm_arena_allocate (builder->yaml->arena, 1, sizeof *entry);
        *entry = *child;
        g_hash_table_insert (entries, (char *)entry->key, entry);
        append (map, entry);
      }
  return true;
}

static FlmNode *
build_entry (Builder *builder, GHashTable *entries, uint32_t depth)
{
  const FlmNode *key = build_node (builder, depth);
  if (!key)
    return NULL;
  const FlmNode *earlier = key->text ? g_hash_table_lookup (entries, key->text) : NULL;
  if (!key->text || strpbrk (key->text, "\n\t"))
    stop (builder, FLM_ERROR_INPUT, key->line, "a key must be one line of text");
  else if (earlier)
    stop (builder, FLM_ERROR_INPUT, key->line,
          flm_arena_format (builder->yaml->arena, "repeated key '%s', first on line %u", key->text,
                            earlier->line));
  FlmNode *value = !builder->yaml->error && advance (builder) ? build_node (builder, depth) : NULL;
  if (value)
    {
      value->key = key->text;
      value->line = key->line;
      g_hash_table_insert (entries, (char *)value->key, value);
    }
  return value;
}

static FlmNode *
build_map (Builder *builder, uint32_t depth)
{
  g_autoptr (GHashTable) entries = g_hash_table_new (g_str_hash, g_str_equal);
  FlmNode *map = new_node (builder, FLM_NODE_MAP, 0, depth);
  while (map && advance (builder))
    {
      if (builder->event.type == YAML_MAPPING_END_EVENT)
        {
          FlmNode *merged = g_hash_table_lookup (entries, "<<");
          return !merged || merge (builder, map, entries, merged) ? map : NULL;
        }
      FlmNode *entry = build_entry (builder, entries, depth + 1);
      if (!entry)
        break;
      if (strcmp (entry->key, "<<") != 0)
        append (map, entry);
    }
  return NULL;
}

/** YAML's own tags, as in @samp{!!float 2e-3}, say nothing that the key does
    not.  Any other would ask for something that is not done, and is refused.  */

static FlmNode *
build_node (Builder *builder, uint32_t depth)
{
  const yaml_event_t *event = &builder->event;
  if (event->type == YAML_ALIAS_EVENT)
    return build_alias (builder, depth);

  /* A scalar, a list and a map all open with these two members.  */
  const char *tag = (const char *)event->data.scalar.tag;
  g_autofree char *anchor = g_strdup ((const char *)event->data.scalar.anchor);
  if (tag
      && !g_strv_contains (FLM_WORDS (YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG,
                                      YAML_NULL_TAG, YAML_SEQ_TAG, YAML_MAP_TAG),
                           tag))
    {
      stop_here (builder, FLM_ERROR_INPUT, "unknown tag; quote text that opens with '!'");
      return NULL;
    }
  FlmNode *node = event->type == YAML_SCALAR_EVENT           ? build_scalar (builder, depth)
                  : event->type == YAML_SEQUENCE_START_EVENT ? build_list (builder, depth)
                                                             : build_map (builder, depth);
  if (node && anchor)
    g_hash_table_insert (builder->anchors, g_steal_pointer (&anchor), node);
  return node;
}

static const FlmNode *
build_stream (Builder *builder)
{
  const FlmNode *root = NULL;
  while (advance (builder) && builder->event.type != YAML_STREAM_END_EVENT)
    {
      if (builder->event.type != YAML_DOCUMENT_START_EVENT)
        continue;
      const FlmNode *document = advance (builder) ? build_node (builder, 1) : NULL;
      if (!document)
        return NULL;
      if (document->nothing)
        continue;
      if (root)
        {
          stop (builder, FLM_ERROR_INPUT, document->line, "a second document; remove its '---'");
          return NULL;
        }
      root = document;
    }
  if (!root && !builder->yaml->error)
    stop (builder, FLM_ERROR_INPUT, 1, "the file declares nothing");
  return builder->yaml->error ? NULL : root;
}

const FlmNode *
flm_yaml_parse (FlmYaml *yaml, GBytes *text)
{
  g_autoptr (GHashTable) anchors = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Builder builder = { .yaml = yaml, .text = text, .anchors = anchors };
  if (!yaml_parser_initialize (&builder.parser))
    {
      stop (&builder, FLM_ERROR_MACHINE, 1, "out of memory");
      return NULL;
    }
  size_t size = 0;
  const unsigned char *bytes = g_bytes_get_data (text, &size);
  yaml_parser_set_input_string (&builder.parser, size ? bytes : (const unsigned char *)"", size);
  const FlmNode *root = build_stream (&builder);
  yaml_event_delete (&builder.event);
  yaml_parser_delete (&builder.parser);
  return root;
}

json_t *
flm_yaml_to_json (const FlmNode *node)
{
  if (node->kind == FLM_NODE_SCALAR)
    return json_string (node->text);
  json_t *value = node->kind == FLM_NODE_MAP ? json_object () : json_array ();
  for (const FlmNode *child = node->first; child; child = child->next)
    if (node->kind == FLM_NODE_MAP)
      json_object_set_new (value, child->key, flm_yaml_to_json (child));
    else
      json_array_append_new (value, flm_yaml_to_json (child));
  return value;
}
