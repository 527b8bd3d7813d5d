//! The paper's Tables 1, 3 and 4, with our figures beside theirs.

use pinn2d::Strategy;
use pipeline::pinn::{PinnRun, Sensitivity};

use crate::page::Listing;
use crate::page::number::{count, fixed, optional, scientific};

/// RMSE, relative L2 and seconds for each case, as the paper prints them.
fn published(strategy: Strategy) -> [[f64; 3]; 3] {
    match strategy {
        Strategy::Explicit => [
            [0.224, 0.011, 2570.49],
            [0.031, 0.039, 1654.13],
            [0.017, 0.019, 1360.30],
        ],
        Strategy::Implicit => [
            [0.107, 0.005, 3161.85],
            [0.024, 0.030, 2594.14],
            [0.012, 0.013, 3271.08],
        ],
    }
}

/// The paper's Tables 3 and 4, for those of the runs that are on its cases.
pub fn paper_tables(runs: &[PinnRun]) -> String {
    let mut errors = Listing::new([
        "Case",
        "Strategy",
        "RMSE",
        "Paper's",
        "Relative L2",
        "Paper's",
        "From Dupuit",
        "Discharge error",
        "Converged",
    ]);
    let mut times = Listing::new([
        "Case",
        "Strategy",
        "Seconds",
        "Paper's",
        "Iterations",
        "Stopped",
    ]);
    for (case, run) in runs.iter().filter_map(|run| Some((run.dam.case()?, run))) {
        let [rmse, relative_l2, seconds] = published(run.strategy)[case];
        let names = [(case + 1).to_string(), run.strategy.to_string()];
        errors.row(names.iter().cloned().chain([
            scientific(run.score.rmse, 1),
            fixed(rmse, 3),
            scientific(run.score.relative_l2, 1),
            fixed(relative_l2, 3),
            scientific(run.from_dupuit.relative_l2, 1),
            scientific(run.discharge_error(), 1),
            yes_or_no(run.converged),
        ]));
        times.row(names.into_iter().chain([
            fixed(run.seconds, 2),
            fixed(seconds, 2),
            count(run.iterations),
            run.stop.clone(),
        ]));
    }
    format!(
        "Table 3. Error of the free surface\n\n{errors}\n\
             Ours are against the exact surface. The paper scores case 1 against Dupuit's parabola.\n\n\
             Table 4. Training time\n\n{times}\n\
             Ours are on this computer's CPU, the paper's on an RTX 4060 GPU."
    )
}

/// The paper's Table 1.
pub fn sensitivity_table(sensitivity: &Sensitivity) -> String {
    let mut table = Listing::new([
        "Density",
        "Threshold",
        "Against exact",
        "Against Dupuit",
        "Paper's, against Dupuit",
        "Converged",
        "Seconds",
    ]);
    for entry in &sensitivity.runs {
        table.row([
            entry.density.to_string(),
            scientific(entry.epsilon, 0),
            scientific(entry.relative_l2, 2),
            scientific(entry.from_dupuit, 2),
            optional(entry.published, |error| scientific(error, 2)),
            yes_or_no(entry.converged),
            fixed(entry.seconds, 1),
        ]);
    }
    format!("Table 1. Relative L2 error of the explicit strategy's surface\n\n{table}")
}

/// What must be said of a Table 1 in which some runs have not converged.
pub fn sensitivity_caution(sensitivity: &Sensitivity) -> Option<String> {
    let runs = &sensitivity.runs;
    let failed = runs.iter().filter(|run| !run.converged).count();
    (failed > 0).then(|| {
        format!(
            "training has not converged in {failed} of the {} runs",
            runs.len()
        )
    })
}

fn yes_or_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}
