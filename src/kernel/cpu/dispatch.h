/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing an instruction set

    Each build of the kernels has a name, by which @env{FLM_ISA} can ask for it.  */

#pragma once

#include "base/error.h"
#include "kernel/cpu/table.h"

typedef struct
{
  const char *name;
  const FlmKernels *kernels;
} FlmInstructionSet;

/* The builds that this CPU can run, best first, ending in one without a name.  */
const FlmInstructionSet *flm_instruction_sets (void);

/* The best of them, or the one that FLM_ISA names.  */
const FlmInstructionSet *flm_instruction_set_choose (GError **error);
