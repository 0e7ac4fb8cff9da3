# SPDX-License-Identifier: GPL-3.0-or-later
# Wordings that several parts use.

# Tables and figures travel into papers without the text around them, so their captions repeat what
# a reader must know.
stamp:
  - "{?/study.corpus.synthetic}{?/study.synthetic_graph}Text and graph are synthetic."
  - "{?/study.corpus.synthetic}{!/study.synthetic_graph}The text is synthetic."
  - "{!/study.corpus.synthetic}{?/study.synthetic_graph}The graph is synthetic."
  - "{?/opinion=adverse}*The audit is adverse: these values cannot be relied on.*"
sign: >-
  Differences are in test bits per byte, first condition minus second: a negative one favours the
  first.

group: ["{name:label}", "({members|graph|graphs})"]
contrast: "{first:label} − {second:label}"
comparison:
  first:
    - "{?_kind=rank}{measured:label} − {family:label}"
    - "{?_kind=interaction}({first:label} − {second:label}) less nulls’"
    - use: contrast
documents-interval: "[{lower:change},~{upper:change}]"
seeds-interval: "[{seeds_lower:change},~{seeds_upper:change}]"
failure:
  first: ["{?failure=diverged}diverged", "{?failure=untrained}no better than untrained"]

architecture:
  first:
    - "{?architecture=flm}FLM"
    - "{?architecture=gru}GRU"
    - "{?architecture=transformer}Transformer"
    - "{?architecture=ngram}Byte n-gram"
    - "{architecture:name}"

# A setting in which conditions differ.  One without words of its own is given by its key.
trait:
  first:
    - "{?key=lateral}no signal along the edges"
    - "{?key=temporal}no memory between tokens"
    - "{?key=slow}no slow state"
    - "{?key=freeze}{value|frozen tensor|frozen tensors}"
    - "{?key=graph}graph {value:name}"
    - "{?key=null}{?value=random}random edges"
    - "{?key=null}{?value=shuffle_weights}shuffled weights"
    - "{?key=null}{?value=supplied}a supplied null graph"
    - all: ["{?key=null}", ["rewired edges", "that keep {keep:name}"]]
    - "{?key=architecture}{?value=flm}FLM"
    - "{?key=architecture}{?value=gru}a GRU"
    - "{?key=architecture}{?value=transformer}a Transformer"
    - "{?key=architecture}{?value=ngram}an n-gram"
    - "{?tuned}{key:name} tuned to {value}"
    - "{?tuned}{key:name} to be tuned"
    - "{?sized}{key:name} matched at {value}"
    - "{?sized}{key:name} to be matched"
    - "{?key=model.input}input at {value:name}"
    - "{?key=model.readout}readout at {value:name}"
    - "{?key=model.steps}{value|step|steps} a token"
    - "{key:name} {value}"

rare-trait: {all: ["{!prevailing}", {use: trait}]}

# What a family of nulls did not keep.
measure:
  - first:
      - "{?measure=spectral_radius}spectral radius"
      - "{?measure=reciprocity}share of mutual edges"
      - "{?measure=within_classes}share of edges within {column:name}"
      - "{?measure=in_degree_correlation}neurons’ numbers of inputs"
      - "{?measure=out_degree_correlation}neurons’ numbers of outputs"
      - "{?measure=out_strength_correlation}neurons’ output strengths"
  - "({mean:rough} against {original:rough})"

timestamp: >-
  An authority that the auditor trusts attests that this identity existed on {timestamp}. That does
  not show that training came later, or that no other study was tried.
