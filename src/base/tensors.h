/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Named tensors

    An ordered list of named, row-major arrays.  It is the one form in which
    parameters, gradients and moments pass between the model, the checkpoint
    and the oracle.  */

#pragma once

#include "base/digest.h"

typedef enum
{
  FLM_FLOAT32,
  FLM_FLOAT64,
  FLM_INT64
} FlmElementType;

enum
{
  FLM_MAX_RANK = 2
};

typedef struct
{
  uint32_t rank; /* 0 for a scalar */
  size_t extent[FLM_MAX_RANK];
} FlmShape;

typedef struct
{
  char *name;
  FlmElementType type;
  FlmShape shape;
  size_t count;
  union /* aligned to 64 bytes */
  {
    void *data;
    float *f32;
    double *f64;
    int64_t *i64;
  };
} FlmTensor;

typedef struct
{
  size_t count;
  FlmTensor **items;
} FlmTensors;

FlmTensors *flm_tensors_new (void);

/* Appends a tensor of zeros, which stays where it is as the list grows.  */
FlmTensor *flm_tensors_add (FlmTensors *tensors, const char *name, FlmElementType type,
                            FlmShape shape);

/* NULL if there is none of that name.  */
FlmTensor *flm_tensors_find (const FlmTensors *tensors, const char *name);
FlmTensors *flm_tensors_copy (const FlmTensors *tensors);

/* Covers names, types, shapes and values, in order.  */
FlmDigest flm_tensors_digest (const FlmTensors *tensors);
void flm_tensors_free (FlmTensors *tensors);

size_t flm_shape_count (FlmShape shape);
size_t flm_element_size (FlmElementType type);
size_t flm_tensor_size (const FlmTensor *tensor); /* in bytes */
bool flm_tensor_same_layout (const FlmTensor *first, const FlmTensor *second);

/* The same layout and the same bits.  */
bool flm_tensor_equal (const FlmTensor *first, const FlmTensor *second);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTensors, flm_tensors_free)
