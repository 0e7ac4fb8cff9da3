/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Drawing windows

    The draws are those of NumPy's @code{choice} with probabilities, for all the
    windows of an update, and then of @code{integers} for each.  The cumulative
    shares are therefore rounded as NumPy rounds them: summed in order, then
    divided by the last.  */

#include "corpus/sampler.h"

typedef struct
{
  double cumulative_share;
  uint32_t document, starts;
} Choice;

struct FlmSampler
{
  const FlmTokens *tokens;
  size_t batch, sequence, burn_in;
  GArray *choices;
  const Choice **picks;
  uint32_t *windows;
  int64_t *hashed; /* an update's inputs, then its targets */
  FlmHasher *hasher;
  FlmPcg64 generator;
  FlmSamplerRecord state; /* its counts alone */
};

static uint64_t
count_ids (const FlmTokens *tokens)
{
  const FlmTextCount count = flm_tokens_count (tokens);
  return count.tokens + 2 * count.documents;
}

static bool
is_short (const FlmTokens *tokens, size_t document, FlmWindows windows)
{
  return flm_tokens_length (tokens, document) <= (size_t)windows.sequence + 1;
}

static bool
reads_end_to_end (const FlmTokens *tokens, FlmWindows windows)
{
  const uint64_t negligible = count_ids (tokens) / 10000;
  uint64_t short_ids = 0;
  for (size_t i = 0; i < flm_tokens_count (tokens).documents; i++)
    short_ids += is_short (tokens, i, windows) ? flm_tokens_length (tokens, i) : 0;
  return windows.may_span && short_ids > negligible;
}

FlmTextCount
flm_sampler_reach (const FlmTokens *tokens, FlmWindows windows)
{
  FlmTextCount reach = flm_tokens_count (tokens);
  const size_t count = reads_end_to_end (tokens, windows) ? 0 : (size_t)reach.documents;
  for (size_t i = 0; i < count; i++)
    if (is_short (tokens, i, windows))
      {
        reach.documents--;
        reach.tokens -= flm_tokens_length (tokens, i) - 2;
        reach.bytes -= flm_tokens_size (tokens, i);
      }
  return reach;
}

/* The documents in which a window can start.  */
static GArray *
list_choices (const FlmTokens *tokens, FlmWindows windows)
{
  const bool end_to_end = reads_end_to_end (tokens, windows);
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (Choice));
  uint64_t total = 0, ids_left = count_ids (tokens);
  for (uint32_t i = 0; i < flm_tokens_count (tokens).documents; i++)
    {
      const size_t length = flm_tokens_length (tokens, i);
      const uint64_t room = end_to_end ? ids_left : is_short (tokens, i, windows) ? 0 : length;
      ids_left -= length;
      if (room <= windows.sequence)
        continue;
      const Choice choice = { 0, i, (uint32_t)MIN (length, room - windows.sequence) };
      g_array_append_val (choices, choice);
      total += choice.starts;
    }
  double sum = 0;
  for (size_t i = 0; i < choices->len; i++)
    {
      Choice *choice = &g_array_index (choices, Choice, i);
      choice->cumulative_share = sum += choice->starts / (double)total;
    }
  for (size_t i = 0; i < choices->len; i++)
    g_array_index (choices, Choice, i).cumulative_share /= sum;
  return choices;
}

FlmSampler *
flm_sampler_new (const FlmTokens *tokens, FlmWindows windows, uint64_t seed, GError **error)
{
  const size_t batch = windows.batch, sequence = windows.sequence;
  g_autoptr (GArray) choices = list_choices (tokens, windows);
  if (choices->len == 0)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
                   "the training text, of %ju tokens, holds no window of 'sequence' (%u); lower "
                   "'sequence' or use more text",
                   (uintmax_t)flm_tokens_count (tokens).tokens, windows.sequence);
      return NULL;
    }
  FlmSampler *sampler = g_new (FlmSampler, 1);
  *sampler = (FlmSampler){ .tokens = tokens,
                           .batch = batch,
                           .sequence = sequence,
                           .burn_in = windows.burn_in,
                           .choices = g_steal_pointer (&choices),
                           .picks = g_new (const Choice *, batch),
                           .windows = g_new (uint32_t, (sequence + 1) * batch),
                           .hashed = g_new (int64_t, 2 * batch * sequence),
                           .hasher = flm_hasher_new (),
                           .generator = flm_pcg64_seed (seed) };
  return sampler;
}

void
flm_sampler_free (FlmSampler *sampler)
{
  if (!sampler)
    return;
  g_array_unref (sampler->choices);
  g_free (sampler->picks);
  g_free (sampler->windows);
  g_free (sampler->hashed);
  flm_hasher_free (sampler->hasher);
  g_free (sampler);
}

/* The first document whose cumulative share exceeds DRAW.  */
static const Choice *
pick_document (const GArray *choices, double draw)
{
  const Choice *first = &g_array_index (choices, Choice, 0);
  for (size_t count = choices->len; count > 1; count -= count / 2)
    first += first[count / 2 - 1].cumulative_share > draw ? 0 : count / 2;
  return first;
}

static void
account_for_window (FlmSampler *sampler, size_t row)
{
  const size_t sequence = sampler->sequence, burn_in = sampler->burn_in;
  const uint32_t *window = sampler->windows + row * (sequence + 1);
  int64_t *inputs = sampler->hashed + row * sequence, *targets = inputs + sampler->batch * sequence;
  for (size_t t = 0; t < sequence; t++)
    {
      inputs[t] = window[t];
      targets[t] = window[t + 1];
    }
  FlmSamplerRecord *state = &sampler->state;
  state->presented_tokens += sequence;
  state->presented_bytes += flm_tokens_bytes_of (sampler->tokens, window, sequence);
  state->scored_bytes
      += flm_tokens_bytes_of (sampler->tokens, window + 1 + burn_in, sequence - burn_in);
}

const uint32_t *
flm_sampler_next (FlmSampler *sampler)
{
  FlmPcg64 *generator = &sampler->generator;
  const size_t length = sampler->sequence + 1;
  for (size_t row = 0; row < sampler->batch; row++)
    sampler->picks[row] = pick_document (sampler->choices, flm_pcg64_real (generator));
  for (size_t row = 0; row < sampler->batch; row++)
    {
      const Choice *pick = sampler->picks[row];
      flm_tokens_copy (sampler->tokens, pick->document, flm_pcg64_below (generator, pick->starts),
                       length, sampler->windows + row * length);
    }
  for (size_t row = 0; row < sampler->batch; row++)
    account_for_window (sampler, row);
  flm_hasher_add (sampler->hasher, sampler->hashed,
                  2 * sampler->batch * sampler->sequence * sizeof *sampler->hashed);
  sampler->state.update++;
  return sampler->windows;
}

void
flm_sampler_advance (FlmSampler *sampler, uint32_t updates)
{
  while (sampler->state.update < updates)
    flm_sampler_next (sampler);
}

FlmSamplerRecord
flm_sampler_record (const FlmSampler *sampler, FlmArena *arena)
{
  const FlmPcg64 *generator = &sampler->generator;
  FlmSamplerRecord record = sampler->state;
  record.stream_sha256 = flm_hasher_digest (sampler->hasher);
  record.pcg64 = (FlmPcg64Record){
    flm_arena_format (arena, "%s", flm_word128_format (generator->state).digits),
    flm_arena_format (arena, "%s", flm_word128_format (generator->increment).digits),
    generator->has_spare, generator->spare
  };
  return record;
}
