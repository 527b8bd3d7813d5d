//! The facts and tables that the terminal and the page share.

use std::fmt::{self, Display};

use surrogate::{
    CUTOFF_DEPTH, Candidate, CrossValidation, Importance, LEAST_INTERVAL_DAMS, Recipe, Record,
    Scores, Split, TARGET,
};

use super::SavedModel;
use crate::page::number::{count, fixed, percent, significant};
use crate::page::{Facts, Listing};

impl SavedModel<'_> {
    pub(super) fn record(&self) -> &Record {
        self.assessment.trained.model.record()
    }

    pub(super) fn unit(&self) -> &'static str {
        unit(self.assessment.trained.model.target())
    }

    /// An error or a width, with its unit.
    pub(super) fn amount(&self, value: f64) -> String {
        significant(value, 3) + &self.unit().replace(['(', ')'], "")
    }

    /// What the rows are grouped by.
    pub(super) fn group(&self) -> &'static str {
        match self.assessment.data.is_of_one_file {
            true => "sample",
            false => "dam",
        }
    }

    fn test_label(&self) -> String {
        match self.record().split {
            Split::Dams => format!("Test (unseen {}s)", self.group()),
            Split::Rows => "Test (rows, optimistic)".into(),
        }
    }

    pub(super) fn facts(&self) -> Facts {
        let Record {
            dataset,
            rows,
            dams,
            recipe,
            ..
        } = self.record();
        let Recipe {
            activation,
            scaling,
            optimiser,
            seed,
            ..
        } = recipe;
        let (rows, dams, dropped) = (
            count(*rows),
            count(*dams),
            count(self.assessment.data.dropped),
        );
        let held = count(self.assessment.trained.test.group_count());
        let group = self.group();
        let split = match self.record().split {
            Split::Dams => format!("by {group}: {held} {group}s held back for the test"),
            Split::Rows => {
                format!("by row: {held} held back. Optimistic: each {group} is on both sides")
            }
        };
        let mut fit = format!(
            "{optimiser}, {} iterations ({})",
            count(self.assessment.trained.iterations),
            self.assessment.trained.stop
        );
        if self.assessment.trained.kept_iteration < self.assessment.trained.iterations {
            fit += &format!(
                "; validation chose the weights of step {}",
                self.assessment.trained.kept_iteration
            );
        }
        let mut facts = Facts::new();
        facts
            .add("Data", dataset)
            .add(
                "Rows",
                format!("{rows} of {dams} {group}s; {dropped} dropped for a missing value"),
            )
            .add(
                "Inputs",
                self.assessment.trained.model.features().join(", "),
            );
        if self.assessment.trained.model.takes_depth() {
            facts.add(
                "In place of T",
                format!("{CUTOFF_DEPTH}/H, where a table has it"),
            );
        }
        let logarithms = self.assessment.logarithms();
        if !logarithms.is_empty() {
            facts.add("As logarithms", logarithms.join(", "));
        }
        if let Some(name) = self.assessment.trained.model.load_case() {
            facts.add("Load case", name);
        }
        for values in self
            .assessment
            .data
            .left_out
            .chunk_by(|a, b| a.reason == b.reason)
        {
            let names: Vec<&str> = values.iter().map(|value| &*value.column).collect();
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
        let (record, group) = (self.record(), self.group());
        match (record.coverage, record.mean_interval, record.interval_dams) {
            (Some(coverage), Some(width), Some(dams)) => format!(
                "covers {} of the rows of {} held-back {group}s; mean width {}",
                percent(coverage, 1),
                count(dams),
                self.amount(width)
            ),
            _ => format!("none: it takes at least {LEAST_INTERVAL_DAMS} {group}s to calibrate one"),
        }
    }

    pub(super) fn scores(&self) -> Listing {
        let rows = [
            ("Training".into(), &self.record().train),
            (self.test_label(), &self.record().test),
        ];
        let by_flag = self.record().test_without_depth.iter();
        let by_flag = by_flag.map(|scores| (format!("Test, without {CUTOFF_DEPTH}"), scores));
        let cases = self.assessment.by_load_case();
        let cases = (cases.iter()).map(|case| (format!("Test, {}", case.name), &case.scores));
        let rows = rows.into_iter().chain(by_flag).chain(cases);
        scores_table("Rows", rows, self.unit())
    }

    pub(super) fn folds(&self, validation: &CrossValidation) -> Listing {
        let folds = (1..)
            .zip(&validation.folds)
            .map(|(fold, scores)| (format!("{fold}"), scores));
        scores_table("Fold", folds, self.unit())
    }

    /// The paper's Table 4, for every configuration.
    pub(super) fn ranking(&self) -> Listing {
        let [mae, rmse] = ["MAE", "RMSE"].map(|name| format!("{name}{}", self.unit()));
        let mut table = Listing::new([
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
        ) in (1..).zip(&self.assessment.search)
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
    pub(super) fn ranking_note(&self, best: &Candidate) -> String {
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
            self.record().split.unit(),
            self.name(&best.recipe),
            optimiser.to_string().to_lowercase(),
        )
    }

    /// As the paper writes it: A15-30-20-1.
    pub(super) fn name(&self, recipe: &Recipe) -> String {
        format!(
            "A{}",
            recipe.architecture(self.assessment.trained.model.network_inputs())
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
) -> Listing {
    let [mae, rmse, tail, worst] =
        ["MAE", "RMSE", "99% within", "Worst"].map(|name| format!("{name}{unit}"));
    let mut table = Listing::new([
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

pub fn importance_table(heading: &str, ranking: &[Importance]) -> Listing {
    let mut table = Listing::new([heading, "Drop in R²", "Spread"]);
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

impl Display for SavedModel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.facts(), self.scores())?;
        if let Some(validation) = &self.assessment.trained.cross_validation {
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
            importance_table("Input", &self.assessment.trained.importance)
        )?;
        if !self.assessment.trained.group_importance.is_empty() {
            writeln!(
                f,
                "{}",
                importance_table("Physical group", &self.assessment.trained.group_importance)
            )?;
        }
        if let Some(best) = self.assessment.search.first() {
            writeln!(f, "Search\n{}{}\n", self.ranking(), self.ranking_note(best))?;
        }
        let seconds = fixed(self.assessment.trained.fit_seconds, 1);
        write!(
            f,
            "The fit took {seconds} s. Wrote {}, with report.html and test-rows.csv beside it.",
            self.model
        )
    }
}
