//! The shell script that submits the jobs.

use std::borrow::Cow;

use super::{Jobs, site};

/// The script's exit status when `sbatch` succeeds but gives no job id.
pub(super) const NO_ID: i32 = 3;

impl Jobs {
    /// A script for `sh` that submits the jobs, and prints the id of each.
    ///
    /// `afterany` lets the last job solve what a failed task left.
    pub fn script(&self) -> String {
        let words = |words: &[String]| {
            words
                .iter()
                .map(|word| format!(" {}", quoted(word)))
                .collect::<String>()
        };
        let (sweep, options) = (
            quoted(&format!("exec{}", words(&self.command))).into_owned(),
            words(&self.options),
        );
        // Only the last job is waited for, so that both are queued at once.
        let array_options = words(&site::WAIT.removed_from(&self.options));
        let (task_log, finish_log) = (self.log("task-%A_%a.log"), self.log("finish-%j.log"));
        let (tasks, last) = (self.tasks, self.tasks - 1);
        format!(
            r#"#!/bin/sh
# Submits a seepwrap sweep to Slurm. Run it with sh.
set -eu
sweep={sweep}
threads='--threads ${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}'

# Sets $job to ID or ID;CLUSTER, from the last line that has one: sites print banners around it.
# A job may exist whatever $status is, since with --wait that is the job's own.
submit() {{
  status=0
  said=$(sbatch "$@") || status=$?
  id='^[[:space:]]*(Submitted batch job )?([0-9]+)((;| on cluster )([^[:space:]]+))?[[:space:]]*$'
  job=$(printf '%s\n' "$said" | LC_ALL=C sed -n -E "s/$id/\\2;\\5/p" | tail -n 1)
  job=${{job%;}}
  [ "$said" = "$job" ] || printf '%s\n' "$said" >&2
  [ -n "$job" ] || exit $((status == 0 ? {NO_ID} : 1))
  echo "$job"
}}

# One shard per task.
submit --job-name=seepwrap --output={task_log}{array_options} \
  --parsable --array=0-{last} --wrap="$sweep $threads --shard \$SLURM_ARRAY_TASK_ID/{tasks}"

# However the tasks end, solve what they left and write the table. An id holds on one cluster only.
case $job in *\;*) cluster=${{job#*;}} ;; *) cluster= ;; esac
submit --job-name=seepwrap-finish --output={finish_log}{options} \
  --parsable ${{cluster:+"--clusters=$cluster"}} --dependency="afterany:${{job%%;*}}" --wrap="$sweep $threads"
exit "$status"
"#
        )
    }

    /// Slurm expands `%` in a log's path, unless the path holds a backslash: then it only unescapes.
    fn log(&self, pattern: &str) -> String {
        let path = match self.logs.contains('\\') {
            true => format!("{}/jobs.log", self.logs.replace('\\', r"\\")),
            false => format!("{}/{pattern}", self.logs.replace('%', "%%")),
        };
        format!("{} --open-mode=append", quoted(&path))
    }
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> Cow<'_, str> {
    match !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:=,%+@".contains(c))
    {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}
