# The published baselines: FLM on a FlyWire graph beside a GRU, a Transformer and a byte n-gram.

name: baselines
question: How does FLM's language prediction compare with conventional models of about its size?
prior_test_access: >-
  The original study's scores on this test set were known. So were this study's own, since it
  repeats a study that we published with release 1.0.
limits:
  - The neural models share one schedule, which was tuned for none of them here.
  - The n-gram reads bytes and counts the whole training text once, so its budget is of another kind.
  - >-
    The graph is FlyWire's and not the original study's, so the baselines can be compared with the
    published scores and the full model cannot.
credits:
  - "Text: WikiText-2, by Merity, Xiong, Bradbury and Socher (2016); CC BY-SA."
  - "Graph: FlyWire v783, by Dorkenwald et al. (2024) and Schlegel et al. (2024); treat as CC BY-NC 4.0."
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
  path: flywire-1024.npz
  note: >-
    This graph has no public address. It is made from FlyWire v783, as
    github.com/eudald-seeslab/connectome converts it: pairs with five or more contacts inside a
    hemisphere. In the study's folder, run:
    flm-study graph import EDGES.csv.gz --neurons NEURONS.csv.gz --where superclass=central
    --where side=right --top 1024 --pools 128 -o flywire-1024.npz

model:
  embedding: 96
  time_constants: ordered  # the published start
  radius: unscaled
  gru: {hidden: 200}
  transformer: {width: 108, heads: 6, layers: 2, feed_forward: 216, window: 96}
  ngram: {context: 4}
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
  gru: {architecture: gru}
  transformer: {architecture: transformer}
  ngram: {architecture: ngram}
references:
  full: {study: ../recurrence}
inventory:
  full: {allocated: 549498, trainable: 549498, frozen: 0, connected: 549498}
  gru: {allocated: 595408, trainable: 595408, frozen: 0, connected: 595408}
  transformer: {allocated: 607468, trainable: 607468, frozen: 0, connected: 607468}

contrasts:
  primary: [[full, gru], [full, transformer], [full, ngram]]
bootstrap: {draws: 10000, seed: 31415}
