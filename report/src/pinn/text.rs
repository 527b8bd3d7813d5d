//! One run in words and tables.

use pinn2d::RectangularDam;
use pipeline::pinn::{PinnRecipe, PinnRun, Station};

use crate::page::number::{count, fixed, plain, scientific, significant};
use crate::page::{Facts, Listing};

pub(super) fn dam_name(dam: &RectangularDam) -> String {
    let [reservoir, width, tailwater] = [dam.reservoir(), dam.width(), dam.tailwater()].map(plain);
    format!("H = {reservoir}, L = {width}, h = {tailwater}")
}

/// What must be said of a run that has not converged.
pub fn caution(run: &PinnRun) -> Option<String> {
    let PinnRun {
        strategy, check, ..
    } = run;
    let dam = dam_name(&run.dam);
    (!run.converged).then(|| {
        format!(
            "the {strategy} run for {dam} has not converged, so do not use its figures: {check}"
        )
    })
}

pub(super) fn training_facts(run: &PinnRun) -> Facts {
    let recipe = match run.recipe {
        PinnRecipe::Default => "default recipe",
        PinnRecipe::Paper => "the paper's recipe",
    };
    let limited = |value: f64, limit: f64| {
        format!("{} (limit {})", scientific(value, 1), scientific(limit, 1))
    };
    let mut facts = Facts::new();
    facts
        .add("Dam", dam_name(&run.dam))
        .add(
            "Method",
            format!("{} strategy, {recipe}, seed {}", run.strategy, run.seed),
        )
        .add(
            "Training",
            format!(
                "{} parameters, {} iterations, {} s",
                count(run.solution.parameter_count()),
                count(run.iterations),
                fixed(run.seconds, 2)
            ),
        )
        .add(
            "Stopped",
            if run.converged {
                run.stop.clone()
            } else {
                format!("{}; NOT CONVERGED", run.stop)
            },
        )
        .add("Loss", limited(run.check.loss, run.check.limits.loss))
        .add(
            "Head mismatch",
            limited(run.check.head_mismatch, run.check.limits.head_mismatch),
        )
        .add(
            "Discharge imbalance",
            limited(run.check.imbalance, run.check.limits.imbalance),
        );
    facts
}

/// How the run was trained, its results and its surface.
pub fn text(run: &PinnRun) -> String {
    let mut results = Listing::new(["", "PINN", "Exact", "Relative error"]);
    for (name, ours, exact) in [
        ("Exit height", run.exit_height, run.exact_exit_height),
        ("Discharge / k", run.discharge, run.exact_discharge),
    ] {
        results.row([
            name.into(),
            significant(ours, 6),
            significant(exact, 6),
            scientific(ours / exact - 1.0, 1),
        ]);
    }
    let mut scores = Listing::new(["Surface against", "RMSE", "Relative L2"]);
    for (name, score) in [
        ("the exact one", run.score),
        ("Dupuit's parabola", run.from_dupuit),
    ] {
        scores.row([
            name.into(),
            scientific(score.rmse, 1),
            scientific(score.relative_l2, 1),
        ]);
    }
    let mut surface = Listing::new(["x", "Surface", "Exact", "Dupuit"]);
    for Station {
        x,
        y,
        exact,
        dupuit,
    } in run.surface.iter().step_by(4)
    {
        surface.row([
            plain(*x),
            significant(*y, 6),
            significant(*exact, 6),
            significant(*dupuit, 6),
        ]);
    }
    format!("{}\n{results}\n{scores}\n{surface}", training_facts(run))
}
