/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Extensions

    An extension is declared with an earlier study's results in view.  It is honest only if it keeps
    all of that study, the disappointing runs too.  So the earlier identity and declaration are kept
    in the folder, and every run that they declare must be adopted here, as it was trained.  */

#include "audit/checks.h"

static void
check_inherited (FlmSite site, const FlmExamination *exam, const FlmIdentity *earlier,
                 const FlmDigest *digest, const FlmRun *theirs)
{
  const FlmRun *run = flm_declaration_run (exam->declaration, theirs->name);
  const FlmAdoptionRecord *ours
      = run && run->adopted ? flm_identity_adoption (exam->identity, run) : NULL;
  const FlmAdoptionRecord *passed_on = flm_identity_adoption (earlier, theirs);
  g_autofree char *subject = g_strconcat ("the study that trained ", theirs->name, NULL);
  if (flm_expect_text (site, subject, passed_on ? passed_on->identity_sha256.hex : digest->hex,
                       ours ? ours->identity_sha256.hex : NULL)
      && ours)
    flm_expect_text (site, theirs->name, passed_on ? passed_on->original_run : theirs->name,
                     ours->original_run);
}

void
flm_check_extension (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  const FlmAdoption *declared = exam->declaration->extension;
  if (!exam->identity || (!declared && !exam->identity->extends.study))
    return;
  const FlmSite site = FLM_SITE (examiner, EXTENSION, FLM_IDENTITY_FILE);
  if (!declared)
    {
      flm_expect (site, "extends", false, "a record only if it is declared", "a record");
      return;
    }
  g_auto (FlmStored) stored = { 0 };
  const FlmIdentity *earlier
      = flm_exam_identity (examiner, FLM_EXTENDED_IDENTITY, FLM_PART_ADOPTION, &stored);
  FlmDigest digest;
  g_autoptr (FlmDeclaration) theirs = flm_exam_declaration (examiner, FLM_EXTENDED_DECLARATION,
                                                            earlier, FLM_PART_ADOPTION, &digest);
  if (!earlier || !theirs)
    return;
  flm_expect_text (FLM_SITE (examiner, EXTENSION, FLM_EXTENDED_DECLARATION), "SHA-256",
                   earlier->declaration.sha256.hex, digest.hex);
  if (declared->identity)
    flm_expect_text (FLM_SITE (examiner, EXTENSION, FLM_EXTENDED_IDENTITY), "SHA-256",
                     declared->identity->hex, stored.digest.hex);
  FlmExtensionRecord expected = { earlier->study, stored.digest,
                                  exam->identity->extends.scored || earlier->extends.scored };
  FLM_EACH (adoption, exam->identity->references)
    expected.scored |= adoption->score_sha256.hex[0]
                       && flm_digest_equal (&adoption->identity_sha256, &stored.digest);
  flm_expect_record (site, "extends", FLM_SCHEMA (FlmExtensionRecord), &expected,
                     &exam->identity->extends);
  if (expected.scored)
    flm_expect (FLM_SITE (examiner, EXTENSION, FLM_DECLARATION_FILE), "prior_test_access",
                !exam->declaration->test_unseen,
                "what was known, as an earlier study had been scored", "none");
  for (size_t i = 0; i < theirs->run_count; i++)
    check_inherited (site, exam, earlier, &stored.digest, &theirs->runs[i]);
}
