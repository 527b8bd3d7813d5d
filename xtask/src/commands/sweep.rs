//! `seepwrap sweep`.

use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use dataset::{Shard, Sweep, SweepError, SweepEvent};
use pipeline::sweep::slurm::{Jobs, SlurmError, SlurmOptions};
use pipeline::sweep::{DEFAULT_STUDY, SweepOptions};
use report::page::number::count;

use crate::error::{Error, Result};
use crate::output::{FileText, Output, Overwrite, REPLACE_ADVICE};

const EXAMPLE: &str = "\
Examples:
  seepwrap sweep
  seepwrap sweep --heights 12,41,120 --dams 50
  seepwrap sweep --study site.toml --samples 200 --set wraparound.length=60
  seepwrap sweep --study site.toml --slurm 32 -- --partition=long --time=2:00:00";

/// Solve every scenario of a study, and write them as a Parquet dataset
///
/// Each dam or sample is saved as it is solved, so the same command goes on from where an interrupted one stopped.
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A study file, or a built-in study: paper or continuous
    #[arg(long, value_name = "FILE|NAME", default_value = DEFAULT_STUDY)]
    study: PathBuf,

    /// The same as --study
    #[arg(value_name = "STUDY", conflicts_with = "study")]
    file: Option<PathBuf>,

    /// Dam heights in metres, in place of the study's
    #[arg(
        long,
        value_name = "H,H,..",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    heights: Option<Vec<f64>>,

    /// Dams per height, in place of the study's
    #[arg(long, value_name = "N")]
    dams: Option<usize>,

    /// The number of samples, for a study with a base
    #[arg(long, value_name = "N")]
    samples: Option<usize>,

    /// Use this value in place of the base's, as in zone.core.soil.ks=1e-8; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,

    /// The seed of the draw, in place of the study's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    resolution: super::Resolution,

    /// The dataset's file [default: in data/, named after the study and the options above]
    #[arg(long, value_name = "F.parquet")]
    out: Option<PathBuf>,

    #[command(flatten)]
    overwrite: Overwrite,

    /// Solve only share I of N, counting from 0; a plain sweep then writes the table
    #[arg(
        long,
        value_name = "I/N",
        conflicts_with = "slurm",
        help_heading = "Clusters"
    )]
    shard: Option<Shard>,

    #[command(flatten, next_help_heading = "Clusters")]
    cluster: Cluster,
}

#[derive(clap::Args)]
#[group(skip)]
struct Cluster {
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

pub fn run(args: Args, output: Output) -> Result {
    let options = SweepOptions {
        study: args.file.unwrap_or(args.study),
        document: output.caller().document(),
        heights: args.heights,
        dams: args.dams,
        samples: args.samples,
        set: args.set,
        seed: args.seed,
        refine: args.resolution.refine,
        out: args.out,
        force: args.overwrite.force,
    };
    let sweep = options.sweep()?;
    let is_finished = sweep.finished()?.is_some();
    if !is_finished {
        // An unfinished sweep replaces only its own dataset, which is then still Parquet at one end.
        let inputs = sweep.study().other_files();
        let guard = args.overwrite.guard(inputs.iter().chain([&options.study]));
        guard.file(sweep.out(), tables::has_parquet_ends)?;
    }
    // A finished dataset needs no jobs.
    if let Some(tasks) = args.cluster.slurm.and_then(NonZero::new)
        && (!is_finished || args.cluster.print_script)
    {
        return args.cluster.run(&sweep, &options, tasks, output);
    }

    let tell = |event| announce(event, sweep.out(), output);
    let outcome = match args.shard {
        Some(shard) => sweep.run_shard(shard, &output.bar(), tell),
        None => sweep.run(&output.bar(), tell),
    }?;
    output.print_as(&outcome, report::sweep::facts(&outcome))?;
    outcome.check().map_err(Error::unmet)
}

/// Tells the user what the sweep that writes `out` is doing.
pub fn announce(event: SweepEvent, out: &Path, output: Output) {
    match event {
        SweepEvent::Waiting => output.note(format_args!(
            "Waiting for another sweep on {} to end.",
            out.display()
        )),
        SweepEvent::Started { left: 0, .. } => {}
        SweepEvent::Started { saved, left } => output.note(format_args!(
            "Solving {} scenarios, with {} already saved. If this is stopped, the same command goes on from there.",
            count(left),
            count(saved)
        )),
    }
}

impl Cluster {
    fn run(
        self,
        sweep: &Sweep,
        options: &SweepOptions,
        tasks: NonZero<u32>,
        output: Output,
    ) -> Result {
        let slurm = SlurmOptions {
            program: output.caller().program().map_err(SlurmError::from)?,
            tasks,
            threads: self.threads,
            sbatch: self.sbatch,
        };
        let jobs = Jobs::prepare(sweep, options, &slurm)?;
        if let Some(most) = jobs.limit() {
            output.note(format_args!(
                "The cluster's arrays hold at most {most} tasks, so these share the work."
            ));
        }
        if self.print_script {
            return output.print(&FileText {
                text: &jobs.script(),
            });
        }
        let submitted = jobs.submit(io::stderr())?;
        output.print_as(&submitted, report::sweep::job_facts(&submitted))
    }
}

impl From<SweepError> for Error {
    fn from(error: SweepError) -> Self {
        match error {
            SweepError::OtherDataset { .. } | SweepError::OtherFile(_) => {
                Self::bad_input(error).advise(REPLACE_ADVICE)
            }
            _ => Self::new(error.is_bad_input(), error),
        }
    }
}

impl From<SlurmError> for Error {
    fn from(error: SlurmError) -> Self {
        let message = match &error {
            SlurmError::OwnArray(option) => {
                format!("{option} cannot be passed to sbatch, because --slurm sets the array")
            }
            SlurmError::Refused => {
                format!("{error} (see above); --print-script shows what was tried")
            }
            SlurmError::NoFinish(_) => {
                format!("{error}; when it ends, run the same sweep without --slurm")
            }
            SlurmError::NoArrayId => format!(
                "{error}; if squeue lists it, run the same sweep without --slurm when it ends"
            ),
            SlurmError::NoArrays => {
                format!("{error}; submit a plain sweep, or one job for each --shard")
            }
            _ => error.to_string(),
        };
        Self::new(error.is_bad_input(), message)
    }
}
