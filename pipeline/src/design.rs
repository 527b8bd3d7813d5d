//! A design, started from the surrogate's estimate where it has one.
//!
//! ```
//! use analysis::Options;
//! use scenarios::{ModelFile, dam::Dam, input::Document};
//!
//! let document = Document::parse("dam.toml", Dam::STARTER)?;
//! let file = ModelFile::from_document(&document, &["criteria.gradient_reduction = 0.5".parse()?])?;
//! let outcome = pipeline::design::design(&file, &Options::refined(0.5))?;
//!
//! let (length, estimate) = (outcome.design.length, outcome.estimate?.value);
//! assert!((length - estimate).abs() < 0.1 * length);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use analysis::Options;
use analysis::checks::Safety;
use analysis::contact::{Measures, OtherConcrete};
use analysis::design::{Check, Design, DesignError};
use analysis::risk::{Reliability, RiskError, Sampling};
use scenarios::{Criterion, ModelFile};
use serde::{Serialize, Serializer};

use crate::estimate::{Estimate, Surrogate};

/// A design, and what the surrogate made of it.
#[derive(Debug)]
pub struct DesignOutcome {
    /// The answer, with its evidence.
    pub design: Design,
    /// The length for gradient reduction alone.
    pub estimate: Estimate,
    /// If it was found for a stated probability of a miss.
    pub reliability: Option<Reliability>,
}

/// The shortest wraparound that meets a file's criteria in all its load cases.
pub fn design(file: &ModelFile, options: &Options) -> Result<DesignOutcome, DesignError> {
    let estimate = Surrogate::built_in().propose(&file.load_cases);
    let proposed = estimate.as_ref().ok().map(|prediction| prediction.value);
    let design = Design::find(&file.load_cases, options, proposed)?;
    Ok(DesignOutcome {
        design,
        estimate,
        reliability: None,
    })
}

/// The shortest that misses them with no more than the `allowed` probability, given `[uncertain]`.
pub fn design_within(
    file: &ModelFile,
    allowed: f64,
    sampling: &Sampling,
    options: &Options,
) -> Result<DesignOutcome, RiskError> {
    let (design, reliability) = Reliability::design(file, allowed, sampling, options)?;
    Ok(DesignOutcome {
        design,
        estimate: Surrogate::built_in().propose(&file.load_cases),
        reliability: Some(reliability),
    })
}

#[derive(Serialize)]
struct Figures<'a> {
    length: Option<f64>,
    #[serde(flatten)]
    reliability: &'a Option<Reliability>,
    governing: Criterion,
    governing_case: &'a str,
    surrogate_length: Option<f64>,
    solves: usize,
    best_length: f64,
    longer_that_fails: Option<f64>,
    margin: Option<f64>,
    checks: Vec<CheckFigures<'a>>,
    load_cases: Vec<CaseFigures<'a>>,
}

#[derive(Serialize)]
struct CheckFigures<'a> {
    case: &'a str,
    criterion: Criterion,
    limit: f64,
    value: Option<f64>,
    error: Option<f64>,
    margin: Option<f64>,
}

#[derive(Serialize)]
struct CaseFigures<'a> {
    name: &'a str,
    discharge: f64,
    baseline_discharge: f64,
    mass_balance: f64,
    gradient_reduction: Option<f64>,
    contact: Measures,
    #[serde(flatten)]
    safety: &'a Safety,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    other_concrete: &'a [OtherConcrete],
}

impl Serialize for DesignOutcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (design, governing) = (&self.design, self.design.governing());
        let checks = design.checks.iter().map(|check| CheckFigures {
            case: design.case_name(check),
            criterion: check.limit.criterion,
            limit: check.limit.value,
            value: check.value,
            error: check.value.map(|_| check.error),
            margin: check.margin(),
        });
        let cases = design.cases.iter().map(|evidence| {
            let trial = evidence.with();
            CaseFigures {
                name: &evidence.case.name,
                discharge: trial.discharge,
                baseline_discharge: evidence.without().discharge,
                mass_balance: trial.mass_balance,
                gradient_reduction: trial.value(Criterion::GradientReduction),
                contact: trial.contact,
                safety: &trial.safety,
                other_concrete: &trial.other_concrete,
            }
        });
        let figures = Figures {
            length: design.is_enough.then_some(design.length),
            reliability: &self.reliability,
            governing: governing.limit.criterion,
            governing_case: design.case_name(governing),
            surrogate_length: self.estimate.as_ref().ok().map(|own| own.value),
            solves: design.solves,
            best_length: design.length,
            longer_that_fails: design.longer_that_fails().map(|(length, _)| length),
            margin: design
                .checks
                .iter()
                .filter_map(Check::margin)
                .min_by(f64::total_cmp),
            checks: checks.collect(),
            load_cases: cases.collect(),
        };
        figures.serialize(serializer)
    }
}
