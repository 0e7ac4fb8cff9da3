# The published recurrence study, on a FlyWire graph.

name: recurrence
question: Does recurrent computation improve FLM's language prediction?
prior_test_access: >-
  The original study's scores on this test set were known. So were this study's own, since it
  repeats a study that we published with release 1.0.
limits:
  - An advantage of the full model holds for this parameterization and this budget.
  - No control is retrained on a null graph, so nothing here shows that the anatomy matters.
  - >-
    The graph is FlyWire's and not the original study's, so only the conditions that ignore its edges
    can be compared with the published scores.
credits:
  - "Text: WikiText-2, by Merity, Xiong, Bradbury and Socher (2016); CC BY-SA."
  - "Graph: FlyWire v783, by Dorkenwald et al. (2024) and Schlegel et al. (2024); treat as CC BY-NC 4.0."
  - "Model and protocol: the original FLM study, github.com/Kuberwastaken/flm."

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
  path: flywire-1024.npz
  note: >-
    This graph has no public address. It is made from FlyWire v783, as
    github.com/eudald-seeslab/connectome converts it: pairs with five or more contacts inside a
    hemisphere. In the study's folder, run:
    flm-study graph import EDGES.csv.gz --neurons NEURONS.csv.gz --where superclass=central
    --where side=right --top 1024 --pools 128 -o flywire-1024.npz

model: {embedding: 96, time_constants: ordered, radius: unscaled}  # the published start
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
  full: {allocated: 549498, trainable: 549498, frozen: 0, connected: 549498}
  fixed_dynamics: {allocated: 549498, trainable: 521824, frozen: 27674, connected: 521824}
  no_lateral: {allocated: 549498, trainable: 549498, frozen: 0, connected: 523872}
  no_temporal_state: {allocated: 549498, trainable: 549498, frozen: 0, connected: 523872}

contrasts:
  primary: [[full, fixed_dynamics], [full, no_lateral], [full, no_temporal_state]]
  secondary: [[no_lateral, no_temporal_state]]
bootstrap: {draws: 10000, seed: 31415}
