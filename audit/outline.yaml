# SPDX-License-Identifier: GPL-3.0-or-later
# What an audit report says, and in which order.  The manual's chapter on
# reports explains the notation.  A phrase is said only if its facts are there.

title: ["Audit report", ": {study.name}"]
subtitle:
  - "Study identity {identity.sha256:name}."
  - "Made~by~{auditor}"
  - "on {date}"
  - "."
footer: ["Audit opinion: {opinion}, at level {level}", ". Identity {identity.sha256:digest}"]
abridged: Only the first rows are shown; the CSV files have all.

# Tables and figures travel into papers without the text around them, so their
# captions repeat what a reader must know.
shared:
  - &stamp
    - "{?/study.corpus.synthetic}{?/study.synthetic_graph}Text and graph are synthetic."
    - "{?/study.corpus.synthetic}{!/study.synthetic_graph}The text is synthetic."
    - "{!/study.corpus.synthetic}{?/study.synthetic_graph}The graph is synthetic."
    - "{?/opinion=adverse}*The audit is adverse: these values cannot be relied on.*"
  - &group ["{name:name}", "({members|graph|graphs})"]
  - &contrast "{first:name} − {second:name}"
  - &effect
    - "{measured:name} − mean of {family:name}"
    - "interaction: {first:name} − {second:name}"
  - &documents-interval "[{lower:difference},~{upper:difference}]"
  - &seeds-interval "[{seeds_lower:difference},~{seeds_upper:difference}]"
  - &equivalence-interval "[{equivalence_lower:difference},~{equivalence_upper:difference}]"
  - &sign >-
    Differences are in test bits per byte, first condition minus second: a negative one favours the
    first.
  - &difference-columns
    - [group, Family, "{family}"]
    - [group, Contrast, *contrast]
    - [right, Seed, ["{seed}", "{?seeds}mean"]]
    - [right, Difference, ["{difference:difference}", "{mean:difference}"]]
    - [right, 95% interval over documents, *documents-interval]
  - &difference-caption
    - *sign
    - >-
      An interval is a paired bootstrap over the test documents and holds for the two fitted
      checkpoints only; a mean over seeds has no such interval.
    - *stamp
  - &seed-columns
    - [group, Family, "{family}"]
    - [left, Contrast, *contrast]
    - [right, Mean, "{mean:difference}"]
    - [right, 95% interval over seeds, *seeds-interval]
    - [right, $p$, "{p:rough}"]
    - [right, Holm’s $p$, "{holm_p:rough}"]
  - &seed-caption
    - *sign
    - >-
      An interval is from a paired $t$ test over {/study.seeds|seed|seeds}. It covers training again
      with other seeds, on these documents and graphs, and is not corrected for multiplicity.
    - "{?/study.analysis.holm}Holm’s correction, where it was declared, is within a family."
    - *stamp
  - &equivalence-columns
    - [left, Contrast, *contrast]
    - [right, 90% interval over seeds, *equivalence-interval]
    - [right, $p$, "{equivalence_p:rough}"]
    - [left, Equivalence, ["{?equivalent}shown", "{!equivalent}{?equivalence_margin}not shown"]]
  - &equivalence-caption
    - >-
      Two one-sided tests over seeds against the declared margin of
      ±{/study.analysis.equivalence_margin:exact} bits per byte, with no correction for
      multiplicity.
    - *stamp
  - &score-columns
    - [group, Condition, "{condition:name}"]
    - [right, Seed, "{seed}"]
    - [right, Bits per byte, "{bits_per_byte:score}"]
    - [right, Perplexity per token, "{token_perplexity:real}"]
    - [right, Negative log-likelihood (nats), "{nll:real}"]
    - [right, Selected update, "{selected_update:count}"]
  - &training-columns
    - [group, Condition, "{condition:name}"]
    - [right, Seed, "{seed}"]
    - - left
      - State
      - ["{?adopted}adopted", "{!complete}{?checkpoints}unfinished", "{!checkpoints}not begun"]
    - [right, Saved, "{checkpoints:count}"]
    - [right, Selected update, "{selected_update:count}"]
    - [right, Validation bits per byte, "{validation_bits_per_byte:score}"]
    - [left, Resumed from, "{resumed_from}"]
    - [left, Other build, "{other_build}"]
    - [left, Replayed, "{replayed}"]
    - [right, Time (s), "{seconds:real}"]
    - [left, SHA-256, "{checkpoint_sha256:digest}"]
  - &training-caption
    - >-
      The checkpoints saved, and the one selected with the start of its digest. Times are logs of
      training and no benchmark.
    - "{?/progress.resumed}A resume is given by the update whose checkpoint was loaded."
    - "{?/progress.other_build}Intervals that another build trained are given by their last update."
    - >-
      {?/progress.intervals_replayed}Intervals that the audit replayed are given by their last
      update.
    - *stamp
  - &equivalence-claim
    - >-
      {?equivalent}The difference is shown to lie within the declared margin of
      ±{equivalence_margin:exact}, for these graphs and documents ($p$~=~{equivalence_p:rough}).
    - >-
      {!equivalent}Equivalence within the declared margin of ±{equivalence_margin:exact} is not
      shown.
  - &effect-interval
    - >-
      (95% interval over seeds [{seeds_lower:difference},~{seeds_upper:difference}], which holds
      these graphs fixed and is no test of wiring)
    - "{?mean}."
    - *equivalence-claim
  - &rank-caveats
    - >-
      {?_over_graphs=powerless}So few nulls cannot give a $p$ below {smallest_p:rough}, and show
      nothing at the 5% level.
    - >-
      {?_over_graphs=shown}{?/_effects.1}That is one of {/_effects|rank test|rank tests}, which are
      not corrected for their number.
    - >-
      {?_over_graphs=open}{?_last}It ranks last, but no test was declared in that direction.

blocks:

  # The first page.

  - opinion:
      - "{?opinion=clean}*Opinion: clean.*"
      - "{?opinion=limited}*Opinion: limited.*"
      - "{?opinion=qualified}*Opinion: qualified.*"
      - "{?opinion=adverse}*Opinion: adverse.*"
      - "{_reasons}"
  - paragraph:
      - "The study was audited at level {level:name}:"
      - >-
        {?level=records}its records were checked against each other, but no score was computed again
        from a checkpoint.
      - >-
        {?level=rescore}the audit checks the records and computes the scores again, but repeats no
        training.
      - >-
        {?level=replay}the audit checks the records, computes the scores again and repeats training.
      - >-
        Of {tally.checks|check|checks}, {tally.passed:count} passed, {tally.failed:count} failed and
        {tally.not_run:count} did not apply or were not run in full{@checks}.
      - >-
        {?_verdicts.identity_published=pass}The study has the identity digest that the auditor was
        given.
      - "{!opinion=clean}{!anchored}It was not held to an identity digest published before training."

  - heading: Question
  - paragraph:
      - "{study.question}"
      - "{?study}{!study.question}The declaration states no question."
      - "{!study}The declaration cannot be read, so this report has only the audit’s findings."

  - when: "{?study}"
    blocks:
      - heading: Results in brief
      - paragraph:
          - "{?opinion=adverse}*No conclusion is drawn, because a check failed.*"
          - >-
            {?opinion=adverse}The values in this report are those that the folder records, and
            cannot be relied on until the findings are resolved.
          - >-
            {!opinion=adverse}{!_groups.0.mean}*The study is unfinished, and has no results yet.* Of
            {progress.runs|run|runs}, {progress.complete:count} finished training and
            {progress.scored:count} had a test score.
          - >-
            {?study.corpus.synthetic}*The text is synthetic,* so the scores say nothing about
            natural language.
          - >-
            {?study.synthetic_graph}*The graph is synthetic,* so the scores say nothing about any
            connectome.
          - "{?card.null_kind}*The declared graph is itself a null,* and not the measured wiring."
          - >-
            {!study.test_unseen}{?study.prior_test_access}Prior access to the test set is declared,
            so the study is exploratory.
          - &known-scores
            - >-
              {?progress.reused}An earlier study had already scored
              {progress.reused|adopted run|adopted runs} on this test set
            - "{?progress.reused}{!study.prior_test_access}, so the study is exploratory in that respect"
            - "{?progress.reused}."
          - >-
            {?identity._much_overlap}Of the test text, {splits.2.overlap_share:percent} also stands
            in the training text.
          - >-
            {!study.test_unseen}{!study.prior_test_access}Whether the test set had been seen before
            is undeclared.
          - >-
            {!opinion=adverse}{?_groups.0.mean}Scores are bits per byte of the test text, and lower
            is better{@means}.
          - "{!opinion=adverse}{?_ranks}They are also drawn graph by graph{@null-distribution}."
          - >-
            {!opinion=adverse}{?_claims}An interval over documents holds for the fitted checkpoints, not
            for other seeds.
          - >-
            {!opinion=adverse}{?_groups.0.mean}{!study.analysis.bootstrap}No contrast was declared.

  - when: "{!opinion=adverse}"
    blocks:
      - each: wiring
        item:
          - >-
            With {measured:name}, the declared graph ranks {rank:count} of {_graphs:count} among
            itself and its {nulls|null|nulls} {family:name} (one-sided $p$~=~{rank_p:rough}).
          - "{?_over_graphs=shown}It predicts better than these nulls at the 5% level."
          - "{?_over_graphs=open}No advantage over these nulls is shown."
          - *rank-caveats
          - "Its score minus their mean is {mean:difference}"
          - *effect-interval
      - each: interactions
        item:
          - >-
            The difference {first:name} − {second:name} on the declared graph ranks {rank:count} of
            {_graphs:count} among the same differences on its nulls (one-sided
            $p$~=~{rank_p:rough}).
          - >-
            {?_over_graphs=shown}The declared graph gains more from the first than its nulls do, at
            the 5% level.
          - >-
            {?_over_graphs=open}This does not show that the declared graph gains more from the first
            than its nulls do.
          - *rank-caveats
          - "That difference minus its mean on the nulls is {mean:difference}"
          - *effect-interval
      - each: _claims
        item:
          - "{?/study._several_families}({family})"
          - >-
            {?_verdict=ordered}{_better:name} predicted the test text better than {_worse:name}, by
            {_gap:rough} bits per byte
          - >-
            {?_verdict=unresolved}Neither {first:name} nor {second:name} is shown to predict
            consistently better. The first minus the second was
          - "{?_verdict=no interval}{first:name} minus {second:name} was"
          - "{!_verdict=ordered}{mean:difference} bits per byte"
          - "{?_several}on average over {seeds|seed|seeds}"
          - "{?_verdict=ordered}{?_several}; each seed’s interval over documents excludes zero."
          - "{?_verdict=ordered}{!_several}; the interval over documents excludes zero."
          - >-
            {?_verdict=unresolved}{?_several}; of their intervals over documents,
            {intervals_below_zero:count} favoured the first, {intervals_above_zero:count} the second
            and {intervals_across_zero:count} neither.
          - "{?_verdict=unresolved}{!_several}; the interval over documents includes zero."
          - "{?_verdict=no interval}. There are too few test documents for an interval."
          - "{?_over_seeds=shown}The declared test over seeds finds a difference"
          - "{?_over_seeds=open}The declared test over seeds does not find a difference"
          - "{!holm_p}($p$~=~{p:rough})."
          - "{?holm_p}($p$~=~{holm_p:rough} after Holm’s correction)."
          - "{?_one_null}One null graph cannot show that wiring matters."
          - *equivalence-claim
      - each: _crowds
        when: "{!/wiring}"
        item: >-
          Of {count|contrast|contrasts} {of.first:name} − {of.second:name}, {negative:count}
          favoured the first; their means over seeds ran from {least:difference} to
          {most:difference}. No rank was declared, so this is no test of wiring.
      - item: "{?_more_claims}Further contrasts were declared; the results give them all."

  - table: means
    rows: _groups
    where: "{mean:score}"
    caption:
      - Test bits per byte by condition, as the mean and the range of its runs. Lower is better.
      - *stamp
    columns:
      - [left, Condition, *group]
      - [right, Mean, "{mean:score}"]
      - [right, Lowest, "{least:score}"]
      - [right, Highest, "{most:score}"]
      - [right, Runs, "{runs:count}"]
      - [right, Trainable entries, "{trainable:count}"]

  - figure: null-distribution
    kind: points
    rows: _ranks
    most: 4000
    x_title: Test bits per byte, mean over seeds
    y_title: Rank (1 is best)
    marks:
      - panel: ["{first} and", "{family}"]
        series: &rank-series ["{?declared}Declared graph", "{!declared}Null graph"]
        faint: "{!declared}"
        x: value
        y: rank
    caption: [The distribution of test scores over graphs. Each point is one graph., *stamp]

  - contents: Contents

  # An adverse report leads with its findings; any other has them after the limits.

  - when: "{?opinion=adverse}"
    blocks: &findings
      - section: Findings
      - paragraph:
          - "{!tally.failed}No check failed."
          - >-
            {?tally.failed}{tally.failed|check|checks} failed{@differences-found}. Each of these
            claims is therefore not upheld:
      - each: checks
        item: >-
          {?verdict=fail}{check:name} ({rule}; {differences|difference|differences} in
          {comparisons|comparison|comparisons}). {claim}
      - table: differences-found
        rows: evidence
        where: "{?verdict=fail}"
        caption: >-
          What the failed checks expected and found. A check keeps its first 20 differences; digests
          are shortened.
        columns: &evidence-columns
          - [group, Check, "{check:name}"]
          - [left, Place, ["{file:name}", "{?file}({subject})", "{!file}{subject}"]]
          - [left, Expected, ["{?_digests}{expected:digest}", "{!_digests}{expected}"]]
          - [left, Found, ["{?_digests}{found:digest}", "{!_digests}{found}"]]
      - when: "{?opinion=qualified}"
        blocks:
          - paragraph: "The opinion is {opinion} for these reasons:"
          - each: reasons
            item: "{}"
      - paragraph: >-
          {?_omissions}These checks did not apply or were not run in full, and support no claim:
      - each: _omissions
        item: "{checks:name}: {why}."
      - paragraph: "{?identity.notices}The identity records these notices of preparation, which are not checked:"
      - each: identity.notices
        item: "{}"

  - section: Scope and method
  - when: "{?study}"
    blocks:
      - heading: The study’s method
      - paragraph: >-
          {?opinion=adverse}This is the method as it was declared. The audit does not confirm that
          it was followed.
      - paragraph:
          - "{!study.corpus.synthetic}Models predict the corpus {study.corpus.name:name}"
          - "{?study.corpus.synthetic}Models predict the synthetic corpus {study.corpus.name:name}"
          - >-
            , which has {splits.0.documents:count} training, {splits.1.documents:count} validation
            and {splits.2.documents:count} test documents
          - "."
          - >-
            It is divided by document with seed {study.corpus.division.seed}, holding out
            {study.corpus.division.validation:percent} for validation and
            {study.corpus.division.test:percent} for the test.
          - >-
            {?study.corpus.tokenizer=fitted}A byte-level BPE tokenizer is fitted on the training
            text alone
          - "{?study.corpus.tokenizer=supplied}An existing byte-level BPE tokenizer is used"
          - "{?study.corpus.tokenizer=bytes}Each byte is a token"
          - ", giving a vocabulary of {identity.vocabulary:count} with the two document boundaries"
          - "."
          - >-
            {?study.models.flm}FLM is a recurrent network of leaky tanh units, each with a fast and
            a slow state, that are joined by the edges of
          - "{?study.models.flm}{?study.synthetic_graph}a synthetic graph"
          - "{?study.models.flm}{!study.synthetic_graph}the declared graph"
          - >-
            {?study.models.flm}({identity.graph.neurons|neuron|neurons},
            {identity.graph.edges|edge|edges}) and read out as the means of
            {identity.graph.pools|pool|pools}
          - >-
            ; its embedding, of {study.models.flm.embedding|dimension|dimensions}, is tied to its
            output.
          - >-
            The GRU has one layer of {study.models.gru.hidden|unit|units} on a tied embedding of
            {study.models.gru.embedding|dimension|dimensions}.
          - >-
            The Transformer has {study.models.transformer.layers|pre-norm block|pre-norm blocks} of
            width {study.models.transformer.width:count}, with
            {study.models.transformer.heads|head|heads} and a feed-forward layer of
            {study.models.transformer.feed_forward:count} in a block, rotary positions, a window of
            {study.models.transformer.window|token|tokens} and a tied embedding of
            {study.models.transformer.embedding|dimension|dimensions}.
          - >-
            The byte n-gram interpolates counts over contexts of up to
            {study.models.ngram.context|symbol|symbols}; it has no seed, and its smoothing is chosen
            on validation text.
          - >-
            The study has {conditions|condition|conditions} and
            {progress.runs|run|runs}{@conditions}.
      - paragraph:
          - >-
            By its card, the declared graph is a null of the kind {card.null_kind:name}, with seed
            {card.null_seed}, of the graph that follows.
          - >-
            By its card, the graph is imported from {card._files:name}{@graph-sources}.
          - "Neurons are filtered by {card.rules.where:name}."
          - "{?card._id_list}Only the neurons of a list of ids are eligible."
          - "Connections are filtered by {card.rules.where_edge:name}."
          - "{?card.rules.layout=unweighted}Each row of the table counts as one contact."
          - "{?card._kinds_summed}Different kinds of synapse are summed."
          - "{?card._threshold}A pair needs {card.rules.min_contacts|contact|contacts}."
          - >-
            {?card.rules.top}Of {card.neurons.eligible|eligible neuron|eligible neurons}, the
            {card.neurons.kept:count} with the most contacts among them are kept.
          - "{?card.rules.signs=transmitters}A neuron’s sign follows its transmitter."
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
      - paragraph:
          - >-
            {?study.training}{?study._several_seeds}Each network is trained with seeds {study.seeds}
          - >-
            {?study.training}{!study._several_seeds}Each network is trained with seed {study.seeds}
          - >-
            for {study.training.updates|AdamW update|AdamW updates} in float32, on batches of
            {study.training.batch|window|windows} of {study.training.sequence|token|tokens}
          - >-
            {?study.training.burn_in}, with no loss on the first {study.training.burn_in:count} of a
            window
          - "{?study.training}. The learning rate"
          - >-
            {?study.training.warmup_updates}rises linearly over
            {study.training.warmup_updates|update|updates} and then
          - >-
            follows a cosine from {study.training.learning_rate:exact} to
            {study.training.final_learning_rate:exact}; weight decay is
            {study.training.weight_decay:exact}, and gradients are clipped to a norm of
            {study.training.clip_norm:exact}. For a given seed, all conditions see the same windows,
            and those of one architecture start from the same parameters. Every
            {study.training.checkpoint_every|update|updates} and at the last, a checkpoint is scored
            on fixed prefixes of the validation documents
          - "{?study.training}({identity.validation_tokens|token|tokens})"
          - "{?study.training}, and the one with the fewest bits per byte is selected."
          - >-
            The test text is scored only after every selection is frozen, with the state reset for
            each document.
          - >-
            {?references}{references|run is|runs are} adopted from an earlier study with the same
            inputs and settings, and not trained again.
          - >-
            For each contrast and seed, a paired bootstrap over test documents
            ({study.analysis.bootstrap.draws|draw|draws}, seed {study.analysis.bootstrap.seed})
            gives a 95% percentile interval if there are at least ten documents.
          - >-
            {?study.analysis.seed_interval}A paired $t$ test over seeds is declared for each
            contrast
          - >-
            {?study.analysis.seed_interval}, with Holm’s correction within
            {study.analysis.holm:name}
          - "{?study.analysis.seed_interval}."
          - >-
            {?study.analysis.wiring}The declared graph is ranked among its nulls by the mean score
            over seeds; with $k$ of $n$ nulls at least as good, the one-sided $p$ is
            ($k$~+~1)/($n$~+~1).
          - >-
            {?study.analysis.interactions}An interaction is tested in the same way, on each graph’s
            difference between two conditions.
          - >-
            Equivalence is tested by two one-sided tests over seeds, against a margin of
            ±{study.analysis.equivalence_margin:exact} bits per byte.
      - table: conditions
        rows: _groups
        caption: [The declared conditions.]
        columns:
          - [left, Condition, *group]
          - - left
            - Model
            - - "{?architecture=flm}FLM"
              - "{?architecture=gru}GRU"
              - "{?architecture=transformer}Transformer"
              - "{?architecture=ngram}Byte n-gram"
              - "{?architecture=flm}{!lateral}; no lateral recurrence"
              - "{?architecture=flm}{!temporal}; state reset at every token"
              - "{?architecture=flm}{!slow}; no slow state"
              - "; frozen {freeze:name}"
              - "; null graph by {null_kind:name}"
              - "with seed {null_seed}"
              - "{?adopted}; runs adopted from an earlier study"
      - paragraph: "{?study.credits}The declaration credits its data as follows:"
      - each: study.credits
        item: "{}"

  - heading: The audit’s method
  - paragraph:
      - >-
        The audit reads the study’s folder and checks the rules of the protocol{@rules} from its
        files. At level `records` it follows every digest, counts the checkpoints’ tensors, draws
        the training windows again, and recomputes the selection, every sum and every interval.
      - >-
        {!level=records}Level `rescore` adds tokenizing the sources again, and scoring each selected
        checkpoint with a float64 reference model that shares no arithmetic with the
        trainer{@recomputed}.
      - >-
        A test score passes within {rescore_bound:rough} bits per byte, so finer digits are not
        confirmed.
      - "{?level=replay}Level `replay` adds training again between checkpoints"
      - "{?replay.all}, for every interval"
      - "{!replay.all}, for one interval of each run, chosen with seed {replay.seed}"
      - "{?level=replay}; this audit replayed {progress.intervals_replayed|interval|intervals}"
      - "{?level=replay}."
      - >-
        {?study.arithmetic=exact}The study declares `exact` arithmetic, so a replay must give the
        very bytes of a checkpoint, on any machine.
      - >-
        {?study.arithmetic=cblas}The study declares `cblas` arithmetic, which fixes no order of
        summation: *a replay is bounded, not exact.*
      - >-
        The opinion is adverse if a check failed; qualified if none failed but the study is
        unfinished, its build was dirty, nothing was rescored or a check could not be completed for
        a reason other than missing sources; and otherwise clean.

  - section: Results
    when: "{?study}"
  - paragraph:
      - "{?study}{!progress.scored}No run has a test score that can be read."
      - >-
        {?progress.scored}{!_groups.0.mean}There is no readable record of results, so no contrast is
        given.
  - when: "{?wiring}"
    blocks:
      - heading: Wiring
      - paragraph:
          - "The declared graph is set among its nulls{@null-distribution}"
          - >-
            {?interactions}, and so is the difference between two conditions on
            it{@interaction-distribution}
          - >-
            . Only its rank tests it against graphs of the same kind; the interval over seeds holds
            these graphs fixed{@wiring}.
          - >-
            {?study.analysis.equivalence_margin}Equivalence is tested over seeds
            too{@wiring-equivalence}.
  - paragraph: >-
      {!wiring}{?_ranks}The scores of the nulls are drawn{@null-distribution}, but no test against
      them was declared.
  - figure: interaction-distribution
    kind: points
    rows: _interaction_ranks
    most: 4000
    x_title: Difference in test bits per byte, mean over seeds
    y_title: Rank (1 is lowest)
    marks:
      - {panel: "{first} − {second}", series: *rank-series, faint: "{!declared}", x: value, y: rank}
    caption: [The difference between two conditions on each graph. Each point is one graph., *stamp]
  - table: wiring
    rows: _effects
    caption:
      - >-
        The declared graph against its nulls. The rank and its one-sided $p$ cover the choice of
        graph; the smallest $p$ is the least that so many nulls allow. The difference is in test
        bits per byte, and a negative one favours the declared graph. Its paired $t$ interval covers
        the choice of seeds, with these graphs and documents fixed, and is no test of wiring.
      - "{?interactions}An interaction applies both to the difference between two conditions."
      - *stamp
    columns:
      - [left, Effect, *effect]
      - [right, Rank, "{rank:count} of {_graphs:count}"]
      - [right, Ties, "{?ties}{ties:count}"]
      - [right, $p$, "{rank_p:rough}"]
      - [right, Smallest $p$, "{smallest_p:rough}"]
      - [right, Difference, "{mean:difference}"]
      - [right, 95% interval over seeds, *seeds-interval]
  - table: wiring-equivalence
    rows: _effects
    where: "{?equivalence_margin}"
    caption: *equivalence-caption
    columns:
      - [left, Effect, *effect]
      - [right, 90% interval over seeds, *equivalence-interval]
      - [right, $p$, "{equivalence_p:rough}"]
      - [left, Equivalence, ["{?equivalent}shown", "{!equivalent}not shown"]]
  - each: _effects
    paragraph:
      - "There is no test over seeds of {measured:name}: {no_test}."
      - "There is no test over seeds of the interaction of {first:name} and {second:name}: {no_test}."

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
          - "{?_crowds}Contrasts with a large family of nulls are summed up{@null-contrasts}."
          - "{?_many_differences}An appendix has every contrast at every seed{@all-contrasts}."
          - "There are no intervals over documents: {differences.0.no_interval}."
      - figure: contrasts-forest
        kind: forest
        rows: _estimates
        most: 42
        x_title: Difference in test bits per byte (negative favours the first)
        marks:
          - panel: &forest-panel "{first} − {second} ({family})"
            series: ["{?upper}One seed, with its 95% interval over documents", "{!upper}One seed"]
            label: "Seed {seed}"
            note: ["{difference:difference}", *documents-interval]
            x: difference
            lower: lower
            upper: upper
          - panel: *forest-panel
            series:
              - "{?/study.analysis.seed_interval}Mean, with its 95% interval over seeds"
              - "{!/study.analysis.seed_interval}Mean over seeds"
            label: Mean
            note: ["{mean:difference}", *seeds-interval]
            x: mean
            lower: seeds_lower
            upper: seeds_upper
        caption:
          - &declared-contrasts
            [The declared contrasts, "{?_crowds}, but for those with large families of nulls", "."]
          - Effects of very different sizes have scales of their own; each scale includes zero.
          - *stamp
      - table: contrasts
        rows: _estimates
        caption: [*declared-contrasts, *difference-caption]
        columns: *difference-columns
      - table: seed-tests
        rows: contrasts
        where: "{!_crowd}{?/study.analysis.seed_interval}"
        caption: [Tests over seeds., *seed-caption]
        columns: *seed-columns
      - each: _claims
        paragraph: "There is no test over seeds of {first:name} − {second:name}: {no_test}."
      - table: equivalence
        rows: contrasts
        where: "{!_crowd}{?equivalence_margin}"
        caption: *equivalence-caption
        columns: *equivalence-columns
      - table: null-contrasts
        rows: _crowds
        caption:
          - Contrasts with families of nulls, by their means over seeds.
          - *sign
          - >-
            {?/study.analysis.seed_interval}A difference is found by its test over seeds at the 5%
            level, after any declared correction.
          - *stamp
        columns:
          - [group, Family, "{of.family}"]
          - [left, Contrasts, "{of.first:name} − {of.second:name}"]
          - [right, Number, "{count:count}"]
          - [right, Negative, "{negative:count}"]
          - [right, Lowest, "{least:difference}"]
          - [right, Highest, "{most:difference}"]
          - [right, Found, "{found:count}"]
          - [right, Equivalent, "{equivalent:count}"]
      - figure: document-differences
        kind: points
        rows: _by_document
        x_title: Test documents, by mean difference
        y_title: Difference (bits per byte)
        marks:
          - {panel: *contrast, series: ["Seed {seed}", "{!seeded}No seed"], x: rank, y: difference}
        caption:
          - Differences by test document. A point below zero favours the first condition.
          - >-
            {?_thinned}At most the first six contrasts and seeds, and 120 documents, are drawn;
            documents are taken at even steps through their order.
          - *stamp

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
        where: "{?_body}"
        caption: [Test scores of the selected checkpoints., *stamp]
        columns: *score-columns

  - section: Limits
  - paragraph: These limits hold whatever the opinion.
  - item:
      - >-
        An interval over documents holds for the fitted checkpoints only. It does not cover training
        with other seeds, other graphs, other text or another budget.
      - >-
        {!study.analysis.seed_interval}A contrast’s mean over seeds is a description, and has no
        interval.
      - >-
        {?study.analysis.seed_interval}An interval over seeds covers the choice of seeds alone, and
        assumes that their differences are roughly normal.
  - item:
      - >-
        {?graphs}Only a declared rank among nulls can show that wiring matters. Any two graphs may
        differ over documents and seeds.
      - >-
        {?study.analysis.wiring}A rank covers only the kind of null that was declared, and takes the
        nulls for independent draws of that kind.
      - "{?_effects.1}The ranks are not corrected for their number."
  - item: >-
      Contrasts share reference runs and test documents, so they are not independent evidence. No
      interval is corrected for their number.
  - item:
      - An interval across zero does not show equivalence.
      - "{?study}{!study.analysis.equivalence_margin}No margin of equivalence was declared."
      - >-
        {?study.analysis.equivalence_margin}Only the tests against the declared margin speak to
        that.
  - item:
      - >-
        The conditions differ in trainable entries (from {_unequal_trainable.0:count} to
        {_unequal_trainable.1:count}), so a contrast between them is not matched for size.
      - >-
        {!_unequal_trainable}Where conditions differ in trainable entries, a contrast between them
        is not matched for size.
      - "Connected entries range from {_unequal_connected.0:count} to {_unequal_connected.1:count}."
      - No count of entries measures capacity.
  - item: >-
      {?_fixed_dynamics}Frozen dynamics ({_fixed_dynamics:name}) is no reservoir with only a trained
      readout: the input side still learns, by gradients through time.
  - item:
      - >-
        {?progress.intervals_not_replayed}The audit did not repeat
        {progress.intervals_not_replayed|interval|intervals} of training. Weights from other
        training, even on the test text, would pass there.
      - >-
        {?progress.intervals_replayed}{?study.arithmetic=cblas}A bounded replay does not find a
        change that stays within its bounds.
      - >-
        {?identity}Times, commits and the differences of preflight are as the study records them,
        and no check confirms them.
  - item: Timings are logs, taken under unknown load, and no benchmark.
  - item: >-
      Preflight tests the software. It is no evidence about language, and its bounds are no margins
      of equivalence.
  - item:
      - >-
        {?study.test_unseen}The declaration states that the test set had not been seen before; had
        it been, the study would be exploratory.
      - >-
        {!study.test_unseen}Prior access to the test set makes a study exploratory, and this one
        declares: “{study.prior_test_access}”
      - >-
        {!study.test_unseen}{!study.prior_test_access}Whether the test set had been seen before is
        undeclared. If it had, the study is exploratory.
      - *known-scores
      - >-
        No audit can prove that nobody looked at the test text, or that no other study was tried and
        dropped.
  - item: >-
      {?splits.2.overlap_bytes}Of the test text, {splits.2.overlap_share:percent} also stands in the
      training text, and a model may have memorised it.
  - item: >-
      Nothing is claimed about anatomy beyond the declared graph against its declared nulls, nor
      about brains or understanding.
  - paragraph: "{?study.limits}The declaration adds these limits of its own:"
  - each: study.limits
    item: "{}"

  - when: "{!opinion=adverse}"
    blocks: *findings

  - section: Identity and provenance
  - paragraph:
      - >-
        {!identity}The study has no identity that can be read: it is not prepared, or that record is
        damaged.
      - >-
        {?identity}The identity binds the declaration, the build{@identity} and the inputs{@inputs}.
        Its times are those of the author’s clock.
  - table: identity
    caption: The study’s identity. Digests are SHA-256.
    facts:
      - [Item, Value]
      - [Identity, "{identity.sha256:name}"]
      - [Prepared, "{identity.time}"]
      - [Selection frozen, "{identity.selection_time}"]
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
      - [Arithmetic, "{?identity}{study.arithmetic:name}"]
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
            {?sampler}Training windows are drawn from the {identity.sampled.documents|document|documents} long
            enough for a window, with {identity.sampled.tokens|token|tokens}.
          - "{?identity.byte_order_marks_removed}Byte-order marks were removed from the sources."
          - "{?identity.carriage_returns_removed}Carriage returns were removed from line ends."
      - table: text
        rows: splits
        caption:
          - The splits of the corpus.
          - >-
            Overlap counts passages of {study.corpus._passage:count} bytes, white space aside, that
            also stand in the training text; a repeated document consists of them.
          - *stamp
        columns:
          - [left, Split, "{split}"]
          - [right, Documents, "{documents:count}"]
          - [right, Tokens, "{tokens:count}"]
          - [right, Bytes, "{bytes:count}"]
          - [right, Overlap (bytes), "{overlap_bytes:count}"]
          - [right, Overlap (share), "{overlap_share:percent}"]
          - [right, Repeated documents, "{overlap_documents:count}"]
          - [right, Copies left out, "{?repeats_left_out}{repeats_left_out:count}"]
  - when: "{?identity.graph}"
    blocks:
      - heading: Graph
      - paragraph:
          - >-
            {?study.synthetic_graph}The graph is synthetic: it comes from a seeded generator, and
            from no animal.
          - >-
            The graph has {identity.graph.neurons|neuron|neurons} in
            {identity.graph.pools|pool|pools}, and {identity.graph.edges|edge|edges}, of which
            {identity.graph.edge_signs.inhibitory:count} are inhibitory and
            {identity.graph.self_edges:count} are self-loops. Its largest strongly connected
            component has {identity.graph.largest_strong_component|neuron|neurons}.
          - >-
            Its reciprocity, the share of edges between two neurons whose reverse is an edge too, is
            {identity.graph.reciprocity:short}.
          - "The spectral radius of its base weights is {identity.graph.spectral_radius:short}."
          - "{?graphs}The nulls are described beside it{@nulls}."
          - "{?swaps}Their overlap with it is followed as swaps go on{@null-overlap}."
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
      - each: _kinds
        paragraph: "A null of the kind {kind:name} is to keep {promises}."
      - table: nulls
        rows: _kinds
        caption:
          - >-
            The declared graph and its nulls, with ranges over the nulls of a kind. Overlap is the
            share of a graph’s edges that the declared graph also has.
          - *stamp
        columns:
          - [left, Graph, ["{kind:name}", "{!kind}declared"]]
          - [right, Number, "{count:count}"]
          - [right, Overlap, ["{overlap.0:percent}", "to {overlap.1:percent}"]]
          - [right, Reciprocity, ["{reciprocity.0:short}", "to {reciprocity.1:short}"]]
          - [right, Spectral radius, ["{spectral_radius.0:short}", "to {spectral_radius.1:short}"]]
      - figure: null-overlap
        kind: lines
        rows: swaps
        x_title: Accepted swaps per edge
        y_title: Share of edges in the declared graph
        marks:
          - panel: "{kind}"
            series: Null graph
            faint: "{?/graphs.5}"
            label: "{seed}"
            x: _swaps
            y: overlap
        caption:
          - >-
            Overlap of each null with the declared graph as swaps go on. Where a curve is level,
            further swaps remove no more of the declared wiring.
          - *stamp

  - when: "{?tensors}"
    blocks:
      - section: Parameters
      - paragraph: >-
          An allocated entry is either trainable or frozen{@inventory-bars}. A trainable one is
          connected if a probe on artificial tokens gives its tensor a gradient{@inventory}; the
          optimizer lists a disconnected tensor but never moves it{@tensors}.
      - figure: inventory-bars
        kind: bars
        rows: _groups
        most: 90
        x_title: Parameter entries
        marks:
          - series: Connected
            label: *group
            note: "{connected:count} of {allocated:count} connected"
            x: connected
          - {series: "Trainable, but disconnected", label: *group, x: disconnected}
          - {series: Frozen, label: *group, x: frozen}
        caption: Parameter entries by condition.
      - table: inventory
        rows: _groups
        where: "{allocated:count}"
        caption: >-
          Parameter entries by condition. Connected and nonzero entries come from one gradient
          probe, and measure no capacity.
        columns:
          - [left, Condition, *group]
          - [right, Allocated, "{allocated:count}"]
          - [right, Trainable, "{trainable:count}"]
          - [right, Frozen, "{frozen:count}"]
          - [right, Connected, "{connected:count}"]
          - [right, Nonzero gradient, "{nonzero:count}"]
      - table: tensors
        rows: _tensors
        caption: >-
          Parameter entries by tensor. A tensor is trainable and connected in every condition not
          named beside it.
        columns:
          - [group, Model, "{?/study._several_models}{architecture:name}"]
          - [left, Tensor, "{name:name}"]
          - [right, Shape, ["{shape.0:count}", "× {shape.1:count}", "{!shape}scalar"]]
          - [right, Entries, "{allocated:count}"]
          - [left, Frozen in, "{frozen_in:name}"]
          - [left, Disconnected in, "{disconnected_in:name}"]

  - when: "{?study}"
    blocks:
      - section: Training
      - heading: Checkpoints and selection
      - paragraph:
          - "Of {progress.runs|run|runs}, {progress.complete:count} finished training{@training}."
          - "{?checkpoints}Each checkpoint was scored on the validation prefixes{@validation}."
          - "{?checkpoints}{!progress.resumed}No resume is recorded."
          - "{?progress.resumed}{progress.resumed|run was|runs were} resumed from a checkpoint."
          - >-
            {?progress.other_build}{progress.other_build|run was|runs were} trained in part by
            another build.
          - "{!identity.selection_time}No selection is frozen, or its record cannot be read."
          - "{?_many_runs}An appendix has every run{@all-training}."
      - figure: validation
        kind: lines
        rows: checkpoints
        where: "{?/study.training}{seed}"
        x_title: Update
        y_title: Validation bits per byte
        marks:
          - panel: All checkpoints
            series: "{_group}"
            faint: "{?_crowd}"
            label: "{run}"
            x: update
            y: validation_bits_per_byte
          - panel: "{?_late}The second half of training"
            series: "{_group}"
            faint: "{?_crowd}"
            label: "{run}"
            x: update
            y: validation_bits_per_byte
        caption:
          - >-
            Validation scores at each checkpoint, with a curve for each run. Update 0 cannot be
            selected and is left out.
          - *stamp
      - table: training
        rows: runs
        where: "{?_body}"
        caption: *training-caption
        columns: *training-columns
  - when: "{?sampler}"
    blocks:
      - heading: Sampler and exposure
      - paragraph: >-
          All runs of one seed read the same windows, whose stream is hashed as it is
          drawn{@exposure}. An appendix has the digest at each checkpoint{@sampler}.
      - table: exposure
        rows: sampler
        where: "{?_last}"
        caption: >-
          Exposure of one run by its last update, with the start of the stream’s digest. Scored
          bytes are those of the targets that enter the loss.
        columns: &sampler-columns
          - [group, Seed, "{seed}"]
          - [right, Update, "{update:count}"]
          - [right, Presented tokens, "{presented_tokens:count}"]
          - [right, Presented bytes, "{presented_bytes:count}"]
          - [right, Scored bytes, "{scored_bytes:count}"]
          - [left, Stream SHA-256, "{stream_sha256:digest}"]
  - when: "{?preflight}"
    blocks:
      - heading: Preflight
      - paragraph: >-
          Before training, a throwaway model of each architecture was fitted for
          {preflight.0.updates|update|updates}, and then again on one thread, on four threads and by
          the float64 reference model{@preflight}.
      - table: preflight
        rows: preflight
        caption: The largest differences that preflight measured, and their bounds.
        columns:
          - [group, Model, "{architecture:name}"]
          - [group, Against, "{against}"]
          - [left, Quantity, "{quantity}"]
          - [right, Difference, "{difference:rough}"]
          - [right, Bound, "{bound:exact}"]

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
    columns: *evidence-columns
  - table: rules
    caption: The rules of the protocol, in brief.
    facts:
      - [Rule, Demand]
      - [P1, "The declaration, the build and the inputs are bound by an identity before training."]
      - [P2, No test token reaches a model until the gate opens.]
      - [P3, "For a seed, an architecture’s conditions share their start and, nulls aside, their graph."]
      - [P4, "Allocated, trainable, frozen and connected entries are counted apart."]
      - [P5, Preflight repeats ten updates within declared bounds.]
      - [P6, The sampler is replayed beforehand and checked at every checkpoint.]
      - [P7, A checkpoint is committed by a manifest that hashes it.]
      - [P8, "Only an unbroken chain of manifests counts, and every resume is recorded."]
      - [P9, The graph and the frozen tensors never change.]
      - [P10, Every run has the same budget and the same rule of selection.]
      - [P11, Every run is complete and every selection frozen before the test set is scored.]
      - [P12, A run of an earlier study is adopted only if inputs and settings agree.]
      - [P13, "Every score is kept by document, and every declared contrast is reported."]
      - [P14, A report states what its numbers cannot show.]

  - when: "{?_many_differences}"
    blocks:
      - appendix: Every contrast
      - table: all-contrasts
        rows: _listing
        most: 2000
        caption: [Every contrast at every seed., *difference-caption]
        columns: *difference-columns
      - table: all-seed-tests
        rows: contrasts
        where: "{?_crowd}{?/study.analysis.seed_interval}"
        most: 2000
        caption: [Tests over seeds of the contrasts with families of nulls., *seed-caption]
        columns: *seed-columns
      - table: all-equivalence
        rows: contrasts
        where: "{?_crowd}{?equivalence_margin}"
        most: 2000
        caption: *equivalence-caption
        columns: *equivalence-columns
  - when: "{?_many_runs}"
    blocks:
      - appendix: Every run
      - table: all-scores
        when: "{?progress.scored}"
        rows: runs
        most: 2000
        caption: [Test scores of every run., *stamp]
        columns: *score-columns
      - table: all-training
        rows: runs
        most: 2000
        caption: *training-caption
        columns: *training-columns
  - when: "{?graphs}"
    blocks:
      - appendix: Every null graph
      - table: all-graphs
        rows: graphs
        most: 2000
        caption: [The declared graph and each null., *stamp]
        columns:
          - [group, Graph, ["{kind:name}", "{!kind}declared"]]
          - [right, Seed, "{seed}"]
          - [right, Proposed swaps, "{proposals:count}"]
          - [right, Accepted swaps, "{accepted:count}"]
          - [right, Overlap, "{overlap:percent}"]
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
        columns: *sampler-columns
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
        caption: [Test bits per byte by document, ", at seed {seed}", ".", *stamp]
        columns:
          - [left, Document, "{document:name}"]
          - [right, Bytes, "{bytes:count}"]
          - [right, "{conditions.0:name}", "{scores.0:short}"]
          - [right, "{conditions.1:name}", "{scores.1:short}"]
          - [right, "{conditions.2:name}", "{scores.2:short}"]
          - [right, "{conditions.3:name}", "{scores.3:short}"]
