# SPDX-License-Identifier: GPL-3.0-or-later
# What the declared probes found inside the models.

inside:
  - when: "{_probed_tokens}"
    blocks:
      - section: Inside the models
      - paragraph:
          - >-
            Selected checkpoints were probed on {_probed_tokens|token|tokens} of the test text. A
            cost is the loss under a probe less that of the intact model, in bits per byte.
          - >-
            {?lesions}Each class of neurons was silenced, and so were random sets of the same
            size{@lesions}. A class matters by what it is only if it costs more than those.
          - "{?lesions}Its time constants show how long its neurons hold a state{@classes}."
          - "{?contexts}The text that a model may see was cut short{@context}."
          - >-
            Probes describe and are no tests. A model was not trained to do without what a probe
            takes away, so a cost does not say what one trained without it would lose.
          - >-
            {?_more_probes}At most six conditions are shown, each with its 16 costliest classes; the
            CSV files have all.
  - figure: lesions
    kind: strips
    rows: _lesion_marks
    most: 6000
    zero: always
    x_title: Cost of silencing (bits per byte)
    marks:
      - panel: "{of.condition:label}"
        series: {first: ["{?random}A random set of the same size", "The class, one seed"]}
        faint: "{?random}"
        label: ["{of.class}", "({of.neurons:count})"]
        x: x
    caption:
      - The cost of silencing each class of neurons, whose number is in parentheses.
      - "The classes are those of {study.probes.lesions:name}."
      - use: stamp
  - table: classes
    rows: _classes
    caption:
      - >-
        Classes of neurons, as means over seeds. A time constant is in tokens, and is the median over
        the class: after training and, in parentheses, before.
      - use: stamp
    columns:
      - [group, Condition, "{condition:label}"]
      - [left, Class, "{class:name}"]
      - [right, Neurons, "{neurons:count}"]
      - [right, Cost, "{cost:change}"]
      - [right, Cost of random sets, ["{random.0:change}", "to {random.1:change}"]]
      - [right, Fast state, "{fast_median:rough} ({fast_initial_median:rough})"]
      - [right, Slow state, "{slow_median:rough} ({slow_initial_median:rough})"]
  - figure: context
    kind: lines
    rows: _context_marks
    zero: always
    discrete: always
    x_title: Tokens that the model may see
    y_title: Cost (bits per byte)
    marks:
      - series: {first: ["{?run}One seed", "{condition:label}"]}
        faint: "{?run}"
        label: "{run}"
        x: tokens
        y: cost
    caption:
      - The cost of a short context. Zero is the intact model, which sees all that came before.
      - use: stamp
