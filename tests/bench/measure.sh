# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What the parts of the benchmark share: declaring a study, timing a command, printing a row.

data=${FLM_TEST_DATA:?must name the folder of real data}/data
wikitext=$data/wikitext-2-raw
graph=$data/graphs/synthetic-1024.npz
read -r first_core second_core _ < <(taskset -cp $$ | sed 's/.*: //' | tr , '\n' |
  awk -F- '{ for (i = $1; i <= $NF; i++) printf "%d ", i } END { print "" }')

# These two also hide any GPU, from us and from the peers.
on_cpu () { OCL_ICD_VENDORS=${scratch:?}/no-drivers CUDA_VISIBLE_DEVICES='' taskset -c "$@"; }
one_core () { on_cpu "$first_core" "$@"; }
two_cores () { on_cpu "$first_core,${second_core:?two cores are needed}" "$@"; }
one_avx2_core () {
  FLM_ISA=avx2 XLA_FLAGS=--xla_cpu_max_isa=AVX2 ONEDNN_MAX_CPU_ISA=AVX2 ATEN_CPU_CAPABILITY=avx2 \
    MKL_ENABLE_INSTRUCTIONS=AVX2 one_core "$@"
}
all_cores () { "$@"; }
calc () { awk "BEGIN { print $1 }"; }

# timed CORES COMMAND...: sets seconds and mebibytes; the command's output is left in out.
# shellcheck disable=SC2034 # the parts read them
timed () {
  "$1" time -f '%e %M' -o usage "${@:2}" >out 2>log || { cat log >&2; return 1; }
  read -r seconds mebibytes <usage
  mebibytes=$((mebibytes / 1024))
}

# study DIR [LINE...]: declares and prepares DIR.  A LINE takes the place of the one with its key.
study () {
  mkdir "$1"
  printf '%s\n' "${@:2}" 'name: bench' 'seeds: [42]' 'conditions: {full: {}}' "graph: '$graph'" \
    "corpus: {format: wikitext, train: '$wikitext/wiki.train.raw', \
validation: '$wikitext/wiki.valid.raw', test: '$wikitext/wiki.test.raw'}" \
    'training: {updates: 100, checkpoint_every: 20, validation_tokens: 120}' |
    awk -F: '!seen[$1]++' >"$1/study.yaml"
  timed two_cores flm-study prepare "$1"
}

# update_ms CORES DIR CONDITION [OPTION...]: trains it anew; the median over its intervals.
update_ms () {
  rm -rf "$2/runs/$3-s42"
  timed "$1" flm-study train "$2" --run "$3-s42" "${@:4}"
  jq -s 'map(1000 * .seconds / (.loss | length)) | sort | .[length / 2 | floor]' \
    "$2/runs/$3-s42"/history-*.json
}

# peer PYTHON CORES KEY SCRIPT [ARGUMENT...]: the figure that SCRIPT prints after KEY, if there
# is a PYTHON.  The peers choose their own BLAS kernels.
peer () {
  [ -n "$1" ] || return 0
  "$2" env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE PYTHONDONTWRITEBYTECODE=1 \
    "$1" "$FLM_TEST_DATA/peer/$4" "${@:5}" | tee peer.out | awk -v key="$3" '$1 == key { print $2 }'
}

heading () { printf '\n%s\n' "$1"; }

# row WHAT FIGURE UNIT [NAME FIGURE]: with a figure to compare, also how many times as fast we are.
row () {
  awk -v what="$1" -v ours="$2" -v unit="$3" -v name="${4-}" -v other="${5-}" '
    function shown(x) { return sprintf(x >= 100 ? "%.0f" : "%.3g", x) }
    BEGIN {
      printf "  %-46s %8s %-9s", what, shown(ours), unit
      if (other != "")
        printf " %-13s %7s  %5.2fx", name, shown(other), unit ~ /\/s/ ? ours / other : other / ours
      print ""
    }'
}
