//! A sweep as a Slurm job array of shards, and a plain sweep after it.

mod error;
mod script;
mod site;

use std::num::NonZero;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use dataset::Sweep;
use serde::Serialize;

pub use error::SlurmError;

use super::SweepOptions;
use super::naming::file_stem;
use script::NO_ID;

/// How to divide a sweep among a cluster's jobs.
#[derive(Clone, Debug)]
pub struct SlurmOptions {
    /// The `seepwrap` command that the jobs run. A bare name is looked up on their `PATH`.
    pub program: PathBuf,
    /// The most shards to submit.
    pub tasks: NonZero<u32>,
    /// The cores of each job, in place of the cluster's default.
    pub threads: Option<u16>,
    /// Options for `sbatch`, given to both jobs.
    pub sbatch: Vec<String>,
}

impl Default for SlurmOptions {
    fn default() -> Self {
        Self {
            program: "seepwrap".into(),
            tasks: NonZero::<u32>::MIN,
            threads: None,
            sbatch: Vec::new(),
        }
    }
}

/// A job array and its finishing job, ready to submit.
#[derive(Debug)]
pub struct Jobs {
    command: Vec<String>,
    tasks: usize,
    is_limited: bool,
    options: Vec<String>,
    logs: String,
}

/// The jobs that Slurm took.
#[derive(Debug, Serialize)]
pub struct Submitted {
    /// The id of the array of shards.
    pub array_job: String,
    /// Its number of tasks.
    pub tasks: usize,
    /// The id of the job that writes the dataset.
    pub finishing_job: String,
    /// The cluster on which the ids hold, if Slurm named one.
    pub cluster: Option<String>,
    /// The folder of the jobs' logs.
    pub logs: String,
}

impl Jobs {
    /// The jobs for the `sweep` that `options` gave. This asks `scontrol` for the cluster's limits,
    /// and copies the study and its base to the work folder, so that editing them changes no job.
    pub fn prepare(
        sweep: &Sweep,
        options: &SweepOptions,
        slurm: &SlurmOptions,
    ) -> Result<Self, SlurmError> {
        let is_array = |word: &&String| word.starts_with("--array") || word.starts_with("-a");
        if let Some(array) = slurm.sbatch.iter().find(is_array) {
            return Err(SlurmError::OwnArray(array.clone()));
        }
        let wanted = sweep.task_count().min(slurm.tasks.get() as usize);
        let tasks = wanted.min(site::most_tasks(&slurm.sbatch));
        if tasks == 0 {
            return Err(SlurmError::NoArrays);
        }
        let study = (sweep.work_folder()).join(format!("{}.toml", file_stem(sweep.study().name())));
        let mut command = vec![
            text_of(slurm.program.clone())?,
            "sweep".into(),
            "--study".into(),
            absolute(&study)?,
            "--out".into(),
            absolute(sweep.out())?,
        ];
        let choices = options.choices().into_iter();
        command.extend(choices.flat_map(|(option, value)| [format!("--{option}"), value]));
        command.extend(options.force.then(|| "--force".into()));
        let cores = (slurm.threads).map(|threads| format!("--cpus-per-task={threads}"));
        let logs = absolute(sweep.work_folder())?;
        tables::write_file(&study, sweep.study().portable_text()?)?;
        Ok(Self {
            command,
            tasks,
            is_limited: tasks < wanted,
            // `--quiet` would hide the job ids.
            options: (cores.into_iter())
                .chain(site::QUIET.removed_from(&slurm.sbatch))
                .collect(),
            logs,
        })
    }

    /// The most tasks that the cluster's arrays hold, if that is fewer than were wanted.
    pub fn limit(&self) -> Option<usize> {
        self.is_limited.then_some(self.tasks)
    }

    /// Runs the [`script`](Self::script). All that `sbatch` says besides the ids goes to `messages`.
    pub fn submit(self, messages: impl Into<Stdio>) -> Result<Submitted, SlurmError> {
        let run = Command::new("/bin/sh")
            .args(["-c", &self.script()])
            .stderr(messages)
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

fn absolute(path: &Path) -> Result<String, SlurmError> {
    text_of(path::absolute(path)?)
}

fn text_of(path: PathBuf) -> Result<String, SlurmError> {
    (path.into_os_string().into_string()).map_err(|path| SlurmError::NotText(path.into()))
}
