# SPDX-License-Identifier: GPL-3.0-or-later
# A sentence for each of the largest effects.  src/report/facts/ has the rules behind each verdict.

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
  - "at a declared level of {_unusual_level:exact}"
rung:
  - "{family:title} ("
  - "{?_found}by {_gap:estimate} bits per byte,"
  - first:
      - "{?_last}{?_verdict=open}last of {_graphs:count}, behind by {_gap:estimate}"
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
