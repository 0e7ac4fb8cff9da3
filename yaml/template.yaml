# A starting point for your own text and connectome.
#
# Paths are relative to this folder. Settle everything here before you train: a study that has
# begun cannot be changed. "info flm declaration" describes every key, and "info flm designs" how
# to make a study of the wiring fair.

name: my-study
question: Does recurrent computation improve prediction of this text?

# Say "none", or what was already known about the test text. Left out, the report says undeclared.
# prior_test_access: none

# Both are printed in the report.
# limits:
#   - What this study cannot show.
# credits:
#   - Who made the data, and on what terms.

corpus:
  name: corpus
  format: text          # or wikitext; or jsonl, with "field: text" in place of "documents"
  documents: file       # each file is a document; or blank_line, line, {separator: X}, {bytes: N}
  source: {path: text}  # a folder or a file, plain or compressed
  split: {validation: 0.1, test: 0.1, seed: 1}
  # If the text is split already, give these in place of source and split:
  # train: {path: train.txt}
  # validation: {path: validation.txt}
  # test: {path: test.txt}

tokenizer: {vocabulary: 4096}   # or bytes; or {path: tokenizer.json}

graph:
  path: graph.npz
  note: >-
    Make it from a connectome. In the study's folder, run:
    flm-study graph import EDGES.csv --neurons NEURONS.csv --top 1024 -o graph.npz

model: {embedding: 96}
training:
  updates: 6000
  batch: 16
  sequence: 96          # tokens in a window
  burn_in: 16
  learning_rate: 2e-3
  final_learning_rate: 2e-4
  warmup_updates: 100
  weight_decay: 0.01
  clip_norm: 1
  checkpoint_every: 500
  validation_tokens: 32768
# tune: {learning_rate: [1e-3, 3e-3, 1e-2]}   # the same search for every condition
seeds: [1, 2, 3]

conditions:
  full: {}
  fixed_dynamics: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}
  no_lateral: {lateral: false}
  no_temporal_state: {temporal: false}
  # gru: {architecture: gru, match: full}       # or transformer; or ngram, without match
  # rewired: {rewire: {first: 101, count: 19}}  # a family of nulls

# Each is the first condition's bits per byte less the second's.
contrasts:
  primary: [[full, fixed_dynamics], [full, no_lateral], [full, no_temporal_state]]
bootstrap: {draws: 10000, seed: 1}

inference:
  seed_interval: true   # a paired t interval over seeds
  holm: [primary]
  # equivalence_margin: 0.002   # in bits per byte
  # wiring: [[full, rewired]]   # the measured graph's rank among its nulls
