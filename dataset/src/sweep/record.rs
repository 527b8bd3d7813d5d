//! Solving one dam at all its wall lengths.

use std::panic::{self, AssertUnwindSafe};

use analysis::{AnalysisError, Options, Solution, Solver};
use scenarios::study::Case;
use serde::{Deserialize, Serialize};

/// All that the table needs from the solver for one dam: each scenario's result, or why it has none.
#[derive(Serialize, Deserialize)]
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

impl DamRecord {
    /// Each length starts from the one before, and from no other dam, so the order of dams cannot matter.
    ///
    /// The only errors are cancelling and a mesh past the size limit, which are not this dam's fault.
    pub fn solve(case: &Case, options: &Options) -> Result<Self, AnalysisError> {
        let solve = || {
            let mut solver = Solver::new(&case.dam.model()?, options)?;
            let baseline_discharge = solver.baseline().flow.discharge();
            let results =
                case.scenarios
                    .iter()
                    .map(|scenario| match solver.solve(scenario.length) {
                        Ok(solution) => Ok(Ok(WallRecord::new(&solution, baseline_discharge))),
                        Err(
                            error @ (AnalysisError::TooLarge { .. } | AnalysisError::Cancelled(_)),
                        ) => Err(error),
                        Err(error) => Ok(Err(error.to_string())),
                    });
            results.collect::<Result<_, _>>().map(Self)
        };
        // One dam must not be able to stop every rerun of a long sweep at the same place.
        let reason = match panic::catch_unwind(AssertUnwindSafe(solve)) {
            Ok(
                result
                @ (Ok(_) | Err(AnalysisError::TooLarge { .. } | AnalysisError::Cancelled(_))),
            ) => return result,
            Ok(Err(error)) => format!("without a wraparound: {error}"),
            Err(_) => "the solver crashed".to_owned(),
        };
        Ok(Self(
            case.scenarios.iter().map(|_| Err(reason.clone())).collect(),
        ))
    }

    /// The id of each scenario that has no result, and the reason.
    pub fn failures(self, case: &Case) -> Vec<(u64, String)> {
        let results = std::iter::zip(&case.scenarios, self.0);
        results
            .filter_map(|(scenario, result)| Some((scenario.id, result.err()?)))
            .collect()
    }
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
