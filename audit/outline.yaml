# SPDX-License-Identifier: GPL-3.0-or-later
# The order of a report.  Each name after "use" is defined by one of the parts, which are files in
# the folder "outline".  The manual's chapter on reports explains the notation.

format: 2
parts:
  [phrases, first-page, answer, threats, method, results, wiring, inside, limits, provenance,
   training, appendices]

title:
  - first: ["{?progress.stage=registered}{!opinion=adverse}Registration", Report]
  - ": {study.name}"
subtitle:
  - "Study identity {identity.sha256:name}."
  - "Made~by~{auditor}"
  - "on {date}"
  - "."
footer:
  - "Opinion on the records: {opinion}, at level {level}"
  - ". Identity {identity.sha256:digest}"
abridged: Only the first rows are shown; the CSV files have all.

blocks:
  - use: first-page
  - contents: Contents
  - when: "{?opinion=adverse}"
    blocks: {use: checks}
  - use: method
  - use: results
  - use: inside
  - use: limits
  - when: "{!opinion=adverse}"
    blocks: {use: checks}
  - use: provenance
  - use: training
  - use: appendices

# What "flm-study run" and "flm-study score" print.
terminal:
  blocks: {use: terminal}
