/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The softmax on a device

    All logits of a batch are kept, a row for each position.  The sums are cut as on the CPU, by
    slices of the vocabulary and blocks of positions; see @file{kernel/cpu/head.c}.  */

#define SOFTMAX_OPERANDS                                                                           \
  OPERANDS (FlmSoftmaxLaunch);                                                                     \
  RESOLVE (a.logits), RESOLVE (a.peak), RESOLVE (a.total), RESOLVE (a.factor);                     \
  RESOLVE_WEIGHT (a.bias), RESOLVE (a.targets), RESOLVE (a.first_target), RESOLVE (a.scores)

enum
{
  GROUP_SLICES = FLM_GROUP / FLM_LANES
};

/* A work-group has sixteen slices of one row, and each slice sixteen work-items.  */
KERNEL (exponentiate)
{
  local float peaks[FLM_GROUP];
  local float powers[GROUP_SLICES][FLM_HEAD_WORDS + FLM_LANES];
  SOFTMAX_OPERANDS;
  const uint groups = parts (a.slices, GROUP_SLICES), row = group / groups;
  const uint own = local_id / FLM_LANES, lane = local_id % FLM_LANES;
  const uint slice = group % groups * GROUP_SLICES + own, first = slice * a.slice_words;
  const uint words = slice < a.slices ? min (a.slice_words, a.vocabulary - first) : 0;
  global float *const logits = a.logits + (size_t)row * a.vocabulary;
  for (uint i = a.first_target[row] + lane; i < a.first_target[row + 1]; i += FLM_LANES)
    {
      const uint token = a.targets[i].token;
      if (token - first < words)
        a.scores[i].logit = logits[token] + a.bias.value[token];
    }

  float peak = -FLT_MAX;
  for (uint i = lane; i < words; i += FLM_LANES)
    peak = larger (powers[own][i] = logits[first + i] + a.bias.value[first + i], peak);
  peaks[local_id] = peak;
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint i = 0; i < FLM_LANES; i++)
    peak = larger (peaks[own * FLM_LANES + i], peak);
  for (uint i = lane; i < a.slice_words; i += FLM_LANES)
    powers[own][i] = i < words ? logits[first + i] = exponential (powers[own][i] - peak) : 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  if (lane > 0 || words == 0)
    return;
  float4 chains = 0;
  for (uint i = 0; i < a.slice_words / FLM_SOFTMAX_CHAINS; i++)
    chains += vload4 (i, powers[own]);
  a.peak[(size_t)row * a.slices + slice] = peak;
  a.total[(size_t)row * a.slices + slice] = (chains.x + chains.y) + (chains.z + chains.w);
}

KERNEL (join_slices)
{
  SOFTMAX_OPERANDS;
  if (item >= a.rows)
    return;
  const size_t first = item * a.slices, end = first + a.slices;
  float peak = a.peak[first];
  for (size_t i = first + 1; i < end; i++)
    peak = larger (peak, a.peak[i]);
  double total = 0, share = 0;
  for (size_t i = first; i < end; i++)
    total += (double)a.total[i] * (a.factor[i] = exponential (a.peak[i] - peak));
  for (uint i = a.first_target[item]; i < a.first_target[item + 1]; i++)
    {
      a.scores[i].peak = peak;
      a.scores[i].total = total;
      share += a.weight / total;
    }
  for (size_t i = first; i < end; i++)
    a.factor[i] *= (float)share;
}

/* A work-item has one word, and goes down all the rows.  Past the end of a block it fetches the
   last row again, so that no branch lies between sixteen fetches.  */
KERNEL (logit_gradients)
{
  SOFTMAX_OPERANDS;
  if (item >= a.vocabulary)
    return;
  global float *const column = a.logits + item;
  global const float *const factor = a.factor + item / a.slice_words;
  float d_bias = a.bias.gradient ? a.bias.gradient[item] : 0;
  for (uint block = 0; block < a.rows; block += FLM_HEAD_BLOCK)
    {
      const uint end = min (block + FLM_HEAD_BLOCK, a.rows);
      float16 sums = 0;
      for (uint row = block; row < end; row += FLM_LANES)
        {
          float scaled[FLM_LANES];
          UNROLLED for (uint i = 0; i < FLM_LANES; i++)
            {
              const size_t fetched = min (row + i, end - 1);
              scaled[i] = column[fetched * a.vocabulary] * factor[fetched * a.slices];
            }
          UNROLLED for (uint i = 0; i < FLM_LANES; i++)
            if (row + i < end)
              column[(size_t)(row + i) * a.vocabulary] = scaled[i];
            else
              scaled[i] = 0;
          sums += vload16 (0, scaled);
        }
      d_bias += fold (sums);
      for (uint i = a.first_target[block]; i < a.first_target[end]; i++)
        if (a.targets[i].token == item)
          {
            column[(size_t)a.targets[i].row * a.vocabulary] -= (float)a.weight;
            d_bias -= (float)a.weight;
          }
    }
  if (a.bias.gradient)
    a.bias.gradient[item] = d_bias;
}
