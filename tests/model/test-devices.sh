#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The commands on an OpenCL device give the CPU's bytes, and a run may move between the two.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

mkdir no-drivers
without_drivers () { OCL_ICD_VENDORS=$PWD/no-drivers OCL_ICD_FILENAMES='' "$@"; }
prints () { grep -qE -e "$1" out; }
says () { grep -qE -e "$1" err; }

tiny_study cpu contrasts: bootstrap: 'seeds: [1]' 'model: {embedding: 9, gru: {hidden: 7}}' \
  'conditions: {full: {}, moved: {rewire: {first: 1, count: 1}}, gru: {architecture: gru}, ported: {model: {input: [pool=0, pool=1], readout: [pool=3, pool=4], steps: 2}}}'
flm-study prepare cpu >/dev/null 2>&1
cp -R cpu device
cp -R cpu moving

check "the CPU is listed" exits 0 without_drivers flm-study devices
check "  and repeats the known digest" prints '^cpu .* repeats the known digest'
check "a wrong device is a wrong command line" refuses 2 'opencl:N' flm-study train cpu --device gpu
check "an absent one is refused" refuses 1 'there is no OpenCL device' \
  without_drivers flm-study train cpu --device opencl
check "without a driver, a study runs" exits 0 without_drivers flm-study run cpu

flm-study devices >listed
device=$(sed -n 's/^\(opencl:[0-9]*\) .* repeats the known digest.*/\1/p' listed | head -n 1)
check "no device computes other bits" exits 1 grep -i 'not repeat\|cannot compile' listed
if test -z "$device"; then
  skip "the commands on a device" "there is no fit OpenCL device"
  finish
  exit
fi

# All that a run stores but its times.
stored () {
  (cd "$1" && sha256sum runs/*/checkpoint-* runs/*/validation-* &&
    jq -c '[.loss, .gradient_norm]' runs/*/history-* && jq -c .score scores/*.json)
}
stored cpu >expected
same () { stored "$1" | cmp - expected; }

check "the estimate knows the device" exits 0 flm-study prepare --again moving --device "$device"
check "  and says so" prints '^estimate: .* with OpenCL,'

check "a study runs on the device" exits 0 flm-study run device --device "$device"
check "  with its three runs of FLM at once" says "^using $device .*, 3 runs at a time"
check "  for training and for scoring" test "$(grep -c "^using $device" err)" = 2
check "  and gives the CPU's bytes" same device

# move DEVICE UPDATE...: trains there, and then takes those checkpoints away again.
move () {
  exits 0 flm-study train moving --device "$1" || return
  shift
  for update; do rm moving/runs/*/*-0000"$update".* || return; done
}
moves () { move "$device" 08 10 && move cpu 10 && move "$device" && exits 0 flm-study run moving; }
check "runs move to another device at each checkpoint" moves
check "  and end with the same bytes" same moving

# alike COMMAND...: prints the same on both.
alike () {
  exits 0 "$@" --device cpu && mv out wanted && exits 0 "$@" --device "$device" && test -s out && cmp out wanted
}
check "generated text is the same" alike flm-study generate cpu ported-s1 --tokens 12
echo 'the cat saw a small dog by the river' >text.txt
check "and so is other text's score, with a lesion and a context" \
  alike flm-study eval cpu ported-s1 text.txt --by token --lesion pool=1 --context 3
check "  which the device computed" says "^using $device"

check "the CPU's study is replayed on the device" \
  exits 0 flm-audit verify cpu --replay-all --device "$device"
check "  which says so" says "^using $device .*, 3 runs at a time"
check "an absent device gives no opinion" refuses 1 'no opinion: there is no OpenCL device' \
  without_drivers flm-audit verify cpu --replay-all --device opencl

tiny_study wild contrasts: bootstrap: 'seeds: [1]' 'conditions: {full: {}}' \
  'training: {updates: 40, checkpoint_every: 40, batch: 2, sequence: 4, burn_in: 0, warmup_updates: 30, learning_rate: 10, final_learning_rate: 10, weight_decay: 20, validation_tokens: 20}'
flm-study prepare wild >/dev/null 2>&1
diverges () { rm -rf wild/runs && exits 0 flm-study train wild --device "$1" && grep diverged err; }
diverge_alike () { diverges cpu >wanted && diverges "$device" | cmp - wanted; }
check "a run diverges at the same update" diverge_alike
finish
