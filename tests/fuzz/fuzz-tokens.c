/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A token cache that is accepted must be safe to score and to sample, and its counts must be true.  */

#include "base/libraries.h"
#include "corpus/passages.h"
#include "corpus/sampler.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static bool started;
  if (!started)
    flm_libraries_start ();
  started = true;
  g_autoptr (GBytes) image = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmTokens) tokens = flm_tokens_parse (image, "fuzz", &error);
  g_assert_true (!tokens != !error);
  if (!tokens)
    return 0;

  g_autoptr (FlmPassages) whole = flm_passages_whole (tokens);
  const FlmTextCount count = flm_tokens_count (tokens);
  g_assert_true (count.tokens == whole->total.tokens && count.bytes == whole->total.bytes);

  for (size_t i = 0; i < whole->count && whole->sources; i++)
    g_assert_nonnull (whole->sources[i]);

  const FlmWindows windows = { .batch = 3, .sequence = 4, .burn_in = 1, .may_span = size % 2 };
  g_autoptr (FlmSampler) sampler = flm_sampler_new (tokens, windows, 1, NULL);
  g_assert_true (!sampler || flm_sampler_reach (tokens, windows).documents > 0);
  if (sampler)
    flm_sampler_advance (sampler, 4);
  return 0;
}
