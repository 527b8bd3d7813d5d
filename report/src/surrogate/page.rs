//! report.html: the assessment, with the paper's figures beside ours.

use surrogate::Split;

use super::SavedModel;
use super::figures;
use super::text::{importance_table, mean_r2};
use crate::page::number::{count, fixed, optional, percent, significant};
use crate::page::{Listing, Report, Verdict};

/// The paper's Table 4: architecture, activation, R² in training and test, MAE, RMSE and MAPE.
const PAPER_BEST: [[&str; 7]; 3] = [
    [
        "A15-30-20-1",
        "tanh",
        "0.8979",
        "0.8639",
        "13.5",
        "19.6",
        "25.0%",
    ],
    [
        "A15-100-100-1",
        "tanh",
        "0.8738",
        "0.8493",
        "14.39",
        "20.62",
        "25.5%",
    ],
    [
        "A15-100-50-1",
        "relu",
        "0.9050",
        "0.8443",
        "14.82",
        "20.96",
        "26.1%",
    ],
];
const PAPER_CROSS_VALIDATION: &str = "0.8377 ± 0.0153";

pub fn build(saved: &SavedModel<'_>) -> Report {
    let mut report = Report::new("Surrogate model", &saved.record().dataset);
    for (name, contents) in &saved.assessment.data.files {
        report.input(name, contents);
    }
    accuracy(&mut report, saved);
    learning(&mut report, saved);
    importance(&mut report, saved);
    if let Some(best) = saved.assessment.search.first() {
        report
            .section("Search")
            .table(&saved.ranking(), saved.ranking_note(best));
    }
    range(&mut report, saved);
    if saved.assessment.data.samples.are_dams() {
        beside_the_paper(&mut report, saved);
    }
    report
}

fn accuracy(report: &mut Report, saved: &SavedModel<'_>) {
    let test = saved.record().test;
    let [rmse, tail, worst] =
        [test.rmse, test.error_99, test.max_error].map(|error| saved.amount(error));
    let group = saved.group();
    let rows = match saved.record().split {
        Split::Dams => format!("{group}s that it never saw"),
        Split::Rows => format!("rows of {group}s that it has seen, which is optimistic"),
    };
    let [parity, residuals] = figures::parity_and_residuals(&saved.assessment.trained);
    report
        .verdict(
            Verdict::Neutral,
            format!("RMSE {rmse} and R² {} on {rows}", fixed(test.r2, 4)),
            format!("99% of the test rows are within {tail}, and the worst is off by {worst}."),
        )
        .section("Data and model")
        .facts(&saved.facts())
        .section("Accuracy")
        .table(&saved.scores(), "Scores of the saved model.")
        .figures([
            (parity, "Parity plot of the test rows."),
            (residuals, "Residual histogram of the test rows."),
        ]);
    if let Some(validation) = &saved.assessment.trained.cross_validation {
        let caption = format!(
            "Cross-validation: R² {}. Each fold has a network and a scaling that never saw it.",
            mean_r2(validation)
        );
        report.table(&saved.folds(validation), caption);
    }
}

fn learning(report: &mut Report, saved: &SavedModel<'_>) {
    let (trained, unit) = (&saved.assessment.trained, saved.unit());
    let mut curves = vec![(
        figures::history(&trained.history, unit),
        "Error during the fit.",
    )];
    if trained.learning_curve.len() > 1 {
        let curve = figures::learning_curve(&trained.learning_curve, unit);
        curves.push((
            curve,
            "Error of networks fitted to part of the training rows.",
        ));
    }
    report.section("Learning curves").figures(curves);
}

fn importance(report: &mut Report, saved: &SavedModel<'_>) {
    let (inputs, groups) = (
        &saved.assessment.trained.importance,
        &saved.assessment.trained.group_importance,
    );
    report
        .section("Permutation importance")
        .figure(
            &figures::importance(inputs),
            "Drop in test R² when one input is shuffled: mean and spread of ten shuffles.",
        )
        .table(
            &importance_table("Input", inputs),
            "Importance of each input.",
        );
    if !groups.is_empty() {
        report
            .paragraph(
                "Most inputs scale with the dam's height, so shuffling one alone makes impossible \
                 dams, such as one whose probe lies outside it, and overstates that input. \
                 Shuffling a physical group as ratios to the height keeps every dam possible.",
            )
            .figure(
                &figures::importance(groups),
                "Drop in test R² when a physical group is shuffled.",
            )
            .table(
                &importance_table("Physical group", groups),
                "Importance of each group.",
            );
    }
}

fn range(report: &mut Report, saved: &SavedModel<'_>) {
    let mut table = Listing::new(["Quantity", "Least", "Most"]);
    for (name, least, most) in saved.assessment.trained.model.ranges() {
        table.row([name.to_owned(), significant(least, 3), significant(most, 3)]);
    }
    let caption =
        "The range of the data. Outside it, predict gives no value without --extrapolate.";
    report.section("Range").table(&table, caption);
    let mut table = Listing::new(["Quantity", "Trained on"]);
    for (name, trained) in saved.assessment.trained.model.conditions() {
        table.row([name, trained]);
    }
    if !table.is_empty() {
        let caption = "The dams' other values. A table that gives one is held to it too.";
        report.table(&table, caption);
    }
}

fn beside_the_paper(report: &mut Report, saved: &SavedModel<'_>) {
    let record = saved.record();
    let mut table = Listing::new([
        "Source",
        "Architecture",
        "Activation",
        "R² training",
        "R² test",
        "MAE (m)",
        "RMSE (m)",
        "MAPE",
        "Cross-validated R²",
    ]);
    table.row([
        "This model".to_owned(),
        saved.name(&record.recipe),
        record.recipe.activation.to_string(),
        fixed(record.train.r2, 4),
        fixed(record.test.r2, 4),
        significant(record.test.mae, 3),
        significant(record.test.rmse, 3),
        percent(record.test.mape, 1),
        optional(saved.assessment.trained.cross_validation.as_ref(), mean_r2),
    ]);
    for (row, validation) in PAPER_BEST.iter().zip([PAPER_CROSS_VALIDATION, "", ""]) {
        table.row([&["Paper"], &row[..], &[validation]].concat());
    }
    let rows = count(record.rows);
    report
        .section("Beside the paper")
        .table(&table, "The paper's three best networks (its Table 4), all fitted by L-BFGS.")
        .paragraph("These figures are not like for like:")
        .list([
            format!("The paper had 1,658 rows of its own simulations, which are not public. This model had {rows}."),
            "It split rows at random, so each dam was on both sides. That is optimistic, and --split rows repeats it.".into(),
            "It gives no probe positions. It found X, Y and Z the most important inputs, which suggests that its probes moved with the wall. In seepwrap's studies they never do.".into(),
        ])
        .paragraph("The fair rival is the paper's recipe on the same data: --recipe paper.");
}
