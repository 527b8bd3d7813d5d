//! A sweep as a Slurm job array of shards, and a plain sweep after it.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use dataset::Sweep;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::output::{FileText, Output};
use crate::report::Facts;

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
    pub fn has_work(&self, sweep: &Sweep) -> Result<bool> {
        Ok(self.slurm.is_some() && (sweep.finished()?.is_none() || self.print_script))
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
        // The jobs read a copy, so that editing the study while they queue changes nothing.
        let study = sweep
            .work_folder()
            .join(format!("{}.toml", super::file_stem(sweep.study())));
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
            tasks: sweep.dam_count().min(self.slurm.unwrap_or(1) as usize),
            options: cores
                .into_iter()
                .chain(self.sbatch.iter().cloned())
                .collect(),
            logs: absolute(sweep.work_folder())?,
        };
        dataset::write_file(&study, sweep.study().text())?;
        match self.print_script {
            true => output.print(&FileText {
                text: &jobs.script(),
            }),
            false => output.print(&jobs.submit()?),
        }
    }
}

fn absolute(path: &Path) -> std::result::Result<String, SlurmError> {
    let path = path::absolute(path)?.into_os_string();
    path.into_string()
        .map_err(|path| SlurmError::NotText(path.into()))
}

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
        let (task_log, finish_log) = (self.log("task-%A_%a.log"), self.log("finish-%j.log"));
        let (tasks, last) = (self.tasks, self.tasks - 1);
        format!(
            r#"#!/bin/sh
# Submits a seepwrap sweep to Slurm. Run it with sh.
set -eu
sweep={sweep}
threads='--threads ${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}'

# One shard per task.
array=$(sbatch --job-name=seepwrap --output={task_log}{options} \
  --parsable --array=0-{last} --wrap="$sweep $threads --shard \$SLURM_ARRAY_TASK_ID/{tasks}")
echo "$array"

# However the tasks end, solve what they left and write the table.
sbatch --job-name=seepwrap-finish --output={finish_log}{options} \
  --parsable --dependency="afterany:${{array%%;*}}" --wrap="$sweep $threads"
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
        // `--parsable` prints "id" or "id;cluster".
        let mut ids = printed
            .lines()
            .filter_map(|line| line.split(';').next())
            .filter(|id| !id.is_empty())
            .map(str::to_owned);
        let array_job = ids.next().ok_or(SlurmError::Refused)?;
        match ids.next().filter(|_| run.status.success()) {
            Some(finishing_job) => Ok(Submitted {
                array_job,
                tasks: self.tasks,
                finishing_job,
                logs: self.logs,
            }),
            None => Err(SlurmError::NoFinish(array_job)),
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

#[derive(Serialize)]
struct Submitted {
    array_job: String,
    tasks: usize,
    finishing_job: String,
    logs: String,
}

impl Display for Submitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Facts::new()
            .add(
                "Job array",
                format!("{}, of {} tasks", self.array_job, self.tasks),
            )
            .add("Finishing job", &self.finishing_job)
            .add("Logs", &self.logs)
            .fmt(f)
    }
}
