# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# Studies that earlier builds stored.  stored-N.tar.gz holds what "flm-study run" made of the
# study.yaml and the made-up inputs inside it, in format N.  Each stands for every user's
# study, so it is never made again: a new format gets an archive of its own.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

checkpoints () (cd "$1" && sha256sum runs/*/checkpoint-*)
losses () { jq -c '[.score.documents[].nll]' "$1"/scores/*.json; }

# Holds store/migration.h 1, 2.
for format in 2 1; do
  rm -rf stored original report
  tar -xzf "$top_srcdir/tests/study/stored-$format.tar.gz" || exit 99
  cp -R stored original
  check "format $format opens" exits 0 flm-study status stored
  check "  its results follow from its scores" exits 0 flm-study score stored
  check "  and nothing is rewritten" diff -r stored original
  check "  it verifies, with every interval replayed" exits 0 flm-audit verify stored --level replay --replay-all
  check "  it is reported" exits 0 flm-audit report stored --level records --no-pdf -o report

  rm -rf stored/scores stored/results.json stored/selection.json stored/runs/ngram/* stored/runs/wild-s1/*
  rm stored/runs/*/*-000004.*
  check "  it goes on from a checkpoint" exits 0 flm-study run stored
  check "  to the stored bytes" test "$(checkpoints stored)" = "$(checkpoints original)"
  check "  and the stored losses" test "$(losses stored)" = "$(losses original)"
  check "  and then verifies" exits 0 flm-audit verify stored
done
check "the change of build is on record" \
  jq -e '.build_change.loss_difference == 0' stored/runs/gru-s1/manifest-000004.json

mkdir heir && cp original/text.txt heir
sed -e 's|^references: .*|references: {gru: ../original, rewired: ../original}|' \
  -e 's|^model:|&\n  time_constants: ordered\n  radius: unscaled|' \
  -e 's|^inference: {|&ranks: {level: 0.5}, |' original/study.yaml >heir/study.yaml
check "its runs are adopted" exits 0 flm-study prepare heir

finish
