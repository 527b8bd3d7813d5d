//! Solving one dam at all its wall lengths.

use std::panic::{self, AssertUnwindSafe};

use scenarios::contact::Contact;
use scenarios::dam::{Dam, DamError, DamFlow, DamSolver};
use scenarios::study::Case;
use serde::{Deserialize, Serialize};

/// All that the table needs from the solver for one dam: each scenario's result, or why it has none.
#[derive(Serialize, Deserialize)]
pub(super) struct DamRecord(pub Vec<Result<Solved, String>>);

#[derive(Serialize, Deserialize)]
pub(super) struct Solved {
    pub discharge: f64,
    pub baseline_discharge: f64,
    pub mass_balance: f64,
    pub contact: ContactGradients,
    pub readings: Vec<Reading>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ContactGradients {
    pub wall: Option<f64>,
    pub tip: Option<f64>,
    pub exit: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reading {
    pub head: Option<f64>,
    pub gradient: Option<f64>,
    pub baseline_gradient: Option<f64>,
    pub reduction: Result<f64, String>,
}

impl DamRecord {
    /// Each length starts from the one before, and from no other dam, so the order of dams cannot matter.
    ///
    /// The only error is a mesh past the size limit, which is the request's fault and not this dam's.
    pub fn solve(case: &Case, refine: f64) -> Result<Self, DamError> {
        let solve = || {
            let mut solver = DamSolver::new(&case.dam, refine)?;
            let baseline_discharge = solver.baseline().flow.discharge();
            let results =
                case.scenarios
                    .iter()
                    .map(|scenario| match solver.solve(scenario.length) {
                        Ok(flow) => Ok(Solved::new(&case.dam, &flow, baseline_discharge)),
                        Err(error) => Err(error.to_string()),
                    });
            Ok(Self(results.collect()))
        };
        // One dam must not be able to stop every rerun of a long sweep at the same place.
        let reason = match panic::catch_unwind(AssertUnwindSafe(solve)) {
            Ok(result @ (Ok(_) | Err(DamError::TooLarge { .. }))) => return result,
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

impl Solved {
    fn new(dam: &Dam, solved: &DamFlow, baseline_discharge: f64) -> Self {
        let contact = Contact::read(dam, solved.length, &solved.flow).measures;
        let readings = solved.probes.iter().map(|probe| Reading {
            head: probe.head,
            gradient: probe.gradient,
            baseline_gradient: probe.baseline_gradient,
            reduction: probe.reduction.map_err(|reason| reason.to_string()),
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
