/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Merging the stages of many runs

    A @dfn{script} is what one run has asked of its device since it last waited: a list of steps,
    each with the entries of one launch.  Many scripts are merged into one round.

    @enumerate
    @item The steps of a script keep their order.
    @item Scripts that name the same kernels in the same order share every launch.
    @end enumerate  */

#pragma once

#include "kernel/opencl/driver.h"

typedef struct
{
  GArray *steps, *entries;
  GByteArray *operands;
} FlmScript;

FlmScript flm_script_new (void);
void flm_script_clear (FlmScript *script);

/* Adds an entry of GROUPS work-groups, whose OPERANDS are of the kernel's type.  If it is
   INDEPENDENT, and so was an entry for the same kernel just before it, they share a launch.  */
void flm_script_launch (FlmScript *script, FlmOperationId kernel, const void *operands,
                        size_t groups, bool independent);

/* HOST is NULL to clear.  */
void flm_script_transfer (FlmScript *script, FlmTransferKind kind, void *buffer, void *host,
                          size_t bytes);

/* Makes ROUND of COUNT scripts.  */
void flm_scripts_merge (FlmScript *const *scripts, size_t count, FlmRound *round);

/* Takes the script's downloads from ROUND, unless that is NULL, and empties it.  */
void flm_script_end (FlmScript *script, const FlmRound *round);
