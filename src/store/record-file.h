/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Records as files

    A record's file is its JSON with the number of its format.  Whatever format it was stored in, a
    reader gets the present one, with every type checked.  The digest is always that of the stored
    bytes.  */

#pragma once

#include "base/record.h"

/* A record as it was read.  It owns what the record's structure points to.  */
typedef struct
{
  FlmArena arena;
  json_t *json;
  FlmDigest digest;
} FlmStored;

/* NAME stands for TEXT in messages.  RECORD may be NULL, to have only the JSON.  Declare STORED as
   "g_auto (FlmStored) stored = { 0 }".  */
bool flm_record_parse (GBytes *text, const char *name, const FlmSchema *schema, void *record,
                       FlmStored *stored, GError **error);
bool flm_record_read (const char *path, const FlmSchema *schema, void *record, FlmStored *stored,
                      GError **error);
void flm_stored_clear (FlmStored *stored);

/* Durably, after sweeping.  DIGEST may be NULL.  */
bool flm_record_write (const char *path, const FlmSchema *schema, const void *record,
                       FlmDigest *digest, GError **error);

/* Removes what a killed writer of PATH left behind.  The caller holds the lock.  */
void flm_record_sweep (const char *path);

/* Fails, naming the first difference, unless FOUND, from the file PATH, equals EXPECTED.  Reals may
   differ by the share TOLERANCE.  PATH and ERROR may both be NULL.  */
bool flm_record_expect (const char *path, const FlmSchema *schema, const void *found,
                        const void *expected, double tolerance, GError **error);

/** Student's distribution differs between machines in its last digits, so what is derived from a
    record's primary numbers is compared within this share.  */

#define FLM_DERIVED_TOLERANCE 1e-9

/* The present time, as records hold it.  */
const char *flm_record_time (FlmArena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmStored, flm_stored_clear)
