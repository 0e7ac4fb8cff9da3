name: sensory-to-motor-pilot
corpus: {format: wikitext, source: wiki.train.raw, split: {validation: 0.05, test: 0.05, seed: 1}}
tokenizer: {vocabulary: 512}
graph: gnathal-768.npz
model: {embedding: 32, input: superclass=sensory, readout: [superclass=descending, superclass=motor], steps: 3}
training: {updates: 500, sequence: 64, burn_in: 8, learning_rate: 4e-2, final_learning_rate: 5e-4, warmup_updates: 30, checkpoint_every: 500, validation_tokens: 8192}
seeds: [1, 2, 3]
conditions:
  measured: {}
  degrees: {rewire: {first: 1, count: 3}}
  faster: {training: {learning_rate: 0.12}}
  gru: {architecture: gru, match: measured}
  gru_faster: {architecture: gru, match: measured, training: {learning_rate: 0.12}}
