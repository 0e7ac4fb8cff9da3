# The published recurrence study: FLM and three controls on WikiText-2.

name: language-core
question: Does recurrent computation improve FLM's language prediction?
prior_test_access: Baseline and topology scores on this test set were known.
limits:
  - An advantage of the full model holds for this parameterization and this budget.
  - No control is retrained on a null graph, so nothing here shows that the anatomy matters.
  - The topology study found no advantage of the measured wiring, and these controls do not reverse that.
credits:
  - "Text: WikiText-2, by Merity, Xiong, Bradbury and Socher (2016); CC BY-SA."
  - "Graph: 1,024 neurons of MaleCNS v1.0, as the original study selected them; CC BY 4.0."
  - "Design: the original FLM study, github.com/Kuberwastaken/flm."

corpus:
  name: wikitext2
  format: wikitext
  train:
    path: wiki.train.raw
    member: wikitext-2-raw/wiki.train.raw
    sha256: 6707892fa3788b5ab9ed78ab5ff37d9fe825f6011a2ad4fcd6a6d467f0e7da57
    <<: &wikitext
      url: https://huggingface.co/datasets/ggml-org/ci/resolve/927b3642933080f1b0e811e2f916e14c292992f9/wikitext-2-raw-v1.zip
      mirrors: ["https://wikitext.smerity.com/wikitext-2-raw-v1.zip"]
      archive_sha256: ef7edb566e3e2b2d31b29c1fdb0c89a4cc683597484c3dc2517919c615435a11
  validation:
    path: wiki.valid.raw
    member: wikitext-2-raw/wiki.valid.raw
    sha256: 4cd0f6876d07a413aa911261ff6d363c72d757d47f0fdd6015702014c89cb9c7
    <<: *wikitext
  test:
    path: wiki.test.raw
    member: wikitext-2-raw/wiki.test.raw
    sha256: 173c87a53759e0201f33e0ccf978e510c2042d7f2cb78229d9a50d79b9e7dd08
    <<: *wikitext
tokenizer: {vocabulary: 4096}
graph:
  path: graph.npz
  sha256: a2f35369a5ed4981b8ef75c92df285f7df576a020582f119a1372bfbedbaebee
  url: https://raw.githubusercontent.com/Kuberwastaken/flm/7b78e2ff5653b8634377d4e69740d5a041314619/data/graphs/central-1024/graph.npz

model: {embedding: 96, time_constants: ordered, radius: unscaled}   # as the original study
training:
  updates: 6000
  batch: 16
  sequence: 96
  burn_in: 16
  learning_rate: 2e-3
  final_learning_rate: 2e-4
  warmup_updates: 100
  weight_decay: 0.01
  clip_norm: 1
  checkpoint_every: 500
  validation_tokens: 32768
arithmetic: exact
seeds: [42, 43]

conditions:
  full: {}
  fixed_dynamics: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}
  no_lateral: {lateral: false}
  no_temporal_state: {lateral: false, temporal: false}
inventory:
  full: {allocated: 600003, trainable: 600003, frozen: 0, connected: 600003}
  fixed_dynamics: {allocated: 600003, trainable: 521824, frozen: 78179, connected: 521824}
  no_lateral: {allocated: 600003, trainable: 600003, frozen: 0, connected: 523872}
  no_temporal_state: {allocated: 600003, trainable: 600003, frozen: 0, connected: 523872}

contrasts:
  primary: [[full, fixed_dynamics], [full, no_lateral], [full, no_temporal_state]]
  secondary: [[no_lateral, no_temporal_state]]
bootstrap: {draws: 10000, seed: 31415}

# As registered, the study adopted its two full runs. To do so, finish "baselines" beside it:
# references: {full: {study: ../baselines}}
