# A FlyWire graph against four ever stricter kinds of null, and under the published start.

name: wiring-ladder
question: >-
  From a fair start, does the measured wiring predict text better than randomized versions of it, and
  how much of its lead under the published start does that start make?
prior_test_access: >-
  A pilot, and then a first study of this design, were scored on other splits of the same articles, with
  other seeds and nulls. The pilot set the sizes, and both showed the direction of the main results.
limits:
  - The dynamics are fixed, the model is small, and each run has 600 updates at one learning rate.
  - The graph is FlyWire's and not the original study's.
  - >-
    One radius does not mean one strength of edges. A null has a smaller radius of its own than the
    measured graph, so it is scaled up more. The unscaled conditions make the opposite choice.
credits:
  - "Text: WikiText-2, by Merity, Xiong, Bradbury and Socher (2016); CC BY-SA."
  - "Graph: FlyWire v783, by Dorkenwald et al. (2024) and Schlegel et al. (2024); treat as CC BY-NC 4.0."
  - "Model and protocol: the original FLM study, github.com/Kuberwastaken/flm."

# WikiText-2's own test articles have often been scored, so both held-out splits are drawn anew.
corpus:
  name: wikitext2
  format: wikitext
  source:
    path: wiki.train.raw
    member: wikitext-2-raw/wiki.train.raw
    sha256: 6707892fa3788b5ab9ed78ab5ff37d9fe825f6011a2ad4fcd6a6d467f0e7da57
    url: https://huggingface.co/datasets/ggml-org/ci/resolve/927b3642933080f1b0e811e2f916e14c292992f9/wikitext-2-raw-v1.zip
    mirrors: ["https://wikitext.smerity.com/wikitext-2-raw-v1.zip"]
    archive_sha256: ef7edb566e3e2b2d31b29c1fdb0c89a4cc683597484c3dc2517919c615435a11
  split: {validation: 0.05, test: 0.05, seed: 3}
tokenizer: {vocabulary: 512}
graph:
  path: flywire-1024.npz
  note: >-
    This graph has no public address. It is made from FlyWire v783, as
    github.com/eudald-seeslab/connectome converts it: pairs with five or more contacts inside a
    hemisphere. In the study's folder, run:
    flm-study graph import EDGES.csv.gz --neurons NEURONS.csv.gz --where superclass=central
    --where side=right --top 1024 --pools 128 -o flywire-1024.npz

model: {embedding: 32, time_constants: shuffled, radius: 0.9}
training:
  updates: 600
  sequence: 64
  burn_in: 8
  learning_rate: 3e-2
  final_learning_rate: 5e-4
  warmup_updates: 30
  checkpoint_every: 200
  validation_tokens: 8192
seeds: [45, 46, 47]

conditions:
  measured: &fixed {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}
  random: {<<: *fixed, random: &nulls {first: 201, count: 19}}
  degrees: {<<: *fixed, rewire: *nulls}
  reciprocity: {<<: *fixed, rewire: *nulls, keep: [reciprocity]}
  # The 1,024 neurons have 868 cell types, so a null that kept the edges between single types would
  # keep 95% of all. A pool is a block of eight neurons, in the order of their types.
  blocks: {<<: *fixed, rewire: *nulls, keep: [reciprocity, pool]}
  no_edges: {<<: *fixed, lateral: false}

  # The published start, and halfway to it.
  unscaled: {<<: *fixed, model: &unscaled {radius: unscaled}}
  unscaled_degrees: {<<: *fixed, model: *unscaled, rewire: *nulls}
  published: {<<: *fixed, model: &published {radius: unscaled, time_constants: ordered}}
  published_degrees: {<<: *fixed, model: *published, rewire: *nulls}

contrasts: [[measured, no_edges]]
bootstrap: {draws: 10000, seed: 31415}
inference:
  seed_interval: true
  wiring:
    - [measured, random]
    - [measured, degrees]
    - [measured, reciprocity]
    - [measured, blocks]
    - [unscaled, unscaled_degrees]
    - [published, published_degrees]
  interactions: [[published_degrees, degrees], [published_degrees, unscaled_degrees]]
  ranks:
    in_order: true
    correct:
      ladder: [random, degrees, reciprocity, blocks]
      start: [published_degrees, [published_degrees, degrees], [published_degrees, unscaled_degrees], unscaled_degrees]
