/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a condition's nulls

    The files of a folder are numbered from 1, shorter names first and then bytewise, so that
    @file{null-9.npz} comes before @file{null-10.npz} in every locale.  */

#include "declaration/nulls.h"

#include "base/file.h"
#include "declaration/parts.h"

#define FOLDER_KEY "nulls"

static const char *
kind_key (FlmNullKind kind)
{
  return kind == FLM_NULL_SUPPLIED ? FOLDER_KEY : flm_null_kind_name (kind);
}

FlmNames
flm_declare_null_keys (FlmYaml *yaml, FlmNames others)
{
  FlmStringList keys = { 0 };
  for (; *others; others++)
    *FLM_APPEND (yaml->arena, keys) = *others;
  for (FlmNullKind kind = 0; kind < FLM_NULL_KINDS; kind++)
    *FLM_APPEND (yaml->arena, keys) = kind_key (kind);
  *FLM_APPEND (yaml->arena, keys) = "keep";
  *FLM_APPEND (yaml->arena, keys) = NULL;
  return keys.items;
}

/* The entry of CONDITION that asks for a null, if one does.  */
static const FlmNode *
find_kind (FlmYaml *yaml, const FlmNode *condition, FlmNullKind *kind)
{
  const FlmNode *found = NULL;
  for (FlmNullKind candidate = 0; candidate < FLM_NULL_KINDS; candidate++)
    {
      const FlmNode *entry = flm_yaml_get (condition, kind_key (candidate));
      if (entry && found)
        flm_yaml_refuse (yaml, entry, "a condition has one null, and this has '%s' too",
                         found->key);
      else if (entry)
        {
          found = entry;
          *kind = candidate;
        }
    }
  return found;
}

static void
read_keep (FlmYaml *yaml, const FlmNode *node, FlmNull *null)
{
  size_t count = 0;
  for (const FlmNode *item = flm_yaml_list (yaml, node, &count); count > 0 && !yaml->error;
       item = item->next, count--)
    {
      g_autoptr (GError) error = NULL;
      if (null->keep.count == FLM_MAX_ANNOTATIONS)
        flm_yaml_refuse (yaml, node, "more than %d things to keep", FLM_MAX_ANNOTATIONS);
      else if (!flm_null_add_keep (null, flm_yaml_line (yaml, item, ""), yaml->arena, &error))
        flm_yaml_refuse (yaml, item, "%s", error->message);
    }
}

static int
compare_names (const void *first, const void *second)
{
  const char *a = *(const char *const *)first, *b = *(const char *const *)second;
  return strlen (a) == strlen (b) ? strcmp (a, b) : strlen (a) < strlen (b) ? -1 : 1;
}

static FlmStringList
list_folder (FlmDeclarationReader *reader, const FlmNode *node, const char *folder)
{
  FlmYaml *yaml = &reader->yaml;
  FlmStringList files = { 0 };
  g_autofree char *path = g_path_is_absolute (folder)
                              ? g_strdup (folder)
                              : g_build_filename (reader->folder, folder, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) names = flm_folder_list (path, &error);
  if (!names)
    {
      flm_yaml_refuse (yaml, node, "expected a folder of .npz files: %s", error->message);
      return files;
    }
  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *lower = g_ascii_strdown (name, -1);
      if (*name != '.' && g_str_has_suffix (lower, ".npz"))
        *FLM_APPEND (yaml->arena, files) = flm_arena_format (yaml->arena, "%s", name);
    }
  if (files.count == 0)
    flm_yaml_refuse (yaml, node, "%s holds no .npz file", path);
  return files;
}

/** The audit reads no folder of nulls.  Where it finds no identity either, it has nothing to check
    them against, and one member stands for the family.  */

static FlmStringList
recall_folder (FlmDeclarationReader *reader, const FlmNode *node)
{
  FlmYaml *yaml = &reader->yaml;
  FlmStringList files = { 0 };
  const json_t *names
      = json_object_get (json_object_get (reader->defaults, FLM_NULL_FILES), node->parent->key);
  for (size_t i = 0; i < json_array_size (names); i++)
    *FLM_APPEND (yaml->arena, files)
        = flm_arena_format (yaml->arena, "%s", json_string_value (json_array_get (names, i)) ?: "");
  if (!reader->defaults)
    *FLM_APPEND (yaml->arena, files) = "*.npz";
  if (files.count == 0)
    flm_yaml_refuse (yaml, node, "the identity does not list the files of this folder");
  return files;
}

static bool
is_plain_name (const char *name)
{
  bool plain = *name && *name != '.' && g_utf8_validate (name, -1, NULL);
  for (; plain && *name; name = g_utf8_next_char (name))
    plain = *name != '/' && !g_unichar_iscntrl (g_utf8_get_char (name));
  return plain;
}

static const FlmInput *
find_input (const FlmInput *const *inputs, size_t count, const char *path)
{
  for (size_t i = 0; i < count && inputs[i]; i++)
    if (g_str_has_prefix (inputs[i]->key, FLM_NULL_INPUT_PREFIX)
        && g_str_equal (inputs[i]->path, path))
      return inputs[i];
  return NULL;
}

static void
read_folder (FlmDeclarationReader *reader, FlmNull null, FlmDeclaredNulls *nulls)
{
  static const char *const no_mirrors[] = { NULL };
  FlmYaml *yaml = &reader->yaml;
  const char *folder = flm_yaml_line (yaml, nulls->node, "");
  if (yaml->error)
    return;
  const FlmStringList files = reader->folder ? list_folder (reader, nulls->node, folder)
                                             : recall_folder (reader, nulls->node);
  if (files.count > FLM_MOST_CONDITIONS)
    flm_yaml_refuse (yaml, nulls->node, "more than %d conditions", FLM_MOST_CONDITIONS);
  for (size_t i = 0; i < files.count && !yaml->error; i++)
    {
      if (!is_plain_name (files.items[i]))
        flm_yaml_refuse (yaml, nulls->node, "the name of file %zu is not plain UTF-8 text", i + 1);
      null.seed = i + 1;
      null.source = flm_arena_take (yaml->arena, g_build_filename (folder, files.items[i], NULL));
      *FLM_APPEND (yaml->arena, nulls->members) = null;
      if (find_input (reader->inputs.items, reader->inputs.count, null.source))
        continue;
      FlmInput *input = flm_arena_allocate (yaml->arena, 1, sizeof *input);
      *input = (FlmInput){
        .key = flm_arena_format (yaml->arena, FLM_NULL_INPUT_PREFIX "%s", null.source),
        .path = null.source,
        .mirrors = no_mirrors,
      };
      *FLM_APPEND (yaml->arena, reader->inputs) = input;
    }
}

FlmDeclaredNulls
flm_declare_nulls (FlmDeclarationReader *reader, const FlmNode *condition)
{
  FlmYaml *yaml = &reader->yaml;
  FlmNull null = { 0 };
  FlmDeclaredNulls nulls = { .node = find_kind (yaml, condition, &null.kind) };
  const FlmNode *keep = flm_yaml_get (condition, "keep");
  if (keep && !nulls.node)
    flm_yaml_refuse (yaml, keep, "this goes with a null, as in {rewire: 101, keep: [reciprocity]}");
  if (!nulls.node)
    return nulls;
  read_keep (yaml, keep, &null);
  nulls.is_family = null.kind == FLM_NULL_SUPPLIED || nulls.node->kind != FLM_NODE_SCALAR;
  if (null.kind == FLM_NULL_SUPPLIED)
    {
      read_folder (reader, null, &nulls);
      return nulls;
    }
  size_t count = 0;
  const uint64_t *seeds
      = flm_declare_seeds (yaml, nulls.node, INT64_MAX, FLM_MOST_CONDITIONS, &count);
  for (size_t i = 0; i < count && !yaml->error; i++)
    {
      null.seed = seeds[i];
      *FLM_APPEND (yaml->arena, nulls.members) = null;
    }
  return nulls;
}

bool
flm_declare_same_nulls (const FlmCondition *first, const FlmCondition *second, size_t count)
{
  bool same = true;
  for (size_t i = 0; same && i < count; i++)
    same = flm_null_equal (first[i].spec.null, second[i].spec.null);
  return same;
}

const FlmInput *
flm_declaration_null_input (const FlmDeclaration *declaration, const FlmNull *null)
{
  return find_input (declaration->inputs, SIZE_MAX, null->source);
}
