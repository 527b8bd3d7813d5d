use std::path::Path;

use pipeline::predict::{PredictError, PredictOptions, holds_predictions, predict};
use pipeline::train::{DataOptions, TrainOptions, TrainingData, train};
use progress::{Cancelled, Progress};
use surrogate::{Split, TrainError};
use tables::{Column, Table};

use crate::watcher::{assert_counts_to, watched};

/// A hundred wells, one to a row.
fn wells() -> TrainingData {
    let file = tempfile::NamedTempFile::new().unwrap();
    let depths = (1..=100).map(f64::from);
    let table = Table::new()
        .with("depth", Column::numbers(depths.clone()))
        .with("flow", Column::numbers(depths.map(f64::sqrt)));
    table.write(&file).unwrap();
    let source = DataOptions {
        tables: vec![file.path().into()],
        features: vec!["depth".into()],
        target: Some("flow".into()),
        load_case: None,
        group: None,
    };
    source.read(&Progress::NONE, |_| {}).unwrap()
}

fn quick() -> TrainOptions {
    let mut options = TrainOptions {
        search_iterations: Some(2),
        ..TrainOptions::default()
    };
    options.training.recipe.hidden = vec![4];
    options.training.recipe.max_iterations = 10;
    options
}

#[test]
fn every_network_is_counted() {
    // The model, five folds, four points of the learning curve, and three folds for the interval,
    // of which the first is the model's own when the split is by dam.
    for (split, fits) in [(Split::Dams, 12), (Split::Rows, 13)] {
        let mut options = quick();
        options.training.split = split;
        let (assessment, steps) = watched(None, |progress| train(wells(), &options, progress));
        assert_eq!(assessment.unwrap().search.len(), 42);
        assert_counts_to(&steps, "Fitting networks", fits);
        assert_counts_to(&steps, "Ranking networks", 42);
    }
}

#[test]
fn training_stops_at_the_step_where_it_is_cancelled() {
    let (_, all) = watched(None, |progress| train(wells(), &quick(), progress));
    let fitting = all
        .iter()
        .filter(|step| step.task == "Fitting networks")
        .count();
    // Within the first fit, the folds, the interval and the search.
    for report in [3, 30, fitting - 3, fitting + 9] {
        let (assessment, steps) =
            watched(Some(report), |progress| train(wells(), &quick(), progress));
        assert_eq!(assessment.err(), Some(TrainError::Cancelled(Cancelled)));
        assert_eq!(steps.len(), report);
    }
}

#[test]
fn predictions_can_be_cancelled_and_their_files_are_known() {
    let stored = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../dataset/tests/fixtures/dataset-v1.parquet"
    );
    let work =
        |progress: &Progress| predict(Path::new(stored), &PredictOptions::default(), progress);
    assert!(matches!(
        watched(Some(1), work).0,
        Err(PredictError::Cancelled(_))
    ));

    let (predictions, steps) = watched(None, work);
    assert_counts_to(&steps, "Rows", 134);
    let (table, folder) = (predictions.unwrap().table, tempfile::tempdir().unwrap());
    for path in ["a.csv", "a.parquet"].map(|name| folder.path().join(name)) {
        table.write(&path).unwrap();
        assert!(holds_predictions(&path));
    }
    assert!(!holds_predictions(Path::new(stored)));
}
