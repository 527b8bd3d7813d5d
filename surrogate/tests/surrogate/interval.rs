//! The interval, where all the rows of a dam share an error that no input explains.

use progress::Progress;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use surrogate::{Prediction, Predictor, Recipe, Samples, Split, Training};

use crate::dams::{Rows, quick};

/// Each dam's lengths are off by a share of its own, of up to a tenth.
fn noisy(dams: u32, seed: u64) -> Rows {
    let mut rows = Rows::draw(dams, seed);
    let mut random = ChaCha8Rng::seed_from_u64(!seed);
    for lengths in rows.lengths.chunks_mut(12) {
        let factor = random.random_range(0.9..1.1);
        lengths.iter_mut().for_each(|length| *length *= factor);
    }
    rows
}

fn model(rows: &Rows, split: Split) -> Predictor {
    let training = Training {
        split,
        ..quick(Recipe::default())
    };
    training
        .run(&rows.samples(), "", &Progress::NONE)
        .unwrap()
        .model
}

/// The share of the rows in range that their intervals hold.
fn coverage(model: &Predictor, rows: &Rows) -> f64 {
    let answers = model.predict(rows.inputs.as_flattened());
    let pairs = answers.iter().zip(&rows.lengths);
    let covered = pairs.filter(|(answer, truth)| answer.covers(**truth));
    covered.count() as f64 / answers.iter().filter(|answer| answer.in_range()).count() as f64
}

#[test]
fn twelve_dams_give_no_interval() {
    let rows = noisy(12, 1);
    for split in [Split::Dams, Split::Rows] {
        let model = Predictor::from_bytes(&model(&rows, split).to_bytes()).unwrap();
        let answers = model.predict(rows.inputs.as_flattened());
        assert!(answers.iter().any(Prediction::in_range));
        assert!(!answers.iter().any(Prediction::has_interval));
        assert_eq!(model.record().coverage, None);
    }
}

#[test]
fn a_few_more_give_one_that_holds_on_new_dams_whatever_the_split() {
    let fresh = noisy(400, 100);
    for split in [Split::Dams, Split::Rows] {
        let shares = (1..=6).map(|seed| coverage(&model(&noisy(30, seed), split), &fresh));
        let mean = shares.sum::<f64>() / 6.0;
        assert!((0.9..0.98).contains(&mean), "{split:?}: {mean}");
    }
}

#[test]
fn a_fill_between_those_of_the_training_gets_a_wider_interval() {
    let model = model(&noisy(100, 1), Split::Dams);
    let width = |km: f64| {
        let answer = model.predict_one(&[
            km, 50., 2., 2.5, 20., 36., 3., 45., 1., 5e-4, 0., 140., 0., 0., 0.8,
        ]);
        answer.high - answer.low
    };
    assert!(width(2e-6) > 1.5 * width(5.56e-7));
}

/// Without its widening, the interval covers about a quarter of these corners.
#[test]
fn it_still_covers_most_rows_with_every_input_near_an_end_of_its_range() {
    let law = |x: &[f64]| (x[0] + x[1]).sin() + x[2] * x[3] + (x[4] * x[5] / 2.0).exp();
    let corner = |signs: u32| (0..6).map(move |bit| [-0.9, 0.9][(signs >> bit & 1) as usize]);
    let corners: Vec<f64> = (0..64).flat_map(corner).collect();
    let mut answers = Vec::new();
    for seed in 1..=4 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let inputs: Vec<f64> = (0..1800).map(|_| random.random_range(-1.0..1.0)).collect();
        let targets: Vec<f64> = inputs.chunks(6).map(law).collect();
        let names = ["a", "b", "c", "d", "e", "f"];
        let samples = Samples::new(&names, "g", &inputs, &targets, None).unwrap();
        let trained = quick(Recipe::default())
            .run(&samples, "", &Progress::NONE)
            .unwrap();
        let truths = corners.chunks(6).map(law);
        answers.extend(trained.model.predict(&corners).into_iter().zip(truths));
    }
    answers.retain(|(answer, _)| answer.in_range());
    let covered = answers
        .iter()
        .filter(|(answer, truth)| answer.covers(*truth));
    let share = covered.count() as f64 / answers.len() as f64;
    assert!(share > 0.7, "{share}");
}
