/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The container of NumPy arrays

    An @file{.npz} is a zip file with a member @file{@var{name}.npy} for each array.

    libarchive reads it through its central directory, as NumPy does, so a truncated file is refused
    and each member is held to its checksum.  It is written here, since a study's identity covers
    its bytes and libarchive's headers change with its version.  Members are stored, not deflated:
    compressors differ in their output too, and would take longer than all the rest of an import.

    @enumerate
    @item The bytes written depend on the members alone.
    @end enumerate  */

#pragma once

#include "base/error.h"

typedef bool FlmZipWanted (const char *name);

/* The WANTED arrays of FILE, each a GByteArray of at most LIMIT bytes, by name without ".npy".
   NAMES, unless NULL, receives those names in the file's order; they belong to the table.  */
GHashTable *flm_zip_read (GBytes *file, FlmZipWanted *wanted, uint32_t limit, GPtrArray *names,
                          GError **error);

typedef struct
{
  const char *name; /* in ASCII, without ".npy" */
  GString *header;
  const void *data;
  size_t size; /* with the header, under 4 GiB */
} FlmZipMember;

/* Writes a durable file of at most 65,535 members.  */
bool flm_zip_write (const char *path, const FlmZipMember *members, size_t count, GError **error);
