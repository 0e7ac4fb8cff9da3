# The recurrence study in miniature, on made-up data: seconds, and no download.

name: demo
question: Does recurrent computation help FLM predict made-up stories?
prior_test_access: The demonstration's sizes were chosen with its scores in view.
limits:
  - The text and the graph are synthetic, so this says nothing about language or about any animal.

corpus:
  name: stories
  synthetic: {kind: stories, documents: 300, seed: 1}
  split: {validation: 0.1, test: 0.1, seed: 2}
tokenizer: {vocabulary: 320}
graph:
  synthetic: {neurons: 96, edges: 1200, pools: 48, seed: 3}

model: {embedding: 24}
training:
  updates: 600
  batch: 8
  sequence: 96   # with short windows, the slow state of a whole document leaves its trained range
  burn_in: 0
  learning_rate: 2e-2
  final_learning_rate: 2e-3
  warmup_updates: 20
  checkpoint_every: 100
  validation_tokens: 3000
seeds: [42, 43]

conditions:
  full: {}
  fixed_dynamics: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}
  no_lateral: {lateral: false}
  no_temporal_state: {lateral: false, temporal: false}

contrasts:
  primary: [[full, fixed_dynamics], [full, no_lateral], [full, no_temporal_state]]
  secondary: [[no_lateral, no_temporal_state]]
bootstrap: {draws: 10000, seed: 31415}
