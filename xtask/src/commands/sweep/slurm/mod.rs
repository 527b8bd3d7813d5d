//! A sweep as a Slurm job array of shards, and a plain sweep after it.

mod site;

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use dataset::Sweep;
use report::page::Facts;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::output::{FileText, Output, note};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Submit N shards as a Slurm job array, and a job that then writes the table
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    slurm: Option<u32>,

    /// Print the script that submits the jobs, and do not run it
    #[arg(long, requires = "slurm", alias = "dry-run")]
    print_script: bool,

    /// Options for sbatch, given to both jobs
    #[arg(last = true, requires = "slurm", value_name = "SBATCH_OPTIONS")]
    sbatch: Vec<String>,

    #[arg(from_global)]
    threads: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
enum SlurmError {
    #[error("{0} cannot be passed to sbatch, because --slurm sets the array")]
    OwnArray(String),
    #[error("{}: a path in a job script must be UTF-8 text; rename it", .0.display())]
    NotText(PathBuf),
    #[error("cannot prepare the jobs: {0}")]
    System(#[from] io::Error),
    #[error("sbatch submitted nothing (see above); --print-script shows what was tried")]
    Refused,
    #[error(
        "sbatch took the array, job {0}, but not the finishing job; when it ends, run the same sweep without --slurm"
    )]
    NoFinish(String),
    #[error(
        "sbatch reported no error, but gave no job id for the array, so no finishing job follows it; \
         if squeue lists it, run the same sweep without --slurm when it ends"
    )]
    NoArrayId,
    #[error(
        "sbatch took the array, job {0}, but gave no job id for the finishing job; look for it with squeue"
    )]
    NoFinishId(String),
    #[error(
        "sbatch took the array, job {}, but the finishing job, {}, failed; its log is in {}",
        .0.array_job, .0.finishing_job, .0.logs
    )]
    FinishFailed(Box<Submitted>),
    #[error(
        "the cluster allows no job arrays (its MaxArraySize is 0); submit a plain sweep, or one job for each --shard"
    )]
    NoArrays,
}

impl From<SlurmError> for Error {
    fn from(error: SlurmError) -> Self {
        match error {
            SlurmError::OwnArray(_) | SlurmError::NotText(_) => Self::bad_input(error),
            _ => Self::failed(error),
        }
    }
}

impl Args {
    /// Whether there is a script to print or to run. A finished dataset needs no jobs.
    pub fn has_work(&self, is_finished: bool) -> bool {
        self.slurm.is_some() && (!is_finished || self.print_script)
    }

    pub fn run(
        &self,
        sweep: &Sweep,
        choices: Vec<(&str, String)>,
        force: bool,
        output: Output,
    ) -> Result {
        if let Some(array) = self
            .sbatch
            .iter()
            .find(|word| word.starts_with("--array") || word.starts_with("-a"))
        {
            return Err(SlurmError::OwnArray(array.clone()).into());
        }
        let tasks = self.tasks(sweep)?;
        // The jobs read a copy, so that editing the study while they queue changes nothing.
        let study = sweep
            .work_folder()
            .join(format!("{}.toml", super::file_stem(sweep.study().name())));
        let program = std::env::current_exe().map_err(SlurmError::from)?;
        let mut command = vec![absolute(&program)?, "sweep".into()];
        command.extend([
            "--study".into(),
            absolute(&study)?,
            "--out".into(),
            absolute(sweep.out())?,
        ]);
        command.extend(
            choices
                .into_iter()
                .flat_map(|(option, value)| [format!("--{option}"), value]),
        );
        command.extend(force.then(|| "--force".into()));
        let cores = self
            .threads
            .map(|threads| format!("--cpus-per-task={threads}"));
        let jobs = Jobs {
            command,
            tasks,
            // `--quiet` would hide the job ids.
            options: (cores.into_iter())
                .chain(site::QUIET.removed_from(&self.sbatch))
                .collect(),
            logs: absolute(sweep.work_folder())?,
        };
        tables::write_file(&study, sweep.study().text())?;
        match self.print_script {
            true => output.print(&FileText {
                text: &jobs.script(),
            }),
            false => output.print(&jobs.submit()?),
        }
    }

    fn tasks(&self, sweep: &Sweep) -> std::result::Result<usize, SlurmError> {
        let wanted = sweep.dam_count().min(self.slurm.unwrap_or(1) as usize);
        match site::most_tasks(&self.sbatch) {
            0 => Err(SlurmError::NoArrays),
            most if most < wanted => {
                note(format_args!(
                    "The cluster's arrays hold at most {most} tasks, so these share the dams."
                ));
                Ok(most)
            }
            _ => Ok(wanted),
        }
    }
}

fn absolute(path: &Path) -> std::result::Result<String, SlurmError> {
    let path = path::absolute(path)?.into_os_string();
    path.into_string()
        .map_err(|path| SlurmError::NotText(path.into()))
}

/// The script's exit status when `sbatch` succeeds but gives no job id.
const NO_ID: i32 = 3;

struct Jobs {
    command: Vec<String>,
    tasks: usize,
    options: Vec<String>,
    logs: String,
}

impl Jobs {
    /// Prints each job's id as it is submitted. `afterany` lets the last job solve what a failed task left.
    fn script(&self) -> String {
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

    fn submit(self) -> std::result::Result<Submitted, SlurmError> {
        let run = Command::new("/bin/sh")
            .args(["-c", &self.script()])
            .stderr(Stdio::inherit())
            .output()?;
        let printed = String::from_utf8_lossy(&run.stdout);
        let mut jobs = printed.lines().map(|job| match job.split_once(';') {
            Some((id, cluster)) => (id.to_owned(), Some(cluster.to_owned())),
            None => (job.to_owned(), None),
        });
        match (jobs.next(), jobs.next(), run.status.code()) {
            (None, _, Some(NO_ID)) => Err(SlurmError::NoArrayId),
            (None, ..) => Err(SlurmError::Refused),
            (Some((array, _)), None, Some(NO_ID)) => Err(SlurmError::NoFinishId(array)),
            (Some((array, _)), None, _) => Err(SlurmError::NoFinish(array)),
            (Some((array_job, cluster)), Some((finishing_job, _)), status) => {
                let submitted = Submitted {
                    array_job,
                    tasks: self.tasks,
                    finishing_job,
                    cluster,
                    logs: self.logs,
                };
                match status {
                    Some(0) => Ok(submitted),
                    _ => Err(SlurmError::FinishFailed(submitted.into())),
                }
            }
        }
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

#[derive(Debug, Serialize)]
struct Submitted {
    array_job: String,
    tasks: usize,
    finishing_job: String,
    cluster: Option<String>,
    logs: String,
}

impl Display for Submitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut facts = Facts::new();
        if let Some(cluster) = &self.cluster {
            facts.add("Cluster", cluster);
        }
        facts
            .add(
                "Job array",
                format!("{}, of {} tasks", self.array_job, self.tasks),
            )
            .add("Finishing job", &self.finishing_job)
            .add("Logs", &self.logs)
            .fmt(f)
    }
}
