//! One training run, scored against the exact solution.

use std::fmt::{self, Display};
use std::time::Instant;

use indicatif::ProgressBar;
use pinn2d::{ExactSolution, PaperRecipe, RectangularDam, Score, SelfCheck, Solution, Strategy};
use report::page::number::{count, fixed, plain, significant};
use report::page::{Facts, Table};
use serde::Serialize;

use super::Recipe;

/// What to train. Without `paper`, the recipe is the default one.
#[derive(Clone)]
pub struct Job {
    pub dam: RectangularDam,
    pub strategy: Strategy,
    pub seed: u64,
    pub paper: Option<PaperRecipe>,
}

#[derive(Serialize)]
pub struct Run {
    pub dam: RectangularDam,
    pub strategy: Strategy,
    pub recipe: Recipe,
    pub seed: u64,
    pub converged: bool,
    pub exit_height: f64,
    pub exact_exit_height: f64,
    pub discharge: f64,
    pub exact_discharge: f64,
    #[serde(flatten)]
    pub score: Score,
    pub from_dupuit: Score,
    #[serde(flatten)]
    pub check: SelfCheck,

    pub iterations: usize,
    pub stop: String,
    pub seconds: f64,
    pub surface: Vec<Station>,
    #[serde(skip)]
    pub solution: Solution,
}

#[derive(Serialize)]
pub struct Station {
    pub x: f64,
    pub y: f64,
    pub exact: f64,
    pub dupuit: f64,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the {strategy} run for {dam} has not converged, so do not use its figures: {check}; {remedy}"
)]
pub struct NotConverged {
    strategy: Strategy,
    dam: String,
    check: SelfCheck,
    remedy: &'static str,
}

impl Job {
    /// How far it moves a progress bar.
    pub fn ticks(&self) -> usize {
        self.paper.as_ref().map_or(1, |recipe| recipe.steps)
    }

    pub fn train(self, bar: &ProgressBar) -> Run {
        let Self {
            dam,
            strategy,
            seed,
            paper,
        } = self;
        let start = Instant::now();
        let (recipe, solution) = match paper {
            Some(recipe) => (
                Recipe::Paper,
                recipe.train(&dam, strategy, seed, |_| bar.inc(1)),
            ),
            None => {
                let solution =
                    pinn2d::train(&dam, strategy, seed).unwrap_or_else(|failure| *failure.solution);
                bar.inc(1);
                (Recipe::Default, solution)
            }
        };
        let seconds = start.elapsed().as_secs_f64();

        let (exact, xs) = (ExactSolution::new(&dam), dam.stations());
        let heights = solution.surface(&xs);
        let surface: Vec<_> = (xs.into_iter().zip(&heights))
            .map(|(x, &y)| Station {
                x,
                y,
                exact: exact.surface(x),
                dupuit: exact.dupuit_surface(x),
            })
            .collect();
        let against = |reference: fn(&Station) -> f64| {
            Score::new(&heights, &surface.iter().map(reference).collect::<Vec<_>>())
        };
        Run {
            dam,
            strategy,
            recipe,
            seed,
            converged: solution.check().is_converged(),
            exit_height: solution.exit_height(),
            exact_exit_height: exact.exit_height(),
            discharge: solution.discharge(),
            exact_discharge: exact.discharge(),
            score: against(|station| station.exact),
            from_dupuit: against(|station| station.dupuit),
            check: solution.check(),

            iterations: solution.training().losses.len(),
            stop: solution.training().stop.to_string(),
            seconds,
            surface,
            solution,
        }
    }
}

impl Run {
    /// Its index among the paper's cases, if it is one.
    pub fn case(&self) -> Option<usize> {
        RectangularDam::CASES
            .iter()
            .position(|case| *case == self.dam)
    }

    pub fn dam_name(&self) -> String {
        let [reservoir, width, tailwater] =
            [self.dam.reservoir(), self.dam.width(), self.dam.tailwater()].map(plain);
        format!("H = {reservoir}, L = {width}, h = {tailwater}")
    }

    pub fn discharge_error(&self) -> f64 {
        self.discharge / self.exact_discharge - 1.0
    }

    pub fn failure(&self) -> Option<NotConverged> {
        let remedy = match self.recipe {
            Recipe::Default => {
                "try the other --strategy or another --seed, or use `seepwrap solve`"
            }
            Recipe::Paper => "the default recipe is far more accurate",
        };
        (!self.converged).then(|| NotConverged {
            strategy: self.strategy,
            dam: self.dam_name(),
            check: self.check,
            remedy,
        })
    }

    pub fn training_facts(&self) -> Facts {
        let recipe = match self.recipe {
            Recipe::Default => "default recipe",
            Recipe::Paper => "the paper's recipe",
        };
        let limited = |value: f64, limit: f64| format!("{value:.1e} (limit {limit:.0e})");
        let mut facts = Facts::new();
        facts
            .add("Dam", self.dam_name())
            .add(
                "Method",
                format!("{} strategy, {recipe}, seed {}", self.strategy, self.seed),
            )
            .add(
                "Training",
                format!(
                    "{} parameters, {} iterations, {} s",
                    count(self.solution.parameter_count()),
                    count(self.iterations),
                    fixed(self.seconds, 2)
                ),
            )
            .add(
                "Stopped",
                if self.converged {
                    self.stop.clone()
                } else {
                    format!("{}; NOT CONVERGED", self.stop)
                },
            )
            .add("Loss", limited(self.check.loss, SelfCheck::LIMIT.loss))
            .add(
                "Head mismatch",
                limited(self.check.head_mismatch, SelfCheck::LIMIT.head_mismatch),
            )
            .add(
                "Discharge imbalance",
                limited(self.check.imbalance, SelfCheck::LIMIT.imbalance),
            );
        facts
    }
}

impl Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut results = Table::new(["", "PINN", "Exact", "Relative error"]);
        for (name, ours, exact) in [
            ("Exit height", self.exit_height, self.exact_exit_height),
            ("Discharge / k", self.discharge, self.exact_discharge),
        ] {
            results.row([
                name.into(),
                significant(ours, 6),
                significant(exact, 6),
                format!("{:.1e}", ours / exact - 1.0),
            ]);
        }
        let mut scores = Table::new(["Surface against", "RMSE", "Relative L2"]);
        for (name, score) in [
            ("the exact one", self.score),
            ("Dupuit's parabola", self.from_dupuit),
        ] {
            scores.row([
                name.into(),
                format!("{:.1e}", score.rmse),
                format!("{:.1e}", score.relative_l2),
            ]);
        }
        let mut surface = Table::new(["x", "Surface", "Exact", "Dupuit"]);
        for Station {
            x,
            y,
            exact,
            dupuit,
        } in self.surface.iter().step_by(4)
        {
            surface.row([
                plain(*x),
                significant(*y, 6),
                significant(*exact, 6),
                significant(*dupuit, 6),
            ]);
        }
        write!(
            f,
            "{}\n{results}\n{scores}\n{surface}",
            self.training_facts()
        )
    }
}
