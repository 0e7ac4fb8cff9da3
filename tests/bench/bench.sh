#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# "make bench [PARTS=...]": each feature timed through its command, beside the peers.
# FLM_JAX and FLM_TORCH name the peers' Python programs; without them ours stand alone.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# shellcheck source=tests/bench/measure.sh
. "${top_srcdir:?}/tests/bench/measure.sh"
cd "$scratch"
mkdir no-drivers
jax=${FLM_JAX-} torch=${FLM_TORCH-}
controls='no_lateral: {lateral: false}, no_temporal_state: {temporal: false}'

# gigaflops BATCH SEQUENCE EMBEDDING VOCABULARY NEURONS EDGES: what the definition of an update
# asks for, with 128 pools and a burn-in of 16.
gigaflops () { calc "6e-9 * $1 * (($2 - 16) * $3 * ($4 + 256) + $2 * ($5 * $3 + $6))"; }

part_updates () {
  heading 'An update'
  local one two other condition peak
  study updates "conditions: {full: {}, $controls, gru: {architecture: gru}, \
transformer: {architecture: transformer}}"
  one=$(update_ms one_core updates full)
  row 'full, one core' "$one" ms JAX "$(peer "$jax" one_core update_ms time_jax.py "$graph")"
  two=$(update_ms two_cores updates full --threads 2)
  row 'full, two cores' "$two" ms JAX "$(peer "$jax" two_cores update_ms time_jax.py "$graph")"
  other=$(update_ms two_cores updates full --threads 4)
  row 'full, four threads on two cores' "$other" ms 'two threads' "$two"
  for condition in no_lateral no_temporal_state gru transformer; do
    other=$(update_ms one_core updates $condition)
    row "$condition, one core" "$other" ms PyTorch \
      "$(peer "$torch" one_core update_ms time_torch.py "$graph" $condition 1)"
  done
  if grep -qw avx512f /proc/cpuinfo; then
    other=$(update_ms one_avx2_core updates full)
    row 'full, AVX2' "$other" ms JAX "$(peer "$jax" one_avx2_core update_ms time_jax.py "$graph")"
    for condition in gru transformer; do
      other=$(update_ms one_avx2_core updates $condition)
      row "$condition, AVX2" "$other" ms PyTorch \
        "$(peer "$torch" one_avx2_core update_ms time_torch.py "$graph" $condition 1)"
    done
  fi
  study cblas 'arithmetic: cblas'
  other=$(update_ms one_core cblas full)
  row 'full, cblas' "$other" ms exact "$one"
  peak=$(one_core "${top_builddir:?}/tests/bench/peak")
  row 'full, one core' "$(calc "1000 * $(gigaflops 16 96 96 4096 1024 76130) / $one")" GFLOP/s \
    'FMA peak' "$peak"
}

# eval_rate FILE [OPTION...]: tokens a second of "flm-study eval" on one core.
eval_rate () {
  timed one_core flm-study eval scoring full-s42 --by total --format text "$@"
  awk -F, -v seconds="$seconds" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "tokens") at = i }
    NR == 2 { print $at / seconds }' out
}

part_scoring () {
  heading 'Scoring and generating, one core'
  local theirs rate
  study scoring
  flm-study train scoring --device cpu >log 2>&1
  flm-study freeze scoring >log 2>&1
  timed one_core flm-study score scoring
  theirs=$(peer "$torch" one_core score_tokens_per_s time_torch.py "$graph" full 1)
  row 'the test set' "$(jq ".score.tokens / $seconds" scoring/scores/full-s42.json)" tokens/s \
    PyTorch "$theirs"
  head -n 1000 "$wikitext/wiki.valid.raw" >long.txt
  rate=$(eval_rate long.txt)
  row 'one long document' "$rate" tokens/s PyTorch "$theirs"
  awk '{ for (i = 1; i <= NF && made < 10000; i++) {
           printf "%s ", $i
           if (++words > 5 + made % 29) { print "\n"; words = 0; made++ } } }' \
    "$wikitext/wiki.valid.raw" >short.txt
  rate=$(eval_rate short.txt --documents blank_line)
  row '10,000 short documents' "$rate" tokens/s PyTorch "$theirs"
  timed one_core flm-study generate scoring full-s42 --prompt The --tokens 5000 --temperature 0
  [ "$(wc -c <out)" -ge 5000 ] # the model did not close its document early
  row 'generate, start included' "$(calc "5000 / $seconds")" tokens/s
}

part_rescoring () {
  heading 'A short study of two runs, one core'
  local running
  study short 'seeds: [42, 43]' 'tokenizer: {vocabulary: 512}' 'model: {embedding: 32}' \
    'training: {updates: 300}' "graph: '$data/graphs/flywire-1024.npz'"
  running=$seconds
  timed one_core flm-study run short
  running=$(calc "$running + $seconds")
  timed one_core flm-audit verify short --level rescore --outside-sources
  row 'verify --level rescore' "$seconds" s 'prepare, run' "$running"
}

part_tokenizer () {
  heading 'The tokenizer, one core'
  local fit encode
  read -r fit encode < <(one_core "$top_builddir/tests/bench/time-tokenizer" "$wikitext/wiki.train.raw")
  : >peer.out
  row fitting "$fit" s 'Hugging Face' \
    "$(peer "$torch" one_core fit_s time_tokenizer.py "$wikitext/wiki.train.raw")"
  row encoding "$encode" s 'Hugging Face' "$(awk '$1 == "encode_s" { print $2 }' peer.out)"
}

part_runs () {
  heading 'A study of eight runs of 150 updates'
  local alone
  study runs 'seeds: [42, 43]' 'training: {updates: 150}' 'bootstrap: {seed: 1}' \
    'contrasts: [[full, no_lateral]]' "conditions: {full: {}, $controls, \
fixed_dynamics: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]}}"
  row prepare "$seconds" s
  timed one_core flm-study train runs
  alone=$seconds
  rm -r runs/runs
  timed two_cores flm-study train runs
  row 'train, two cores' "$seconds" s 'one core' "$alone"
  timed two_cores flm-study run runs
  row 'freeze and score' "$seconds" s
  timed two_cores flm-audit verify runs
  row verify "$seconds" s
  timed two_cores flm-audit report runs --level records
  row 'report --level records' "$seconds" s
  timed two_cores flm-audit bundle runs -o bundle.tar.gz
  row bundle "$seconds" s
}

part_overhead () {
  heading 'A run of 1,000 updates, one core'
  study overhead 'training: {updates: 1000}'
  timed one_core flm-study train overhead
  row 'validation, checkpoints, hashing, verification' \
    "$(jq -s "100 * (1 - (map(.seconds) | add) / $seconds)" overhead/runs/*/history-*.json)" %
  row 'peak memory' "$mebibytes" MiB
}

part_sizes () {
  heading 'Other sizes, one core'
  local what batch sequence embedding vocabulary neurons ms rate usual=
  while read -r batch sequence embedding vocabulary neurons what; do
    rm -rf size
    study size "model: {embedding: $embedding}" "tokenizer: {vocabulary: $vocabulary}" \
      "graph: {synthetic: {neurons: $neurons, edges: $((74 * neurons)), pools: 128, seed: 1}}" \
      "training: {updates: 24, checkpoint_every: 8, validation_tokens: 120, batch: $batch, \
sequence: $sequence}"
    ms=$(update_ms one_core size full)
    rate=$(calc "1000 / $ms * $(gigaflops "$batch" "$sequence" "$embedding" "$vocabulary" \
      "$neurons" $((74 * neurons)))")
    row "$what" "$rate" GFLOP/s 'usual sizes' "$usual"
    usual=${usual:-$rate}
  done <<'END'
16  96  96  4096 1024 the usual sizes
8   96  96  4096 1024 batch 8
24  96  96  4096 1024 batch 24
64  96  96  4096 1024 batch 64
16  96 100  4096 1024 embedding 100
16  96 256  4096 1024 embedding 256
16  96  96   258 1024 vocabulary 258
16  96  96 32000 1024 vocabulary 32,000
16 512  96  4096 1024 sequence 512
16  96  96  4096  300 300 neurons
16  96  96  4096 5000 5,000 neurons
END
}

part_graphs () {
  heading 'Graphs, one core'
  local tables=$data/connectomes/flywire783_ipsilateral
  timed one_core flm-study graph import "$data/connectomes/celegans_herm_full_edgelist.csv" \
    --signs excitatory -o worm.npz
  row 'import the worm' "$seconds" s
  timed one_core flm-study graph import "${tables}_edges.csv.gz" \
    --neurons "${tables}_neurons.csv.gz" -o brain.npz
  row 'import the whole brain' "$seconds" s
  timed one_core flm-study graph describe brain.npz
  row 'describe it' "$seconds" s
  timed one_core flm-study graph rewire brain.npz --seed 101 -o null.npz
  row 'rewire it' "$seconds" s
}

part_brain () {
  [ -f brain.npz ] || part_graphs
  heading 'The whole brain, 12 updates'
  local small large
  study brain "graph: '$scratch/brain.npz'" \
    'training: {updates: 12, checkpoint_every: 4, validation_tokens: 120}'
  row 'prepare, two cores' "$seconds" s
  row '  its peak memory' "$mebibytes" MiB
  study small
  small=$(update_ms one_core small full)
  large=$(update_ms one_core brain full)
  row 'an update, one core' "$large" ms
  row '  in updates of 1,024 neurons' "$(calc "$large / $small")" times
  row '  peak memory' "$(awk '{ print $2 / 1024 }' usage)" MiB
}

# gpu_ms RUNS UPDATES [LINE...]: the time of "flm-study train" for each update and run.
gpu_ms () {
  rm -rf gpu
  study gpu "${@:3}" "seeds: [$(seq -s, "$1")]" "training: {updates: $2}"
  timed all_cores flm-study train gpu --device "${FLM_DEVICE:-opencl}"
  calc "1000 * $seconds / $1 / $2"
}

# Listing the devices also leaves the compiled kernels in the driver's cache.
part_gpu () {
  [ -f brain.npz ] || part_graphs
  heading 'A GPU, for each update and run, with start, validation and checkpoints'
  flm-study devices | sed 's/^/  /'
  local runs updates ms
  for runs in 120 8 1; do
    updates=$((runs > 8 ? 2000 : 6000))
    ms=$(gpu_ms "$runs" "$updates")
    row "$runs at once" "$ms" ms JAX \
      "$(peer "$jax" all_cores update_ms time_gpu.py jax "$graph" "$runs")"
    [ "$runs" != 120 ] || row '  the same' "$ms" ms 'JAX with TF32' \
      "$(peer "$jax" all_cores update_ms time_gpu.py jax "$graph" "$runs" tf32)"
  done
  ms=$(gpu_ms 1 2000 "graph: '$scratch/brain.npz'")
  row 'the whole brain' "$ms" ms PyTorch \
    "$(peer "$torch" all_cores update_ms time_gpu.py torch brain.npz 1)"
}

has_gpu () { flm-study devices 2>&1 | grep -c '^opencl:.* repeats the known digest$' >/dev/null; }

part_demo () {
  heading 'The demonstration, two cores'
  flm-study init demo --from demo >log
  timed two_cores flm-study run demo
  row run "$seconds" s
  timed two_cores flm-audit report demo --level replay
  row 'report --level replay' "$seconds" s
}

lscpu | sed -n 's/^Model name: *//p'
if [ $# = 0 ]; then
  set -- demo updates scoring rescoring tokenizer runs overhead sizes graphs brain
  ! has_gpu || set -- "$@" gpu
fi
for part in "$@"; do
  "part_$part"
done
