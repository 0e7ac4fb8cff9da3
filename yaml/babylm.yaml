# The published BabyLM comparison: FLM beside a GRU and a Transformer, on 10 million words from six
# sources.
#
# UNTRIED: this has never been run on its real text, and its addresses have never been fetched.  The
# original study gives these test scores, in bits per byte, for the seeds 42 and 43:
#
#   full         1.951969  1.943455
#   gru          1.895147  1.892339
#   transformer  1.865606  1.883334

name: babylm
question: How does FLM compare with conventional models of about its size on BabyLM's six sources?
prior_test_access: The original study's scores on this test set were known.
limits:
  - The models share one schedule, which was tuned for none of them here.
  - >-
    The original study validates on other blocks, so it may select other checkpoints.  It draws its
    bootstrap in another order, and also counts overlap with the training set of 100 million words.
credits:
  - "Text: the BabyLM Challenge, 2026 Strict-Small track, with its development and test sets."
  - "Graph: 1,024 neurons of MaleCNS v1.0, as the original study selected them; CC BY 4.0."
  - "Design: the original FLM study, github.com/Kuberwastaken/flm."

corpus:
  name: babylm
  format: text
  documents: {bytes: 16384}
  sources:
    bnc_spoken:
      train:
        path: bnc_spoken.train.txt
        sha256: 8f3042f4104cf356052fda784682d8e8170fd1fd8c795a1c3e172f9eb2ebfa3c
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-2026-Strict-Small/resolve/c92ab16b4f08858304b0815706065b3354d8fc0a/bnc_spoken.train.txt
      validation:
        path: bnc_spoken.dev
        sha256: 2c546720837b059da82634b5554a7694bbb9bdeef18f52734da11ba443795cd8
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-dev/resolve/169f42e32d0aaf65ec6b91d55bafad27a3afc729/bnc_spoken.dev
      test:
        path: bnc_spoken.test
        sha256: bdfc15bb70e1bd5f66d6a6113ef47995b7fe7fac247bd8afddfac87b86627b4b
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-Test/resolve/2c47b98e2dc3707465aed81da69dc36cdca5d13b/bnc_spoken.test
    childes:
      train:
        path: childes.train.txt
        sha256: c898c0a44f4380ce7a66766acd01e70eebbbd9410a1701ddf89452ea6f5aea45
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-2026-Strict-Small/resolve/c92ab16b4f08858304b0815706065b3354d8fc0a/childes.train.txt
      validation:
        path: childes.dev
        sha256: 5823392e65a6da3344811845504c5d1ad9acec42315e2bd938be5eb01a8422a5
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-dev/resolve/169f42e32d0aaf65ec6b91d55bafad27a3afc729/childes.dev
      test:
        path: childes.test
        sha256: c6b9e5d5479d003381a9a5ea8905ed82ac9c418cbc53395d4234bbb218ee8424
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-Test/resolve/2c47b98e2dc3707465aed81da69dc36cdca5d13b/childes.test
    gutenberg:
      train:
        path: gutenberg.train.txt
        sha256: 4ddcf5774a7947293ceb56dc76774f553b534231e7ac636c071559229cf2cb9b
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-2026-Strict-Small/resolve/c92ab16b4f08858304b0815706065b3354d8fc0a/gutenberg.train.txt
      validation:
        path: gutenberg.dev
        sha256: 760ebc4c697b91308dd21f643ae3c3071e3e1222960fcf8af04119addc50e99b
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-dev/resolve/169f42e32d0aaf65ec6b91d55bafad27a3afc729/gutenberg.dev
      test:
        path: gutenberg.test
        sha256: df309abec59a9143cb5220d81438297d24526024608e6bb795ca8c1a7069c9bd
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-Test/resolve/2c47b98e2dc3707465aed81da69dc36cdca5d13b/gutenberg.test
    open_subtitles:
      train:
        path: open_subtitles.train.txt
        sha256: 9b21adecf57dd97f611d9442a2f993d2f843278eb24fc98f4165322c1ba5670a
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-2026-Strict-Small/resolve/c92ab16b4f08858304b0815706065b3354d8fc0a/open_subtitles.train.txt
      validation:
        path: open_subtitles.dev
        sha256: 2e8038d3216c28d7319d0cb564011061d64e093e426b0ca816a9def481481e6b
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-dev/resolve/169f42e32d0aaf65ec6b91d55bafad27a3afc729/open_subtitles.dev
      test:
        path: open_subtitles.test
        sha256: 59cf3e496921fb89f2581cae4f91ce5d2009513ad10778eb4181381d7ea44066
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-Test/resolve/2c47b98e2dc3707465aed81da69dc36cdca5d13b/open_subtitles.test
    simple_wiki:
      train:
        path: simple_wiki.train.txt
        sha256: 0ac614aa069ea3908c07c9755bf80bb500d4cee15cd972e9f93cccf89639e9a7
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-2026-Strict-Small/resolve/c92ab16b4f08858304b0815706065b3354d8fc0a/simple_wiki.train.txt
      validation:
        path: simple_wiki.dev
        sha256: 0ca18973a91069bf917bae9072ff511d39b474d590ab2241cb717221d8532c98
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-dev/resolve/169f42e32d0aaf65ec6b91d55bafad27a3afc729/simple_wiki.dev
      test:
        path: simple_wiki.test
        sha256: e3b1dec6f381115c82630b229ba427edd0f79553ccb9b40fdfc965e31bc7da70
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-Test/resolve/2c47b98e2dc3707465aed81da69dc36cdca5d13b/simple_wiki.test
    switchboard:
      train:
        path: switchboard.train.txt
        sha256: 89c99649777be2f76f5054e9f1aa364b7e1a62844e219fe810205be6d99399b5
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-2026-Strict-Small/resolve/c92ab16b4f08858304b0815706065b3354d8fc0a/switchboard.train.txt
      validation:
        path: switchboard.dev
        sha256: 3dcd2a40051f8e90dadaa0ef656183c1ace7c62682f3306c86ed86aa8cfd057a
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-dev/resolve/169f42e32d0aaf65ec6b91d55bafad27a3afc729/switchboard.dev
      test:
        path: switchboard.test
        sha256: f30501f856a0f63571f81716b2e7f7420cfc9ca4b4705671111063065792e713
        url: https://huggingface.co/datasets/BabyLM-community/BabyLM-Test/resolve/2c47b98e2dc3707465aed81da69dc36cdca5d13b/switchboard.test
tokenizer: {vocabulary: 4096}
graph:
  path: graph.npz
  sha256: a2f35369a5ed4981b8ef75c92df285f7df576a020582f119a1372bfbedbaebee
  url: https://raw.githubusercontent.com/Kuberwastaken/flm/7b78e2ff5653b8634377d4e69740d5a041314619/data/graphs/central-1024/graph.npz

model:
  embedding: 96
  time_constants: ordered
  radius: unscaled
  gru: {hidden: 200}
  transformer: {width: 108, heads: 6, layers: 2, feed_forward: 216, window: 96}
training:
  updates: 12000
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

contrasts:
  primary: [[full, gru], [full, transformer]]
bootstrap: {draws: 10000, seed: 31415}
