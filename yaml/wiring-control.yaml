# A made-up graph whose wiring must matter, to see the method rank it first of 20.
#
# Its 32 pools form a ring: every edge leads from one pool to the next. The token enters pool 0, and
# pool 2 is read out. Three steps carry it across two edges, just in time to predict the next token.
# A rewired graph has the same degrees and weights, but hardly a path that short between the two.

name: wiring-control
question: Does the method find the effect of wiring in a graph that is built to have one?
prior_test_access: The graph and the sizes were chosen with the scores in view.
limits:
  - The text and the graph are synthetic, so this says nothing about language or about any animal.

corpus:
  name: stories
  synthetic: {kind: stories, documents: 100, seed: 1}
  split: {validation: 0.1, test: 0.1, seed: 2}
tokenizer: bytes
graph:
  synthetic: {neurons: 256, edges: 768, pools: 32, ring: true, seed: 3}

model: {embedding: 8, input: pool=0, readout: pool=2, steps: 3}
training:
  updates: 100
  batch: 8
  sequence: 32
  burn_in: 0
  learning_rate: 3e-2
  final_learning_rate: 3e-3
  warmup_updates: 10
  checkpoint_every: 100
  validation_tokens: 1000
seeds: [1, 2, 3]

conditions:
  planted: {}
  rewired: {rewire: {first: 101, count: 19}}

inference:
  wiring: [[planted, rewired]]
