# SPDX-License-Identifier: GPL-3.0-or-later
# How the study was done, and how it was audited.  A setting is stated here only if every condition
# to which it applies has the same value; any other is in the table of conditions.

method:
  - section: Method
  - when: "{?study}"
    blocks:
      - heading: The study’s method
      - paragraph: >-
          {?opinion=adverse}This is the method as it was declared. The audit does not confirm that
          it was followed.
      - paragraph: {use: text-method}
      - paragraph: {use: model-method}
      - paragraph:
          - >-
            By its card, the study’s graph is a null of the kind {card.null_kind:name}, with seed
            {card.null_seed}, of the graph that follows.
          - >-
            {!study._several_graphs}By its card, the graph is imported from
            {card._files:name}{@graph-sources}.
          - >-
            {?study._several_graphs}By its card, the first graph is imported from
            {card._files:name}{@graph-sources}.
          - "Neurons are filtered by {card.rules.where:name}."
          - "{?card._id_list}Only the neurons of a list of ids are eligible."
          - "Connections are filtered by {card.rules.where_edge:name}."
          - "{?card.rules.layout=unweighted}Each row of the table counts as one contact."
          - "{?card._kinds_summed}Different kinds of synapse are summed."
          - "{?card._threshold}A pair needs {card.rules.min_contacts:exact} contacts."
          - "{?card.read.mirrored_pairs}Undirected connections count in both directions."
          - "{?card.read.fractional_rows}The table’s weights stand for counts of contacts."
          - >-
            {?card.rules.top}Of {card.neurons.eligible|eligible neuron|eligible neurons}, the
            {card.neurons.kept:count} with the most contacts among them are kept.
          - "{?card.rules.signs=transmitters}A neuron’s sign follows its transmitter."
          - >-
            {?card.rules.signs=transmitters}{?card.read.negative_rows}A neuron without one takes the
            sign of its values.
          - "It is +1 for {card.transmitters.excitatory}."
          - "It is −1 for {card.transmitters.inhibitory}."
          - "It is 0, and the neuron’s edges are dropped, for {card.transmitters.silent}."
          - "{?card.rules.signs=excitatory}*Signs are not measured:* every neuron is excitatory."
          - >-
            *Signs are not measured:* they are drawn with seed {card.rules.seed}, for
            {card.rules.inhibitory_percent:count}% inhibitory neurons.
          - >-
            {?card.rules}A base weight is its source’s sign times log(1~+~contacts), divided by the
            sum of those logarithms into its target.
          - >-
            The graph keeps {card.kept.contacts:count} of {card.read.contacts|contact|contacts}
            read{@graph-dropped}.
          - >-
            {?card.selection.boundary_contacts}The choice of neurons cuts
            {card.selection.boundary_share:percent} of the contacts that the kept neurons had.
          - >-
            {?identity.graph}{!study.synthetic_graph}{!card.rules}The study has no record of how its
            graph was made.
      - paragraph: {use: training-method}
      - when: ["{?progress.stage=scored}", "{?opinion=adverse}"]
        blocks:
          - paragraph: ["{?plan}The comparisons were declared before training{@plan}.", {use: inference}]
          - use: design-tables
      - paragraph: "{?study.credits}The declaration credits its data as follows:"
      - each: study.credits
        item: "{}"
  - heading: The audit’s method
  - paragraph: {use: audit-method}
  - paragraph: {use: audit-independence}

text-method:
  - "{!study.corpus.synthetic}Models predict the corpus {study.corpus.name:name}"
  - "{?study.corpus.synthetic}Models predict the synthetic corpus {study.corpus.name:name}"
  - >-
    , which has {splits.0.documents:count} training, {splits.1.documents:count} validation and
    {splits.2.documents:count} test documents
  - "from {sources|named source|named sources}"
  - "."
  - >-
    It is divided by document with seed {study.corpus.division.seed}, holding out
    {study.corpus.division.validation:percent} for validation and
    {study.corpus.division.test:percent} for the test.
  - "{?study.corpus.tokenizer=fitted}A byte-level BPE tokenizer is fitted on the training text alone"
  - "{?study.corpus.tokenizer=supplied}An existing byte-level BPE tokenizer is used"
  - "{?study.corpus.tokenizer=bytes}Each byte is a token"
  - ", giving a vocabulary of {identity.vocabulary:count} with the two document boundaries"
  - "."

model-method:
  - >-
    The study has {conditions|condition|conditions} and {progress.runs|run|runs}. What is not stated
    here differs between conditions{@conditions}.
  - all:
      - >-
        {?study.models.flm}FLM is a recurrent network of leaky tanh units, each with a fast and a
        slow state, that are joined by the edges of a graph
      - - >-
          {!study._several_graphs}({identity.graph.neurons|neuron|neurons},
          {identity.graph.edges|edge|edges})
        - and read out as the means of pools.
  - >-
    {!_common.model_radius=unscaled}On every graph, nulls included, its recurrent weights are scaled
    to start at a spectral radius of {_common.model_radius:exact}.
  - >-
    {?_common.model_radius=unscaled}Its recurrent weights start at 1.525 times the graph’s own, so
    each graph has its own spectral radius.
  - >-
    {?_common.model_time_constants=shuffled}Its time constants start as an even spread that each
    seed shuffles over the neurons.
  - >-
    {?_common.model_time_constants=ordered}Its time constants start as a ramp over the order of the
    neurons.
  - "The token enters only the neurons with {_common.model_input:name}."
  - "Only the neurons with {_common.model_readout:name} are read out."
  - "{?_several_steps}Each token takes {_common.model_steps|step|steps} of the recurrence."
  - "The GRU has one layer of {_common.model_gru_hidden|unit|units}."
  - all:
      - "{?study.models.transformer}The Transformer has"
      - - "{_common.model_transformer_layers|pre-norm block|pre-norm blocks},"
        - "a width of {_common.model_transformer_width:count},"
        - "{_common.model_transformer_heads|head|heads},"
        - "a feed-forward layer of {_common.model_transformer_feed_forward:count},"
        - "a window of {_common.model_transformer_window|token|tokens},"
        - and rotary positions.
  - all:
      - "{?study.training}Each network’s embedding"
      - ["of {_common.model_embedding|dimension|dimensions}", is tied to its output.]
  - all:
      - "{?study.models.ngram}The byte n-gram interpolates counts"
      - - "over contexts of up to {_common.model_ngram_context|symbol|symbols}"
        - "; it has no seed, and its smoothing is chosen on validation text."
  - each: conditions
    join: " "
    say: >-
      {!family}{condition:title} is sized to within 2% of the connected parameters of
      {matched_to:title}.

training-method:
  - all:
      - "{?study.training}Each network is trained by AdamW in float32"
      - - first: ["{?study._several_seeds}with seeds {study.seeds}", "with seed {study.seeds}"]
        - ", for {_common.training_updates|update|updates}"
        - ", on batches of {_common.training_batch|window|windows}"
        - ", with {_common.training_sequence|token|tokens} in a window"
        - "{?_common.training_burn_in}, and with no loss on the first {_common.training_burn_in:count} of a window"
        - . The learning rate
        - >-
          {?_common.training_warmup_updates}rises linearly over
          {_common.training_warmup_updates|update|updates} and then
        - follows a cosine
        - "from {_common.training_learning_rate:exact}"
        - "down to {_common.training_final_learning_rate:exact}"
        - .
        - "Weight decay is {_common.training_weight_decay:exact}."
        - "Gradients are clipped to a norm of {_common.training_clip_norm:exact}."
        - >-
          For a given seed, conditions read the same windows and start from the same parameters, as
          far as their settings allow. A checkpoint is scored on fixed prefixes of validation
          documents
        - "every {_common.training_checkpoint_every|update|updates} and at the last"
        - ", and the one with the fewest bits per byte is selected."
  - >-
    {?tuning}Each candidate of a grid is trained in full, and the best on validation alone goes on to
    the test{@tuning}. A graph and its nulls share one choice, made over all of them.
  - >-
    The test text is scored only after every selection is fixed, with the state reset for each
    document.
  - >-
    {?references}{references|run is|runs are} adopted from an earlier study with the same inputs and
    settings, and not trained again.

inference:
  - all:
      - >-
        For each contrast and seed, a paired bootstrap over test documents
        ({study.analysis.bootstrap.draws|draw|draws}, seed {study.analysis.bootstrap.seed}
      - - "{?sources}, within each source"
        - ) gives a 95% percentile interval if there are at least ten documents.
  - "{?study.analysis.seed_interval}Each contrast has a paired $t$ test over seeds"
  - "{?study.analysis.seed_interval}, with Holm’s correction within {study.analysis.holm:name}"
  - "{?study.analysis.seed_interval}."
  - >-
    {?study.analysis.wiring}The original graph is ranked among its nulls by the mean score over
    seeds; with $k$ of $n$ nulls at least as good, the one-sided $p$ is ($k$~+~1)/($n$~+~1).
  - "{?study.analysis.two_sided}Ranks are tested two-sided, by twice the smaller tail."
  - >-
    {?study.analysis.in_order}Ranks are corrected by testing them in a declared order, each at the
    whole level: a corrected $p$ is the largest up to its test.
  - >-
    {?study.analysis.interactions}An interaction is tested in the same way, on each graph’s
    difference between two conditions.
  - >-
    Equivalence is tested by two one-sided tests over seeds, against a margin of
    ±{study.analysis.equivalence_margin:exact} bits per byte.
  - "{?study.analysis.seed_interval}Tests over seeds have the level 5%."
  - "Ranks have the level {study.analysis.rank_level:exact}."
  - "Each class of neurons by {study.probes.lesions:name} is silenced, beside random sets."
  - "The context is cut to {study.probes.context} tokens."

design-tables:
  - table: plan
    rows: plan
    caption:
      - Every declared comparison, its test, and the settings in which its two sides differ.
    columns:
      - [left, Comparison, [{use: contrast}, "{?_several}({count|graph|graphs})"]]
      - - left
        - Test
        - first:
            - all:
                - first:
                    - "{?kind=rank}rank among nulls"
                    - "{?kind=interaction}rank of this difference among the nulls’"
                - first:
                    - ", number {place:count} in the order of {family:name}"
                    - ["{?corrected}, Westfall–Young within {family:name}", ""]
            - - bootstrap
              - "{?/study.analysis.seed_interval}, $t$ test"
              - "{?corrected}, Holm within {family:name}"
      - [left, Differ in, {first: ["{differ_in:name}", nothing]}]
  - table: conditions
    rows: _groups
    caption:
      - The conditions, each with what sets it apart.
      - all:
          - Unless stated, they have
          - {each: _prevailing, join: ;, say: {all: ["{!key=architecture}", {use: trait}]}}
          - .
    columns:
      - [left, Condition, {use: group}]
      - [left, Name, "{?title}{name:name}"]
      - - left
        - Model
        - - use: architecture
          - all:
              - ;
              - each: _traits
                join: ;
                say: {all: ["{!key=architecture}", {use: rare-trait}]}
          - "; null seed {null_seed}"
          - ". Frozen: {freeze:name}"
  - table: tuning
    rows: tuning
    most: 200
    caption:
      - The grids of tuning.
      - >-
        {?identity.selection_time}A candidate’s score is the mean over its runs, on validation text.
        A winner at an edge may not be the best setting.
      - use: stamp
    columns:
      - [group, Conditions, "{shared_by:label}"]
      - [left, Settings, {each: _axes, join: ",", say: "{key:name} {value}"}]
      - [right, Validation bits per byte, "{validation_bits_per_byte:estimate}"]
      - [right, Failed runs, "{?failed_runs}{failed_runs:count}"]
      - [left, Chosen, ["{?winner}yes", "{?at_edge}, at an edge"]]

audit-method:
  - >-
    The audit reads the study’s folder and checks the rules of the protocol{@rules} from its files.
    This one is at level {level:name}. At level `records` it follows every digest, counts the
    checkpoints’ tensors, draws the training windows again, and recomputes the selection, every sum
    and every interval.
  - >-
    {!level=records}Level `rescore` adds tokenizing the sources again, and scoring each selected
    checkpoint with a float64 model{@recomputed}.
  - >-
    A test score passes within {rescore_bound:rough} bits per byte, so finer digits are not
    confirmed.
  - "{?level=replay}Level `replay` adds training again between checkpoints"
  - "{?replay.all}, for every interval"
  - >-
    {!replay.all}, for the interval that ends at each selected checkpoint and one more, chosen with
    seed {replay.seed}
  - "{?level=replay}; this audit replayed {progress.intervals_replayed|interval|intervals}."
  - >-
    {?level=replay}{?_common.arithmetic=exact}The study declares `exact` arithmetic, so a replay must
    give the very bytes of a checkpoint, on any machine.
  - >-
    {?level=replay}{?_common.arithmetic}{!_common.arithmetic=exact}The study declares `cblas`
    arithmetic, which fixes no order of summation: *a replay is bounded, not exact.*
  - >-
    The opinion is adverse if a check failed. It is qualified if the study is unfinished, a build had
    uncommitted changes, one split of the text repeats much of another, nothing was rescored, or a
    check could not be completed. Otherwise it is limited until every interval of training has
    been replayed, and then clean.

audit-independence:
  - >-
    {!level=records}The float64 model is written apart from the trainer and its kernels, and scores
    the selected checkpoints alone.
  - >-
    The audit shares this code with the study, and would repeat a mistake in it: the readers of every
    file; the division of text into documents and tokens; the choice of validation passages; the
    random generators, the seeded start and the sampler; the making and measuring of graphs; the
    schedule of the learning rate; and the sums, the bootstrap and the tests.
  - "{!level=records}Other checkpoints are scored by the study’s own scorer."
  - >-
    {?level=replay}A replay uses the study’s own trainer, so it shows where a checkpoint came from,
    and not that training is right; preflight holds training to the float64 model.
