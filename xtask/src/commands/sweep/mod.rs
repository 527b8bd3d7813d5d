//! `seepwrap sweep`.

mod slurm;

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use dataset::{Event, Outcome, Shard, Sweep, SweepError};
use report::page::Facts;
use report::page::number::count;
use scenarios::study::Study;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, note, progress_bar};

const DEFAULT_STUDY: &str = "paper";

/// Where a sweep with no options writes.
pub const DEFAULT_DATASET: &str = "data/paper.parquet";

const EXAMPLE: &str = "\
Examples:
  seepwrap sweep
  seepwrap sweep --heights 12,41,120 --dams 50
  seepwrap sweep --study site.toml --slurm 32 -- --partition=long --time=2:00:00";

/// Solve every scenario of a study, and write them as a Parquet dataset
///
/// Each dam is saved as it is solved, so the same command goes on from where an interrupted one stopped.
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A study file, or a built-in study: paper or continuous
    #[arg(long, value_name = "FILE|NAME", default_value = DEFAULT_STUDY)]
    study: String,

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

    /// The seed that draws the dams, in place of the study's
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
    cluster: slurm::Args,
}

pub fn run(args: Args, output: Output) -> Result {
    let mut study = Study::load(&args.study).map_err(Error::bad_input)?;
    if let Some(heights) = &args.heights {
        study = study.with_heights(heights).map_err(Error::bad_input)?;
    }
    if let Some(dams) = args.dams {
        study = study.with_dams(dams).map_err(Error::bad_input)?;
    }
    if let Some(seed) = args.seed {
        study = study.with_seed(seed);
    }
    let out = args.out.clone().unwrap_or_else(|| args.own_file(&study));
    let sweep = Sweep::new(study, args.resolution.refine, out)?.force(args.overwrite.force);
    let is_finished = sweep.finished()?.is_some();
    if !is_finished {
        let guard = args.overwrite.guard([&args.study]);
        guard.file(sweep.out(), is_damaged_dataset)?;
    }

    if args.cluster.has_work(is_finished) {
        return args
            .cluster
            .run(&sweep, args.choices(), args.overwrite.force, output);
    }
    let summary = solve(&sweep, args.shard)?;
    output.print(&summary)?;
    summary.check()
}

/// Makes [`DEFAULT_DATASET`] for a command that needs it, and leaves standard output to that command.
pub fn run_default() -> Result {
    let study = Study::load(DEFAULT_STUDY).map_err(Error::bad_input)?;
    let sweep = Sweep::new(study, 1.0, DEFAULT_DATASET)?;
    let summary = solve(&sweep, None)?;
    note(&summary);
    summary.check()
}

/// An unfinished sweep replaces only its own dataset, which is then still Parquet at one end.
fn is_damaged_dataset(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| tables::has_parquet_magic(&bytes))
}

impl Args {
    /// The options given that change the dataset, with their values.
    fn choices(&self) -> Vec<(&'static str, String)> {
        let list = |values: &[f64]| {
            values
                .iter()
                .map(f64::to_string)
                .collect::<Vec<_>>()
                .join(",")
        };
        let choices = [
            ("heights", self.heights.as_deref().map(list)),
            ("dams", self.dams.map(|dams| dams.to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            (
                "refine",
                (self.resolution.refine != 1.0).then(|| self.resolution.refine.to_string()),
            ),
        ];
        choices
            .into_iter()
            .filter_map(|(option, value)| Some((option, value?)))
            .collect()
    }

    /// Such as `data/paper-heights-40-90.parquet`, so that a variant never takes the whole study's place.
    fn own_file(&self, study: &Study) -> PathBuf {
        const LONGEST: usize = 80;
        let choices = self
            .choices()
            .into_iter()
            .map(|(option, value)| format!("-{option}-{}", value.replace(',', "-")));
        let mut choices: String = choices.collect();
        if choices.len() > LONGEST {
            choices = format!(
                "-{:.12}-refine-{}",
                study.fingerprint(),
                self.resolution.refine
            );
        }
        Path::new(DEFAULT_DATASET)
            .with_file_name(format!("{}{choices}.parquet", file_stem(study.name())))
    }
}

/// A study's name, which is free text, as the start of a file's name that any system allows.
fn file_stem(name: &str) -> String {
    /// Of a name's 255 bytes, the rest are for options, endings and drafts.
    const LONGEST: usize = 120;
    let name = name.trim().trim_start_matches('.');
    let name = &name[..name.floor_char_boundary(LONGEST)];
    let stem = name.replace(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c), "-");
    // Windows keeps some names for devices, whatever follows a dot.
    let start = stem.split('.').next().unwrap_or_default().trim_end();
    let start = start.to_ascii_uppercase();
    let port = (start.strip_prefix("COM")).or(start.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*start)
        || port.is_some_and(|port| port.parse().is_ok_and(char::is_numeric));
    match is_device || stem.is_empty() {
        true => format!("study-{stem}"),
        false => stem,
    }
}

fn solve(sweep: &Sweep, shard: Option<Shard>) -> Result<Summary<'_>> {
    let bar = progress_bar("Scenarios", 0);
    let tell = |event| match event {
        Event::Waiting => note(format_args!(
            "Waiting for another sweep on {} to end.",
            sweep.out().display()
        )),
        Event::Started { left: 0, .. } => {}
        Event::Started { saved, left } => {
            note(format_args!(
                "Solving {} scenarios, with {} already saved. If this is stopped, the same command goes on from there.",
                count(left),
                count(saved)
            ));
            bar.set_length(left as u64);
            bar.reset();
            bar.tick();
        }
        Event::Saved { scenarios } => bar.inc(scenarios as u64),
    };
    let outcome = match shard {
        Some(shard) => sweep.run_shard(shard, tell),
        None => sweep.run(tell),
    }?;
    Ok(Summary {
        outcome,
        out: sweep.out().to_string_lossy(),
        work: sweep.work_folder().to_string_lossy(),
        shard,
    })
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    outcome: Outcome,
    out: Cow<'a, str>,
    work: Cow<'a, str>,
    #[serde(skip)]
    shard: Option<Shard>,
}

impl Summary<'_> {
    fn check(&self) -> Result {
        match self.outcome.clone() {
            Outcome {
                first_failure: Some(first),
                failed,
                scenarios,
                ..
            } => Err(Error::failed(FailedScenarios {
                failed,
                scenarios,
                first,
            })),
            _ => Ok(()),
        }
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut facts = Facts::new();
        facts
            .add("Scenarios", count(self.outcome.scenarios))
            .add("Solved by this run", count(self.outcome.solved))
            .add("Failed", count(self.outcome.failed))
            .add("Rows", count(self.outcome.rows));
        match self.shard {
            Some(shard) => facts.add("Shard", format!("{shard}, saved in {}", self.work)),
            None => facts.add("Dataset", self.out.clone()),
        };
        facts.fmt(f)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{failed} of {scenarios} scenarios failed, and their rows say why. The first is {first}")]
struct FailedScenarios {
    failed: usize,
    scenarios: usize,
    first: String,
}

impl From<SweepError> for Error {
    fn from(error: SweepError) -> Self {
        match error {
            SweepError::Write(_) => Self::failed(error),
            _ => Self::bad_input(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_study_name_gives_a_file_name_that_windows_allows() {
        for (name, stem) in [
            ("São Simão 2.1", "São Simão 2.1"),
            ("a/b\\c: \"d\"<e>|f?*\n", "a-b-c- -d--e--f--"),
            ("nul", "study-nul"),
            ("Com3 .old", "study-Com3 .old"),
            ("company", "company"),
            ("..", "study-"),
            (&"é".repeat(200), &"é".repeat(60)),
        ] {
            assert_eq!(file_stem(name), stem);
        }
    }

    #[test]
    fn failed_scenarios_are_failed_work_and_not_bad_input() {
        let outcome = Outcome {
            scenarios: 7,
            failed: 1,
            first_failure: Some("scenario 3: no way".into()),
            rows: 84,
            solved: 0,
        };
        let summary = Summary {
            outcome,
            out: "".into(),
            work: "".into(),
            shard: None,
        };
        let error = summary.check().unwrap_err();
        assert_eq!(error.exit_code(), 1.into());
        assert!(error.to_string().contains("1 of 7") && error.to_string().ends_with("no way"));
    }
}
