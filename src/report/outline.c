/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading the outline

    A phrase whose facts are missing is dropped in silence.  An outline that was written for other
    facts would so lose sentences unseen, and is refused by its @code{format}.  */

#include "report/outline.h"

#include "base/file.h"
#include "base/yaml.h"

static json_t *
read_yaml (const char *path, GError **error)
{
  g_autoptr (GBytes) text = flm_file_read (path, FLM_JSON_LIMIT, error);
  g_auto (FlmArena) arena = { 0 };
  FlmYaml yaml = { path, &arena, NULL };
  const FlmNode *root = text ? flm_yaml_parse (&yaml, text) : NULL;
  if (yaml.error)
    g_propagate_error (error, yaml.error);
  return root ? flm_yaml_to_json (root) : NULL;
}

/** A definition is taken out while it is spelt out, so one that uses itself is not found.  */

static json_t *
spell_out (json_t *node, json_t *definitions, const char *path, GError **error)
{
  const char *name = flm_member_text (node, "use");
  if (name)
    {
      g_autoptr (json_t) definition = json_incref (json_object_get (definitions, name));
      if (!definition)
        {
          g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                       "%s: '%s' is defined by no part, or uses itself", path, name);
          return NULL;
        }
      json_object_del (definitions, name);
      json_t *whole = spell_out (definition, definitions, path, error);
      json_object_set (definitions, name, definition);
      return whole;
    }
  g_autoptr (json_t) copy = json_copy (node);
  for (size_t i = 0; i < json_array_size (node); i++)
    if (json_array_set_new (copy, i,
                            spell_out (json_array_get (node, i), definitions, path, error)))
      return NULL;
  json_t *member = NULL;
  json_object_foreach (node, name, member)
    if (json_object_set_new (copy, name, spell_out (member, definitions, path, error)))
      return NULL;
  return g_steal_pointer (&copy);
}

json_t *
flm_outline_read (const char *path, GError **error)
{
  g_autoptr (json_t) outline = read_yaml (path, error);
  if (!outline)
    return NULL;
  if (g_strcmp0 (flm_member_text (outline, "format"), "2") != 0)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                   "%s: not an outline of format 2; copy this release's data folder and edit that",
                   path);
      return NULL;
    }
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (json_t) definitions = json_object ();
  json_t *parts = json_object_get (outline, "parts");
  for (size_t i = 0; i < json_array_size (parts); i++)
    {
      g_autofree char *file = g_strdup_printf ("%s/outline/%s.yaml", folder,
                                               json_string_value (json_array_get (parts, i)) ?: "");
      g_autoptr (json_t) part = read_yaml (file, error);
      if (!part)
        return NULL;
      json_object_update (definitions, part);
    }
  return spell_out (outline, definitions, path, error);
}

json_t *
flm_outline_installed (GError **error)
{
  g_autofree char *path = flm_data_path ("audit/outline.yaml");
  return flm_outline_read (path, error);
}
