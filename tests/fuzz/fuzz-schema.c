/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A record is either refused with a reason, or has a shape and equals itself leaf by leaf.  */

#include "audit/findings.h"
#include "store/identity.h"
#include "store/record-file.h"
#include "store/records.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) text = g_bytes_new_static (data, size);
  const FlmSchema *const schemas[]
      = { FLM_SCHEMA (FlmIdentity), FLM_SCHEMA (FlmManifest),  FLM_SCHEMA (FlmValidation),
          FLM_SCHEMA (FlmHistory),  FLM_SCHEMA (FlmSelection), FLM_SCHEMA (FlmTestScore),
          FLM_SCHEMA (FlmResults) };
  for (size_t i = 0; i < G_N_ELEMENTS (schemas); i++)
    {
      g_autoptr (GError) error = NULL;
      g_auto (FlmStored) stored = { 0 };
      flm_record_parse (text, "input", schemas[i], NULL, &stored, &error);
      json_t *record = stored.json;
      g_assert_true (!record != !error);
      if (!record)
        continue;
      g_autoptr (FlmFindings) findings = flm_findings_new (NULL);
      const FlmSite site = { findings, FLM_CHECK_READABLE, "input" };
      g_assert_true (flm_expect_json (site, "", record, record, 0));
      g_assert_false (flm_expect_members (site, "", record, "{s{}}", "format"));
    }
  return 0;
}
