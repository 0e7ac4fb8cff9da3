/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Durable files

    A study may be stopped at any moment, and must find each of its files either whole or absent.

    @enumerate
    @item A file under its final name is whole: it is written under another
    name, synced, and renamed.
    @item When a write returns, the bytes and the name have reached the disk.
    @end enumerate

    The other name is @file{@var{name}.XXXXXX}.  Only SIGKILL or a loss of power can leave such a
    file behind, and nothing reads one.  */

#pragma once

#include "base/draft.h"

/* Maps the regular file PATH, refusing one of more than LIMIT bytes.  The
   data of an empty file may be NULL, and none ends in a NUL.  */
GBytes *flm_file_read (const char *path, size_t limit, GError **error);

bool flm_file_write (const char *path, const void *bytes, size_t size, GError **error);

/* Makes PATH and its parents, durably; it may exist already.  */
bool flm_folder_make (const char *path, GError **error);

/* The names in the folder PATH, in bytewise order.  */
GPtrArray *flm_folder_list (const char *path, GError **error);

/* Removes PATH and all below it, following no link.  It need not exist.  */
bool flm_folder_remove (const char *path, GError **error);

/* The path of a file that the package installs, such as "yaml/demo.yaml".
   FLM_DATADIR in the environment names another root, such as the source tree.  */
char *flm_data_path (const char *name);
