# A made-up graph whose wiring must matter, to see the method rank it first of 20.
#
# Its 32 pools form a ring: every edge leads from one pool to the next. The token enters pool 0, and
# pool 1 is read out. Two steps carry it across one edge, just in time to predict the next token.
# A rewired graph has the same degrees and weights, but hardly an edge between the two pools.

name: wiring-control
question: Does the method find the effect of wiring in a graph that is built to have one?
prior_test_access: The graph and the sizes were chosen with the scores in view.
limits:
  - The text and the graph are synthetic, so this says nothing about language or about any animal.

corpus:
  name: stories
  synthetic: {kind: stories, documents: 50, seed: 1}
  split: {validation: 0.1, test: 0.1, seed: 2}
tokenizer: bytes
graph:
  synthetic: {neurons: 512, edges: 1024, pools: 32, ring: true, seed: 3}

model: {embedding: 16, input: pool=0, readout: pool=1, steps: 2}
training:
  updates: 80
  batch: 4
  sequence: 16
  burn_in: 0
  learning_rate: 2e-2
  final_learning_rate: 1e-3
  warmup_updates: 10
  checkpoint_every: 80
  validation_tokens: 1000
seeds: [1, 2, 3]

# The slow state would outlast these short windows, and a learned bias can drown the signal.
conditions:
  planted: {slow: false, freeze: input.bias}
  rewired: {rewire: {first: 101, count: 19}, slow: false, freeze: input.bias}

inference:
  wiring: [[planted, rewired]]
