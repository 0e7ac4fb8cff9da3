/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The input is a study.yaml.  The files in yaml/ are good seeds.  */

#include "base/libraries.h"
#include "support/declarations.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static bool started;
  if (!started)
    flm_libraries_start ();
  started = true;
  flm_test_try_declaration (data, size);
  return 0;
}
