/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A record is either refused with a reason, or has a shape and equals itself leaf by leaf.  */

#include "audit/findings.h"
#include "audit/schema.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) text = g_bytes_new_static (data, size);
  for (FlmSchema schema = FLM_SCHEMA_IDENTITY; schema <= FLM_SCHEMA_RESULTS; schema++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (json_t) record = flm_schema_parse (text, "input", schema, &error);
      g_assert_true (!record != !error);
      if (!record)
        continue;
      g_autoptr (FlmFindings) findings = flm_findings_new ();
      const FlmSite site = { findings, FLM_CHECK_READABLE, "input" };
      g_assert_true (flm_expect_json (site, "", record, record, 0));
      g_assert_false (flm_expect_members (site, "", record, "{s{}}", "format")
                      && schema != FLM_SCHEMA_STATE);
    }
  return 0;
}
