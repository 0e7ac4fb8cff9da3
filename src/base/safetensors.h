/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tensor files

    Checkpoints are in the safetensors format, which Python, Rust and Julia
    load without running any code from the file: eight bytes that give the
    length of a JSON header, the header, and the tensors' little-endian bytes.

    @enumerate
    @item The same tensors and metadata give the same bytes.
    @item A file is accepted only if its tensors fill the space after the
    header exactly, without gap or overlap, so no byte goes unread.
    @end enumerate  */

#pragma once

#include "base/json.h"
#include "base/tensors.h"

enum
{
  FLM_SAFETENSORS_HEADER_LIMIT = 4 << 20,
  FLM_SAFETENSORS_TENSOR_LIMIT = 1 << 14
};

/* The tensors of each of LISTS, which ends in NULL, in order.  Their names
   must differ.  METADATA is an object of strings, or NULL.  */
GBytes *flm_safetensors_encode (const FlmTensors *const *lists, const json_t *metadata);

/* The tensors in the order of their bytes.  Unless METADATA is NULL it gets an
   object of strings, which may be empty.  NAME stands for FILE in messages.  */
FlmTensors *flm_safetensors_decode (GBytes *file, const char *name, json_t **metadata,
                                    GError **error);
