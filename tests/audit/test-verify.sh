#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-audit verify, as a reviewer runs it.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

says () { grep -qF -e "$1" out; }
state () { find "$1" -exec ls -ld {} + && find "$1" -type f -exec cksum {} +; }

tiny_study made && flm-study run made >made.log 2>&1 || exit 99
mv made study
identity=$(sha256sum <study/identity.json | cut -c 1-64)

is_short () { exits 0 flm-audit verify study && says 'Opinion: qualified' && test "$(wc -l <out)" -le 5; }
check "a sound study takes a few lines" is_short
check "  with its identity digest" says "$identity"

reads_only () {
  chmod -R a-w study && state study >before &&
    exits 0 flm-audit verify study --replay-all --identity "$identity" &&
    state study | cmp before - && chmod -R u+w study
}
check "a moved, read-only study is replayed and left as it was" reads_only
check "  at the level that --replay-all implies" says 'level replay'

is_given () { says "the digest that was given" && ! says published; }
check "  and its digest is given, not published" is_given
by_default () { exits 0 flm-audit report study --no-pdf -o made.report && says '12 of 12 intervals'; }
check "a report replays all of a small study" by_default
by_seed () { exits 0 flm-audit verify study --replay-seed 5 && says '8 of 12 intervals' && ! says 'Opinion: clean'; }
check "a seed asks for a sample, which is never clean" by_seed

documents () { seq "$1" "$2" | xargs -n 30 | sed G; }
overlapping () {
  tiny_study leak 'tokenizer: bytes' 'corpus: {name: leak, format: text, documents: blank_line, train: {path: train}, validation: {path: validation}, test: {path: test}}'
  documents 1000 1299 >leak/train && documents 3000 3089 >leak/validation
  { documents 3000 3059 && documents 1000 1059; } | sed '/./s/^/Today /' >leak/test
  flm-study run leak >out 2>err && exits 0 flm-audit verify leak --replay-all && says 'Opinion: qualified' &&
    grep 'The training text holds [1-5][0-9]% of the test text' out
}
check "splits that overlap heavily qualify the opinion" overlapping
check "  be they only validation and test" grep 'The validation text holds [1-5][0-9]% of the test' out

other=$(echo "$identity" | tr 0-9a-f 1-9a-f0)
check "another digest fails" exits 1 flm-audit verify study --identity "$other"
check "  with what was expected" says "expected $other"

is_planned () { test "1..$(grep -c '^\(not \)\{0,1\}ok [0-9]* - ' out)" = "$(sed -n 2p out)"; }
check "TAP of a sound study" exits 0 flm-audit verify study --tap
check "  has a test for each check" is_planned
check "  and skips what was not run" says 'rescore.test (P13) # SKIP not run'

all_documented () {
  sed -n 's/^ok [0-9]* - \([a-z.]*\) (\(P[0-9]*\)).*/@item @code{\1} @tab \2 /p' out >rows &&
    test "$(grep -cF -f rows "$top_srcdir/doc/manual/audit.texi")" = "$(wc -l <rows)"
}
check "the manual lists every check with its rule" all_documented

touch "study/scores/$(printf 'it'"'"'s\nok 99 - \033[2J').json"
check "TAP of a study with a stray file" exits 1 flm-audit verify study --tap
check "  fails that check" grep -q '^not ok [0-9]* - files.listed' out
check "  and takes the file's name for text" is_planned
# Holds audit/audit.h 4.
check "  that a terminal only shows" says 'it'"''"'s ok 99 - \u001b[2J'
if command -v prove >/dev/null; then
  cp out verdicts.tap
  proves () { exits 1 prove --exec cat verdicts.tap && says 'Failed 1/' && ! says 'Parse error'; }
  check "prove reads it" proves
else
  skip "prove reads it" "prove is not installed"
fi

mkdir empty
check "a folder without a study" refuses 1 'has no study.yaml' flm-audit verify empty
check "an unknown level" refuses 2 'rescore' flm-audit verify study --level all
check "a short digest" refuses 2 '64 hexadecimal' flm-audit verify study --identity abc
check "a seed for no replay" refuses 2 'replays nothing' \
  flm-audit verify study --level records --replay-seed 1

finish
