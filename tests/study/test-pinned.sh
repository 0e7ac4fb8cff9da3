#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The bytes of checkpoints and the losses by document that release 1.0 gave for pinned.yaml.  They
# are no independent answer, which other tests give.  They show that no order of summation has
# moved, with this compiler, CPU and number of threads.  Holds kernel/kernels.h 1, 2, 3.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

# documents SEED COUNT: made-up words, from a generator that every awk computes exactly.
documents () {
  awk -v x="$1" -v count="$2" 'function below(n) { x = x * 16807 % 2147483647; return x % n }
    BEGIN { for (d = 0; d < count; d++) {
      for (words = 70 + below(90); words > 0; words--) {
        for (k = 1 + below(3); k > 0; k--)
          printf "%s%s", substr("tnsrhldcm", 1 + below(9), 1), substr("eaoiu", 1 + below(5), 1)
        printf (words > 1 ? " " : ".\n\n") } } }'
}

mkdir study && cp "$top_srcdir/tests/study/pinned.yaml" study/study.yaml
documents 1 40 >study/train.txt
documents 2 17 >study/validation.txt
documents 3 17 >study/test.txt
check "it is prepared" exits 0 flm-study prepare study

# digests DIR: a line for each run, with the digests of its checkpoints and of all its losses.
digests () {
  for run in "$1"/runs/*; do
    echo "${run##*/} $(cat "$run"/checkpoint-* | sha256sum | cut -c-32)" \
      "$(grep -h '"nll"' "$run"/validation-* "$1/scores/${run##*/}.json" | sha256sum | cut -c-32)"
  done | LC_ALL=C sort
}

cat >pinned <<'END'
fixed_dynamics-s1 5874fb00b7ef9886391fab24c8b64393 614e078f22f379b97151582a91d61187
full-s1 3068d5087060a1248023f1f84fd7c619 49a659b9e6076e4862de1825bacc199e
gru-s1 ad429494e5c04a10de0e1cec689f4c44 f65b5e769fa958feca66b92cda154d92
ngram 97bd6aa7c46cf79a6706961e8a26e45d 8dc0a72899a7daa1a25629c96897a77f
no_lateral-s1 9faf822264f3bd5a772215549c766be0 c666d1d612e65856e61101c8d88f704e
no_slow-s1 69a49c56218656badaa4e0e678c3fad9 f92adade4250896881e27317b69625cf
no_temporal_state-s1 c88b4c51219432c69e645d0824c8a4e7 d16124d749dddc1e4b8ea5300fed4323
rewired-s1 96f2bc694dac3fb8a32bf31b96a4c033 b3a82229782b73f6224a82e9a4625dce
transformer-s1 39672f754e314f2e72f7ac459e9892d0 f3d1d8dbab39c1f6a564768c27543fe9
END

# repeats OPTION...: a copy of the study, run with these options, gives the pinned digests.
repeats () {
  rm -rf copy && cp -R study copy && exits 0 flm-study run copy "$@" && digests copy | diff pinned -
}
check "every condition gives the pinned bytes" repeats --threads 1
check "on three threads too" repeats --jobs 1 --threads 3
finish
