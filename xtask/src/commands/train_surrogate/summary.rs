//! The results as JSON, and as the tables that the terminal and the report share.

use std::fmt::{self, Display};
use std::path::PathBuf;

use report::page::number::{count, fixed, percent, significant};
use report::page::{Facts, Table};
use serde::Serialize;
use surrogate::{
    Candidate, Checkpoint, CrossValidation, Importance, LEAST_INTERVAL_DAMS, LearningPoint, Recipe,
    Record, Scores, Split, TARGET, Trained,
};

use super::data::Data;
use super::inputs::LeftOut;

#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    pub record: &'a Record,
    dropped: usize,
    features: &'a [String],
    left_out: &'a [LeftOut],
    iterations: usize,
    stop: String,
    fit_seconds: f64,
    pub cross_validation: Option<&'a CrossValidation>,
    importance: &'a [Importance],
    group_importance: &'a [Importance],
    learning_curve: &'a [LearningPoint],
    history: &'a [Checkpoint],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub search: &'a [Candidate],
    #[serde(serialize_with = "as_displayed")]
    model: PathBuf,
    #[serde(skip)]
    pub trained: &'a Trained,
}

fn as_displayed<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

impl<'a> Summary<'a> {
    pub fn new(
        trained: &'a Trained,
        search: &'a [Candidate],
        data: &'a Data,
        model: PathBuf,
    ) -> Self {
        Self {
            record: trained.model.record(),
            dropped: data.dropped,
            features: trained.model.features(),
            left_out: &data.left_out,
            iterations: trained.iterations,
            stop: trained.stop.to_string(),
            fit_seconds: trained.fit_seconds,
            cross_validation: trained.cross_validation.as_ref(),
            importance: &trained.importance,
            group_importance: &trained.group_importance,
            learning_curve: &trained.learning_curve,
            history: &trained.history,
            search,
            model,
            trained,
        }
    }

    pub fn unit(&self) -> &'static str {
        unit(self.trained.model.target())
    }

    /// An error or a width, with its unit.
    pub fn amount(&self, value: f64) -> String {
        significant(value, 3) + &self.unit().replace(['(', ')'], "")
    }

    fn test_label(&self) -> &'static str {
        match self.record.split {
            Split::Dams => "Test (unseen dams)",
            Split::Rows => "Test (rows, optimistic)",
        }
    }

    pub fn facts(&self) -> Facts {
        let Record {
            dataset,
            rows,
            dams,
            recipe,
            ..
        } = self.record;
        let Recipe {
            activation,
            scaling,
            optimiser,
            seed,
            ..
        } = recipe;
        let (rows, dams, dropped) = (count(*rows), count(*dams), count(self.dropped));
        let held = count(self.trained.test.group_count());
        let split = match self.record.split {
            Split::Dams => format!("by dam: {held} dams held back for the test"),
            Split::Rows => {
                format!("by row: {held} held back. Optimistic: each dam is on both sides")
            }
        };
        let mut fit = format!(
            "{optimiser}, {} iterations ({})",
            count(self.iterations),
            self.stop
        );
        if self.trained.kept_iteration < self.iterations {
            fit += &format!(
                "; validation chose the weights of step {}",
                self.trained.kept_iteration
            );
        }
        let mut facts = Facts::new();
        facts
            .add("Data", dataset)
            .add(
                "Rows",
                format!("{rows} of {dams} dams; {dropped} dropped for a missing value"),
            )
            .add("Inputs", self.features.join(", "));
        for values in self.left_out.chunk_by(|a, b| a.reason == b.reason) {
            let names: Vec<&str> = values.iter().map(|value| value.column).collect();
            facts.add(
                "Varied, but no input",
                format!("{}: {}", names.join(", "), values[0].reason),
            );
        }
        facts
            .add("Split", split)
            .add(
                "Network",
                format!(
                    "{}, {activation}, {scaling} inputs, seed {seed}",
                    self.name(recipe)
                ),
            )
            .add("Fit", fit)
            .add("90% interval", self.interval());
        facts
    }

    fn interval(&self) -> String {
        let record = self.record;
        match (record.coverage, record.mean_interval, record.interval_dams) {
            (Some(coverage), Some(width), Some(dams)) => format!(
                "covers {} of the rows of {} held-back dams; mean width {}",
                percent(coverage, 1),
                count(dams),
                self.amount(width)
            ),
            _ => format!("none: it takes at least {LEAST_INTERVAL_DAMS} dams to calibrate one"),
        }
    }

    pub fn scores(&self) -> Table {
        let rows = [
            ("Training", &self.record.train),
            (self.test_label(), &self.record.test),
        ];
        scores_table("Rows", rows, self.unit())
    }

    pub fn folds(&self, validation: &CrossValidation) -> Table {
        let folds = (1..)
            .zip(&validation.folds)
            .map(|(fold, scores)| (format!("{fold}"), scores));
        scores_table("Fold", folds, self.unit())
    }

    /// The paper's Table 4, for every configuration.
    pub fn ranking(&self) -> Table {
        let [mae, rmse] = ["MAE", "RMSE"].map(|name| format!("{name}{}", self.unit()));
        let mut table = Table::new([
            "Rank",
            "Architecture",
            "Activation",
            "Optimiser",
            "R² training",
            "R² validation",
            "R² test",
            &mae,
            &rmse,
            "MAPE",
        ]);
        for (
            rank,
            Candidate {
                recipe,
                train,
                validation,
                test,
                ..
            },
        ) in (1..).zip(self.search)
        {
            table.row([
                count(rank),
                self.name(recipe),
                recipe.activation.to_string(),
                recipe.optimiser.to_string(),
                fixed(train.r2, 4),
                fixed(validation.r2, 4),
                fixed(test.r2, 4),
                significant(test.mae, 3),
                significant(test.rmse, 3),
                percent(test.mape, 1),
            ]);
        }
        table
    }

    /// How the search was made, and how to train its winner.
    pub fn ranking_note(&self, best: &Candidate) -> String {
        let Recipe {
            activation,
            optimiser,
            ..
        } = best.recipe;
        format!(
            "Each configuration is fitted to at most {} training rows and ranked on validation {}; \
             MAE, RMSE and MAPE are on the test rows. The search does not change the saved model. \
             To train the first in full: --recipe paper --hidden {} --activation {activation} \
             --optimiser {}",
            count(surrogate::SEARCH_ROWS),
            self.record.split.unit(),
            self.name(&best.recipe),
            optimiser.to_string().to_lowercase(),
        )
    }

    /// As the paper writes it: A15-30-20-1.
    pub fn name(&self, recipe: &Recipe) -> String {
        format!(
            "A{}",
            recipe.architecture(self.trained.model.features().len())
        )
    }
}

/// What follows a heading in the target's unit. Only the wraparound's is known.
pub fn unit(target: &str) -> &'static str {
    if target.eq_ignore_ascii_case(TARGET) {
        " (m)"
    } else {
        ""
    }
}

pub fn scores_table<'a>(
    heading: &str,
    rows: impl IntoIterator<Item = (impl Into<String>, &'a Scores)>,
    unit: &str,
) -> Table {
    let [mae, rmse, tail, worst] =
        ["MAE", "RMSE", "99% within", "Worst"].map(|name| format!("{name}{unit}"));
    let mut table = Table::new([
        heading,
        "R²",
        &mae,
        &rmse,
        "MAPE",
        "Explained variance",
        &tail,
        &worst,
    ]);
    for (label, scores) in rows {
        table.row([
            label.into(),
            fixed(scores.r2, 5),
            significant(scores.mae, 3),
            significant(scores.rmse, 3),
            percent(scores.mape, 2),
            fixed(scores.explained_variance, 5),
            significant(scores.error_99, 3),
            significant(scores.max_error, 3),
        ]);
    }
    table
}

pub fn importance_table(heading: &str, ranking: &[Importance]) -> Table {
    let mut table = Table::new([heading, "Drop in R²", "Spread"]);
    for Importance {
        feature,
        drop,
        spread,
    } in ranking
    {
        table.row([feature.clone(), fixed(*drop, 4), fixed(*spread, 4)]);
    }
    table
}

pub fn mean_r2(validation: &CrossValidation) -> String {
    format!(
        "{} ± {}",
        fixed(validation.r2_mean, 5),
        fixed(validation.r2_std, 5)
    )
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.facts(), self.scores())?;
        if let Some(validation) = self.cross_validation {
            writeln!(
                f,
                "Cross-validation: R² {}\n{}",
                mean_r2(validation),
                self.folds(validation)
            )?;
        }
        writeln!(
            f,
            "Permutation importance\n{}",
            importance_table("Input", self.importance)
        )?;
        if !self.group_importance.is_empty() {
            writeln!(
                f,
                "{}",
                importance_table("Physical group", self.group_importance)
            )?;
        }
        if let Some(best) = self.search.first() {
            writeln!(f, "Search\n{}{}\n", self.ranking(), self.ranking_note(best))?;
        }
        let seconds = fixed(self.fit_seconds, 1);
        write!(
            f,
            "The fit took {seconds} s. Wrote {}, with report.html and test-rows.csv beside it.",
            self.model.display()
        )
    }
}
