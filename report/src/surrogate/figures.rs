//! The report's plots.

use surrogate::{Checkpoint, Importance, LearningPoint, Trained};

use super::unit;
use crate::page::{Axis, Bar, Color, Figure, Pen, Xy};

/// The parity plot and the histogram of residuals, on the test rows.
pub fn parity_and_residuals(trained: &Trained) -> [Figure; 2] {
    let (target, truth) = (trained.model.target(), trained.test.targets());
    let unit = unit(target);
    let depths = Vec::from_iter(trained.test.depths());
    let answers = (trained.model).predict_with_depths(trained.test.inputs(), &depths);
    let pairs = || {
        truth
            .iter()
            .zip(&answers)
            .map(|(&truth, answer)| [truth, answer.value])
    };
    let ends = [f64::min, f64::max].map(|pick| truth.iter().copied().fold(truth[0], pick));
    let mut parity = Figure::chart(
        Axis::linear(format!("True {target}{unit}")),
        Axis::linear(format!("Predicted {target}{unit}")),
    );
    parity
        .dots("", pairs(), Color::BLUE)
        .line("", ends.map(|end| [end; 2]), Pen::thin(Color::INK));
    let residuals: Vec<f64> = pairs()
        .map(|[truth, predicted]| truth - predicted)
        .collect();
    [
        parity,
        Figure::histogram(&format!("True less predicted{unit}"), "Rows", &residuals),
    ]
}

pub fn history(history: &[Checkpoint], unit: &str) -> Figure {
    let points = history
        .iter()
        .map(|step| (step.iteration, [step.train_rmse, step.test_rmse]));
    error_curves("Iterations", unit, points)
}

pub fn learning_curve(curve: &[LearningPoint], unit: &str) -> Figure {
    let points = curve
        .iter()
        .map(|point| (point.rows, [point.train.rmse, point.test.rmse]));
    error_curves("Training rows", unit, points)
}

pub fn importance(ranking: &[Importance]) -> Figure {
    let bar = |entry: &Importance| Bar {
        name: entry.feature.clone(),
        value: entry.drop,
        spread: entry.spread,
    };
    Figure::bars("Drop in R²", ranking.iter().map(bar))
}

/// The training and the test RMSE against a count.
fn error_curves(
    counted: &str,
    unit: &str,
    points: impl Iterator<Item = (usize, [f64; 2])> + Clone,
) -> Figure {
    let mut figure = Figure::chart(Axis::log(counted), Axis::log(format!("RMSE{unit}")));
    for (series, name) in ["Training", "Test"].into_iter().enumerate() {
        let line = points
            .clone()
            .map(|(count, errors)| -> Xy { [count as f64, errors[series]] });
        figure.line(name, line, Pen::solid(Color::series(series)));
    }
    figure
}
