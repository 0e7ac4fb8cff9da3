# SPDX-License-Identifier: GPL-3.0-or-later
# Where the text, the graphs and the build came from.

provenance:
  - section: Identity and provenance
  - paragraph:
      - >-
        {!identity}The study has no identity that can be read: it is not prepared, or that record is
        damaged.
      - >-
        {?identity}The identity binds the declaration, the build{@identity} and the inputs{@inputs}.
        Its times are those of the author’s clock.
      - use: timestamp
  - table: identity
    caption: The study’s identity. Digests are SHA-256.
    facts:
      - [Item, Value]
      - [Identity, "{identity.sha256:name}"]
      - [Prepared, "{identity.time}"]
      - [Attested by an authority, "{timestamp}"]
      - [Selection fixed, "{identity.selection_time}"]
      - [Declaration, "{identity.declaration.sha256:name}"]
      - - Declaration’s commit
        - - "{identity.declaration.commit:name}"
          - "{?identity.declaration.version_control=untracked}not under version control"
          - "{?identity.declaration.version_control=unknown}unknown"
      - [Build, ["FLM {identity.build.version}", ", compiled by {identity.build.compiler}"]]
      - - Build’s commit
        - - "{identity.build.commit:name}"
          - "{?identity.build.dirty}*with uncommitted changes*"
          - "{?identity.build}{!identity.build.commit}not recorded"
      - [Numerical sources, "{identity.build.sources_sha256:name}"]
      - [Libraries, "{identity._libraries}"]
      - [Arithmetic, "{?identity}{_common.arithmetic:name}"]
  - table: inputs
    rows: inputs
    where: "{?sha256}"
    caption: The declared inputs, and the files prepared from them.
    columns:
      - [left, File, "{file:name}"]
      - [left, SHA-256, "{sha256:name}"]
  - when: "{?references}"
    blocks:
      - heading: Adopted runs
      - paragraph: >-
          {references|run was|runs were} trained by an earlier study and adopted as
          references{@references}. Their results may have been known when this study was declared.
      - table: references
        rows: references
        most: 200
        caption: Adopted runs, with the start of the earlier study’s identity digest.
        columns:
          - [left, Run, "{run:name}"]
          - [left, Earlier study, "{study:name}"]
          - [left, Run there, "{original_run:name}"]
          - [left, Identity, "{identity_sha256:digest}"]
          - [right, Selected update, "{update:count}"]
          - [left, Scored there, ["{?score_sha256}yes", "{!score_sha256}no"]]
  - when: "{?splits}"
    blocks:
      - heading: Text
      - paragraph:
          - >-
            The training text also holds {splits.1.overlap_share:percent} of the validation text and
            {splits.2.overlap_share:percent} of the test text{@text}.
          - >-
            {?sampler}{?identity._short_documents}Training windows are drawn from only
            {identity.sampled.documents|document|documents} with
            {identity.sampled.tokens|token|tokens}, since the others are shorter than a window.
          - >-
            {?identity.copies.documents}Copies and near-copies are kept in one split:
            {identity.copies.documents|document|documents} in {identity.copies.groups|group|groups}.
          - "{?identity.empty_documents}{identity.empty_documents|document was|documents were} empty."
          - "{?identity.byte_order_marks_removed}Byte-order marks were removed from the sources."
          - "{?identity.carriage_returns_removed}Carriage returns were removed from line ends."
      - table: text
        rows: splits
        caption:
          - The splits of the corpus.
          - >-
            Overlap counts passages of {study.corpus._passage:count} bytes, white space aside, that
            also stand in the training text; a repeated document consists of them.
          - use: stamp
        columns:
          - [left, Split, "{split}"]
          - [right, Documents, "{documents:count}"]
          - [right, Tokens, "{tokens:count}"]
          - [right, Bytes, "{bytes:count}"]
          - [right, Overlap (bytes), "{overlap_bytes:count}"]
          - [right, Overlap (share), "{overlap_share:percent}"]
          - [right, Repeated documents, "{overlap_documents:count}"]
          - [right, Copies left out, "{?repeats_left_out}{repeats_left_out:count}"]
      - table: sources
        rows: sources
        caption: >-
          The documents of each named source. An overlapping test document has a line that also
          stands in the training text.
        columns:
          - [left, Source, "{source:name}"]
          - [right, Training, "{train_documents:count}"]
          - [right, Validation, "{validation_documents:count}"]
          - [right, Test, "{test_documents:count}"]
          - [right, Overlapping, "{overlapping:count}"]
  - when: "{?identity.graph}"
    blocks:
      - heading: Graph
      - paragraph:
          - "{?study.synthetic_graph}A synthetic graph comes from a seeded generator, and from no animal."
          - first: ["{?study._several_graphs}There are several graphs{@graphs}. The first", The graph]
          - >-
            has {identity.graph.neurons|neuron|neurons} in
            {identity.graph.pools|pool|pools}, and {identity.graph.edges|edge|edges}, of which
            {identity.graph.edge_signs.inhibitory:count} are inhibitory and
            {identity.graph.self_edges:count} are self-loops. Its largest strongly connected
            component has {identity.graph.largest_strong_component|neuron|neurons}.
          - >-
            Its reciprocity, the share of edges between two neurons whose reverse is an edge too, is
            {identity.graph.reciprocity:short}.
          - first:
              - "Before the model scales them, its weights have a spectral radius of {identity.rho:exact}."
              - "The spectral radius of its base weights is {identity.graph.spectral_radius:short}."
          - "{?_families}The nulls are described beside it{@nulls}."
          - "{?swaps}Its edges are followed through their swaps{@null-overlap}."
      - table: graph-sources
        rows: graph_sources
        caption: >-
          The tables from which the graph was imported, by its card. The audit does not repeat the
          import.
        columns:
          - [left, Role, "{role}"]
          - [left, File, "{file:name}"]
          - [left, SHA-256, "{sha256:name}"]
      - table: graph-dropped
        rows: graph_dropped
        where: ["{?rows}", "{?pairs}"]
        caption: What the import left out, by the graph’s card.
        columns:
          - [left, "Left out, as they", "{why}"]
          - [right, Rows, "{rows:count}"]
          - [right, Pairs, "{pairs:count}"]
          - [right, Contacts, "{contacts:count}"]
      - use: nulls
      - use: ports

nulls:
  - table: graphs
    rows: graphs
    where: "{graph}{!kind}"
    caption: The study’s graphs.
    columns:
      - [left, Graph, "{graph:name}"]
      - [right, Neurons, "{neurons:count}"]
      - [right, Edges, "{edges:count}"]
      - [right, Largest strong component, "{largest_strong_component:count}"]
  - each: _families
    paragraph:
      - "The nulls of {names:title} are to keep {promises}."
      - "{?scaled}The model scales each to the same starting radius as the original."
  - table: nulls
    rows: _graph_summary
    caption:
      - >-
        Each graph and its families of nulls, with ranges over a family. Surviving edges are those
        that the original also has. The radius is that of the graph’s own weights, before the model
        scales them. Output strength is the correlation of each neuron’s outgoing contacts with the
        original’s. A chain of swaps has mixed if its surviving edges had levelled off half way.
      - use: stamp
    columns:
      - [left, Graph, {first: ["{names:label}", "{graph:name}", Original]}]
      - [right, Nulls, "{members:length}"]
      - [right, Surviving edges, ["{overlap.0:share}", "to {overlap.1:share}"]]
      - [right, Reciprocity, ["{reciprocity.0:rough}", "to {reciprocity.1:rough}"]]
      - - right
        - Radius
        - first:
            - ["{rho.0:rough}", "to {rho.1:rough}"]
            - ["{spectral_radius.0:rough}", "to {spectral_radius.1:rough}"]
      - [right, Output strength, ["{out_strength_correlation.0:real}", "to {out_strength_correlation.1:real}"]]
      - [right, Mixed, {first: ["{?mixed}{mixed:count}", "{?unmixed}none"]}]
  - table: null-classes
    rows: _class_shares
    caption: [The share of edges whose two neurons have the same value in a column., {use: stamp}]
    columns:
      - [group, Nulls, "{names:label}"]
      - [left, Column, "{column:name}"]
      - [right, In the original, "{original:share}"]
      - [right, In the nulls, ["{range.0:share}", "to {range.1:share}"]]
  - figure: null-overlap
    kind: lines
    rows: swaps
    most: 20000
    x_title: Accepted swaps per edge
    y_title: Share of edges surviving
    marks:
      - panel: ["{kind}", "of {_graph}", "keeping {_keep}"]
        series: One null
        faint: "{?/graphs.5}"
        label: "{seed}"
        x: _swaps
        y: overlap
    caption:
      - >-
        The original’s edges that each null still has, as swaps go on. Where a curve is level,
        further swaps remove no more of the original wiring.
      - use: stamp

ports:
  - paragraph:
      - each: ports
        join: " "
        say: ["The port {filters:name}", "of {graph:name}", "has {neurons|neuron|neurons}."]
      - >-
        {?paths}A token first reaches a neuron $k$ edges from the input after $k$~+~1 steps of the
        recurrence{@paths}.
  - table: paths
    rows: paths
    caption: >-
      Shortest paths from the input neurons to each readout neuron, on the original graph. A
      condition stands for all that share its graph and ports.
    columns:
      - [left, Condition, "{condition:label}"]
      - [right, Readout neurons reached, "{_reached:count}"]
      - [right, Not reached, "{unreached:count}"]
      - [right, Edges on the way, ["{_lengths.0:count}", "to {_lengths.1:count}"]]
