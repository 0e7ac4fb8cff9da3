/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Bundles

    A bundle is a study packed for deposit.  It is made from the list of files
    that an audit went through, and never from a walk of the folder.

    @enumerate
    @item Every file in it is listed by the study's records, or is a declared
    input with the digest that the identity records, or an extract of one.
    @item No link is followed out of the study's folder, but one to a folder of its records.
    @item Its bytes do not depend on where, when or by whom it was made.
    @end enumerate  */

#pragma once

#include "audit/audit.h"
#include "declaration/declaration.h"

typedef enum
{
  FLM_SOURCES_AS_READ,
  FLM_SOURCES_WHOLE,
  FLM_SOURCES_NONE
} FlmBundleSources;

typedef struct
{
  FlmBundleSources sources;
  bool force;            /* as in base/output.h */
  int64_t time;          /* in seconds since 1970; negative for none */
  FlmProgress *progress; /* is told what went in */
} FlmBundleOptions;

/* Refuses a study that failed a check, unless for files that it would leave out.  */
bool flm_bundle_write (const FlmAudit *audit, const FlmBundleOptions *options, const char *path,
                       GError **error);
