#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# An honest study as people keep it: among litter, on scratch space, in git.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

says () { grep -qF -e "$1" out; }
fresh () { rm -rf s scratch && cp -R made s && mkdir scratch; }
passes () { exits 0 flm-audit verify s -v "$@" && says ' 0 failed'; }
no_opinion () { refuses 1 "$1" flm-audit verify "${2-s}" && grep -q 'no opinion' err && test ! -s out; }

tiny_study made && flm-study run made >made.log 2>&1 || exit 99

litter='runs/slurm-123.out runs/full-s1/.manifest-000004.json.swp runs/full-s1/manifest-000004.json~
  runs/notes.json scores/._full-s1.json scores/full-s1.json.bak prepared/.DS_Store prepared/README'
scatter () {
  mkdir -p s/runs/logs/deep s/scores/.ipynb_checkpoints && ln -s full-s1 s/runs/latest &&
    for name in $litter runs/logs/deep/a.out scores/.ipynb_checkpoints/full-s1.json; do
      echo x >"s/$name" || return
    done
}
fresh && scatter
check "litter is no finding" passes
all_named () {
  for name in $litter runs/latest runs/logs/ scores/.ipynb_checkpoints; do
    grep -qxF "  $name" out || return
  done
  ! says a.out
}
check "  and is listed, a folder of it as one" all_named
redone () {
  rm -r s/results.json s/selection.json s/scores/*.json s/runs/full-s1/manifest-000010.json &&
    exits 0 flm-study run s && passes
}
check "  and the study goes on beside it" redone
for name in scores/full-s3.json runs/logs/manifest-000004.json runs/best.safetensors prepared/more.tokens; do
  is_found () { echo x >"s/$name" && exits 1 flm-audit verify s && says "$name" && rm "s/$name"; }
  check "an unlisted $name is a finding" is_found
done

again () {
  tiny_study new && flm-study prepare new && mkdir new/scores new/runs &&
    touch new/scores/.keep new/runs/slurm-1.out && exits 0 flm-study prepare --again new
}
check "litter does not count as training begun" again

move () { mv "s/$1" scratch && ln -s "$PWD/scratch/${1##*/}" "s/$1"; }
for name in runs runs/full-s1 scores prepared; do
  fresh && move "$name"
  check "$name may be a link to scratch space" passes
  rm -r scratch
  # Holds audit/audit.h 5.
  check "  which, when gone, accuses nobody" no_opinion "s/$name: a link to"
  check "  and stops the study" refuses 1 "s/$name: a link to" flm-study run s
done
on_scratch () {
  rm -rf s scratch && tiny_study s && mkdir scratch && ln -s "$PWD/scratch" s/runs &&
    flm-study run s && passes --replay-all && says '12 of 12 intervals' &&
    flm-audit bundle s -o s.tar && tar -xf s.tar && rm -r scratch && exits 0 flm-audit verify tiny
}
check "a study trains onto scratch space, and is replayed and bundled from there" on_scratch

mkdir home && echo '{"SECRET": 1}' >home/SECRET.json && cp home/SECRET.json home/full-s1.json
for name in runs scores prepared; do
  shows_nothing () {
    fresh && rm -r "s/$name" && ln -s "$PWD/home" "s/$name" && exits 1 flm-audit verify s -v &&
      says 'Opinion: adverse' && ! says SECRET
  }
  check "$name as a link to other files shows nothing of them" shows_nothing
done

if command -v git >/dev/null; then
  export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
  commit () { git -C s init -q && git -C s "$@" add . && git -C s -c user.name=a -c user.email=a@b commit -qm study; }
  fresh && commit && git clone -q -c core.autocrlf=true s windows
  check "a clone with CR LF gets no opinion, but the cause" no_opinion 'core.autocrlf' windows
  check "  from the study too" refuses 1 'line ends were changed to CR LF' flm-study run windows
  as_advised () { git clone -q -c core.autocrlf=false s right && exits 0 flm-audit verify right; }
  check "  and the advice works" as_advised

  rm -rf s && tiny_study s && sed -i 's/$/\r/' s/study.yaml && flm-study prepare s >out 2>&1 &&
    commit -c core.autocrlf=input 2>err && git clone -q s unix
  check "so does a commit that lost its CR LF" no_opinion 'changed from CR LF' unix
  renormalized () {
    echo '* -text' >s/.gitattributes && git -C s add --renormalize . && commit &&
      git clone -q -c core.autocrlf=true s mended && exits 0 flm-audit verify mended
  }
  check "  and that advice works" renormalized
else
  skip "a clone with other line ends" "git is not installed"
fi
edited () {
  fresh && sed -i 's/$/\r/; s/tiny/tidy/' s/study.yaml && exits 1 flm-audit verify s && says 'Opinion: adverse'
}
check "line ends excuse no edit" edited

finish
