//! Uncertain soils and levels, against exact results.

mod fields;
mod scalars;
mod walls;

use analysis::Options;
use analysis::risk::{Risk, Sampling, Spread};
use scenarios::ModelFile;
use scenarios::input::{Document, Setting};
use statrs::distribution::{ContinuousCDF, Normal};

/// A square of sand 10 m a side. Under its fall of 1 m, the discharge is its conductivity.
const SQUARE: &str = r#"
    [section]
    element_size = 2.5
    [[zone]]
    name = "sand"
    outline = [[0, 0], [10, 0], [10, 10], [0, 10]]
    soil = { ks = 1e-5 }
    [[boundary]]
    name = "in"
    along = [[0, 0], [0, 10]]
    head = 21
    [[boundary]]
    name = "out"
    along = [[10, 0], [10, 10]]
    head = 20
    [[probe]]
    name = "middle"
    at = [5, 5]
"#;
const KS: f64 = 1e-5;

fn read(text: &str, settings: &[&str]) -> ModelFile {
    let settings: Vec<Setting> = settings.iter().map(|own| own.parse().unwrap()).collect();
    ModelFile::from_document(&Document::parse("a.toml", text).unwrap(), &settings).unwrap()
}

fn sampling(samples: usize) -> Sampling {
    Sampling {
        samples: Some(samples),
        ..Sampling::default()
    }
}

fn assess(file: &ModelFile, samples: usize) -> Risk {
    Risk::assess(file, &sampling(samples), &Options::default()).unwrap()
}

fn spread<'a>(risk: &'a Risk, name: &str) -> &'a Spread {
    let mut quantities = risk.cases[0].quantities.iter();
    &quantities.find(|(own, _)| own == name).unwrap().1
}

fn beyond(deviations: f64) -> f64 {
    Normal::standard().cdf(-deviations)
}

#[track_caller]
fn assert_near(found: f64, exact: f64, within: f64) {
    assert!((found - exact).abs() <= within, "{found} is not {exact}");
}
