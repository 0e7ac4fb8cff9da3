#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Runs a study through a real Slurm of one node, kills a task and requeues it,
# and compares the checkpoints with those of a local run.  Prints TAP.
#
# Not part of "make check": it needs root and Debian's slurm-wlm, munge and
# iproute2.  Run it as "make check-slurm".  The cluster has its own
# configuration and key in a scratch folder, and a network namespace with
# nothing but loopback in it, so it cannot meet a Slurm that the machine has.

if test "${1-}" != --inside; then
  exec unshare --net --uts sh "$0" --inside
fi

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq

cluster=$PWD/cluster
daemons=
for variable in $(env | sed -n 's/^\(\(SLURM\|SBATCH\|SQUEUE\|SCANCEL\)_[A-Z_]*\)=.*/\1/p'); do
  unset "$variable"
done
export SLURM_CONF="$cluster/slurm.conf"

# within SECONDS COMMAND...: true as soon as COMMAND is.
within () {
  deadline=$(($(date +%s) + $1))
  shift
  until "$@" 2>/dev/null; do
    test "$(date +%s)" -lt $deadline || return 1
    sleep 0.1
  done
}

queue_is_empty () { test -z "$(squeue --noheader)"; }
node_is_idle () { test "$(sinfo --noheader --format=%t)" = idle; }

stop_cluster () {
  if test -n "$daemons"; then
    timeout 10 scancel --partition=all
    within 20 queue_is_empty
  fi
  for daemon in $daemons; do
    kill "$daemon"
    wait "$daemon"
  done
  cd / && rm -rf "$tap_scratch"
}
trap stop_cluster EXIT
trap 'exit 1' HUP INT TERM

start () {
  "$@" >>"$cluster/daemons.log" 2>&1 &
  daemons="$! $daemons"
}

start_cluster () {
  mkdir "$cluster" "$cluster/state" "$cluster/spool"
  chmod 711 "$tap_scratch"
  cat >"$SLURM_CONF" <<END
ClusterName=flm
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$cluster/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
KillWait=1
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
END
  # Without a second address the resolver takes IPv4 to be switched off.
  hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo \
    && mungekey --create --keyfile="$cluster/munge.key" || return
  start munged --foreground --key-file="$cluster/munge.key" --socket="$cluster/munge.socket" \
    --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed"
  within 20 test -S "$cluster/munge.socket" || return
  start slurmctld -D
  start slurmd -D
  within 60 node_is_idle
}

listens_on_loopback () {
  ss --no-header --listening --tcp --numeric | awk '{ print $4 }' >ports
  test -s ports && ! grep -v '^127\.0\.0\.1:' ports
}

if ! start_cluster; then
  sed 's/^/# /' "$cluster/daemons.log"
  echo "Bail out! Slurm did not start"
  exit 1
fi
check "the cluster listens on loopback alone" listens_on_loopback

study="it's 100%j a \$tudy"
mkdir local "$study"
cat >local/study.yaml <<'END'
name: it's $(touch pwned)
corpus:
  name: stories
  synthetic: {kind: stories, documents: 200, seed: 1}
  split: {validation: 0.1, test: 0.1, seed: 1}
tokenizer: {vocabulary: 400}
graph: {synthetic: {neurons: 128, edges: 2000, pools: 16, seed: 1}}
model: {embedding: 32}
training: {updates: 3000, checkpoint_every: 200, validation_tokens: 2000}
seeds: [1]
conditions:
  full: {}
  no_lateral: {lateral: false}
  counts: {architecture: ngram}
contrasts: {primary: [[full, no_lateral]]}
bootstrap: {draws: 1000, seed: 1}
END
cp local/study.yaml "$study"

# Slurm asks a task to stop before it kills it.  These tasks cannot hear that.
cat >deaf <<'END'
#!/bin/sh
exec env --block-signal=TERM flm-study "$@"
END
chmod +x deaf
export FLM_STUDY="$PWD/deaf"

submit () {
  exits 0 flm-study prepare "$study" && exits 0 flm-study slurm "$study" \
    && exits 0 "$study/slurm/submit.sh" --time=10
}
check "the jobs are submitted" submit
task=$(sed -n 's/^train: job //p' out)_0

kill_and_requeue () {
  within 60 test -f "$study/runs/full-s1/manifest-000200.json" && scontrol requeue "$task"
}
check "a task is killed and requeued" kill_and_requeue
check "every job ends" within 600 queue_is_empty
check "the study was scored" test -f "$study/results.json"

resumed () { jq -es 'any(.resumed_from != null)' "$study"/runs/full-s1/manifest-*.json; }
check "the requeued task resumed" resumed
check "and had no time to stop" exits 1 grep stopped "$study/slurm/logs/train-$task.log"

digests () { (cd "$1" && sha256sum runs/*/checkpoint-* && jq -c .score scores/*.json); }
same_as_local () {
  exits 0 flm-study run local && digests local >expected && digests "$study" | cmp - expected
}
check "checkpoints and scores are those of a local run" same_as_local
echo "# $(grep -c checkpoint- expected) checkpoints compared"
check "the audit passes" exits 0 flm-audit verify "$study"
check "the study's name ran nothing" test ! -e "$study/pwned"
grep -h '' "$study"/slurm/logs/train-*_0.log | sed 's/^/# /'
finish
