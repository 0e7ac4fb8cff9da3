/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/declarations.h"

#include "declaration/declaration.h"

static void
check_runs (const FlmDeclaration *declaration)
{
  g_assert_cmpuint (declaration->run_count, >, 0);
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      const FlmRun *run = &declaration->runs[i];
      g_assert_cmpuint (run->index, ==, i);
      g_assert_true (g_utf8_validate (run->name, -1, NULL));
      g_assert_true (*run->name && *run->name != '.' && !strpbrk (run->name, "/\n\t\033"));
      g_assert_true (!run->adopted || run->condition->adoption);
      g_assert_true (
          flm_declaration_run_of (declaration, run->condition, i - run->condition->first_run)
          == run);
      const FlmModelSpec *spec = &run->spec.model;
      g_assert_true (spec->flm.temporal || !spec->flm.lateral);
      g_assert_true (spec->architecture != FLM_ARCHITECTURE_FLM
                     || run->spec.graph < declaration->graphs.count);
    }
}

static void
check_comparisons (const FlmDeclaration *declaration)
{
  for (size_t i = 0; i < declaration->family_count; i++)
    for (size_t j = 0; j < declaration->families[i].count; j++)
      {
        const FlmContrast *contrast = &declaration->families[i].contrasts[j];
        g_assert_cmpstr (contrast->first->name, !=, contrast->second->name);
      }
  const FlmInference *inference = &declaration->inference;
  for (size_t i = 0; i < inference->wiring_count; i++)
    for (size_t j = 0; j < inference->wiring[i].null_count; j++)
      g_assert_true (inference->wiring[i].nulls[j].spec.null
                     && !inference->wiring[i].measured->spec.null);
  for (size_t i = 0; i < inference->interaction_count; i++)
    g_assert_cmpuint (inference->interactions[i].first->null_count, ==,
                      inference->interactions[i].second->null_count);
}

bool
flm_test_try_declaration (const void *text, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmDeclaration) declaration
      = flm_declaration_parse (bytes, "study.yaml", NULL, &error);
  if (!declaration)
    {
      g_assert_true (g_str_has_prefix (error->message, "study.yaml:"));
      g_assert_cmpuint (g_ascii_strtoull (error->message + strlen ("study.yaml:"), NULL, 10), >, 0);
      return false;
    }
  g_assert_no_error (error);
  g_assert_cmpuint (declaration->runs->spec.training.burn_in, <,
                    declaration->runs->spec.training.sequence);
  for (const FlmInput *const *input = declaration->inputs; *input; input++)
    g_assert_true (!(*input)->url || ((*input)->sha256 && *(*input)->path != '/'));
  check_runs (declaration);
  check_comparisons (declaration);
  return true;
}
