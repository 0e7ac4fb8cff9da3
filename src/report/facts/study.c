/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What was declared

    These facts need no record, so even a study that is not prepared has them.  @code{models} and
    @code{training} are those of the first condition to which they apply; no sentence is made from
    them, since other conditions may differ.  */

#include "report/facts/parts.h"

/* A seed of 64 bits does not fit a JSON integer.  */
static json_t *
seed_text (uint64_t seed)
{
  return json_sprintf ("%ju", (uintmax_t)seed);
}

static json_t *
describe_corpus (const FlmDeclaration *declaration)
{
  const FlmDeclaredCorpus *corpus = &declaration->corpus;
  const FlmDeclaredTokenizer *tokenizer = &declaration->tokenizer;
  json_t *division
      = corpus->kind == FLM_CORPUS_THREE_SOURCES
            ? NULL
            : json_pack ("{sf sf so}", "validation", corpus->division.validation, "test",
                         corpus->division.test, "seed", seed_text (corpus->division.seed));
  return json_pack ("{ss sb so? ss si}", "name", corpus->name, "synthetic",
                    corpus->kind == FLM_CORPUS_SYNTHETIC, "division", division, "tokenizer",
                    tokenizer->input                                ? "supplied"
                    : tokenizer->vocabulary == FLM_LEAST_VOCABULARY ? "bytes"
                                                                    : "fitted",
                    "_passage", FLM_OVERLAP_PASSAGE);
}

static json_t *
describe_analysis (const FlmDeclaration *declaration)
{
  const FlmInference *inference = &declaration->inference;
  json_t *corrected = json_array ();
  for (size_t i = 0; i < declaration->family_count; i++)
    if (declaration->families[i].holm)
      json_array_append_new (corrected, json_string (declaration->families[i].name));
  bool in_order = false;
  FLM_EACH (test, inference->ranks.tests)
    in_order |= test->place > 0;
  json_t *bootstrap = declaration->family_count == 0
                          ? NULL
                          : json_pack ("{sI so}", "draws", (json_int_t)declaration->bootstrap_draws,
                                       "seed", seed_text (declaration->bootstrap_seed));
  return json_pack (
      "{so? sb so so? sb sb sb sb so?}", "bootstrap", bootstrap, "seed_interval",
      inference->seed_interval, "holm", corrected, "equivalence_margin",
      inference->equivalence_margin > 0 ? json_real (inference->equivalence_margin) : NULL,
      "wiring", inference->wiring_count > 0, "interactions", inference->interaction_count > 0,
      "in_order", in_order, "two_sided", inference->ranks.two_sided, "rank_level",
      inference->wiring_count > 0 ? json_real (inference->ranks.level) : NULL);
}

static json_t *
describe_probes (const FlmProbes *probes)
{
  json_t *context = json_array ();
  FLM_EACH (tokens, probes->context)
    json_array_append_new (context, json_integer (*tokens));
  return json_pack ("{ss? so}", "lesions", probes->lesions, "context", context);
}

static bool
has_only_synthetic_graphs (const FlmDeclaration *declaration)
{
  FLM_EACH (graph, declaration->graphs)
    if (graph->input)
      return false;
  return declaration->graphs.count > 0;
}

/** Two studies may have one name, so LaTeX's labels take the start of a digest too.  */

static json_t *
label_prefix (const FlmFacts *facts)
{
  g_autoptr (GString) name = g_string_new (NULL);
  for (const char *next = facts->declaration->name; *next && name->len < 24; next++)
    if (g_ascii_isalnum (*next) || (name->len > 0 && name->str[name->len - 1] != '-'))
      g_string_append_c (name, g_ascii_isalnum (*next) ? *next : '-');
  return json_sprintf ("flm:%s-%.6s", name->str,
                       facts->audit->identity ? facts->audit->identity_digest.hex
                                              : facts->declaration->digest.hex);
}

void
flm_facts_add_study (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  json_t *seeds = json_array (), *models = json_object ();
  for (size_t i = 0; i < declaration->seed_count; i++)
    json_array_append_new (seeds, json_integer (declaration->seeds[i]));
  const FlmRunSpec *lead = flm_declaration_lead (declaration);
  const bool trains = flm_traits (lead).is_network;
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmRunSpec *spec = &declaration->conditions[i].spec;
      const char *architecture = flm_architecture_names[spec->model.architecture];
      if (!json_object_get (models, architecture))
        json_object_set_new (models, architecture,
                             flm_spec_to_json (spec, "model.", FLM_ASPECT_ALL));
    }
  json_t *study = json_pack (
      "{ss ss? ss? sb so so so sb so so? ss so so sb sb sb}", "name", declaration->name, "question",
      declaration->question, "prior_test_access", declaration->prior_test_access, "test_unseen",
      declaration->test_unseen, "limits", flm_facts_strings (declaration->limits, SIZE_MAX),
      "credits", flm_facts_strings (declaration->credits, SIZE_MAX), "corpus",
      describe_corpus (declaration), "synthetic_graph", has_only_synthetic_graphs (declaration),
      "models", models, "training",
      trains ? flm_spec_to_json (lead, "training.", FLM_ASPECT_ALL) : NULL, "arithmetic",
      flm_arithmetic_names[lead->arithmetic], "seeds", seeds, "analysis",
      describe_analysis (declaration), "_several_seeds", trains && declaration->seed_count > 1,
      "_several_models", json_object_size (models) > 1, "_several_families",
      declaration->family_count > 1);
  json_object_set_new (study, "_several_graphs", json_boolean (declaration->graphs.count > 1));
  json_object_set_new (study, "probes", describe_probes (&declaration->probes));
  json_object_set_new (facts->root, "study", study);
  json_object_set_new (facts->root, "label_prefix", label_prefix (facts));
}
