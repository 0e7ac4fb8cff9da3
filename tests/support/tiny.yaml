# A study that runs in a fraction of a second.  Each key keeps to one line, so
# that a test can replace it.
name: tiny
prior_test_access: none
corpus: {name: tiny, synthetic: {kind: stories, documents: 30, seed: 1}, split: {validation: 0.1, test: 0.4, seed: 1}}
tokenizer: {vocabulary: 300}
graph: {synthetic: {neurons: 21, edges: 90, pools: 5, seed: 1}}
model: {embedding: 9, gru: {hidden: 7}, transformer: {width: 8, heads: 2, layers: 1, feed_forward: 11, window: 6}, ngram: {context: 2}}
training: {updates: 10, checkpoint_every: 4, batch: 3, sequence: 12, burn_in: 2, warmup_updates: 2, learning_rate: 0.02, validation_tokens: 90}
seeds: [1, 2]
conditions: {full: {}, fixed: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}}
contrasts: {primary: [[full, fixed]]}
bootstrap: {draws: 100, seed: 3}
