use surrogate::{OutOfRange, Predictor};

use crate::dams::{RG, Rows};

/// The benchmark dam, at its first probe.
const DAM: [f64; 15] = [
    8.25e-5, 30., 2.5, 2., 10., 26., 2., 25., 1., 1e-3, 0., 93.3, 0., 0., 0.8,
];

fn reason(changes: &[(&str, f64)]) -> Option<String> {
    let (model, mut row) = (Predictor::built_in(), DAM);
    for (name, value) in changes {
        row[model
            .features()
            .iter()
            .position(|known| known == name)
            .unwrap()] = *value;
    }
    model
        .predict_one(&row)
        .out_of_range
        .map(|reason| model.explain(reason))
}

#[test]
fn the_length_rises_with_rg_across_the_trained_range() {
    let model = Predictor::built_in();
    let (_, least, most) = model.ranges().find(|(name, ..)| *name == "Rg").unwrap();
    for mut row in Rows::draw(300, 1).inputs {
        let mut rows = Vec::new();
        for step in 0..=200 {
            row[RG] = least + (most - least) * f64::from(step) / 200.0;
            rows.extend(row);
        }
        assert!(
            model.predict(&rows).is_sorted_by(|a, b| a.value < b.value),
            "{row:?}"
        );
    }
}

#[test]
fn rows_unlike_the_studies_are_out_of_range_and_say_why() {
    assert_eq!(reason(&[]), None);
    let cases: [(&[(&str, f64)], &str); 10] = [
        (&[("H", 100.0)], "H is outside the trained 30 to 70"),
        (&[("km", 1e-9)], "km is outside"),
        (&[("Rg", 80.0)], "Rg is outside"),
        (&[("T", 0.5)], "T is neither 0 nor 1"),
        (&[("zs", f64::NAN)], "missing"),
        // Each of these values is in the studies, but never with the others.
        (&[("zs", 50.0)], "zs/H is outside"),
        (&[("ij", 1.0), ("Lt", 30.0)], "axis to the drain"),
        (&[("X", 200.0)], "X as a share"),
        (&[("Z", 2.5)], "none of the 12 probes"),
        (&[("Rg", 0.0)], "La/H would be outside"),
    ];
    for (changes, words) in cases {
        let reason = reason(changes).unwrap_or_default();
        assert!(reason.contains(words), "{changes:?}: {reason}");
    }
    let no_dam = Predictor::built_in().predict_one(&[0.0; 15]);
    assert!(no_dam.value.is_nan() && no_dam.out_of_range == Some(OutOfRange::Input(0)));
}
