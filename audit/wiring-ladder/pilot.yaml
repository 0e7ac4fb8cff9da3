name: wiring-ladder-pilot
corpus: {format: wikitext, source: wiki.train.raw, split: {validation: 0.05, test: 0.05, seed: 1}}
tokenizer: {vocabulary: 512}
graph: flywire-1024.npz
model: {embedding: 32}
training: {updates: 600, sequence: 64, burn_in: 8, learning_rate: 3e-2, final_learning_rate: 5e-4, warmup_updates: 30, checkpoint_every: 600, validation_tokens: 8192}
seeds: [1, 2, 3]
conditions:
  measured: {freeze: &d [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}
  degrees: {freeze: *d, rewire: {first: 1, count: 4}}
  measured_published: {freeze: *d, model: &p {time_constants: ordered, radius: unscaled}}
  degrees_published: {freeze: *d, model: *p, rewire: {first: 1, count: 4}}
