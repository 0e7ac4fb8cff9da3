/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding an input

    An input is looked for in three places, and never on the network:

    @enumerate a
    @item at its declared path;
    @item under @file{bundled/}, where a bundle keeps an input that cannot lie
    at that path;
    @item in the user's cache, under its pinned digest.
    @end enumerate

    The second goes before the first if the path leaves the study's folder,
    since such a path means nothing where a bundle is unpacked.
    A file in the first two places is the user's: if it is not the pinned one,
    that is an error, and no other is taken in its stead.  A damaged copy in the
    cache counts as absent.  */

#pragma once

#include "declaration/declaration.h"

#define FLM_BUNDLED_FOLDER "bundled"

/** The digest of a file is what @command{sha256sum} prints for it, after
    unpacking if it is a member.  That of a folder is the digest of what it prints
    for the files that are read there, in their order.  */

typedef struct
{
  char *path;
  const char *member; /* of the archive PATH, or NULL; belongs to the input */
  FlmDigest digest;
} FlmResolved;

/* The path that would be resolved, or NULL.  Opens nothing but the cache.  */
char *flm_input_locate (const char *folder, const FlmInput *input);

/* Whether PATH is the place of INPUT in the cache.  */
bool flm_input_is_cached (const FlmInput *input, const char *path);

/* Whether there is a file to resolve, be it right or wrong.  */
bool flm_input_is_present (const char *folder, const FlmInput *input);

/* Declare RESOLVED as "g_auto (FlmResolved) resolved = { 0 }".  After a failure
   its path is NULL if there was no file at all.  */
bool flm_input_resolve (const char *folder, const FlmInput *input, FlmResolved *resolved,
                        GError **error);
void flm_resolved_clear (FlmResolved *resolved);

/* Fails unless the file PATH, or its MEMBER, has the digest PINNED.  */
bool flm_input_check (const char *path, const char *member, const FlmDigest *pinned,
                      GError **error);

/* Tells the user which file to put where.  */
char *flm_input_advice (const char *folder, const FlmInput *input);

/* PATH is absolute, or relative to FOLDER.  */
char *flm_declared_path (const char *folder, const char *path);
char *flm_input_declared_path (const char *folder, const FlmInput *input);

/* Relative to the study's folder.  */
char *flm_input_bundled_name (const FlmInput *input);

/* The same of the extract that a bundle holds in place of an input with parts that were not
   read.  */
char *flm_input_extract_name (const FlmInput *input);

/* Whether that extract is there, and the input itself is not.  */
bool flm_input_has_only_extract (const char *folder, const FlmInput *input);

/* $XDG_CACHE_HOME/flm/DIGEST.  */
char *flm_cache_path (const FlmDigest *digest);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmResolved, flm_resolved_clear)
