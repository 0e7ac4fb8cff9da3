/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The identity and the declaration

    Every other record hangs from the identity by digests, but the identity hangs
    from nothing in the folder.  Only a digest that was published elsewhere can
    show that a study was not declared again after its results were known.  */

#include "audit/checks.h"

static void
check_declaration (FlmExaminer examiner, const FlmDigest *digest)
{
  const FlmDeclaration *declaration = examiner.exam->declaration;
  json_t *identity = examiner.exam->audit->identity;
  flm_expect_text (FLM_SITE (examiner, DECLARATION, FLM_DECLARATION_FILE), "SHA-256",
                   flm_member_text (identity, "declaration.sha256"), digest->hex);
  if (!declaration)
    return;
  const FlmSite site = FLM_SITE (examiner, DECLARATION, FLM_IDENTITY_FILE);
  flm_expect_members (site, "", identity, "{ss}", "study", declaration->name);
  flm_expect_members (site, "files", json_object_get (identity, "files"), "{ss}",
                      FLM_PREPARED_DECLARATION, declaration->digest.hex);

  size_t inputs = 0;
  json_t *digests = json_object_get (identity, "inputs");
  for (const FlmInput *input; (input = declaration->inputs[inputs]); inputs++)
    if (input->sha256)
      flm_expect_members (site, "inputs", digests, "{ss}", input->key, input->sha256->hex);
  flm_expect_count (site, "entries in inputs", inputs, json_object_size (digests));
}

static void
check_build (FlmExaminer examiner)
{
  json_t *identity = examiner.exam->audit->identity, *digest;
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  const char *name;
  json_object_foreach (json_object_get (identity, "numerical_sources"), name, digest)
    {
      g_autofree char *line = g_strdup_printf ("%s  %s\n", json_string_value (digest), name);
      flm_hasher_add (hasher, line, strlen (line));
    }
  const FlmDigest all = flm_hasher_digest (hasher);
  flm_expect_text (FLM_SITE (examiner, BUILD, FLM_IDENTITY_FILE), "build.sources_sha256", all.hex,
                   flm_member_text (identity, "build.sources_sha256"));
}

/** Other checks look up the entries that the declaration calls for, but a report
    prints whole lists.  An entry too many would be printed unchecked.  */

static void
expect_entries (FlmExaminer examiner, const char *list, size_t count)
{
  g_autofree char *subject = g_strconcat ("entries in ", list, NULL);
  flm_expect_count (FLM_SITE (examiner, ENTRIES, FLM_IDENTITY_FILE), subject, count,
                    json_array_size (json_object_get (examiner.exam->audit->identity, list)));
}

/* Gives the number of conditions that have ARCHITECTURE.  */
static size_t
check_sharing (FlmExaminer examiner, FlmArchitecture architecture)
{
  const FlmDeclaration *declaration = examiner.exam->declaration;
  g_autoptr (json_t) names = json_array ();
  for (size_t i = 0; i < declaration->condition_count; i++)
    if (declaration->conditions[i].blueprint.architecture == architecture)
      json_array_append_new (names, json_string (declaration->conditions[i].name));
  for (size_t i = 0; json_array_size (names) > 0 && i < declaration->seed_count; i++)
    {
      const uint32_t seed = declaration->seeds[i];
      g_autofree char *subject
          = g_strdup_printf ("start of %s at seed %u", flm_architecture_names[architecture], seed);
      flm_expect_members (FLM_SITE (examiner, ENTRIES, FLM_IDENTITY_FILE), subject,
                          flm_identity_start (examiner.exam->audit->identity, architecture, seed),
                          "{sO}", "conditions", names);
    }
  return json_array_size (names);
}

static void
check_entries (FlmExaminer examiner)
{
  const FlmDeclaration *declaration = examiner.exam->declaration;
  size_t networks = 0, architectures = 0, adopted = 0;
  for (FlmArchitecture kind = 0; kind < FLM_ARCHITECTURE_NGRAM; kind++)
    {
      const size_t conditions = check_sharing (examiner, kind);
      networks += conditions;
      architectures += conditions > 0;
    }
  for (size_t i = 0; i < declaration->run_count; i++)
    adopted += declaration->runs[i].adopted;
  expect_entries (examiner, "inventories", networks);
  expect_entries (examiner, "starts", architectures * declaration->seed_count);
  expect_entries (examiner, "sampler", networks > 0 ? declaration->seed_count : 0);
  expect_entries (examiner, "preflight", architectures);
  expect_entries (examiner, "references", adopted);
  if (flm_declaration_uses (declaration, FLM_ARCHITECTURE_FLM))
    return;
  expect_entries (examiner, "nulls", 0);
  flm_expect_members (FLM_SITE (examiner, ENTRIES, FLM_IDENTITY_FILE), "",
                      examiner.exam->audit->identity, "{sn}", "graph");
}

/** If @file{study.yaml} was edited, the study is audited against the copy that
    the identity binds.  The edit is then one finding, and not a hundred.  */

static FlmDeclaration *
read_declaration (FlmExaminer examiner, FlmDigest *digest)
{
  g_autoptr (FlmDeclaration) declared
      = flm_exam_declaration (examiner, FLM_DECLARATION_FILE, 0, digest);
  const char *bound = flm_member_text (examiner.exam->audit->identity, "declaration.sha256");
  if (!bound || strcmp (bound, digest->hex) == 0)
    return g_steal_pointer (&declared);
  FlmDigest copied;
  g_autoptr (FlmDeclaration) copy
      = flm_exam_declaration (examiner, FLM_PREPARED_DECLARATION, 0, &copied);
  return strcmp (bound, copied.hex) == 0 ? g_steal_pointer (&copy) : g_steal_pointer (&declared);
}

void
flm_check_identity (FlmExamination *exam, FlmFindings *findings)
{
  const FlmExaminer examiner = { exam, findings };
  FlmAudit *audit = exam->audit;
  if (exam->is_prepared)
    audit->identity = flm_exam_record (examiner, FLM_IDENTITY_FILE, FLM_SCHEMA_IDENTITY,
                                       FLM_PART_IDENTITY, &audit->identity_digest);
  if (exam->options->identity)
    flm_expect_text (FLM_SITE (examiner, PUBLISHED, FLM_IDENTITY_FILE), "SHA-256",
                     exam->options->identity->hex, audit->identity_digest.hex);

  FlmDigest digest;
  exam->declaration = audit->declaration = read_declaration (examiner, &digest);
  if (!exam->declaration)
    flm_findings_lack (findings, FLM_PART_DECLARATION, "the declaration could not be read");
  if (audit->identity)
    {
      check_declaration (examiner, &digest);
      check_build (examiner);
    }
  if (audit->identity && exam->declaration)
    check_entries (examiner);
}
