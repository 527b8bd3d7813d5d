use std::collections::HashSet;

use progress::Progress;
use surrogate::{
    FEATURES, Optimiser, Recipe, Samples, Scaling, Scores, Split, TARGET, TrainError, Trained,
    Training, search, search_grid,
};

use crate::dams::{Rows, quick};

fn train(training: &Training, samples: &Samples) -> Trained {
    training
        .run(samples, "made-up dams", &Progress::NONE)
        .unwrap()
}

/// A dam's height is its own, so it names the dam.
fn heights(samples: &Samples) -> HashSet<u64> {
    samples
        .inputs()
        .chunks(15)
        .map(|row| row[1].to_bits())
        .collect()
}

#[test]
fn scores_match_a_worked_example() {
    let scores = Scores::new(&[1.0, 2.0, 4.0, 9.0], &[2.0, 2.0, 3.0, 12.0]);
    let Scores {
        r2,
        mae,
        rmse,
        mape,
        explained_variance,
        max_error,
        ..
    } = scores;
    let expected = [
        1.0 - 11.0 / 38.0,
        1.25,
        2.75f64.sqrt(),
        19.0 / 48.0,
        1.0 - 8.75 / 38.0,
        3.0,
    ];
    for (actual, expected) in [r2, mae, rmse, mape, explained_variance, max_error]
        .iter()
        .zip(expected)
    {
        assert!((actual - expected).abs() < 1e-12, "{scores:?}");
    }
}

#[test]
fn the_default_recipe_learns_the_law_and_its_interval_holds_on_new_dams() {
    let samples = Rows::draw(400, 1).samples();
    let trained = train(&quick(Recipe::default()), &samples);
    let record = trained.model.record();
    assert!(record.test.r2 > 0.999, "{record:?}");
    let paper = train(&quick(Recipe::paper()), &samples);
    assert!(paper.model.record().test.rmse > 5.0 * record.test.rmse);

    let fresh = Rows::draw(400, 2);
    let answers = trained.model.predict(fresh.inputs.as_flattened());
    let covered = answers
        .iter()
        .zip(&fresh.lengths)
        .filter(|(answer, truth)| answer.covers(**truth));
    let coverage = covered.count() as f64 / answers.len() as f64;
    assert!((0.85..0.95).contains(&coverage), "{coverage}");

    let drop = |start| {
        trained
            .group_importance
            .iter()
            .find(|g| g.feature.starts_with(start))
            .unwrap()
            .drop
    };
    assert!(drop("Gradient") > 0.5 && drop("Probe") > 0.05 && drop("Soils").abs() < 0.001);
    let wall_width = trained
        .importance
        .iter()
        .find(|input| input.feature == "Wa")
        .unwrap();
    assert!(wall_width.drop.abs() < 0.001);
}

#[test]
fn a_random_length_for_each_dam_cannot_be_learnt_unless_rows_leak() {
    let mut rows = Rows::draw(200, 3);
    let lengths = Rows::draw(200, 4).lengths;
    rows.lengths = rows
        .dams
        .iter()
        .map(|&dam| lengths[12 * dam as usize])
        .collect();
    let mut training = quick(Recipe::default());
    training.recipe.hidden = vec![16, 12];
    let r2 = |split| {
        train(
            &Training {
                split,
                ..training.clone()
            },
            &rows.samples(),
        )
        .model
        .record()
        .test
        .r2
    };
    assert!((-0.5..0.1).contains(&r2(Split::Dams)));
    assert!(r2(Split::Rows) > 0.8);
}

#[test]
fn folds_keep_dams_whole_whatever_the_order_of_the_rows() {
    let rows = Rows::draw(41, 5);
    let order = || (0..rows.lengths.len()).map(|row| row * 101 % rows.lengths.len());
    let inputs: Vec<f64> = order().flat_map(|row| rows.inputs[row]).collect();
    let lengths: Vec<f64> = order().map(|row| rows.lengths[row]).collect();
    let shuffled_without_ids = Samples::new(&FEATURES, TARGET, &inputs, &lengths, None).unwrap();
    let mut held_once = HashSet::new();
    for index in 0..5 {
        let (train, held) = rows.samples().fold(index, 5, 7);
        assert!(heights(&train).is_disjoint(&heights(&held)));
        assert!((8..=9).contains(&held.group_count()));
        assert!(heights(&held).into_iter().all(|dam| held_once.insert(dam)));
        assert_eq!(shuffled_without_ids.fold(index, 5, 7), (train, held));
    }
    assert_eq!(held_once.len(), 41);
}

#[test]
fn the_seed_fixes_the_model_whatever_the_number_of_threads() {
    let samples = Rows::draw(600, 6).samples();
    let bytes = |threads, seed| {
        let mut training = quick(Recipe {
            seed,
            ..Recipe::default()
        });
        training.recipe.max_iterations = 25;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| train(&training, &samples).model.to_bytes())
    };
    assert!(bytes(1, 1) == bytes(3, 1));
    assert!(bytes(1, 1) != bytes(1, 2));
}

#[test]
fn other_columns_are_standardised_and_cross_validated() {
    let rows = Rows::draw(100, 7);
    let inputs: Vec<f64> = rows
        .inputs
        .iter()
        .flat_map(|row| [row[11], row[14], 0.1])
        .collect();
    let targets: Vec<f64> = inputs
        .chunks(3)
        .map(|row| row[0] * (1.0 - row[1]))
        .collect();
    let samples = Samples::new(&["a", "b", "constant"], "c", &inputs, &targets, None).unwrap();
    let trained = train(
        &Training {
            folds: 3,
            ..quick(Recipe::default())
        },
        &samples,
    );
    assert_eq!(trained.model.record().recipe.scaling, Scaling::Standard);
    let validation = trained.cross_validation.unwrap();
    assert!(validation.folds.len() == 3 && validation.r2_mean > 0.999);
    assert!(trained.learning_curve.is_sorted_by_key(|point| point.rows));
    assert!(trained.model.predict_one(&[100.0, 0.5, 0.1]).in_range());
    assert!(!trained.model.predict_one(&[100.0, 0.5, 0.2]).in_range());
}

#[test]
fn adam_fits_too() {
    let training = quick(Recipe {
        optimiser: Optimiser::Adam,
        ..Recipe::default()
    });
    assert!(
        train(&training, &Rows::draw(300, 8).samples())
            .model
            .record()
            .test
            .r2
            > 0.97
    );
}

#[test]
fn the_search_ranks_42_configurations_on_validation_dams() {
    let samples = Rows::draw(30, 9).samples();
    let ranking = search(
        &samples,
        &Training::default(),
        &search_grid(3, 1),
        &Progress::NONE,
    )
    .unwrap();
    let recipes: HashSet<_> = ranking
        .iter()
        .map(|entry| format!("{:?}", entry.recipe))
        .collect();
    assert_eq!(recipes.len(), 42);
    assert!(ranking.is_sorted_by(|a, b| a.validation.rmse <= b.validation.rmse));
    assert!(!ranking.is_sorted_by(|a, b| a.test.rmse <= b.test.rmse));
}

#[test]
fn what_cannot_be_trained_is_refused() {
    let error = |training: Training, rows: Rows| {
        training
            .run(&rows.samples(), "", &Progress::NONE)
            .unwrap_err()
    };
    let with_hidden = |hidden| Training {
        recipe: Recipe {
            hidden,
            ..Recipe::default()
        },
        ..Training::default()
    };
    let six = || Rows::draw(6, 1);
    assert!(matches!(
        error(Training::default(), Rows::draw(5, 1)),
        TrainError::TooFewGroups { .. }
    ));
    assert!(matches!(
        error(
            Training {
                folds: 7,
                ..Training::default()
            },
            six()
        ),
        TrainError::Folds { .. }
    ));
    assert!(matches!(
        error(with_hidden(vec![usize::MAX]), six()),
        TrainError::TooLarge { .. }
    ));
    assert_eq!(
        error(with_hidden(vec![3, 0]), six()),
        TrainError::EmptyLayer
    );
    let constant = Rows {
        lengths: vec![1.0; 72],
        ..six()
    };
    assert_eq!(
        error(Training::default(), constant),
        TrainError::ConstantTarget("La".into())
    );
    let repeated = Samples::new(&["a", "la"], "La", &[], &[], None);
    assert_eq!(repeated, Err(TrainError::RepeatedColumn("la".into())));
    assert!(Samples::new(&["a"], "b", &[f64::NAN], &[1.0], None).is_err());

    let fewest = Samples::new(
        &["a"],
        "b",
        &[1., 2., 3., 4., 5., 6.],
        &[1., 2., 3., 4., 5., 7.],
        None,
    );
    train(
        &Training {
            folds: 6,
            ..quick(Recipe::default())
        },
        &fewest.unwrap(),
    );
}
