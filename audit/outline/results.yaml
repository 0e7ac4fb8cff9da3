# SPDX-License-Identifier: GPL-3.0-or-later
# The results in full.

results:
  - section: Results
    when: "{?progress.scored}"
  - paragraph: >-
      {?progress.scored}{!progress.stage=scored}There is no readable record of results, so no
      comparison is given.
  - use: wiring
  - use: contrasts
  - use: trends
  - use: subsets
  - use: scores

contrasts:
  - when: "{?contrasts}"
    blocks:
      - heading: Contrasts
      - paragraph:
          - >-
            The study records {contrasts|contrast|contrasts}, and this report gives each, whatever
            its sign.
          - "{?_estimates}The estimates are drawn{@contrasts-forest} and listed{@contrasts}."
          - "{?_by_document}They are also broken down by document{@document-differences}."
          - >-
            {?_estimates}{?study.analysis.seed_interval}The declared tests over seeds
            follow{@seed-tests}.
          - >-
            {?_estimates}{?study.analysis.equivalence_margin}So do those of
            equivalence{@equivalence}.
          - "{?_family_contrasts}Contrasts with a large family of nulls are summed up{@null-contrasts}."
          - "{?_many_differences}An appendix has every contrast at every seed{@all-contrasts}."
          - "There are no intervals over documents: {differences.0.no_interval}."
      - figure: contrasts-forest
        kind: forest
        rows: _estimates
        most: 42
        zero: always
        x_title: Difference in test bits per byte (negative favours the first)
        marks:
          - panel: {use: forest-panel}
            series: ["{?upper}One seed, with its 95% interval over documents", "{!upper}One seed"]
            label: "Seed {seed}"
            note: ["{difference:change}", {use: documents-interval}]
            x: difference
            lower: lower
            upper: upper
          - panel: {use: forest-panel}
            series:
              - "{?/study.analysis.seed_interval}Mean, with its 95% interval over seeds"
              - "{!/study.analysis.seed_interval}Mean over seeds"
            label: Mean
            note: ["{mean:change}", {use: seeds-interval}]
            x: mean
            lower: seeds_lower
            upper: seeds_upper
        caption:
          - use: declared-contrasts
          - Effects of very different sizes have scales of their own; each scale includes zero.
          - use: stamp
      - table: contrasts
        rows: _estimates
        caption: [{use: declared-contrasts}, {use: difference-caption}]
        columns: {use: difference-columns}
      - table: seed-tests
        rows: contrasts
        where: "{!_large}{?/study.analysis.seed_interval}"
        caption: [Tests over seeds., {use: seed-caption}]
        columns: {use: seed-columns}
      - each: contrasts
        when: "{!_large}"
        paragraph: "There is no test over seeds of {first:label} − {second:label}: {no_test}."
      - table: equivalence
        rows: contrasts
        where: "{!_large}{?equivalence_margin}"
        caption: {use: equivalence-caption}
        columns: {use: equivalence-columns}
      - table: null-contrasts
        rows: _family_contrasts
        caption:
          - Contrasts with families of nulls, by their means over seeds.
          - use: sign
          - >-
            {?/study.analysis.seed_interval}A difference is found by its test over seeds at the 5%
            level, after any declared correction.
          - use: stamp
        columns:
          - [group, Family, "{of.family}"]
          - [left, Contrasts, "{of.first:label} − {of.second:label}"]
          - [right, Number, "{count:count}"]
          - [right, Negative, "{negative:count}"]
          - [right, Lowest, "{least:change}"]
          - [right, Highest, "{most:change}"]
          - [right, Failed, "{?failed}{failed:count}"]
          - [right, Found, "{found:count}"]
          - [right, Equivalent, "{equivalent:count}"]
      - figure: document-differences
        kind: points
        rows: _by_document
        zero: always
        x_title: Test documents, by mean difference
        y_title: Difference (bits per byte)
        marks:
          - {panel: {use: contrast}, series: ["Seed {seed}", "{!seeded}No seed"], x: rank, y: difference}
        caption:
          - Differences by test document. A point below zero favours the first condition.
          - >-
            {?_thinned}At most the six largest contrasts, six seeds and 120 documents, are drawn;
            documents are taken at even steps through their order.
          - use: stamp

trends:
  - when: ["{?progress.scored}{?_curves}", "{?_sweeps}"]
    heading: Over training and over settings
  - when: "{?progress.scored}"
    paragraph:
      - "{?_curves}An effect may grow or fade as training goes on{@difference-curves}."
      - "{?_sweeps}Conditions that differ in one number alone are drawn against it{@settings}."
  - figure: difference-curves
    kind: lines
    rows: _curves
    zero: always
    x_title: Update
    y_title: Difference (bits per byte)
    marks:
      - panel: {first: ["{of.measured:label} − {of.family:label}", "{of.first:label} − {of.second:label}"]}
        series: {first: ["{?seed}One seed", "{?/study._several_seeds}Mean over seeds", Difference]}
        faint: "{?seed}"
        bold: "{!seed}"
        label: "{seed}"
        x: update
        y: difference
    caption:
      - >-
        The paired difference in validation bits per byte at each checkpoint. Below zero, the first
        condition is better.
      - "{?wiring}A family of nulls enters by its mean."
      - "{?_more_curves}The six largest comparisons are drawn."
      - use: stamp
  - each: _sweeps
    figure: settings
    kind: lines
    rows: marks
    discrete: always
    x_title: {first: ["{?key=graph}Neurons in the graph", "{key}"]}
    y_title: Test bits per byte
    marks:
      - series:
          first: ["{?run}One run", [Mean, {all: [with, {each: traits, say: {use: rare-trait}}]}]]
        faint: "{?run}"
        label: "{run}"
        x: x
        y: y
    caption:
      - first: ["{?key=graph}Test scores against the size of the graph.", "Test scores against {key:name}."]
      - A line joins conditions that are alike in every other declared setting.
      - use: stamp

subsets:
  - when: "{?subsets}"
    blocks:
      - heading: By source
      - paragraph: >-
          Scores{@subset-scores} and contrasts{@subset-contrasts} are also given for each source, and
          without the test documents that share a line with the training text. These describe the
          results, and are no further tests.
      - table: subset-scores
        rows: _subset_scores
        most: 400
        caption: ["Test bits per byte on parts of the test set, as means over seeds.", {use: stamp}]
        columns:
          - [group, Text, {use: subset}]
          - [group, Documents, "{documents:count}"]
          - [left, Condition, {use: group}]
          - [right, Bits per byte, "{mean:estimate}"]
      - table: subset-contrasts
        rows: _subset_contrasts
        most: 400
        caption:
          - Contrasts on parts of the test set.
          - use: sign
          - An interval over documents is given where there is one seed; the CSV files have all.
          - use: stamp
        columns:
          - [group, Contrast, {use: contrast}]
          - [left, Text, {use: subset}]
          - [right, Difference, "{mean:change}"]
          - [right, Range over seeds, "{range.0:change} to {range.1:change}"]
          - [right, 95% interval over documents, {use: documents-interval}]

scores:
  - when: "{?progress.scored}"
    blocks:
      - heading: Test scores
      - paragraph:
          - >-
            Each run’s selected checkpoint is scored on the whole test text{@scores}. Perplexities
            can be compared only between studies that share the tokenizer
          - "{?study.models.ngram}; the n-gram’s loss is divided by the same tokens as the others’"
          - "."
          - "{?_many_runs}An appendix has every run{@all-scores}."
      - table: scores
        rows: runs
        where: "{?_body}{!_lost}"
        caption: [Test scores of the selected checkpoints., {use: stamp}]
        columns: {use: score-columns}

subset: [{first: ["{source:name}", All]}, "{?without_overlap}without overlap"]
forest-panel: "{first:label} − {second:label}"
declared-contrasts:
  - The declared contrasts
  - "{?_family_contrasts}, but for those with large families of nulls"
  - "."
difference-columns:
  - [group, Family, "{family}"]
  - [group, Contrast, {use: contrast}]
  - [right, Seed, ["{seed}", "{?seeds}mean"]]
  - [right, Difference, ["{difference:change}", "{mean:change}"]]
  - [right, 95% interval over documents, {use: documents-interval}]
difference-caption:
  - use: sign
  - >-
    An interval is a paired bootstrap over the test documents and holds for the two fitted
    checkpoints only; a mean over seeds has no such interval.
  - use: stamp
seed-columns:
  - [group, Family, "{family}"]
  - [left, Contrast, {use: contrast}]
  - [right, Mean, "{mean:change}"]
  - [right, 95% interval over seeds, {use: seeds-interval}]
  - [right, $p$, "{p:rough}"]
  - [right, Holm’s $p$, "{holm_p:rough}"]
seed-caption:
  - use: sign
  - >-
    An interval is from a paired $t$ test over {/study.seeds|seed|seeds}. It covers training again
    with other seeds, on these documents and graphs, and is not corrected for multiplicity.
  - "{?/study.analysis.holm}Holm’s correction, where it was declared, is within a family."
  - use: stamp
equivalence-caption:
  - >-
    Two one-sided tests over seeds against the declared margin of
    ±{/study.analysis.equivalence_margin:exact} bits per byte, with no correction for
    multiplicity.
  - use: stamp
equivalence-columns:
  - [left, Comparison, {use: comparison}]
  - [right, 90% interval over seeds, "[{equivalence_lower:change},~{equivalence_upper:change}]"]
  - [right, $p$, "{equivalence_p:rough}"]
  - [left, Equivalence, {first: ["{?equivalent}shown", not shown]}]
score-columns:
  - [group, Condition, "{condition:label}"]
  - [right, Seed, "{seed}"]
  - [right, Bits per byte, "{bits_per_byte:score}"]
  - [left, Failed, {use: failure}]
  - [right, Perplexity per token, "{token_perplexity:real}"]
  - [right, Negative log-likelihood (nats), "{nll:real}"]
  - [right, Selected update, "{selected_update:count}"]
