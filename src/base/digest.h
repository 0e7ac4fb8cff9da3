/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Digests

    Everything that a study binds, it binds by SHA-256.  A digest is passed by
    value, in the lower-case hexadecimal form in which it is recorded.  */

#pragma once

#include "base/error.h"

typedef struct
{
  char hex[65];
} FlmDigest;

typedef struct gcry_md_handle FlmHasher;

FlmDigest flm_digest_bytes (const void *bytes, size_t size);
FlmDigest flm_digest_of (GBytes *bytes);
bool flm_digest_file (const char *path, FlmDigest *digest, GError **error);
bool flm_digest_equal (const FlmDigest *first, const FlmDigest *second);

/* Accepts exactly 64 hexadecimal digits in either case.  */
bool flm_digest_parse (const char *text, FlmDigest *digest);

FlmHasher *flm_hasher_new (void);
void flm_hasher_add (FlmHasher *hasher, const void *bytes, size_t size);

/* The digest of all that was added so far; more can be added afterwards.  */
FlmDigest flm_hasher_digest (FlmHasher *hasher);
void flm_hasher_free (FlmHasher *hasher);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmHasher, flm_hasher_free)
