# Every condition, at sizes that cross each block whose size decides a bit.
#
#   vocabulary 601        the head's slices of 256 words
#   batch 18              16 lanes
#   sequence 70           attention's 32 queries, and with the batch the head's 144 positions
#   1,100 neurons         spans of 256, and bands of 1,024 columns
#   9,001 edges           the optimizer's stretch of 4,096
#   131 pools, hidden 91,
#   feed_forward 261      the product's depth of 256
#   17 test documents     the scorer's 16 lanes, its 48 steps, and its path for a lone document
name: pinned
corpus:
  train: train.txt
  validation: validation.txt
  test: test.txt
  format: text
  documents: blank_line
tokenizer: {vocabulary: 601}
graph: {synthetic: {neurons: 1100, edges: 9001, pools: 131, seed: 1}}
model:
  embedding: 19
  time_constants: ordered
  radius: unscaled
  gru: {hidden: 91}
  transformer: {width: 18, heads: 3, layers: 2, feed_forward: 261, window: 41}
  ngram: {context: 3}
training:
  updates: 3
  checkpoint_every: 2
  batch: 18
  sequence: 70
  burn_in: 3
  warmup_updates: 1
  learning_rate: 0.01
  validation_tokens: 1900
seeds: [1]
conditions:
  full: {}
  fixed_dynamics: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}
  no_lateral: {lateral: false}
  no_temporal_state: {temporal: false}
  no_slow: {slow: false}
  rewired: {rewire: 101}
  gru: {architecture: gru}
  transformer: {architecture: transformer}
  ngram: {architecture: ngram}
