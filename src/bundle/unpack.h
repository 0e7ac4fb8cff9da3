/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Unpacking a bundle

    An audit reads a folder, so a bundle is unpacked into a temporary one first.  It is a stranger's
    archive, and is trusted for nothing.

    @enumerate
    @item Nothing is made but regular files and folders, inside the temporary folder.
    @item The payload is exactly what the bag's manifest lists, or the bundle is refused.
    @end enumerate  */

#pragma once

#include "base/error.h"

/* The label in a bag's description that marks it as a bundle.  */
#define FLM_BUNDLE_LABEL "FLM-Identity-SHA256"

/* Whether the file PATH is an archive that "flm-audit bundle" wrote.  */
bool flm_bundle_recognize (const char *path);

/* The path of a folder that holds a bag.  Freeing it removes the folder, and so does a signal.  */
typedef char FlmUnpacked;

FlmUnpacked *flm_bundle_unpack (const char *path, GError **error);
void flm_unpacked_free (FlmUnpacked *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmUnpacked, flm_unpacked_free)
