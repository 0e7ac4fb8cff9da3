/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Transmitters

    Acetylcholine has the sign @math{+1}, GABA and glutamate have @math{-1}, and any other
    transmitter has 0, unless the user says otherwise.  Spellings of one transmitter share a number.
    A transmitter is unknown if none is named, if it is unclear, or if its name is not in the table
    here; the user can give all of those one sign, under the name @samp{unknown}.  */

#pragma once

#include "graph/cell.h"

enum
{
  FLM_TRANSMITTER_UNNAMED = 0, /* an empty cell, or NA */
  FLM_TRANSMITTER_UNCLEAR = 1,
  FLM_TRANSMITTER_EXCITATORY = 10,
  FLM_TRANSMITTER_INHIBITORY = 11
};

typedef struct
{
  char *name;
  int8_t sign;
  bool known;
  bool awaited; /* the user gave its sign, and no cell has named it yet */
} FlmTransmitter;

typedef struct
{
  GArray *all;           /* of FlmTransmitter, by number */
  GHashTable *numbers;   /* by name */
  GHashTable *spellings; /* numbers, by cell as it was written */
  int8_t unknown_sign;
  bool unknown_given;
} FlmTransmitters;

/* SIGN_OF lists TRANSMITTER=SIGN and may be NULL.  Clear the set even after a failure.  */
bool flm_transmitters_start (FlmTransmitters *set, char *const *sign_of, GError **error);
void flm_transmitters_clear (FlmTransmitters *set);

bool flm_transmitters_read (FlmTransmitters *set, const char *cell, uint16_t *number,
                            GError **error);

/* Fails if a transmitter is still awaited, which is taken for a typing error.  */
bool flm_transmitters_check_used (const FlmTransmitters *set, GError **error);

FlmTransmitter *flm_transmitter (const FlmTransmitters *set, uint16_t number);
