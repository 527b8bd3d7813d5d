//! `seepwrap verify`.

use std::fmt::{self, Display};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use pinn2d::{ExactSolution, RectangularDam};
use rayon::prelude::*;
use report::page::Table;
use report::page::number::{percent, plain, significant};
use scenarios::verify::Tolerance::{Absolute, Relative};
use scenarios::verify::{CASES, Case, CaseError, Check, Checks, EXAMPLES, RectangularFlow};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, note, progress_bar};

const EXAMPLE: &str = "\
Example:
  seepwrap verify
  seepwrap verify bowles clement --refine 2 --out examples";

/// Run the published cases, and print expected, computed and error
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The cases to run [default: all]
    #[arg(value_name = "CASE", ignore_case = true, value_parser = PossibleValuesParser::new(cases().map(|case| case.name)))]
    names: Vec<String>,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Also save the cases' model files in this folder, as examples for `solve`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: Args, output: Output) -> Result {
    scenarios::check_refine(args.resolution.refine).map_err(Error::bad_input)?;
    if let Some(folder) = &args.out {
        save_examples(folder, args.overwrite)?;
    }
    let is_wanted = |case: &Case| {
        args.names.is_empty()
            || args
                .names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(case.name))
    };
    let cases: Vec<_> = cases().filter(is_wanted).collect();
    let progress = progress_bar("cases", cases.len());
    let solve = |case: &Case| {
        let checks = (case.run)(args.resolution.refine);
        progress.inc(1);
        match checks {
            Err(CaseError::Input(error)) => Err(error),
            checks => Ok(Outcome::new(case, checks)),
        }
    };
    let outcomes: std::result::Result<Vec<_>, _> =
        cases.par_iter().with_max_len(1).map(solve).collect();
    progress.finish_and_clear();

    let cases = outcomes.map_err(Error::bad_input)?;
    let missed: Vec<_> = cases
        .iter()
        .filter(|case| !case.passed)
        .map(|case| case.name)
        .collect();
    output.print(&Verification {
        passed: missed.is_empty(),
        cases,
    })?;
    if missed.is_empty() {
        Ok(())
    } else {
        Err(Error::failed(Missed(missed)))
    }
}

/// A file that is already there is kept unless forced: it may be an example that the user has built on.
fn save_examples(folder: &std::path::Path, overwrite: Overwrite) -> Result {
    for example in EXAMPLES {
        let path = folder.join(example.name);
        if path.exists() && !overwrite.force {
            note(format_args!("kept the existing {}", path.display()));
        } else {
            tables::write_file(&path, example.text)?;
        }
    }
    Ok(())
}

fn cases() -> impl Iterator<Item = Case> {
    let source = "Rectangular dam (H, L, h): Polubarinova-Kochina and Charny, exact";
    std::iter::once(Case {
        name: "rectangle",
        source,
        run: rectangles,
    })
    .chain(CASES)
}

/// The three standard dams, and the narrow one again as an anisotropic dam twice as wide.
fn rectangles(refine: f64) -> Checks {
    let dams = RectangularDam::CASES
        .map(|dam| (dam, 1.0))
        .into_iter()
        .chain([(RectangularDam::CASES[2], 4.0)]);
    let mut checks = Vec::new();
    for (dam, anisotropy) in dams {
        let (height, tailwater, stretch) =
            (dam.reservoir(), dam.tailwater(), f64::sqrt(anisotropy));
        let width = dam.width() * stretch;
        let (exact, flow) = (
            ExactSolution::new(&dam),
            RectangularFlow::solve(height, width, tailwater, anisotropy, refine)?,
        );
        let soil = if anisotropy == 1.0 {
            String::new()
        } else {
            format!(", kh/kv = {anisotropy}")
        };
        let label = format!("({height}, {width}, {tailwater}){soil}");
        checks.push(Relative(0.005).check(
            format!("{label}: q/k (m)"),
            exact.discharge() / stretch,
            flow.discharge(),
        ));
        checks.extend(Check::worst(dam.stations().into_iter().map(|x| {
            let quantity = format!("{label}: surface, worst at x = {} (m)", plain(x * stretch));
            Absolute(0.01 * height).check(quantity, exact.surface(x), flow.surface(x * stretch))
        })));
    }
    Ok(checks)
}

#[derive(Debug, thiserror::Error)]
#[error("not within tolerance: {}", .0.join(", "))]
struct Missed(Vec<&'static str>);

#[derive(Serialize)]
struct Verification {
    /// Whether every figure is met, or missed for a reason that is given.
    passed: bool,
    cases: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    name: &'static str,
    source: &'static str,
    passed: bool,
    /// Why the case has no figures.
    failure: Option<String>,
    checks: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    quantity: String,
    expected: f64,
    computed: f64,
    error: f64,
    tolerance: f64,
    /// Whether the error and tolerance are shares of the expected value.
    relative: bool,
    within_tolerance: bool,
    /// Why the figure is missed, if it is and the reason is known.
    explanation: Option<&'static str>,
}

impl Outcome {
    fn new(case: &Case, checks: Checks) -> Self {
        let failure = checks.as_ref().err().map(ToString::to_string);
        let checks = checks.unwrap_or_default();
        let passed = !checks.is_empty() && !checks.iter().any(Check::fails);
        let checks = checks.into_iter().map(Row::new).collect();
        Self {
            name: case.name,
            source: case.source,
            passed,
            failure,
            checks,
        }
    }
}

impl Row {
    fn new(check: Check) -> Self {
        Self {
            expected: check.expected,
            computed: check.computed,
            error: check.error(),
            tolerance: check.tolerance.limit(),
            relative: matches!(check.tolerance, Relative(_)),
            within_tolerance: check.passes(),
            explanation: check.excuse(),
            quantity: check.quantity,
        }
    }

    fn cells(&self) -> [String; 6] {
        let [error, tolerance] = match self.relative {
            true => [percent(self.error, 2), percent(self.tolerance, 1)],
            false => [significant(self.error, 2), plain(self.tolerance)],
        };
        let verdict = match (self.within_tolerance, self.explanation) {
            (true, _) => "ok",
            (false, Some(_)) => "missed *",
            (false, None) => "MISSED",
        };
        [
            self.quantity.clone(),
            plain(self.expected),
            significant(self.computed, 5),
            error,
            tolerance,
            verdict.to_owned(),
        ]
    }
}

impl Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for case in &self.cases {
            writeln!(f, "[{}] {}", case.name, case.source)?;
            let mut table =
                Table::new(["Quantity", "Expected", "Computed", "Error", "Allowed", ""]);
            for row in &case.checks {
                table.row(row.cells());
            }
            match &case.failure {
                Some(failure) => writeln!(f, "FAILED: {failure}")?,
                None => write!(f, "{table}")?,
            }
            if let Some(explanation) = case.checks.iter().find_map(|row| row.explanation) {
                writeln!(f, "* {explanation}")?;
            }
            writeln!(f)?;
        }
        let rows = || self.cases.iter().flat_map(|case| &case.checks);
        let within = rows().filter(|row| row.within_tolerance).count();
        write!(
            f,
            "{within} of {} figures are within tolerance",
            rows().count()
        )?;
        match rows().filter(|row| row.explanation.is_some()).count() {
            0 => writeln!(f, "."),
            explained => writeln!(f, "; {explained} missed for the reason marked *."),
        }
    }
}
