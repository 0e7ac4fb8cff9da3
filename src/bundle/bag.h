/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Bags

    A bag, as RFC 8493 defines it, is a folder with its payload under
    @file{data/} and a manifest of the payload's digests.  Here it is written
    straight into an archive, whose bytes depend on the names and contents of
    the payload, on the description, and on nothing else.  */

#pragma once

#include "base/error.h"

typedef struct
{
  char *name;    /* below data/ */
  char *path;    /* where its bytes are */
  char *member;  /* of the archive PATH, or NULL for PATH as it lies */
  GBytes *bytes; /* in place of a path */
} FlmPayload;

typedef struct
{
  const char *name;        /* of the one folder in the archive */
  const char *const *info; /* labels and values alternating, ending in NULL */
  int64_t time;            /* of every entry, in seconds since 1970 */
  GArray *payload;         /* of FlmPayload */
} FlmBag;

GArray *flm_payload_new (void);

/* A name may be added again, for the same bytes.  */
void flm_payload_add (GArray *payload, const char *name, const char *path, const char *member);
void flm_payload_add_bytes (GArray *payload, const char *name, GBytes *bytes);

/* The ending of PATH chooses the kind of archive.  PATH is replaced whole or
   not at all.  */
bool flm_bag_check_name (const char *path, GError **error);
bool flm_bag_write (const FlmBag *bag, const char *path, GError **error);

/* PATH without the ending that chooses its kind.  */
char *flm_bag_stem (const char *path);

/* NAME as a line of a manifest spells it.  */
char *flm_bag_escape (const char *name);
