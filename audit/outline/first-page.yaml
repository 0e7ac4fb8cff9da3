# SPDX-License-Identifier: GPL-3.0-or-later
# The first page, which is a registration until there are results; and the terminal.

first-page:
  - when: "{?opinion=adverse}"
    blocks: {use: opinion}
  - heading: Question
  - paragraph:
      first:
        - "{study.question}"
        - "{?study}The declaration states no question."
        - The declaration cannot be read, so this report has only the audit’s checks.
  - when: "{?progress.stage=scored}"
    paragraph:
      - >-
        Language models were trained on the corpus {study.corpus.name:name}, and scored on text that
        was held out.
      - "{?study.models.flm}{!study._several_models}Each is a recurrent network (FLM)"
      - "{?study.models.flm}{?study._several_models}But for the baselines, each is a recurrent network (FLM)"
      - first:
          - >-
            {?study.models.flm}{!study._several_graphs}of {identity.graph.neurons|neuron|neurons} that
            are wired as in a given graph.
          - "{?study.models.flm}whose neurons are wired as in a given graph."
  - when: "{?study}{?opinion=adverse}"
    paragraph: >-
      *No conclusion is drawn, because a check failed.* The values in this report are those that the
      folder records, and cannot be relied on.
  - when: "{?study}{!opinion=adverse}{!progress.stage=scored}"
    blocks: {use: registration}
  - when: "{!opinion=adverse}{?progress.stage=scored}"
    blocks:
      - heading: Answer
      - paragraph: {use: answer}
      - use: scores-figure
      - when: {first: {use: threats}}
        heading: What threatens this answer
      - use: threat-items
  - when: "{!opinion=adverse}"
    blocks: {use: opinion}
  - use: means-table
  - use: comparisons-table

terminal:
  - paragraph: "{study.question}"
  - paragraph: {use: answer}
  - use: means-table
  - use: comparisons-table
  - when: {first: {use: threats}}
    heading: "What threatens this answer:"
  - use: threat-items

opinion:
  - opinion:
      - "{?opinion=clean}*Opinion on the records: clean.*"
      - "{?opinion=limited}*Opinion on the records: limited.*"
      - "{?opinion=qualified}*Opinion on the records: qualified.*"
      - "{?opinion=adverse}*Opinion on the records: adverse.*"
      - "{_reasons}"
      - >-
        {!opinion=adverse}The audit asks only whether the files follow the declared protocol. It
        does not endorse the design or the conclusions.

registration:
  - heading: {first: ["{?progress.stage=begun}The study is unfinished", Registration]}
  - paragraph:
      - >-
        {?progress.stage=declared}*The study is declared but not prepared,* so nothing below is
        fixed yet, and it has no results.
      - >-
        {?progress.stage=registered}*The study is prepared, and its folder holds no training of its
        own.*
      - >-
        {?progress.stage=begun}*The study has no results yet.* Of {progress.runs|run|runs},
        {progress.complete:count} finished training and {progress.scored:count} had a test score.
      - >-
        The digest {identity.sha256:name} fixes its question, text, graphs, conditions and settings,
        and every comparison below.
      - >-
        {?progress.stage=registered}Publish it before training; `flm-audit verify --identity` then shows
        that nothing was changed.
      - use: timestamp
      - "{?study.test_unseen}The declaration states that the test set has not been seen."
      - use: prior-knowledge
  - paragraph:
      - >-
        There will be {progress.runs|run|runs} of {conditions|condition|conditions}{@conditions},
        scored in bits per byte of held-out text.
      - "{?study.training}The seeds are {study.seeds}."
      - first:
          - "{?plan}These comparisons will be reported, whatever their sign{@plan}."
          - No comparison is declared.
      - use: inference
  - use: design-tables

scores-figure:
  figure: condition-scores
  kind: strips
  rows: _scores
  x_title: Bits per byte of the test text (lower is better)
  marks:
    - series:
        first: ["{?role=run}One seed", "{?role=null}One seed on a randomized graph", Mean]
      faint: "{?role=null}"
      bold: "{?role=mean}"
      label: ["{of.name:label}", "({of.members|graph|graphs})"]
      note: ["{?role=mean}{x:estimate}"]
      x: x
  caption:
    - >-
      Every condition, the best first. The score is how many bits a model needs for each byte of
      text that it was not trained on. Each seed trains a model anew from another random start.
    - "{?_threats.failed}A condition with a failed run has no mean, and a run without a score no point."
    - use: stamp

means-table:
  table: means
  rows: _best_first
  where: "{?/progress.stage=scored}"
  caption:
    - >-
      Test bits per byte by condition: the mean and the range of its runs. Lower is better.
      Parameters are counted if training can move them.
    - use: stamp
  columns:
    - [left, Condition, {use: group}]
    - [right, Bits per byte, "{mean:estimate}"]
    - [right, Range, "{range.0:estimate} to {range.1:estimate}"]
    - [right, Runs, "{runs:length}"]
    - [right, Failed, "{?failed}{failed:count}"]
    - [right, Parameters, "{connected:count}"]

comparisons-table:
  table: comparisons
  rows: _comparisons
  most: 40
  caption:
    - Every declared comparison, the largest first.
    - use: sign
    - "{?_ranks}Against nulls the difference is from their mean, and $p$ is that of the rank."
    - "{?_comparisons}A $p$ is corrected only where that was declared."
    - use: stamp
  columns:
    - [left, Comparison, {use: comparison}]
    - [right, Difference, {first: ["{mean:change}", "{least:change} to {most:change}"]}]
    - [right, 95% interval over seeds, "{?_over=seeds}[{_lower:change},~{_upper:change}]"]
    - [right, Range over seeds, "{?_over=range}{_lower:change} to {_upper:change}"]
    - [right, 95% interval over documents, "{?_over=documents}[{_lower:change},~{_upper:change}]"]
    - [right, Rank, "{rank:count} of {_graphs:count}"]
    - [right, $p$, "{!_verdict=failed}{_p:rough}"]
    - - left
      - Shown
      - first:
          - "{?_verdict=failed}run failed"
          - "{?_found}yes"
          - "{?equivalent}equivalent"
          - "{?_verdict}no"
