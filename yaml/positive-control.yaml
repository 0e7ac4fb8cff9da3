# A made-up task on which recurrence must matter, to see the method find an effect.
#
# Each item is two random letters, a digit that picks one, and that letter as a capital: "c f 2 F".
# No model can do better than 0.875 bits per byte. One that remembers the letters but cannot obey the
# digit gets 0.984 at best, and one without memory does worse still.

name: positive-control
question: Does the method find the effect of recurrence on a task that is built to need it?
prior_test_access: The task and the sizes were chosen with the scores in view.
limits:
  - The text and the graph are synthetic, so this says nothing about language or about any animal.

corpus:
  name: choice
  synthetic: {kind: choice, documents: 200, seed: 1}
  split: {validation: 0.1, test: 0.15, seed: 2}
tokenizer: {vocabulary: 276}
graph:
  synthetic: {neurons: 64, edges: 800, pools: 16, seed: 3}

model: {embedding: 16}
training:
  updates: 500
  batch: 8
  sequence: 96   # with short windows, the slow state of a whole document leaves its trained range
  burn_in: 0
  learning_rate: 2e-2
  final_learning_rate: 2e-3
  warmup_updates: 20
  checkpoint_every: 100
  validation_tokens: 3000
seeds: [1, 2, 3, 4, 5]

conditions:
  full: {}
  no_lateral: {lateral: false}
  no_temporal_state: {temporal: false}

contrasts:
  primary: [[full, no_lateral], [full, no_temporal_state]]
bootstrap: {draws: 10000, seed: 31415}
inference: {seed_interval: true, holm: [primary]}
