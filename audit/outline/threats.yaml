# SPDX-License-Identifier: GPL-3.0-or-later
# What threatens the answer, the gravest first.  src/report/facts/threats.c has the rules.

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
      - "{?_threats.failed}*Runs failed,* so their comparisons decide nothing:"
      - {each: _threats.failed, say: ["{run:name} (", {use: failure}, ")"]}
      - .
  - all:
      - "*At one radius, the nulls’ edges have another strength,* which may explain a difference. In"
      - {each: _threats.rescaled, say: "{names:title}"}
      - ["they start at {_threats.strength.0:rough}", "to {_threats.strength.1:rough}", times the original’s.]
  - first:
      - all:
          - >-
            {?_threats.lost.3}*Randomizing changed more than who is wired to whom* in
            {_threats.lost|family|families} of nulls{@nulls}
          - - all: [", and even the starting radius in", {each: _threats.other_radius, say: "{names:title}"}]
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
    *Time constants start in the order of the neurons* in {_threats.ordered:title}, which can favour
    the original graph without any help from its wiring.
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
        *Too little power to rule out an effect.* Where none is shown, an effect would need a size of
        about {_threats.detectable.0:rough}
      - - "to {_threats.detectable.1:rough}"
        - bits per byte
        - "{?_threats.detectable.1}, depending on the comparison,"
        - to be found four times in five.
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
