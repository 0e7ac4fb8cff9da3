/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing an instruction set  */

#pragma once

#include "base/error.h"
#include "kernel/kernels.h"

typedef struct
{
  const char *name;
  const FlmKernels *kernels;
} FlmInstructionSet;

/* The builds that this CPU can run, best first, ending in one without a name.  */
const FlmInstructionSet *flm_instruction_sets (void);

/* The best of them, or the one that FLM_ISA names.  */
const FlmInstructionSet *flm_instruction_set_choose (GError **error);
