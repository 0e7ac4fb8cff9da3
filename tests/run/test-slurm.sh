#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The job scripts, under an sbatch that runs each job at once.  slurm-cluster.sh
# runs them under the real one.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

mkdir bin
cat >bin/sbatch <<'END'
#!/bin/sh
set -eu
echo "$*" >>"$SUBMITTED"
last=0
while test "${1#--}" != "$1"; do
  case $1 in --array=0-*) last=${1#*0-} last=${last%\%*} ;; esac
  shift
done
for task in ${TASKS:-$(seq 0 "$last")}; do
  SLURM_ARRAY_TASK_ID=$task sh "$@" >&2
done
echo "$(grep -c '' "$SUBMITTED");cluster"
END
chmod +x bin/sbatch
export PATH="$PWD/bin:$PATH" SUBMITTED="$PWD/submitted"

# shellcheck disable=SC2016
for folder in here there; do
  tiny_study $folder contrasts: bootstrap: 'name: a $(touch pwned) `touch pwned` %j' \
    'conditions: {"it'\''s $(touch pwned); é": {}, counts: {architecture: ngram}}'
done
check "an unprepared study is refused" refuses 1 prepare flm-study slurm there
flm-study run here >/dev/null 2>&1
flm-study prepare there >/dev/null 2>&1
check "the scripts are written" exits 0 flm-study slurm there --at-once 2
mv there 'moved $ 100%'
check "and work in a folder that has moved" exits 0 './moved $ 100%/slurm/submit.sh' --time=5
mv 'moved $ 100%' there

cat >expected <<'END'
--job-name=a $(touch pwned) `touch pwned` %j --output=moved $ 100%%/slurm/logs/train-%A_%a.log --time=5 --parsable --array=0-2%2 slurm/train.sbatch 0
--job-name=a $(touch pwned) `touch pwned` %j-finish --output=moved $ 100%%/slurm/logs/finish-%j.log --time=5 --parsable --dependency=afterok:1 --kill-on-invalid-dep=yes slurm/finish.sbatch
END
submitted () { sed 's|--output=.*/moved|--output=moved|' submitted | cmp - expected; }
check "an array is submitted, and a job that waits for it" submitted
check "names stay text" test -z "$(find . -name pwned)"
digests () { (cd "$1" && sha256sum runs/*/checkpoint-* && jq -c .score scores/*.json); }
same () { digests here >expected && digests there | cmp - expected; }
check "the results are those of a local run" same
check "a finished study can be submitted again" exits 0 there/slurm/submit.sh

echo 'module load flm' >>there/slurm/train.sbatch
check "an edited script is not lost" refuses 1 'train.sbatch: differs' flm-study slurm there --at-once 2
check "unless on request" exits 0 flm-study slurm there --force

rm submitted
with_gpus () {
  exits 0 flm-study slurm there --force --gpus 2 && exits 0 env FLM_STUDY=echo there/slurm/submit.sh \
    && grep -e '--array=0-0 ' submitted && grep -x 'train . --device=opencl' err \
    && grep -x 'score . --device=opencl' err && grep -x '#SBATCH --gres=gpu:2' there/slurm/train.sbatch
}
check "with GPUs, one task takes all the runs" with_gpus

rm submitted
tiny_study large contrasts: bootstrap: \
  "conditions: {$(seq -s, -f 'n%g: {architecture: ngram}' 1 1003)}"
split_up () {
  exits 0 flm-study prepare large && exits 0 flm-study slurm large \
    && exits 0 env TASKS=2 FLM_STUDY=echo large/slurm/submit.sh \
    && grep -e '--array=0-999 ' submitted && grep -e '--array=0-2 ' submitted \
    && grep -e '--dependency=afterok:1:2 ' submitted \
    && grep -e '--run=n3 ' err && grep -e '--run=n1003 ' err
}
check "more than 1,000 runs take several arrays" split_up
finish
