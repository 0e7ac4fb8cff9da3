# SPDX-License-Identifier: GPL-3.0-or-later
# Every check, contrast, run, null and document.

appendices:
  - appendix: Every check
  - table: checks
    rows: checks
    caption: >-
      Every check, with the claim that is upheld if it passes and the number of comparisons that it
      made. A check that did not run in full upholds nothing.
    columns:
      - [left, Check, "{check:name}"]
      - [left, Verdict, ["{?verdict=pass}pass", "{?verdict=not run}not run", "{?verdict=fail}*FAIL*"]]
      - [left, Rule, "{rule}"]
      - [left, Claim, "{claim}"]
      - [right, Compared, "{comparisons:count}"]
  - table: recomputed
    rows: evidence
    where: "{?_recomputed}{?verdict=pass}"
    caption: >-
      What was computed again. Each check that passed shows one comparison: where it has a bound,
      the one that came closest to it. Digests are shortened.
    columns: {use: evidence-columns}
  - table: rules
    caption: The rules of the protocol, in brief.
    facts:
      - [Rule, Demand]
      - [P1, "The declaration, the build and the inputs are bound by an identity before training."]
      - [P2, No test token reaches a model until the gate opens.]
      - [P3, "For a seed, an architecture’s conditions share their start and, nulls aside, their graph."]
      - [P4, "Allocated, trainable, frozen and connected parameters are counted apart."]
      - [P5, Preflight repeats ten updates within declared bounds.]
      - [P6, The sampler is replayed beforehand and checked at every checkpoint.]
      - [P7, A checkpoint is committed by a manifest that hashes it.]
      - [P8, "Only an unbroken chain of manifests counts, and every resume is recorded."]
      - [P9, The graph and the frozen tensors never change.]
      - [P10, Every run keeps to its declared budget and to one rule of selection.]
      - [P11, Every run is complete and every selection fixed before the test set is scored.]
      - [P12, A run of an earlier study is adopted only if inputs and settings agree.]
      - [P13, "Every score is kept by document, and every declared contrast is reported."]
      - [P14, A report states what its numbers cannot show.]

  - when: "{?_many_differences}"
    blocks:
      - appendix: Every contrast
      - table: all-contrasts
        rows: _listing
        most: 2000
        caption: [Every contrast at every seed., {use: difference-caption}]
        columns: {use: difference-columns}
      - table: all-seed-tests
        rows: contrasts
        where: "{?_large}{?/study.analysis.seed_interval}"
        most: 2000
        caption: [Tests over seeds of the contrasts with families of nulls., {use: seed-caption}]
        columns: {use: seed-columns}
      - table: all-equivalence
        rows: contrasts
        where: "{?_large}{?equivalence_margin}"
        most: 2000
        caption: {use: equivalence-caption}
        columns: {use: equivalence-columns}
  - when: "{?_many_runs}"
    blocks:
      - appendix: Every run
      - table: all-scores
        when: "{?progress.scored}"
        rows: runs
        where: "{!_lost}"
        most: 2000
        caption: [Test scores of every run., {use: stamp}]
        columns: {use: score-columns}
      - table: all-training
        rows: runs
        most: 2000
        caption: {use: training-caption}
        columns: {use: training-columns}
  - when: "{?_families}"
    blocks:
      - appendix: Every null graph
      - table: all-graphs
        rows: graphs
        most: 2000
        caption: [The original graph and each null., {use: stamp}]
        columns:
          - [group, Graph, [{first: ["{kind:name}", original]}, "of {graph:name}", "keeping {keep:name}"]]
          - [right, Seed, "{seed}"]
          - [right, Proposed swaps, "{proposals:count}"]
          - [right, Accepted swaps, "{accepted:count}"]
          - [right, Surviving edges, "{overlap:percent}"]
          - [right, Reciprocity, "{reciprocity:short}"]
          - [right, Spectral radius, "{spectral_radius:short}"]
          - [right, Largest strong component, "{largest_strong_component:count}"]
  - when: "{?sampler}"
    blocks:
      - appendix: The sampler at each checkpoint
      - table: sampler
        rows: sampler
        most: 120
        caption: Exposure and the start of the stream’s digest at each checkpoint.
        columns: {use: sampler-columns}
  - when: "{?documents}"
    blocks:
      - appendix: Scores by document
      - paragraph:
          - >-
            The file `csv/documents.csv` has the negative log-likelihood of every run on every test
            document.
          - "{?_more_sheets}Only some runs are printed here."
      - each: _sheets
        table: documents
        rows: rows
        most: 120
        caption: [Test bits per byte by document, ", at seed {seed}", ".", {use: stamp}]
        columns:
          - [left, Document, "{document:name}"]
          - [right, Bytes, "{bytes:count}"]
          - [right, "{conditions.0:label}", "{scores.0:short}"]
          - [right, "{conditions.1:label}", "{scores.1:short}"]
          - [right, "{conditions.2:label}", "{scores.2:short}"]
          - [right, "{conditions.3:label}", "{scores.3:short}"]
