#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# same-bits.sh [SYSROOT]: builds flm-study with gcc and clang at -O0, at -O2 and at -O3 for this
# CPU, and for aarch64 against the libraries in SYSROOT.  Each build runs one study of every
# architecture, with each instruction set and 1 to 4 threads; all digests of checkpoints and scores
# must be equal.

set -euo pipefail
shopt -s inherit_errexit
sources=$(cd "$(dirname "$0")/../.." && pwd)
sysroot=${1:+$(cd "$1" && pwd)}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Ragged sizes, large enough that the threads get work.
cat >study.yaml <<'END'
name: bits
corpus:
  synthetic: {kind: stories, documents: 40, seed: 1}
  split: {validation: 0.05, test: 0.05, seed: 2}
tokenizer: {vocabulary: 330}
graph: {synthetic: {neurons: 700, edges: 40000, pools: 23, seed: 3}}
model:
  embedding: 45
  gru: {hidden: 37}
  transformer: {width: 30, heads: 3, layers: 1, window: 7}
training: {updates: 4, checkpoint_every: 2, batch: 18, sequence: 13, burn_in: 2, validation_tokens: 40}
seeds: [1]
conditions:
  full: {}
  no_temporal_state: {temporal: false}
  rewired: {rewire: 5}
  gru: {architecture: gru}
  transformer: {architecture: transformer}
  ngram: {architecture: ngram}
END

# build NAME [CONFIGURE-OPTION...]
build () {
  mkdir "$1"
  (cd "$1" && "$sources/configure" --quiet --without-libcurl "${@:2}" &&
    make -s -j"$(nproc)" >/dev/null)
}

# digests NAME ISA [RUNNER...]: a row with a digest for each number of threads.
digests () {
  local program=(env FLM_ISA="$2" "${@:3}" "$1/flm-study") threads
  rm -rf study && mkdir study && cp study.yaml study
  "${program[@]}" prepare study >log 2>&1 || { cat log >&2; return 1; }
  printf '%-10s %-8s' "$1" "$2"
  for threads in 1 2 3 4; do
    rm -rf copy && cp -r study copy
    "${program[@]}" run copy --jobs 1 --threads $threads >log 2>&1 || { cat log >&2; return 1; }
    cat copy/runs/*/checkpoint-* copy/runs/*/validation-* <(jq .score copy/scores/*) | sha256sum |
      cut -c1-12 | tee -a all | xargs printf ' %s'
  done
  echo
}

sets=(generic)
grep -qw avx2 /proc/cpuinfo && sets+=(avx2)
grep -qw avx512f /proc/cpuinfo && sets+=(avx512)
for compiler in gcc clang; do
  for level in -O2 -O0; do
    build $compiler$level CC=$compiler CFLAGS=$level
    for set in "${sets[@]}"; do
      digests $compiler$level "$set"
    done
  done
  build $compiler-O3 CC=$compiler CFLAGS='-O3 -march=native'
  digests $compiler-O3 "${sets[-1]}"
done
if [ -n "$sysroot" ]; then
  libraries=$sysroot/usr/lib/aarch64-linux-gnu
  PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$sysroot/usr/share/pkgconfig \
    build aarch64 --host=aarch64-linux-gnu --with-cblas=gslcblas PKG_CONFIG=pkg-config \
    CC="aarch64-linux-gnu-gcc --sysroot=$sysroot" CFLAGS=-O2
  digests aarch64 generic qemu-aarch64 -L "$sysroot"
fi
[ "$(sort -u all | wc -l)" = 1 ] || { echo 'The digests differ.' >&2; exit 1; }
