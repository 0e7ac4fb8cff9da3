/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The identity and the declaration

    Every other record is bound to the identity by a chain of digests, but nothing
    in the folder vouches for the identity.  Only a digest that was published elsewhere can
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

/* clang-format off */
FLM_RECORD (Class,
  (FlmString, conditions, LIST))
/* clang-format on */

static void
expect_class (FlmExaminer examiner, const char *what, const FlmConditionClass *class,
              const FlmStringList *found)
{
  g_autofree char *subject
      = g_strdup_printf ("conditions with the %s of %s", what, class->first->name);
  flm_expect_record (FLM_SITE (examiner, ENTRIES, FLM_IDENTITY_FILE), subject, FLM_SCHEMA (Class),
                     &(Class){ class->names }, found ? &(Class){ *found } : NULL);
}

/** A trial is the author's help to a later build.  Without one, that build repeats the preflight.  */

static void
check_trials (FlmExaminer examiner, FlmPartition kinds)
{
  size_t tried = 0;
  FLM_EACH (kind, kinds)
    {
      bool whole;
      const FlmTrialRecord *trial
          = flm_identity_trial (examiner.exam->identity, kind->first->name, &whole);
      tried += !whole;
      if (!whole)
        expect_class (examiner, "trial", kind, &trial->conditions);
    }
  expect_entries (examiner, "trials", tried);
}

static void
check_entries (FlmExaminer examiner)
{
  const FlmDeclaration *declaration = examiner.exam->declaration;
  const FlmIdentity *identity = examiner.exam->identity;
  g_auto (FlmArena) arena = { 0 };
  const FlmPartition starts = flm_declaration_partition (declaration, FLM_CLASS_START, &arena);
  const FlmPartition samplers = flm_declaration_partition (declaration, FLM_CLASS_SAMPLER, &arena);
  const FlmPartition preflights
      = flm_declaration_partition (declaration, FLM_CLASS_PREFLIGHT, &arena);
  for (size_t i = 0; i < declaration->seed_count; i++)
    {
      FLM_EACH (class, starts)
        {
          const FlmStartRecord *start
              = flm_identity_start (identity, class->first->name, declaration->seeds[i]);
          expect_class (examiner, "start", class, start ? &start->conditions : NULL);
        }
      FLM_EACH (class, samplers)
        {
          const FlmSamplerAudit *audit
              = flm_identity_sampler (identity, class->first->name, declaration->seeds[i]);
          expect_class (examiner, "sampler", class, audit ? &audit->conditions : NULL);
        }
    }
  for (size_t i = 0; i < MIN (preflights.count, identity->preflight.count); i++)
    expect_class (examiner, "preflight", &preflights.items[i],
                  &identity->preflight.items[i].trial.conditions);
  size_t networks = 0, adopted = 0;
  FLM_EACH (class, starts)
    networks += class->names.count;
  for (size_t i = 0; i < declaration->run_count; i++)
    adopted += declaration->runs[i].adopted;
  expect_entries (examiner, "inventories", networks);
  expect_entries (examiner, "starts", starts.count * declaration->seed_count);
  expect_entries (examiner, "sampler", samplers.count * declaration->seed_count);
  expect_entries (examiner, "preflight", preflights.count);
  expect_entries (examiner, "references", adopted);
  check_trials (examiner, flm_declaration_partition (declaration, FLM_CLASS_TRIAL, &arena));
}

/** If @file{study.yaml} was edited, the study is audited against the copy that
    the identity binds.  The edit is then one finding, and not a hundred.  */

static FlmDeclaration *
read_declaration (FlmExaminer examiner, FlmDigest *digest)
{
  g_autoptr (FlmDeclaration) declared
      = flm_exam_declaration (examiner, FLM_DECLARATION_FILE, examiner.exam->identity, 0, digest);
  const char *bound = flm_member_text (examiner.exam->audit->identity, "declaration.sha256");
  if (!bound || strcmp (bound, digest->hex) == 0)
    return g_steal_pointer (&declared);
  FlmDigest copied;
  g_autoptr (FlmDeclaration) copy = flm_exam_declaration (examiner, FLM_PREPARED_DECLARATION,
                                                          examiner.exam->identity, 0, &copied);
  return strcmp (bound, copied.hex) == 0 ? g_steal_pointer (&copy) : g_steal_pointer (&declared);
}

void
flm_check_identity (FlmExamination *exam, FlmFindings *findings)
{
  const FlmExaminer examiner = { exam, findings };
  FlmAudit *audit = exam->audit;
  if (exam->is_prepared)
    exam->identity = flm_exam_identity (examiner, FLM_IDENTITY_FILE, FLM_PART_IDENTITY,
                                        &exam->stored_identity);
  audit->identity = json_incref (exam->stored_identity.json);
  audit->identity_digest = exam->stored_identity.digest;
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
  if (!audit->identity || !exam->declaration)
    return;
  flm_identity_complete (exam->identity, audit->declaration);
  check_entries (examiner);
}
