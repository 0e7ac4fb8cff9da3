/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The guard of an output

    A slip after @option{-o} must not cost the user a file.  Every command that writes where it is
    told asks here first, before it does its work.

    @enumerate
    @item Unless forced, a command replaces nothing but an earlier output of its own.
    @item Unless forced, it writes nothing among the records of a prepared study.
    @item Even if forced, it replaces none of its inputs, and nothing but a regular file.
    @end enumerate  */

#pragma once

#include "base/error.h"

typedef struct
{
  const char *command; /* as in "graph import" */

  /* Whether the regular file PATH is what this command writes.  */
  bool (*is_own) (const char *path, const void *data);
  const void *data;
  const char *const *inputs; /* paths, ending in NULL; or NULL */
  bool force;
} FlmOutputGuard;

bool flm_output_check (const FlmOutputGuard *guard, const char *path, GError **error);

/* The option --force, which sets the gboolean at FLAG.  */
#define FLM_OPTION_FORCE(flag)                                                                     \
  {                                                                                                \
    "force", 0, 0, G_OPTION_ARG_NONE, flag, "Replace whatever file is in the output's place", NULL \
  }
