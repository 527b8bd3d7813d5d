//! `seepwrap pinn`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ::progress::Progress;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pinn2d::{RectangularDam, Strategy};
use pipeline::pinn::{FiniteElements, PaperSettings, PinnOptions, PinnRunError, Sensitivity};

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap pinn                                  the paper's Tables 3 and 4, with our figures
  seepwrap pinn --dam 20,30,5 --out pinn         one dam, with CSV files, weights and a report
  seepwrap pinn --case 2 --recipe paper         the paper's own networks and training: minutes";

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
    recipe: RecipeName,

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

    /// Explicit strategy: candidates, in multiples of 16,384 to the whole rectangle [default: 50]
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

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum RecipeName {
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
    let case = |case| RectangularDam::CASES[usize::from(case) - 1];
    let dam = args.dam.or(args.case.map(case));
    let steps = args.steps.map(|steps| steps as usize);
    if args.sensitivity {
        let table = Sensitivity::of(dam.unwrap_or(case(1)), args.seed, steps, &output.bar())?;
        output.print_as(&table, report::pinn::sensitivity_table(&table))?;
        return args.fail_on(report::pinn::sensitivity_caution(&table));
    }
    let options = PinnOptions {
        dam,
        strategy: args.strategy,
        seed: args.seed,
        paper: (args.recipe == RecipeName::Paper).then_some(PaperSettings {
            steps,
            density: args.density.map(usize::from),
            epsilon: args.epsilon,
        }),
    };
    let claim = |out| report::pinn::claim(&args.overwrite.guard(None::<&Path>), out, &options);
    let folder = args.out.as_deref().map(claim).transpose()?;
    let runs = options.train(&output.bar())?;
    match &runs[..] {
        [run] => output.print_as(run, report::pinn::text(run))?,
        all => output.print_as(
            &BTreeMap::from([("runs", all)]),
            report::pinn::paper_tables(all),
        )?,
    }
    if let Some(folder) = folder {
        let compared = (runs.iter()).map(|run| (run, FiniteElements::beside(run, &Progress::NONE)));
        report::pinn::save(&Vec::from_iter(compared), folder)?;
    }
    args.fail_on(runs.iter().filter_map(report::pinn::caution))
}

impl From<PinnRunError> for Error {
    fn from(error: PinnRunError) -> Self {
        Self::new(error.is_bad_input(), error)
    }
}

impl Args {
    /// Runs that have not converged are still shown, and then end the command with this error.
    fn fail_on(&self, cautions: impl IntoIterator<Item = String>) -> Result {
        let cautions = Vec::from_iter(cautions);
        if cautions.is_empty() {
            return Ok(());
        }
        let advice = match self.recipe {
            RecipeName::Default => {
                "try the other --strategy or another --seed, or use `seepwrap solve`"
            }
            RecipeName::Paper => "try more --steps or another --seed, or use the default recipe",
        };
        Err(Error::Unmet(cautions.join("\n").into()).advise(advice))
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
        if let (Some(name), RecipeName::Default) = (paper_option, self.recipe) {
            return Err(OptionError::NeedsPaperRecipe(name));
        }
        match (self.sampling_option(), self.strategy) {
            (Some(name), Some(Strategy::Implicit)) => Err(OptionError::NeedsExplicit(name)),
            _ => Ok(()),
        }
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
