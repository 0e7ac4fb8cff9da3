# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# What a build records of its sources, on a made-up tree and on this one.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

build_info () {
  sh "$top_srcdir/build-aux/build-info" "$@"
}

# says TREE COMMIT DIRTY: true if the header made from TREE says so.
says () {
  build_info header "$1" info.h && grep -q "COMMIT \"$2\"" info.h && grep -q "DIRTY $3" info.h
}

in_git () {
  HOME=$PWD GIT_CONFIG_NOSYSTEM=1 git -C tree -c user.name=test -c user.email=test@localhost "$@"
}

tiny_study study "conditions: {n: {architecture: ngram}}" contrasts:
flm-study prepare study >/dev/null 2>&1
jq -r '.numerical_sources | to_entries[] | "\(.value)  \(.key)"' study/identity.json >sums
check "the program knows its sources" sh -c 'cd "$top_srcdir" && sha256sum --quiet -c' <sums
check "the kernels among them" grep -q src/kernel/ sums
check "and their joint digest" \
  test "$(sha256sum <sums | cut -c1-64)" = "$(jq -r .build.sources_sha256 study/identity.json)"

sed 's|.*  \(src/[a-z]*\)/.*|\1|' sums | uniq | while read -r layer; do
  mkdir -p "tree/$layer" tree/build-aux && echo "/* $layer */" >"tree/$layer/a.c"
done
echo news >tree/NEWS
cp "$top_srcdir/Makefile.am" tree
cp -R tree plain
check "sources without history have no commit" says plain "" 0
touch -t 200001010000 info.h old
build_info header "$PWD/tree" info.h
check "the header is left alone while nothing but the folder differs" \
  test -z "$(find info.h -newer old)"

if in_git init -q 2>/dev/null; then
  in_git add . && in_git commit -q -m first
  commit=$(in_git rev-parse HEAD)
  check "a checkout has its commit" says tree "$commit" 0
  cp -R plain tree/inner
  check "which sources that only lie in it do not take" says tree/inner "" 0
  build_info stamp tree tree/inner/build-aux/source-stamp
  in_git commit -q --allow-empty -m second
  check "a tarball keeps its own commit inside another repository" says tree/inner "$commit" 0
  echo >>tree/inner/src/model/a.c
  check "and is dirty once it is patched" says tree/inner "$commit" 1

  commit=$(in_git rev-parse HEAD)
  check "stray files do not make a checkout dirty" says tree "$commit" 0
  touch tree/src/model/new.c
  check "but a source that git lacks does" says tree "$commit" 1
  rm tree/src/model/new.c
  echo >>tree/NEWS
  check "and so does an edit" says tree "$commit" 1
  build_info stamp tree plain/build-aux/source-stamp
  check "a tarball made then stays dirty" says plain "$commit" 1
else
  skip "history" "git is not installed"
fi

finish
