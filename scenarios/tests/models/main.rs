//! Model files, from their text to their flow.

mod drainage;
mod exact;
mod faults;
mod files;
mod invariance;
mod storage;
mod up;

use fem3d::Flow;
use scenarios::input::Document;
use scenarios::model::Model;
use scenarios::verify::EXAMPLES;

fn model(text: &str) -> Model {
    Model::from_document(&Document::parse("model.toml", text).unwrap()).unwrap()
}

fn example(name: &str) -> &'static str {
    EXAMPLES
        .iter()
        .find(|example| example.name == name)
        .unwrap()
        .text
}

fn steady(model: &Model, refine: f64) -> Flow {
    model
        .problem(refine)
        .unwrap()
        .solve_steady()
        .unwrap_or_else(|error| panic!("{error}: {model:?}"))
}

/// The flow at the model's last output time.
fn at_end(model: &Model, shorter_steps: f64) -> Flow {
    let transient = model.transient.clone().unwrap();
    let run = model
        .problem(1.0)
        .unwrap()
        .transient(transient.start)
        .unwrap();
    run.with_shorter_steps(shorter_steps)
        .advance_to(*transient.times.last().unwrap())
        .unwrap()
}

fn head(flow: &Flow, x: f64, y: f64) -> f64 {
    flow.head_at([x, y, 0.5]).unwrap()
}

/// A column 1 m square, with the given conditions on its base and top.
fn column(soil: &str, base: &str, top: &str) -> String {
    format!(
        "zone = [{{ name = 'soil', outline = [[0, 0], [1, 0], [1, 1], [0, 1]], soil = {soil} }}]
         boundary = [
            {{ name = 'base', along = [[0, 0], [1, 0]], {base} }},
            {{ name = 'top', along = [[0, 1], [1, 1]], {top} }},
         ]\n"
    )
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!(
        (found - expected).abs() <= share * expected.abs(),
        "{found} is not within {share} of {expected}"
    );
}
