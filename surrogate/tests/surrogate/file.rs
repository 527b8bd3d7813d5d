use progress::Progress;
use surrogate::{ModelError, Predictor, Recipe};

use crate::dams::{Rows, quick};

/// Written by the first release, from rows of c = a + 2b with a and b between 0 and 1.
const VERSION_1: &[u8] = include_bytes!("../fixtures/model-v1.safetensors");
/// The built-in model from when `T` was only a flag.
const VERSION_2: &[u8] = include_bytes!("../fixtures/model-v2.safetensors");

fn edited(from: &str, to: &str) -> Result<Predictor, ModelError> {
    let start = VERSION_1
        .windows(from.len())
        .position(|bytes| bytes == from.as_bytes())
        .unwrap();
    let mut bytes = VERSION_1.to_vec();
    bytes[start..start + from.len()].copy_from_slice(to.as_bytes());
    Predictor::from_bytes(&bytes)
}

#[test]
fn a_saved_model_gives_the_same_answers() {
    let rows = Rows::draw(20, 1);
    let model = quick(Recipe::default())
        .run(&rows.samples(), "", &Progress::NONE)
        .unwrap()
        .model;
    let loaded = Predictor::from_bytes(&model.to_bytes()).unwrap();
    let inputs = rows.inputs.as_flattened();
    assert_eq!(loaded.predict(inputs), model.predict(inputs));
}

#[test]
fn the_first_format_is_still_read() {
    let answer = Predictor::from_bytes(VERSION_1)
        .unwrap()
        .predict_one(&[0.25, 0.5]);
    assert!(
        answer.in_range() && (answer.value - 1.25).abs() < 0.01,
        "{answer:?}"
    );
}

#[test]
fn the_second_format_answers_as_it_did_with_a_depth_or_without() {
    let model = Predictor::from_bytes(VERSION_2).unwrap();
    let row = [
        5.56e-7, 30., 2.5, 2., 10., 26., 2., 25., 0., 1e-3, 1., 93.3, 0., 0., 0.7,
    ];
    let answer = model.predict_one(&row);
    let found = [answer.low, answer.value, answer.high];
    for (found, stored) in found.into_iter().zip([40.3468, 41.2754, 42.2039]) {
        assert!((found - stored).abs() < 1e-3, "{answer:?}");
    }
    assert_eq!(model.predict_with_depths(&row, &[5.0]), [answer]);
}

#[test]
fn newer_foreign_and_damaged_files_are_told_apart() {
    assert!(matches!(
        edited(r#"version\":1"#, r#"version\":7"#),
        Err(ModelError::Newer(7))
    ));
    assert!(matches!(
        edited("seepwrap", "stranger"),
        Err(ModelError::Foreign)
    ));
    assert!(matches!(
        edited("domain", "damage"),
        Err(ModelError::Description(_))
    ));
    assert!(matches!(
        edited("[4]", "[0]"),
        Err(ModelError::Inconsistent)
    ));
    assert!(matches!(edited("[4]", "[5]"), Err(ModelError::Weights(_))));
    for length in 0..VERSION_1.len() {
        assert!(matches!(
            Predictor::from_bytes(&VERSION_1[..length]),
            Err(ModelError::NotSafetensors(_))
        ));
    }
}

#[test]
fn a_changed_bit_in_any_byte_is_found() {
    let training = quick(Recipe::default());
    let trained = training.run(&Rows::draw(6, 1).samples(), "", &Progress::NONE);
    let whole = trained.unwrap().model.to_bytes();
    assert!(Predictor::from_bytes(&whole).is_ok());
    for index in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[index] ^= 1 << (index % 8);
        assert!(Predictor::from_bytes(&bytes).is_err(), "byte {index}");
    }
}
