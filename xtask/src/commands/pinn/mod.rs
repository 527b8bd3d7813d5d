//! `seepwrap pinn`.

mod figures;
mod files;
mod finite_elements;
mod paper_tables;
mod report;
mod run;
mod sensitivity;

use std::path::{Path, PathBuf};

use ::report::folder::{Folder, Writer};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pinn2d::{PaperRecipe, RectangularDam, Strategy};
use rayon::prelude::*;
use serde::Serialize;

use self::paper_tables::PaperTables;
use self::run::{Job, Run};
use self::sensitivity::Sensitivity;
use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, progress_bar, warn};

const EXAMPLE: &str = "\
Examples:
  seepwrap pinn                                  the paper's Tables 3 and 4, with our figures
  seepwrap pinn --dam 20,30,5 --out pinn         one dam, with CSV files, weights and a report
  seepwrap pinn --case 2 --recipe paper --steps 2000";

/// Find the free surface in a rectangular dam with a physics-informed network
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// One of the paper's cases: H,L,h = 2,2,1 or 1,1,0 or 1,0.5,0.5 [default: all three]
    #[arg(long, value_name = "1|2|3", value_parser = clap::value_parser!(u8).range(1..=3))]
    case: Option<u8>,

    /// Any dam: its reservoir level, width and tailwater level, in one unit
    #[arg(long, value_name = "H,L,h", value_parser = parse_dam)]
    #[arg(conflicts_with = "case", allow_hyphen_values = true)]
    dam: Option<RectangularDam>,

    /// Learn the surface with a second network, or find it among sampled points
    /// [default: implicit for one dam, both for all three cases]
    #[arg(long, ignore_case = true, value_parser = strategies())]
    strategy: Option<Strategy>,

    /// How to train
    #[arg(long, ignore_case = true, default_value = "default")]
    recipe: Recipe,

    /// Seed of the first weights and of the sampled points
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Folder for the CSV files, the weights and report.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    overwrite: Overwrite,

    /// Steps of Adam, with the rate's schedule scaled to match [default: the paper's 40,000 or 50,000]
    #[arg(long, value_name = "N", help_heading = "With --recipe paper")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    steps: Option<u32>,

    /// Explicit strategy: candidates per interior point [default: 50]
    #[arg(long, value_name = "N", help_heading = "With --recipe paper")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    density: Option<u16>,

    /// Explicit strategy: a candidate is on the surface if |head - y|/H is at most this [default: 1e-5]
    #[arg(long, value_name = "E", help_heading = "With --recipe paper")]
    #[arg(value_parser = parse_threshold, allow_hyphen_values = true)]
    epsilon: Option<f64>,

    /// Explicit strategy: print the paper's Table 1, twelve runs of density against threshold
    #[arg(long, help_heading = "With --recipe paper")]
    #[arg(conflicts_with_all = ["density", "epsilon", "out"])]
    sensitivity: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Recipe {
    /// A small network and Levenberg-Marquardt: about a second
    Default,
    /// The paper's networks and Adam: minutes, and far less accurate
    Paper,
}

#[derive(Debug, thiserror::Error)]
enum OptionError {
    #[error("give three numbers with decimal points, separated by commas, as in 20,32.5,5")]
    NotThreeNumbers,
    #[error(transparent)]
    Dam(#[from] pinn2d::DamError),
    #[error("give a number above 0 and below 1, such as 1e-5")]
    Threshold,
    #[error("--{0} belongs to the paper's recipe; add --recipe paper")]
    NeedsPaperRecipe(&'static str),
    #[error("--{0} belongs to the explicit strategy; use --strategy explicit")]
    NeedsExplicit(&'static str),
}

pub fn run(args: Args, output: Output) -> Result {
    args.check().map_err(Error::bad_input)?;
    let dam = args.dam.or(args
        .case
        .map(|case| RectangularDam::CASES[usize::from(case) - 1]));
    if args.sensitivity {
        let job = args.job(dam.unwrap_or(RectangularDam::CASES[0]), Strategy::Explicit);
        return output.print(&Sensitivity::new(&train(Sensitivity::jobs(&job))));
    }
    // Each job, and where in the folder its files go.
    let (jobs, places): (Vec<_>, Vec<_>) = if let Some(dam) = dam {
        let usual = if args.sampling_option().is_some() {
            Strategy::Explicit
        } else {
            Strategy::Implicit
        };
        let job = args.job(dam, args.strategy.unwrap_or(usual));
        (vec![job], vec![String::new()])
    } else {
        let strategies = args
            .strategy
            .map_or(Strategy::ALL.to_vec(), |strategy| vec![strategy]);
        let cases = (1..).zip(RectangularDam::CASES);
        cases
            .flat_map(|case| strategies.iter().map(move |&strategy| (case, strategy)))
            .map(|((case, dam), strategy)| {
                (args.job(dam, strategy), format!("case-{case}-{strategy}"))
            })
            .unzip()
    };
    let folder = args.claim(&places)?;
    let runs = train(jobs);
    match dam {
        Some(_) => output.print(&runs[0])?,
        None => output.print(&PaperTables { runs: &runs })?,
    }
    if let Some(folder) = folder {
        for (run, place) in runs.iter().zip(places) {
            files::write(run, &folder.draft().join(place))?;
        }
        folder.publish()?;
    }
    for failure in runs.iter().filter_map(Run::failure) {
        // The paper's recipe is asked for to see what it gives, and that is never converged.
        match args.recipe {
            Recipe::Default => return Err(Error::failed(failure)),
            Recipe::Paper => warn(failure),
        }
    }
    Ok(())
}

impl Args {
    fn claim(&self, places: &[String]) -> Result<Option<Folder>> {
        let names =
            (places.iter()).flat_map(|place| files::NAMES.map(|name| Path::new(place).join(name)));
        let guard = self.overwrite.guard(None::<&Path>);
        let folder = self.out.as_deref();
        Ok((folder.map(|out| guard.folder(out, Writer::Pinn, names))).transpose()?)
    }

    fn sampling_option(&self) -> Option<&'static str> {
        let given = [
            ("density", self.density.is_some()),
            ("epsilon", self.epsilon.is_some()),
            ("sensitivity", self.sensitivity),
        ];
        given
            .into_iter()
            .find_map(|(name, is_given)| is_given.then_some(name))
    }

    fn check(&self) -> std::result::Result<(), OptionError> {
        let paper_option = self.sampling_option().or(self.steps.map(|_| "steps"));
        if let (Some(name), Recipe::Default) = (paper_option, self.recipe) {
            return Err(OptionError::NeedsPaperRecipe(name));
        }
        match (self.sampling_option(), self.strategy) {
            (Some(name), Some(Strategy::Implicit)) => Err(OptionError::NeedsExplicit(name)),
            _ => Ok(()),
        }
    }

    fn job(&self, dam: RectangularDam, strategy: Strategy) -> Job {
        let paper = (self.recipe == Recipe::Paper).then(|| {
            let mut recipe = PaperRecipe::for_dam(&dam);
            recipe.density = self.density.map_or(recipe.density, usize::from);
            recipe.epsilon = self.epsilon.unwrap_or(recipe.epsilon);
            let steps = self.steps.map_or(recipe.steps, |steps| steps as usize);
            recipe.with_steps(steps)
        });
        Job {
            dam,
            strategy,
            seed: self.seed,
            paper,
        }
    }
}

fn train(jobs: Vec<Job>) -> Vec<Run> {
    let bar = progress_bar("Training", jobs.iter().map(Job::ticks).sum());
    // A thread that waited inside one run would start on another, and spoil the first one's timing.
    if jobs.iter().any(|job| job.paper.is_some()) {
        jobs.into_iter().map(|job| job.train(&bar)).collect()
    } else {
        jobs.into_par_iter().map(|job| job.train(&bar)).collect()
    }
}

fn strategies() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(["implicit", "explicit"]).map(|name| {
        if name.eq_ignore_ascii_case("implicit") {
            Strategy::Implicit
        } else {
            Strategy::Explicit
        }
    })
}

fn parse_dam(text: &str) -> std::result::Result<RectangularDam, OptionError> {
    let numbers: Vec<_> = text
        .split(',')
        .map(|number| number.trim().parse())
        .collect();
    let [Ok(reservoir), Ok(width), Ok(tailwater)] = numbers[..] else {
        return Err(OptionError::NotThreeNumbers);
    };
    Ok(RectangularDam::new(reservoir, width, tailwater)?)
}

fn parse_threshold(text: &str) -> std::result::Result<f64, OptionError> {
    text.parse()
        .ok()
        .filter(|&value| value > 0.0 && value < 1.0)
        .ok_or(OptionError::Threshold)
}
