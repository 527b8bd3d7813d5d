//! The published cases, run and judged.
//!
//! ```
//! use pipeline::verify::{cases, verify};
//!
//! let thiem: Vec<_> = cases().filter(|case| case.name == "thiem").collect();
//! let verification = verify(&thiem, &analysis::Options::default())?;
//! assert!(verification.passed);
//! # Ok::<(), analysis::AnalysisError>(())
//! ```

use analysis::verify::Tolerance::{Absolute, Relative};
use analysis::verify::{CASES, Case, CaseError, Check, Checks, RectangularFlow};
use analysis::{AnalysisError, Options};
use pinn2d::{ExactSolution, RectangularDam};
use progress::Tally;
use rayon::prelude::*;
use scenarios::input::rounded;
use serde::Serialize;

/// Runs `cases` side by side. One that cannot be solved has failed, and is no error.
pub fn verify(cases: &[Case], options: &Options) -> Result<Verification, AnalysisError> {
    analysis::check_refine(options.refine)?;
    let tally = Tally::start(&options.progress, "Cases", cases.len())?;
    let run = |case: &Case| {
        let checks = match (case.run)(options.refine) {
            Err(CaseError::Analysis(error)) if error.is_bad_input() => return Err(error),
            checks => checks,
        };
        tally.add(1)?;
        Ok(CaseOutcome::new(case, checks))
    };
    let cases: Vec<CaseOutcome> = cases
        .par_iter()
        .with_max_len(1)
        .map(run)
        .collect::<Result<_, _>>()?;
    let passed = cases.iter().all(|case| case.passed);
    Ok(Verification { passed, cases })
}

/// Every case.
pub fn cases() -> impl Iterator<Item = Case> {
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
            let quantity = format!(
                "{label}: surface, worst at x = {} (m)",
                rounded(x * stretch)
            );
            Absolute(0.01 * height).check(quantity, exact.surface(x), flow.surface(x * stretch))
        })));
    }
    Ok(checks)
}

/// How some cases went.
#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    /// Whether every figure is met, or missed for a reason that is given.
    pub passed: bool,
    /// In the order in which they were given.
    pub cases: Vec<CaseOutcome>,
}

/// How one case went.
#[derive(Clone, Debug, Serialize)]
pub struct CaseOutcome {
    /// The case's name.
    pub name: &'static str,
    /// Where its figures come from.
    pub source: &'static str,
    /// Whether every figure is met, or missed for a reason that is given.
    pub passed: bool,
    /// Why the case has no figures.
    pub failure: Option<String>,
    /// Its figures.
    pub checks: Vec<Judged>,
}

/// One figure, beside what it should be.
#[derive(Clone, Debug, Serialize)]
pub struct Judged {
    /// What it is, with its unit.
    pub quantity: String,
    /// The published value.
    pub expected: f64,
    /// Ours.
    pub computed: f64,
    /// How far apart they are.
    pub error: f64,
    /// How far apart they may be.
    pub tolerance: f64,
    /// Whether the error and tolerance are shares of the expected value.
    pub relative: bool,
    /// Whether the error is within the tolerance.
    pub within_tolerance: bool,
    /// Why the figure is missed, if it is and the reason is known.
    pub explanation: Option<&'static str>,
}

impl CaseOutcome {
    fn new(case: &Case, checks: Checks) -> Self {
        let failure = checks.as_ref().err().map(ToString::to_string);
        let checks = checks.unwrap_or_default();
        let passed = !checks.is_empty() && !checks.iter().any(Check::fails);
        let checks = checks.into_iter().map(Judged::new).collect();
        Self {
            name: case.name,
            source: case.source,
            passed,
            failure,
            checks,
        }
    }
}

impl Judged {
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
}
