/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The parameter table

    One table, a row for each tensor in the optimizer's order, drives
    initialisation, the optimizer, the inventory and the checkpoint.  */

#pragma once

#include "base/tensors.h"
#include "spec/settings.h"

typedef enum
{
  FLM_START_UNSET, /* zero, or what the earlier start left */
  FLM_START_CONSTANT,
  FLM_START_SPACED,  /* evenly, from value to last */
  FLM_START_UNIFORM, /* within value of zero */
  FLM_START_NORMAL   /* with the deviation value */
} FlmStartKind;

typedef struct
{
  FlmStartKind kind;
  double value, last;
} FlmStart;

/** The published models were built from PyTorch's layers, each of which draws a
    default start, and some tensors were then drawn again.  Both rounds move the
    generator, so a row has two starts: @code{built} and @code{redone}.  */

typedef struct
{
  char name[48];
  FlmShape shape;
  FlmStart built, redone;
  bool shuffled; /* its entries start in an order drawn from the seed, the same for all such rows */
  bool disconnected; /* the loss does not depend on it */
  bool frozen;
} FlmParameter;

/* Appends a row to TABLE, an array of FlmParameter, under the name PREFIX SUFFIX.  */
void flm_declare (GArray *table, const char *prefix, const char *suffix, FlmParameter row);

/* The rows of common layers.  An affine layer's bias is redone as zero if its weight is redone.  */
void flm_declare_vocabulary (GArray *table, const FlmModelSpec *spec);
void flm_declare_affine (GArray *table, const char *name, size_t inputs, size_t outputs,
                         FlmStart redone);
void flm_declare_norm (GArray *table, const char *name, size_t size);

/* The place of the row PREFIX SUFFIX, which must be there.  */
guint flm_parameters_find (const GArray *table, const char *prefix, const char *suffix);

static inline bool
flm_parameter_learns (const FlmParameter *row)
{
  return !row->frozen && !row->disconnected;
}

/* Marks the rows that NAMES, which may be NULL, lists.  */
bool flm_parameters_freeze (GArray *table, const char *const *names, GError **error);

/* The tensors at their seeded start, and the generator's state afterwards.  */
FlmTensors *flm_parameters_draw (const GArray *table, uint32_t seed, FlmDigest *generator,
                                 GError **error);

/* Zeros, named PREFIX and the row's name, for each row that gets a gradient.  */
void flm_parameters_add_learning (const GArray *table, const char *prefix, FlmTensors *tensors);

/* Copies into each of TENSORS the one of its name in SOURCE; all, or on failure none.  */
bool flm_parameters_load (FlmTensors *tensors, const FlmTensors *source, GError **error);
