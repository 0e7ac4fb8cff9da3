/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Planted faults.  Each is planted in a copy of a finished study.  Its check must fail at its
   level, and the level below must find nothing at all.  Each faults-*.c ends in a table.  */

#pragma once

#include "audit/forge.h"

#define RUN "runs/full-s1/"
#define MIDDLE(kind) RUN kind "-000008.json"
#define MIDDLE_CHECKPOINT RUN "checkpoint-000008.safetensors"
#define LAST_CHECKPOINT RUN "checkpoint-000010.safetensors"
#define SCORE "scores/full-s1.json"
#define IDENTITY "identity.json"
#define ADOPTED "prepared/references/full-s1/"
#define OTHER "\"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\""

typedef enum
{
  RECORDS,
  RESCORE,
  REPLAY, /* of two intervals in each run */
  REPLAY_ALL,
  PUBLISHED /* with --identity, at any level */
} Level;

typedef enum
{
  AS_PLANTED,
  RESEALED, /* every digest is made consistent again */
  WIDE      /* the same, in the wide study */
} Manner;

typedef struct
{
  const char *name, *check;
  Level level;
  Manner manner;
  void (*plant) (const Forgery *forgery);
  struct
  {
    const char *file, *path, *value;
  } edit; /* in place of a function: one member to set, or without a value to remove */
  const char *(*study) (void); /* in place of the small or the wide one */
} Fault;

void faults_add (const Fault *table, size_t count);

/* Enters TABLE before main starts, so that no file has to list the others.  */
#define FAULTS(table)                                                                              \
  __attribute__ ((constructor)) static void add_##table (void)                                     \
  {                                                                                                \
    faults_add (table, G_N_ELEMENTS (table));                                                      \
  }
