# SPDX-License-Identifier: GPL-3.0-or-later
# The first page, and the terminal.  src/report/facts/ has the rules behind each verdict and threat.

first-page:
  - when: "{?opinion=adverse}"
    blocks: {use: opinion}
  - heading: Question
  - paragraph:
      first:
        - "{study.question}"
        - "{?study}The declaration states no question."
        - The declaration cannot be read, so this report has only the audit’s checks.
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

# The answer: a sentence for each of the largest effects.

answer:
  - each: _answers
    join: " "
    say:
      first:
        - all: ["{?_kind=contrast}", {use: contrast-answer}]
        - all: ["{?_kind=ladder}", {use: ladder-answer}]
        - all: ["{?_kind=interaction}", {use: interaction-answer}]
        - all: ["{?_kind=family}", {use: family-answer}]
  - first:
      - >-
        {!_untold_open}{!_untold_failed}{_untold_found|further comparison shows|further comparisons
        show} a difference{@comparisons}.
      - >-
        {!_untold_found}{!_untold_failed}{_untold_open|further comparison shows|further comparisons
        show} no difference{@comparisons}.
      - all:
          - "Of {_untold|further comparison|further comparisons}{@comparisons},"
          - - first: ["{_untold_found|shows|show} a difference", none shows a difference]
            - "and {_untold_failed|has|have} a failed run"
            - .
  - all:
      - "{!_answers}No comparison was declared."
      - - >-
          The best score was {_best_first.0.mean:estimate} bits per byte, that of
          {_best_first.0.name:title}.
        - ""

better: {first: [{all: ["{?_first_wins}", {use: first}]}, {use: second}]}
worse: {first: [{all: ["{?_first_wins}", {use: second}]}, {use: first}]}
first: ["{first:title}", {all: ["(", {each: _first_gloss, say: {use: trait}}, ")"]}]
second: ["{second:title}", {all: ["(", {each: _second_gloss, say: {use: trait}}, ")"]}]
p:
  first:
    - "$p$~=~{holm_p:rough} after Holm’s correction"
    - "$p$~=~{p:rough}"
gap:
  - "by {_gap:estimate} bits per byte"
  - "or {_relative:share}"
  - first:
      - all:
          - >-
            {?_over=seeds}(95% interval over {seeds|seed|seeds}: {_gap_lower:estimate} to
            {_gap_upper:estimate},
          - use: p
          - ")"
      - "{?_over=range}({_gap_lower:estimate} to {_gap_upper:estimate} over {seeds|seed|seeds})"
      - "(95% interval over documents: {_gap_lower:estimate} to {_gap_upper:estimate})"
equivalence:
  - "{?equivalent}, and it is shown to lie within the declared margin of ±{equivalence_margin:exact}"

contrast-answer:
  first:
    - all:
        - "{?_verdict=failed}"
        - use: first
        - and
        - use: second
        - "*cannot be compared,* because {failed_runs|run|runs} of theirs failed."
    - all:
        - "{?_verdict=better}"
        - use: better
        - "*predicted the test text better* than"
        - use: worse
        - [",", {use: gap}, {use: equivalence}, "."]
    - all:
        - "{?_verdict=unconfirmed}"
        - use: better
        - scored better than
        - use: worse
        - ["with every seed,", {use: gap}]
        - ", but *the declared test over seeds does not find a difference*"
        - [{use: equivalence}, "."]
    - all:
        - "{?_verdict=on average}"
        - use: better
        - "*scored better on average* than"
        - use: worse
        - [",", {use: gap}]
        - ", though not clearly with every seed"
        - [{use: equivalence}, "."]
    - - "*No difference is shown* between"
      - use: first
      - and
      - use: second
      - ": the first minus the second was {mean:change} bits per byte"
      - first:
          - all:
              - "{?_over=seeds}(95% interval over {seeds|seed|seeds}: {_lower:change} to {_upper:change},"
              - use: p
              - ")"
          - "{?_over=range}({_lower:change} to {_upper:change} over {seeds|seed|seeds})"
          - "(95% interval over documents: {_lower:change} to {_upper:change})"
      - "{?_verdict=no interval}, with too few test documents for an interval"
      - use: equivalence
      - "."

rank:
  - "rank {rank:count} of {_graphs:count},"
  - "{?tail}two-sided"
  - "$p$~=~{_p:rough}"
  - "{?corrected_p}after correction"
rung:
  - "{family:title} ("
  - "{?_found}by {_gap:estimate} bits per byte,"
  - use: rank
  - "{?equivalent}, equivalent within ±{equivalence_margin:exact}"
  - ")"
ladder-answer:
  - first:
      - all:
          - >-
            For {measured:title}, *the graph’s own wiring predicted better* than its randomized
            versions
          - {each: better, say: {use: rung}}
          - [{all: [", but is not shown to beat", {each: open, say: {use: rung}}]}, "."]
      - all:
          - >-
            For {measured:title}, *no advantage is shown for the graph’s own wiring* over its
            randomized versions
          - {each: open, say: {use: rung}}
          - "."
  - all:
      - "For {measured:title}, *the graph’s own wiring predicted worse* than its randomized versions"
      - {each: worse, say: {use: rung}}
      - .
  - all:
      - "The wiring of {measured:title} *cannot be ranked* among"
      - {each: failed, say: "{family:title}"}
      - ", because runs failed."

interaction-answer:
  first:
    - >-
      {?_verdict=failed}Whether wiring matters more for {first:title} than for {second:title}
      *cannot be tested,* because runs failed.
    - - "{?_verdict=better}*The graph’s own wiring matters more*"
      - "{?_verdict=worse}*The graph’s own wiring does less*"
      - "{!_found}The wiring is *not shown to matter more*"
      - "for {first:title} than for {second:title} ("
      - "{?_found}by {_gap:estimate} bits per byte,"
      - use: rank
      - ")."

family-answer:
  - >-
    Of {count|contrast|contrasts} {first:title} − {second:title}, {negative:count} favoured the
    first
  - ", with means from {least:change} to {most:change} bits per byte"
  - "; without a declared rank this *says nothing about wiring.*"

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
    - "{?_threats.failed}A run that failed has no point, and its condition no mean."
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

# The threats, the gravest first.

prior-knowledge:
  - >-
    {?identity.extends.scored}*This study was declared after seeing the results* of
    {identity.extends.study:name}, which it extends, so its $p$-values are too small.
  - >-
    {?identity.extends}{!identity.extends.scored}This study extends {identity.extends.study:name},
    and was declared after that had begun.
  - first:
      - >-
        {!study.test_unseen}{?study.prior_test_access}*The test set had been seen before,* so the
        study is exploratory.
      - >-
        {?progress.reused}An earlier study had already scored
        {progress.reused|adopted run|adopted runs} on this test set, so the study is exploratory.
      - "{!study.test_unseen}Whether the test set had been seen before is undeclared."

threats:
  - first:
      - >-
        {?study.corpus.synthetic}{?study.synthetic_graph}*Text and graph are synthetic,* so this
        says nothing about language or about any connectome.
      - "{?study.corpus.synthetic}*The text is synthetic,* so this says nothing about language."
      - "{?study.synthetic_graph}*The graph is synthetic,* so this says nothing about any connectome."
  - "{?card.null_kind}*The study’s graph is itself a null,* and not the measured wiring."
  - all:
      - "{?_threats.failed}*Runs failed,* and have no score:"
      - {each: _threats.failed, say: ["{run:name} (", {use: failure}, ")"]}
      - .
  - all:
      - "*Randomizing changed more than who is wired to whom,* which may explain a difference:"
      - each: _threats.lost
        join: ;
        say: ["in {names:title}, the", {each: lost, say: {use: measure}}]
      - .
  - all:
      - "*Some null graphs may still resemble the original:* the rewiring had not levelled off in"
      - {each: _threats.unmixed, say: "{unmixed:count} of {members:length} of {names:title}"}
      - .
  - all:
      - "*No audit can show how the supplied nulls*"
      - {each: _threats.supplied, say: "{names:title}"}
      - "were drawn."
  - >-
    {?_threats.ordered}*Time constants start in the order of the neurons,* which can favour the
    original graph over its nulls without any help from its wiring.
  - all:
      - "*Training had not converged.* The validation score of"
      - {each: _threats.unconverged, say: "{:title}"}
      - >-
        fell by up to {_threats.fall:rough} bits per byte between the last two checkpoints, more than
        a difference in question.
  - all:
      - >-
        *A better setting may lie outside the grid.* In {_threats.edge_settings:name}, the winner is
        at its edge for
      - {each: _threats.edge, say: "{:title}"}
      - .
  - >-
    *The better model is also the larger* in {_threats.larger|contrast|contrasts}, with up to
    {_threats.excess:share} more parameters{@means}.
  - all:
      - "*Too few null graphs:* no rank could have reached its level among"
      - each: _threats.powerless
        say: [{first: ["{family:title}", "{first_family:title}"]}, "($p$~≥~{_smallest_p:rough})"]
      - .
  - all:
      - >-
        *Too little power to rule out an effect.* Where none is shown, one would have been found four
        times in five only from about {_threats.detectable.0:rough}
      - ["to {_threats.detectable.1:rough}", bits per byte upwards.]
  - first:
      - >-
        {?_threats.untested}{?study._several_seeds}*There is no test over seeds,* so more seeds may
        give other differences.
      - >-
        {?_threats.untested}{?study.training}*There is only one seed,* and another may give other
        differences.
  - "{?_threats.one_null}*One null graph cannot show that wiring matters:* any two graphs may differ."
  - >-
    {?_threats.uncorrected}*The ranks are not corrected* for their number, and one of
    {_ranks:length} may be first by chance.
  - >-
    {?identity._much_overlap}*The test text is not all new:* {splits.2.overlap_share:share} of it
    also stands in the training text.
  - use: prior-knowledge

threat-items:
  items: {use: threats}
