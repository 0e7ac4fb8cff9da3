# SPDX-License-Identifier: GPL-3.0-or-later
# What no number of the study can show, and what the audit did and did not uphold.

limits:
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
        {?_families}Only a declared rank among nulls can show that wiring matters. Any two graphs may
        differ over documents and seeds.
      - >-
        {?study.analysis.wiring}A rank covers only the kind of null that was declared, and takes the
        nulls for independent draws of that kind.
      - "{?_ranks.1}Ranks are corrected for their number only where that was declared."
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
      - first:
          - >-
            The conditions differ in trainable parameters (from {_trainable.0:count} to
            {_trainable.1:count}), so a contrast between them need not be matched for size.
          - Where conditions differ in trainable parameters, a contrast is not matched for size.
      - "Connected ones range from {_connected.0:count} to {_connected.1:count}."
      - No count of parameters measures capacity.
  - item: >-
      {?_fixed_dynamics}Frozen dynamics ({_fixed_dynamics:title}) is no reservoir with only a trained
      readout: the input side still learns, by gradients through time.
  - item:
      - >-
        {?progress.intervals_not_replayed}The audit did not repeat
        {progress.intervals_not_replayed|interval|intervals} of training. Weights from other
        training, even on the test text, would pass there.
      - >-
        {?progress.intervals_replayed}{!_common.arithmetic=exact}A bounded replay does not find a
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
      - >-
        {?progress.reused}An earlier study had already scored
        {progress.reused|adopted run|adopted runs} on this test set.
      - >-
        No audit can prove that nobody looked at the test text, or that no other study was tried and
        dropped.
  - item: >-
      {?splits.2.overlap_bytes}Of the test text, {splits.2.overlap_share:percent} also stands in the
      training text, and a model may have memorised it.
  - item: >-
      Nothing is claimed about anatomy beyond this study’s graphs against their declared nulls, nor
      about brains or understanding.
  - paragraph: "{?study.limits}The declaration adds these limits of its own:"
  - each: study.limits
    item: "{}"

checks:
  - section: {first: ["{?tally.failed}Failed checks", The audit’s checks]}
  - paragraph:
      - >-
        Of {tally.checks|check|checks}, {tally.passed:count} passed, {tally.failed:count} failed and
        {tally.not_run:count} did not apply or were not run in full{@checks}.
      - "{?_verdicts.identity_published=pass}The study has the identity digest that the auditor was given."
      - >-
        {?tally.failed}Each of these claims is therefore not upheld{@differences-found}:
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
    columns: {use: evidence-columns}
  - paragraph: >-
      {?_omissions}These checks did not apply or were not run in full, and support no claim:
  - each: _omissions
    item: "{checks:name}: {why}."
  - paragraph: "{?identity.notices}The identity records these notices of preparation, which are not checked:"
  - each: identity.notices
    item: "{}"
  - paragraph:
      all:
        - "These lie among the records, but no program reads them:"
        - {each: litter, say: "{file:name}"}
        - .

evidence-columns:
  - [group, Check, "{check:name}"]
  - [left, Place, ["{file:name}", "{?file}({subject})", "{!file}{subject}"]]
  - [left, Expected, ["{?_digests}{expected:digest}", "{!_digests}{expected}"]]
  - [left, Found, ["{?_digests}{found:digest}", "{!_digests}{found}"]]
