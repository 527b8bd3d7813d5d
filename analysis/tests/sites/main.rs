//! Extruded model files: real sections, concrete, and parts that take up some of the length.

mod any_site;
mod channel;
mod concrete;
mod errors;
mod real;

use analysis::{Options, Solution};
use scenarios::input::Document;
use scenarios::{Model, ModelFile};

fn read(text: &str, settings: &[&str]) -> Result<ModelFile, String> {
    let settings: Vec<_> = settings.iter().map(|own| own.parse().unwrap()).collect();
    let file = Document::parse("site.toml", text)
        .and_then(|own| ModelFile::from_document(&own, &settings));
    file.map_err(|error| error.to_string())
}

fn solved(model: &Model) -> Solution {
    analysis::solve(model, &Options::default()).unwrap()
}

fn solve(text: &str, settings: &[&str]) -> Solution {
    solved(&read(text, settings).unwrap().model)
}

/// Confined flow along a block 60 m long, 5 m high and 10 m wide, under a gradient of 0.1. It passes 5.
fn block(tables: &str) -> String {
    format!(
        "[section]\nlength = 10
         [[zone]]\nname = 'soil'\noutline = [[0, 0], [60, 0], [60, 5], [0, 5]]\nsoil = {{ ks = 1 }}
         [[boundary]]\nname = 'in'\nalong = [[0, 0], [0, 5]]\nhead = 16
         [[boundary]]\nname = 'out'\nalong = [[60, 0], [60, 5]]\nhead = 10\n{tables}"
    )
}

#[track_caller]
fn assert_close(found: f64, expected: f64, share: f64) {
    assert!(
        (found / expected - 1.0).abs() <= share,
        "{found} is not within {share} of {expected}"
    );
}
