//! The cutoff's depth in place of `T`, on dams whose lengths depend on it by a known law.

use std::sync::LazyLock;

use progress::Progress;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use surrogate::{FEATURES, OutOfRange, Prediction, Predictor, Recipe, Samples, Scores, TARGET};

use crate::dams::{Rows, quick};

const H: usize = 1;
const T: usize = 10;

/// Rows, and the depth of each one's cutoff.
#[derive(Clone)]
struct Dams(Rows, Vec<f64>);

impl Dams {
    /// A cutoff is H/6 to H/3 deep, and adds its depth's share of H to the length.
    fn draw(dams: u32, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(!seed);
        let ratios = Vec::from_iter((0..dams).map(|_| random.random_range(1.0 / 6.0..1.0 / 3.0)));
        let (mut rows, mut depths) = (Rows::draw(dams, seed), Vec::new());
        for ((row, length), &dam) in rows.inputs.iter().zip(&mut rows.lengths).zip(&rows.dams) {
            let ratio = row[T] * ratios[dam as usize];
            *length *= 1.0 + ratio;
            depths.push(ratio * row[H]);
        }
        Self(rows, depths)
    }

    /// The same, with the depths of only one dam in `every`.
    fn thinned(mut self, every: u32) -> Self {
        let blank = (self.1.iter_mut().zip(&self.0.dams)).filter(|(_, dam)| *dam % every != 0);
        blank.for_each(|(depth, _)| *depth = f64::NAN);
        self
    }

    fn model(&self, recipe: Recipe) -> Predictor {
        let Self(rows, depths) = self;
        let (inputs, dams) = (rows.inputs.as_flattened(), Some(&rows.dams[..]));
        let samples = Samples::with_depths(&FEATURES, TARGET, inputs, &rows.lengths, dams, depths);
        model(&samples.unwrap(), recipe)
    }

    /// The RMSE, and the share of the intervals that hold the truth.
    fn judge(&self, answers: &[Prediction]) -> (f64, f64) {
        let values = Vec::from_iter(answers.iter().map(|answer| answer.value));
        let pairs = answers.iter().zip(&self.0.lengths);
        let covered = pairs.filter(|(answer, truth)| answer.covers(**truth));
        let in_range = answers.iter().filter(|answer| answer.in_range());
        let share = covered.count() as f64 / in_range.count() as f64;
        (Scores::new(&self.0.lengths, &values).rmse, share)
    }

    fn by_flag(&self, model: &Predictor) -> (f64, f64) {
        self.judge(&model.predict(self.0.inputs.as_flattened()))
    }

    fn by_depth(&self, model: &Predictor) -> (f64, f64) {
        self.judge(&model.predict_with_depths(self.0.inputs.as_flattened(), &self.1))
    }
}

/// As it is read back from its file.
fn model(samples: &Samples, recipe: Recipe) -> Predictor {
    let trained = quick(recipe).run(samples, "", &Progress::NONE).unwrap();
    Predictor::from_bytes(&trained.model.to_bytes()).unwrap()
}

static TAUGHT: LazyLock<Dams> = LazyLock::new(|| Dams::draw(300, 1));
static FRESH: LazyLock<Dams> = LazyLock::new(|| Dams::draw(400, 2));
static OF_DEPTHS: LazyLock<Predictor> = LazyLock::new(|| TAUGHT.model(Recipe::default()));
static OF_FLAGS: LazyLock<Predictor> =
    LazyLock::new(|| model(&TAUGHT.0.samples(), Recipe::default()));

#[test]
fn the_depth_removes_most_of_the_error_and_the_flag_alone_loses_nothing() {
    assert_eq!(OF_DEPTHS.features(), FEATURES);
    assert_eq!(OF_DEPTHS.network_inputs(), 15);
    let (before, _) = FRESH.by_flag(&OF_FLAGS);
    let (rmse, coverage) = FRESH.by_depth(&OF_DEPTHS);
    assert!(rmse < before / 3.0, "{rmse} against {before}");
    assert!((0.87..0.95).contains(&coverage), "{coverage}");
    let (rmse, coverage) = FRESH.by_flag(&OF_DEPTHS);
    assert!(rmse <= before, "{rmse} against {before}");
    assert!(coverage > 0.9, "{coverage}");
}

#[test]
fn depths_for_half_the_dams_still_help() {
    let model = TAUGHT.clone().thinned(2).model(Recipe::default());
    let (before, _) = FRESH.by_flag(&OF_FLAGS);
    let [(known, _), (_, coverage)] = [FRESH.by_depth(&model), FRESH.by_flag(&model)];
    assert!(known < 0.7 * before, "{known} against {before}");
    assert!(coverage > 0.9, "{coverage}");
}

#[test]
fn the_interval_for_an_unknown_depth_holds_that_of_each_trained_one() {
    let mut row = [
        5.56e-7, 30., 2.5, 2., 10., 26., 2., 25., 0., 1e-3, 1., 93.3, 0., 0., 0.7,
    ];
    let model = Predictor::built_in();
    let unknown = model.predict_one(&row);
    for depth in [5.01, 6.0, 8.0, 9.99] {
        let known = model.predict_with_depths(&row, &[depth])[0];
        assert!(unknown.covers(known.low) && unknown.covers(known.high));
    }
    let reason = |row: &[f64], depth| model.predict_with_depths(row, &[depth])[0].out_of_range;
    for depth in [4.0, 11.0, f64::INFINITY] {
        assert!(reason(&row, depth).is_some(), "{depth}");
    }
    assert_eq!(
        model.explain(reason(&row, 4.0).unwrap()),
        "cutoff_depth/H is outside the trained 0.167 to 0.333"
    );
    for (flag, depth) in [(1.0, 0.0), (1.0, -8.0), (0.0, 8.0)] {
        row[T] = flag;
        assert_eq!(reason(&row, depth), Some(OutOfRange::Contradiction));
    }
    assert_eq!(
        model.predict_with_depths(&row, &[0.0]),
        [model.predict_one(&row)]
    );
}

#[test]
fn depths_that_cannot_be_used_give_the_very_model_of_the_flags() {
    let dams = Dams::draw(40, 3);
    let mut contradicted = dams.clone();
    contradicted.1[0] = if dams.1[0] > 0.0 { 0.0 } else { 8.0 };
    let one_size = dams.0.inputs.iter().map(|row| row[T] * row[H] / 4.0);
    let one_size = Dams(dams.0.clone(), one_size.collect());
    let of_flags = model(&dams.0.samples(), Recipe::default()).to_bytes();
    for unusable in [contradicted, one_size, dams.clone().thinned(10)] {
        assert!(unusable.model(Recipe::default()).to_bytes() == of_flags);
    }
    let papers = model(&dams.0.samples(), Recipe::paper());
    assert!(dams.model(Recipe::paper()).to_bytes() == papers.to_bytes());
}

/// Earlier releases refuse a version above 2, and would take such a network's input for a flag.
#[test]
fn only_a_model_that_takes_the_depth_needs_the_third_format() {
    for (model, version) in [(&*OF_FLAGS, 2), (&*OF_DEPTHS, 3)] {
        let text = String::from_utf8_lossy(&model.to_bytes()).into_owned();
        assert!(text.contains(&format!(r#"format_version\":{version}"#)));
    }
}
