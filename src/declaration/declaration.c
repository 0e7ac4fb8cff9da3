/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a declaration

    The parts are read in a fixed order, each only if those before it were sound, so the first fault
    in that order is the one that is reported.  */

#include "declaration/parts.h"

#include "base/file.h"

enum
{
  FORMAT = 2
};

static const char *
read_remark (FlmYaml *yaml, const FlmNode *node)
{
  return node && !node->nothing ? flm_yaml_prose (yaml, node, NULL) : NULL;
}

static void
read_preamble (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  const FlmNode *root = reader->root;
  const FlmNode *format = flm_yaml_get (root, "format");
  if (flm_yaml_size (yaml, format, 1, UINT32_MAX, FORMAT) > FORMAT)
    flm_yaml_refuse (yaml, format, "format %s is newer than this release, which reads format %d",
                     format->text, FORMAT);
  flm_yaml_map (yaml, root,
                FLM_WORDS ("name", "question", "prior_test_access", "limits", "credits", "corpus",
                           "tokenizer", "graph", "graphs", "model", "training", "arithmetic",
                           "seeds", "conditions", "references", "contrasts", "bootstrap",
                           "inference", "probes", "inventory", "tune", "extends", "format"));
  declaration->name = flm_yaml_line (yaml, flm_yaml_require (yaml, root, "name"), "");
  declaration->question = read_remark (yaml, flm_yaml_get (root, "question"));
  const FlmNode *access = flm_yaml_get (root, "prior_test_access");
  declaration->test_unseen = flm_yaml_is_word (access, "none") || flm_yaml_is_word (access, "none.")
                             || flm_yaml_is_word (access, "no")
                             || flm_yaml_is_word (access, "false");
  declaration->prior_test_access = declaration->test_unseen ? "none" : read_remark (yaml, access);
  declaration->limits = flm_yaml_texts (yaml, flm_yaml_get (root, "limits"), flm_yaml_prose);
  declaration->credits = flm_yaml_texts (yaml, flm_yaml_get (root, "credits"), flm_yaml_prose);
}

static FlmDeclaration *
parse (GBytes *text, const char *source, const char *folder, const json_t *defaults, GError **error)
{
  static void (*const parts[]) (FlmDeclarationReader *) = {
    read_preamble,         flm_declare_settings,  flm_declare_conditions, flm_declare_tuning,
    flm_declare_matches,   flm_declare_runs,      flm_declare_inputs,     flm_declare_graphs,
    flm_declare_contrasts, flm_declare_inference, flm_declare_probes,
  };
  size_t size = 0;
  const void *bytes = g_bytes_get_data (text, &size);
  g_autoptr (FlmDeclaration) declaration = g_new0 (FlmDeclaration, 1);

  /* A copy, since a mapped file changes under an editor.  */
  declaration->text = g_bytes_new (bytes, size);
  declaration->digest = flm_digest_bytes (g_bytes_get_data (declaration->text, NULL), size);

  g_autoptr (GHashTable) groups = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  FlmDeclarationReader reader = { .yaml = { source, &declaration->arena, NULL },
                                  .folder = folder,
                                  .defaults = defaults,
                                  .declaration = declaration,
                                  .groups = groups,
                                  .names = names };
  declaration->source = flm_arena_format (reader.yaml.arena, "%s", source);
  reader.root = flm_yaml_parse (&reader.yaml, declaration->text);
  for (size_t i = 0; i < G_N_ELEMENTS (parts) && !reader.yaml.error; i++)
    parts[i](&reader);
  *FLM_APPEND (reader.yaml.arena, reader.inputs) = NULL;
  declaration->inputs = reader.inputs.items;
  if (!reader.yaml.error)
    return g_steal_pointer (&declaration);
  g_propagate_error (error, reader.yaml.error);
  return NULL;
}

FlmDeclaration *
flm_declaration_parse (GBytes *text, const char *source, const json_t *defaults, GError **error)
{
  return parse (text, source, NULL, defaults, error);
}

GBytes *
flm_declaration_text (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_DECLARATION_FILE, NULL);
  if (!g_file_test (folder, G_FILE_TEST_IS_REGULAR))
    return flm_file_read (path, FLM_DECLARATION_LIMIT, error);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
               "%s: this is a file; name the folder that holds the " FLM_DECLARATION_FILE, folder);
  return NULL;
}

FlmDeclaration *
flm_declaration_read_under (const char *folder, const json_t *defaults, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_DECLARATION_FILE, NULL);
  g_autoptr (GBytes) text = flm_declaration_text (folder, error);
  return text ? parse (text, path, folder, defaults, error) : NULL;
}

FlmDeclaration *
flm_declaration_read (const char *folder, GError **error)
{
  return flm_declaration_read_under (folder, NULL, error);
}

void
flm_declaration_free (FlmDeclaration *declaration)
{
  if (!declaration)
    return;
  g_bytes_unref (declaration->text);
  flm_arena_clear (&declaration->arena);
  g_free (declaration);
}
