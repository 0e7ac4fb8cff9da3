/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Copying a declaration

    The copy is written from the parsed tree, so it has aliases spelt out and no comments.  Small
    maps and lists go on one line.  */

#include "declaration/extend.h"

#include "base/yaml.h"

#include <yaml.h>

enum
{
  LINE_WIDTH = 100,
  MOST_INLINE_ENTRIES = 4
};

typedef struct
{
  const FlmEarlierStudy *earlier;
  FlmArena *arena;
  yaml_emitter_t emitter;
  yaml_event_t event;
} Copy;

#define EMIT(copy, kind, ...)                                                                      \
  (yaml_##kind##_event_initialize (&(copy)->event __VA_OPT__ (, ) __VA_ARGS__),                    \
   yaml_emitter_emit (&(copy)->emitter, &(copy)->event))

static int
append (void *text, unsigned char *bytes, size_t size)
{
  return g_string_append_len (text, (const char *)bytes, (gssize)size) != NULL;
}

static void
write_text (Copy *copy, const char *text, bool plain)
{
  EMIT (copy, scalar, NULL, NULL, (yaml_char_t *)text, -1, plain, true, YAML_ANY_SCALAR_STYLE);
}

static void
write_entry (Copy *copy, const char *key, const char *text)
{
  write_text (copy, key, true);
  write_text (copy, text, g_ascii_strcasecmp (text, "null") != 0 && !g_str_equal (text, "~"));
}

/* Whether the scalar NODE, at PLACE, names a file that the earlier study only read.  */
static bool
is_path (const Copy *copy, const FlmNode *node, const char *place)
{
  if (g_pattern_match_simple ("conditions.*.nulls", place))
    return true;
  for (const FlmInput *const *input = copy->earlier->declaration->inputs; *input; input++)
    {
      g_autofree char *key = g_ascii_strdown ((*input)->key, -1);
      g_autofree char *path = g_strconcat (key, ".path", NULL);
      if (!(*input)->url && g_str_equal (node->text, (*input)->path)
          && (g_str_equal (place, key) || g_str_equal (place, path)))
        return true;
    }
  return false;
}

static bool
fits_line (const FlmNode *node)
{
  bool flat = node->kind == FLM_NODE_LIST || node->count <= MOST_INLINE_ENTRIES;
  for (const FlmNode *child = node->first; child; child = child->next)
    flat = flat && child->kind == FLM_NODE_SCALAR && strlen (child->text) < LINE_WIDTH / 2;
  return flat;
}

static void
write_node (Copy *copy, const FlmNode *node, const char *parent)
{
  g_autofree char *key = g_ascii_strdown (node->key ?: "", -1);
  const char *place = parent ? flm_arena_format (copy->arena, "%s.%s", parent, key) : key;
  if (node->key)
    write_text (copy, node->key, true);
  if (node->kind == FLM_NODE_SCALAR)
    {
      const bool moves = !g_path_is_absolute (node->text) && is_path (copy, node, place);
      g_autofree char *text
          = g_build_filename (moves ? copy->earlier->folder : "", node->text, NULL);
      write_text (copy, moves ? text : node->text,
                  node->nothing
                      || !g_strv_contains (FLM_WORDS ("~", "null", "Null", "NULL"), node->text));
      return;
    }
  if (node->kind == FLM_NODE_MAP)
    EMIT (copy, mapping_start, NULL, NULL, true,
          fits_line (node) ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
  else
    EMIT (copy, sequence_start, NULL, NULL, true,
          fits_line (node) ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
  for (const FlmNode *child = node->first; child; child = child->next)
    write_node (copy, child, place);
  if (node->kind == FLM_NODE_MAP)
    EMIT (copy, mapping_end);
  else
    EMIT (copy, sequence_end);
}

static void
write_preamble (Copy *copy, const char *name)
{
  const FlmEarlierStudy *earlier = copy->earlier;
  const FlmDeclaration *declaration = earlier->declaration;
  write_entry (copy, "name", name);
  write_text (copy, "extends", true);
  EMIT (copy, mapping_start, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE);
  write_entry (copy, "study", earlier->folder);
  write_entry (copy, "identity", earlier->identity.hex);
  EMIT (copy, mapping_end);
  const char *access = declaration->prior_test_access;
  if (earlier->scored)
    access = flm_arena_format (copy->arena, "%s%sThe test results of %s were known.",
                               access && !declaration->test_unseen ? access : "",
                               access && !declaration->test_unseen ? " " : "", declaration->name);
  if (access)
    write_entry (copy, "prior_test_access", access);
}

char *
flm_declaration_extend (const FlmEarlierStudy *earlier, const char *name)
{
  g_auto (FlmArena) arena = { 0 };
  FlmYaml yaml = { earlier->declaration->source, &arena, NULL };
  const FlmNode *root = flm_yaml_parse (&yaml, earlier->declaration->text);
  GString *text = g_string_new (
      "# An extension: it adopts every run of the study that it extends, and keeps that one's\n"
      "# defaults. Add seeds, nulls, conditions or values to tune, but remove or change none.\n\n");
  Copy copy = { .earlier = earlier, .arena = &arena };
  yaml_emitter_initialize (&copy.emitter);
  yaml_emitter_set_output (&copy.emitter, append, text);
  yaml_emitter_set_unicode (&copy.emitter, true);
  yaml_emitter_set_width (&copy.emitter, LINE_WIDTH);
  EMIT (&copy, stream_start, YAML_UTF8_ENCODING);
  EMIT (&copy, document_start, NULL, NULL, NULL, true);
  EMIT (&copy, mapping_start, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE);
  write_preamble (&copy, name);
  for (const FlmNode *entry = root->first; entry; entry = entry->next)
    {
      bool replaced = false;
      for (FlmNames key = FLM_WORDS ("name", "extends", "prior_test_access", "references"); *key;
           key++)
        replaced |= entry == flm_yaml_get (root, *key);
      if (!replaced)
        write_node (&copy, entry, NULL);
    }
  EMIT (&copy, mapping_end);
  EMIT (&copy, document_end, true);
  EMIT (&copy, stream_end);
  yaml_emitter_delete (&copy.emitter);
  return g_string_free (text, FALSE);
}
