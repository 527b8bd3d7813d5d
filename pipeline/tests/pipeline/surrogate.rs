use std::path::Path;

use pipeline::predict::{PredictError, PredictOptions, holds_predictions, predict};
use pipeline::train::{Assessment, DataOptions, TrainOptions, TrainingData, train};
use progress::{Cancelled, Progress};
use surrogate::{FEATURES, Split, TrainError};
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

/// Forty dams alike but for the height and the cutoff, whose depth `written` puts in the table.
fn cutoffs(written: impl Fn(usize, f64) -> String) -> tempfile::NamedTempFile {
    let mut text = format!("{},La,foundation.cutoff_depth\n", FEATURES.join(","));
    for dam in 0..40 {
        let h = 30.0 + dam as f64;
        let depth = h * [0.0, 0.2, 0.25, 0.3][dam % 4];
        let [bc, zs, wa, lt, x] = [0.3, 0.8, 0.05, 0.8, 3.1].map(|ratio| ratio * h);
        let (t, cell) = (u8::from(depth > 0.0), written(dam, depth));
        for rg in [0.4, 0.6, 0.8] {
            let length = rg * (h + 3.0 * depth);
            text += &format!(
                "1e-6,{h},2.5,2,{bc},{zs},{wa},{lt},0,1e-3,{t},{x},0,0,{rg},{length},{cell}\n"
            );
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn assessed(tables: &[&tempfile::NamedTempFile]) -> Assessment {
    let source = DataOptions {
        tables: tables.iter().map(|file| file.path().into()).collect(),
        ..DataOptions::default()
    };
    let mut options = TrainOptions::default();
    (options.training.folds, options.training.recipe.hidden) = (0, vec![6]);
    let data = source.read(&Progress::NONE, |_| {}).unwrap();
    train(data, &options, &Progress::NONE).unwrap()
}

#[test]
fn a_tables_depths_reach_the_network_in_training_and_in_predicting() {
    let (full, blank) = (
        cutoffs(|_, depth| depth.to_string()),
        cutoffs(|_, _| String::new()),
    );
    let assessment = assessed(&[&full]);
    assert!(assessment.data.left_out.is_empty());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, assessment.trained.model.to_bytes()).unwrap();
    let options = PredictOptions {
        model: Some(file.path().into()),
        extrapolate: true,
    };
    let [known, unknown] = [&full, &blank].map(|table| {
        let predictions = predict(table.path(), &options, &Progress::NONE).unwrap();
        predictions.comparison.unwrap().scores.rmse
    });
    assert!(known < unknown / 3.0, "{known} against {unknown}");

    let pooled = assessed(&[&full, &blank]).trained.model;
    assert!(pooled.takes_depth() && pooled.record().dams == 40);
    assert!(!assessed(&[&blank]).trained.model.takes_depth());
}

#[test]
fn depths_at_odds_with_the_flag_are_left_out_and_named() {
    let table = cutoffs(|dam, depth| if dam == 1 { 0.0 } else { depth }.to_string());
    let assessment = assessed(&[&table]);
    assert!(!assessment.trained.model.takes_depth());
    assert!(
        assessment.data.left_out[0]
            .reason
            .contains("at odds with T")
    );
}
