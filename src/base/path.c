/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Following links

    Both paths are resolved by the system, and compared by whole components, so that @file{study-2} is
    not taken to lie within @file{study}.  */

#include "base/path.h"

#include <glib.h>
#include <stdlib.h>

bool
flm_path_lies_within (const char *path, const char *root)
{
  g_autofree char *real_path = realpath (path, NULL);
  g_autofree char *real_root = realpath (root, NULL);
  if (!real_path || !real_root)
    return false;
  g_autofree char *prefix = g_build_filename (real_root, "/", NULL);
  return strcmp (real_path, real_root) == 0 || g_str_has_prefix (real_path, prefix);
}
