/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whatever is accepted must come back unchanged from being written and read.  */

#include "base/safetensors.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) file = g_bytes_new_static (data, size);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmTensors) tensors = flm_safetensors_decode (file, "input", &metadata, &error);
  g_assert_true (!tensors != !error);
  if (!tensors)
    return 0;
  g_autoptr (GBytes) again
      = flm_safetensors_encode ((const FlmTensors *[]){ tensors, NULL }, metadata);
  g_autoptr (FlmTensors) back = flm_safetensors_decode (again, "output", NULL, NULL);
  g_assert_true (back && back->count == tensors->count);
  for (size_t i = 0; i < back->count; i++)
    g_assert_true (flm_tensor_equal (back->items[i], tensors->items[i]));
  return 0;
}
