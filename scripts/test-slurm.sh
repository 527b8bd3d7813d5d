#!/usr/bin/env bash
# Runs a sweep on a private one-node Slurm, kills a task midway, and compares the dataset with a local run's.
#
#   sudo apt-get install slurm-wlm munge
#   sudo scripts/test-slurm.sh target/release/seepwrap
set -euo pipefail
seepwrap=$(realpath "${1:?give the path of the seepwrap binary}")
sweep=("$seepwrap" sweep --heights 30 --dams 12)
host=$(hostname -s)

fail() { echo "FAILED: $*" >&2; exit 1; }
wait_until() {
  for _ in $(seq 3000); do "$@" && return; sleep 0.1; done
  fail "timed out waiting until $*"
}

# Slurm listens on whatever the host name resolves to.
[[ $(getent ahostsv4 "$host") == 127.* ]] || fail "$host must resolve to a loopback address"

folder=$(mktemp -d)
chmod 755 "$folder"
cd "$folder"
mkdir state spool
export SLURM_CONF=$folder/slurm.conf
cat > slurm.conf <<END
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.sock
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
END

daemons=()
start() {
  "$@" > "$1.log" 2>&1 &
  daemons=("$!" "${daemons[@]}")
}
trap 'for daemon in "${daemons[@]}"; do kill "$daemon" && wait "$daemon" || true; done' EXIT
mungekey --create --keyfile="$folder/munge.key"
start munged --foreground --origin=127.0.0.1 --key-file="$folder/munge.key" \
  --socket="$folder/munge.sock" --pid-file="$folder/munged.pid" --seed-file="$folder/munge.seed"
wait_until test -S munge.sock
start slurmctld -D
start slurmd -D

node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
a_dam_is_saved() { [ -n "$(find . -name '*.dam')" ]; }
job_id() { sed -n "s/.*\"$1\": \"\([0-9]*\)\".*/\1/p" submitted.json; }
wait_until node_is_idle
"${sweep[@]}" --out local.parquet
rm -r local.parquet.work

out="it's a \"dam\" \$study, 100%j/a b.parquet"
"${sweep[@]}" --json --out "$out" --slurm 3 -- --time=10 --comment='two words' | tee submitted.json
wait_until a_dam_is_saved
scancel --full --signal=KILL "$(job_id array_job)_0"
wait_until queue_is_empty
squeue --states=all --array --format='%i %j %T %k'
grep 'Solving [0-9]* scenarios' "$out".work/*/finish-*.log || fail "the killed task left nothing to finish"
cmp local.parquet "$out" || fail "the cluster's dataset differs from the local one"

out='back\slash/printed.parquet'
"${sweep[@]}" --out "$out" --slurm 2 --print-script | sh
wait_until queue_is_empty
cmp local.parquet "$out" || fail "the printed script's dataset differs from the local one"

echo "Passed. The logs are in $folder."
