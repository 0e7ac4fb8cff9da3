# Text goes into a FlyWire circuit at its sensory neurons, and is read from its outputs to the body.

name: sensory-to-motor
question: >-
  When the signal must cross the wiring from sensory to descending and motor neurons, does the measured
  wiring predict text better than randomized versions of it, or than a GRU of the same size?
prior_test_access: >-
  A pilot, and then a first study of this design, were scored on other splits of the same articles, with
  other seeds and nulls. The pilot set the sizes, and both showed the direction of the main results.
limits:
  - The models are small, and each run has 500 updates.
  - The circuit is a part of one neuropil, and has lost about half of its neurons' contacts.
  - >-
    One radius does not mean one strength of edges, since each null is scaled by its own. The unscaled
    conditions make the opposite choice. They are not tuned, and have the middle learning rate.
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
  path: gnathal-768.npz
  note: >-
    This graph has no public address. It is the right gnathal ganglion of FlyWire v783, from the tables
    of github.com/eudald-seeslab/connectome and Codex's neurons.csv.gz. In the study's folder, run:
    flm-study graph import EDGES.csv.gz --neurons NEURONS.csv.gz --neurons CODEX-NEURONS.csv.gz
    --where group=GNG --where side=right --where superclass=sensory --where superclass=central
    --where superclass=descending --where superclass=motor --top 768 --pools 64 -o gnathal-768.npz

model:
  embedding: 32
  input: superclass=sensory
  readout: [superclass=descending, superclass=motor]
  steps: 3
training:
  updates: 500
  sequence: 64
  burn_in: 8
  final_learning_rate: 5e-4
  warmup_updates: 30
  checkpoint_every: 50
  validation_tokens: 8192
tune: {learning_rate: [2e-2, 4e-2, 8e-2]}
seeds: [45, 46, 47]

conditions:
  measured: {}
  degrees: {rewire: &nulls {first: 201, count: 19}}
  blocks: {rewire: *nulls, keep: [superclass]}
  gru: {architecture: gru, match: measured}
  unscaled: &unscaled {model: {radius: unscaled}, training: {learning_rate: 4e-2}, tune: {}}
  unscaled_degrees: {<<: *unscaled, rewire: *nulls}

contrasts: [[measured, gru]]
bootstrap: {draws: 10000, seed: 31415}
inference:
  seed_interval: true
  wiring: [[measured, degrees], [measured, blocks], [unscaled, unscaled_degrees]]
  ranks: {in_order: true, correct: [degrees, blocks]}
probes: {lesions: superclass, context: [1, 4, 16, 64]}
