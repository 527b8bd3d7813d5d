//! Solving one dam at all its wall lengths.

use std::panic::{self, AssertUnwindSafe};

use scenarios::dam::{DamFlow, DamSolver};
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
    pub readings: Vec<Reading>,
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
    pub fn solve(case: &Case, refine: f64) -> Self {
        let solve = || {
            let mut solver = DamSolver::new(&case.dam, refine)
                .map_err(|error| format!("without a wraparound: {error}"))?;
            let baseline_discharge = solver.baseline().flow.discharge();
            let results =
                case.scenarios
                    .iter()
                    .map(|scenario| match solver.solve(scenario.length) {
                        Ok(flow) => Ok(Solved::new(&flow, baseline_discharge)),
                        Err(error) => Err(error.to_string()),
                    });
            Ok(results.collect())
        };
        // One dam must not be able to stop every rerun of a long sweep at the same place.
        let results = panic::catch_unwind(AssertUnwindSafe(solve))
            .unwrap_or_else(|_| Err("the solver crashed".to_owned()));
        Self(
            results.unwrap_or_else(|reason| {
                case.scenarios.iter().map(|_| Err(reason.clone())).collect()
            }),
        )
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
    fn new(solved: &DamFlow, baseline_discharge: f64) -> Self {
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
            readings: readings.collect(),
        }
    }
}
