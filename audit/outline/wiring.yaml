# SPDX-License-Identifier: GPL-3.0-or-later
# The original graph among its nulls.

wiring:
  - when: "{?wiring}"
    blocks:
      - heading: Wiring
      - paragraph:
          - "The original graph is set among each family of its nulls{@null-distribution}"
          - "{?interactions}, and so is the difference between two conditions on it{@interaction-distribution}"
          - >-
            . Only its rank says whether its wiring is special; an interval over seeds holds these
            very graphs fixed{@wiring}. What each family kept is given below{@nulls}.
  - figure: null-distribution
    kind: strips
    rows: _ladder
    zero: always
    margin: study.analysis.equivalence_margin
    x_title: Test bits per byte above the original graph’s mean
    marks:
      - panel: "{of.measured:label}"
        series:
          first:
            - "{?role=run}One seed of the original"
            - "{?role=null}One null, mean over seeds"
            - "{?/wiring.0.seeds_lower}Mean of the nulls, with its 95% interval"
            - Mean of the nulls
        faint: "{?role=null}"
        bold: "{?role=mean}"
        label: {first: ["{?role=run}Original", "{of.family:label}"]}
        note: "{?role=mean}{of.rank:count} of {of._graphs:count}"
        x: x
        lower: lower
        upper: upper
    caption:
      - >-
        The original graph among its nulls, on one scale. A null to the right of zero predicts worse
        than the original, whose rank ends the row. The original’s own seeds show how far training
        alone moves a score; an interval is over paired seeds.
      - "The band is the declared margin of equivalence, ±{study.analysis.equivalence_margin:exact}."
      - use: stamp
  - figure: interaction-distribution
    kind: strips
    rows: _interactions
    zero: always
    x_title: Difference in test bits per byte, mean over seeds
    marks:
      - panel: "{of.first:label} − {of.second:label}"
        series: {first: ["{?role=null}One null", Original graph]}
        faint: "{?role=null}"
        label: {first: ["{?role=null}{of.first_family:label}", Original]}
        note: "{?role=original}{of.rank:count} of {of._graphs:count}"
        x: x
    caption: [The difference between two conditions on each graph., {use: stamp}]
  - table: wiring
    rows: _ranks
    caption:
      - >-
        The original graph against its nulls. The rank and its $p$ cover the choice of
        graph; the smallest $p$ is the least that so many nulls allow. The difference from their mean
        is in test bits per byte, and a negative one favours the original. Its paired $t$ interval
        covers only the choice of seeds.
      - first: ["{?study.analysis.two_sided}Each $p$ is two-sided.", Each $p$ is one-sided.]
      - "{?interactions}An interaction applies both to the difference between two conditions."
      - use: stamp
    columns:
      - [left, Comparison, {use: comparison}]
      - [right, Rank, "{rank:count} of {_graphs:count}"]
      - [right, Ties, "{?ties}{ties:count}"]
      - [right, $p$, "{rank_p:rough}"]
      - [right, Corrected $p$, "{corrected_p:rough}"]
      - [right, Smallest $p$, "{_smallest_p:rough}"]
      - [right, Difference, "{mean:change}"]
      - [right, 95% interval over seeds, {use: seeds-interval}]
      - [right, Failed runs, "{?failed_runs}{failed_runs:length}"]
  - table: wiring-equivalence
    rows: _ranks
    where: "{?equivalence_margin}"
    caption: {use: equivalence-caption}
    columns: {use: equivalence-columns}
  - each: _ranks
    paragraph:
      - all: ["{?no_test}{?/study.analysis.seed_interval}There is no test over seeds of", {use: comparison}, ": {no_test}."]
      - all:
          - "{?_stopped}{?_alone_found}The test of"
          - use: comparison
          - does not count, since one before it in the declared order had failed.
      - all:
          - "{?_last}{?_verdict=open}In"
          - use: comparison
          - the original ranks last, but no test was declared in that direction.
