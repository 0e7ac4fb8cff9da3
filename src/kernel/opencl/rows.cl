/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Rows, rates and weights on a device

    A sum along a row has sixteen work-items, one for each lane.  Every other kernel here has one
    for each result.  */

KERNEL (sum_rows)
{
  OPERANDS (FlmRowSum);
  RESOLVE (a.rows.data), RESOLVE (a.factors), RESOLVE (a.sum);
  if (item >= a.rows.columns)
    return;
  float sum = a.sum[item];
  size_t at = item;
  if (a.factors)
#pragma unroll 16
    for (size_t row = 0; row < a.rows.rows; row++, at += a.rows.row_stride)
      sum = fma (a.rows.data[at], a.factors[at], sum);
  else
#pragma unroll 16
    for (size_t row = 0; row < a.rows.rows; row++, at += a.rows.row_stride)
      sum += a.rows.data[at];
  a.sum[item] = sum;
}

KERNEL (move_rows)
{
  OPERANDS (FlmRowMove);
  FlmIndexedRows rows = a.rows;
  RESOLVE (rows.table), RESOLVE (rows.list), RESOLVE (rows.index);
  if (item >= rows.count * rows.width)
    return;
  global float *const cell = rows.table + rows.index[item / rows.width] * rows.width + item % rows.width;
  if (a.scatters)
    *cell += rows.list[item];
  else
    rows.list[item] = *cell;
}

KERNEL (dots)
{
  local float scratch[FLM_GROUP];
  OPERANDS (FlmDots);
  RESOLVE (a.first), RESOLVE (a.second), RESOLVE (a.results);
  const size_t row = item / FLM_LANES, begin = row * a.length;
  const uint length = begin < a.count ? (uint)min (a.length, a.count - begin) : 0;
  const uint lane = local_id % FLM_LANES, terms = count_below (lane, FLM_LANES, length);
  global const float *const first = a.first + begin + lane;
  global const float *const second = a.second + row * a.second_stride + lane;
  float sum = 0;
#pragma unroll 8
  for (size_t i = 0; i < terms; i++)
    sum = fma (first[i * FLM_LANES], second[i * FLM_LANES], sum);
  sum = fold_items (sum, scratch);
  if (length > 0 && lane == 0)
    a.results[row] = sum;
}

KERNEL (adam)
{
  OPERANDS (FlmAdamLaunch);
  FlmLearned t = a.tensor;
  RESOLVE_WEIGHT (t.weight), RESOLVE (t.mean), RESOLVE (t.square);
  const size_t first = (size_t)group * FLM_COPY_WORDS, end = min (first + FLM_COPY_WORDS, t.count);
  for (size_t i = first + local_id; i < end; i += FLM_GROUP)
    {
      const AdamState old = { t.weight.value[i], t.mean[i], t.square[i] };
      const AdamState moved = adam_update (a.step, t.weight.gradient[i], old);
      t.weight.value[i] = moved.value;
      t.mean[i] = moved.mean;
      t.square[i] = moved.square;
    }
}

#define NORM_OPERANDS                                                                              \
  local float scratch[FLM_GROUP];                                                                  \
  OPERANDS (FlmNormLaunch);                                                                        \
  FlmNormRows n = a.norm;                                                                          \
  RESOLVE (a.data), RESOLVE (n.weight.value), RESOLVE (n.bias.value), RESOLVE (n.standard);        \
  RESOLVE (n.scale), RESOLVE (n.output);                                                           \
  const size_t row = item / FLM_LANES, at = row * n.size;                                          \
  const uint lane = local_id % FLM_LANES, size = row < a.rows ? (uint)n.size : 0

KERNEL (normalise)
{
  NORM_OPERANDS;
  float sum = 0, squares = 0;
  for (uint i = lane; i < size; i += FLM_LANES)
    sum += a.data[at + i];
  const float mean = fold_items (sum, scratch) / (float)n.size;
  for (uint i = lane; i < size; i += FLM_LANES)
    squares = fma (a.data[at + i] - mean, a.data[at + i] - mean, squares);
  const float scale = norm_scale (fold_items (squares, scratch), n.size);
  for (uint i = lane; i < size; i += FLM_LANES)
    {
      const float standard = n.standard[at + i] = (a.data[at + i] - mean) * scale;
      n.output[at + i] = fma (standard, n.weight.value[i], n.bias.value[i]);
    }
  if (size > 0 && lane == 0)
    n.scale[row] = scale;
}

KERNEL (normalise_back)
{
  NORM_OPERANDS;
  float sum = 0, products = 0;
  for (uint i = lane; i < size; i += FLM_LANES)
    {
      const float d_standard = a.data[at + i] *= n.weight.value[i];
      sum += d_standard;
      products = fma (d_standard, n.standard[at + i], products);
    }
  const float mean = fold_items (sum, scratch) / (float)n.size;
  const float mean_product = fold_items (products, scratch) / (float)n.size;
  for (uint i = lane; i < size; i += FLM_LANES)
    a.data[at + i] = norm_gradient (a.data[at + i], n.standard[at + i], n.scale[row], mean, mean_product);
}

#define RATE_OPERANDS                                                                              \
  OPERANDS (FlmRates);                                                                             \
  RESOLVE_WEIGHT (a.alpha_logit), RESOLVE_WEIGHT (a.beta_logit), RESOLVE (a.pool);                 \
  RESOLVE (a.lesioned), RESOLVE (a.neurons), RESOLVE (a.alpha_sigmoid), RESOLVE (a.beta_sigmoid);  \
  RESOLVE (a.d_alpha), RESOLVE (a.d_beta)

KERNEL (rates)
{
  RATE_OPERANDS;
  if (item >= a.count)
    return;
  a.alpha_sigmoid[item] = logistic (a.alpha_logit.value[item]);
  a.beta_sigmoid[item] = logistic (a.beta_logit.value[item]);
  flm_neuron_dynamics (&a, item);
}

KERNEL (rates_back)
{
  RATE_OPERANDS;
  if (item < a.count)
    flm_neuron_dynamics_back (&a, item);
}

#define EDGE_OPERANDS                                                                              \
  OPERANDS (FlmEdges);                                                                             \
  RESOLVE (a.start), RESOLVE (a.edge), RESOLVE (a.base), RESOLVE_WEIGHT (a.log_gain);              \
  RESOLVE_WEIGHT (a.gain_logit), RESOLVE (a.normalised), RESOLVE (a.forward_entry);                \
  RESOLVE (a.backward_entry), RESOLVE (a.forward_weight), RESOLVE (a.backward_weight);             \
  RESOLVE (a.d_weight), RESOLVE (a.norm), RESOLVE (a.d_gain);                                      \
  const float sigmoid = logistic (*a.gain_logit.value)

/* Sixteen work-items share a neuron.  Their group first takes all its edges' values together.  */
KERNEL (weights)
{
  EDGE_OPERANDS;
  const FlmEdgeShare own = { item / FLM_LANES, local_id % FLM_LANES, FLM_LANES };
  const uint neurons = FLM_GROUP / FLM_LANES, first = group * neurons;
  const uint end = a.start[min (first + neurons, a.neurons)];
  for (uint i = a.start[first] + local_id; i < end; i += FLM_GROUP)
    a.normalised[i] = flm_edge_value (&a, i, exponential (flm_clamped_log_gain (&a, i)));
  barrier (CLK_GLOBAL_MEM_FENCE);
  const double norm = own.neuron < a.neurons ? flm_neuron_norm (&a, own.neuron) : 0;
  barrier (CLK_GLOBAL_MEM_FENCE);
  if (own.neuron < a.neurons)
    flm_neuron_weights (&a, own, norm, flm_gain (&a, sigmoid));
}

KERNEL (weights_back)
{
  EDGE_OPERANDS;
  const FlmEdgeShare own = { item / FLM_LANES, local_id % FLM_LANES, FLM_LANES };
  if (own.neuron < a.neurons)
    flm_neuron_weights_back (&a, own, flm_gain (&a, sigmoid));
}

KERNEL (gain_back)
{
  local float scratch[FLM_GROUP];
  EDGE_OPERANDS;
  const uint terms = local_id < FLM_LANES ? count_below (local_id, FLM_LANES, a.neurons) : 0;
  float sum = 0;
#pragma unroll 16
  for (size_t i = 0; i < terms; i++)
    sum += a.d_gain[local_id + i * FLM_LANES];
  sum = fold_items (sum, scratch);
  if (local_id == 0)
    flm_gain_back (&a, sum, sigmoid);
}
