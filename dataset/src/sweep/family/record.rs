//! Solving one dam at all its wall lengths.

use analysis::{AnalysisError, Options, Solution, Solver};
use scenarios::study::Case;
use serde::{Deserialize, Serialize};

use crate::sweep::plan::Record;

/// All that the table needs from the solver for one dam: each scenario's result, or why it has none.
pub(super) struct DamRecord(pub Vec<Result<WallRecord, String>>);

#[derive(Serialize, Deserialize)]
pub(super) struct WallRecord {
    pub discharge: f64,
    pub baseline_discharge: f64,
    pub mass_balance: f64,
    pub contact: ContactGradients,
    pub readings: Vec<ProbeRecord>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ContactGradients {
    pub wall: Option<f64>,
    pub tip: Option<f64>,
    pub exit: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ProbeRecord {
    pub head: Option<f64>,
    pub gradient: Option<f64>,
    pub baseline_gradient: Option<f64>,
    pub reduction: Result<f64, String>,
}

/// Each length starts from the one before, and from no other dam, so the order of dams cannot matter.
///
/// The only errors are cancelling and a mesh past the size limit, which are not this dam's fault.
pub(super) fn solve(case: &Case, options: &Options) -> Result<Record, AnalysisError> {
    let reason = |error| match error {
        AnalysisError::TooLarge { .. } | AnalysisError::Cancelled(_) => Err(error),
        error => Ok(error.to_string()),
    };
    let model = case.dam.model().map_err(AnalysisError::from);
    let mut solver = match model.and_then(|model| Solver::new(&model, options)) {
        Ok(solver) => solver,
        Err(error) => {
            let reason = format!("without a wraparound: {}", reason(error)?);
            return Ok(vec![Err(reason); case.scenarios.len()]);
        }
    };
    let baseline_discharge = solver.baseline().flow.discharge();
    let results = (case.scenarios.iter()).map(|scenario| match solver.solve(scenario.length) {
        Ok(solution) => Ok(Ok(serde_json::json!(WallRecord::new(
            &solution,
            baseline_discharge
        )))),
        Err(error) => reason(error).map(Err),
    });
    results.collect()
}

pub(super) fn read(record: Record) -> serde_json::Result<DamRecord> {
    let results = record.into_iter().map(|result| match result {
        Ok(wall) => serde_json::from_value(wall).map(Ok),
        Err(reason) => Ok(Err(reason)),
    });
    results.collect::<Result<_, _>>().map(DamRecord)
}

impl WallRecord {
    fn new(solved: &Solution, baseline_discharge: f64) -> Self {
        let contact = solved.contact().map(|own| own.measures).unwrap_or_default();
        let readings = solved.probes.iter().map(|probe| ProbeRecord {
            head: probe.head,
            gradient: probe.gradient.ok(),
            baseline_gradient: probe.baseline_gradient,
            reduction: probe.reduction().map_err(|reason| reason.to_string()),
        });
        Self {
            discharge: solved.flow.discharge(),
            baseline_discharge,
            mass_balance: solved.flow.mass_balance(),
            contact: ContactGradients {
                wall: contact.contact_gradient,
                tip: contact.tip_gradient,
                exit: contact.exit_gradient,
            },
            readings: readings.collect(),
        }
    }
}
