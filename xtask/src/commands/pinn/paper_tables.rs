//! The paper's Tables 3 and 4, with our figures beside theirs.

use std::fmt::{self, Display};

use pinn2d::Strategy;
use report::page::Table;
use report::page::number::{count, fixed};
use serde::Serialize;

use super::run::Run;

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

#[derive(Serialize)]
pub struct PaperTables<'a> {
    pub runs: &'a [Run],
}

impl Display for PaperTables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut errors = Table::new([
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
        let mut times = Table::new([
            "Case",
            "Strategy",
            "Seconds",
            "Paper's",
            "Iterations",
            "Stopped",
        ]);
        for (case, run) in self.runs.iter().filter_map(|run| Some((run.case()?, run))) {
            let [rmse, relative_l2, seconds] = published(run.strategy)[case];
            let names = [(case + 1).to_string(), run.strategy.to_string()];
            errors.row(names.iter().cloned().chain([
                format!("{:.1e}", run.score.rmse),
                fixed(rmse, 3),
                format!("{:.1e}", run.score.relative_l2),
                fixed(relative_l2, 3),
                format!("{:.1e}", run.from_dupuit.relative_l2),
                format!("{:.1e}", run.discharge_error()),
                if run.converged { "yes" } else { "no" }.into(),
            ]));
            times.row(names.into_iter().chain([
                fixed(run.seconds, 2),
                fixed(seconds, 2),
                count(run.iterations),
                run.stop.clone(),
            ]));
        }
        write!(
            f,
            "Table 3. Error of the free surface\n\n{errors}\n\
             Ours are against the exact surface. The paper scores case 1 against Dupuit's parabola.\n\n\
             Table 4. Training time\n\n{times}\n\
             Ours are on this computer's CPU, the paper's on an RTX 4060 GPU."
        )
    }
}
