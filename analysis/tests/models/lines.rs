//! The flow across a line, and the force on it.

use analysis::checks::LineReading;
use analysis::{Options, Solution};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use scenarios::dam::Dam;
use scenarios::model::Line;

use crate::{assert_near, example, model};

/// Heads fall evenly from 30 m to 20 m along a block 20 m long and 5 m high.
fn block(more: &str) -> String {
    format!(
        "zone = [{{ name = 'soil', outline = [[0, 0], [20, 0], [20, 5], [0, 5]], soil = {{ ks = 1e-5, anisotropy = 4 }} }}]
         boundary = [
            {{ name = 'left', along = [[0, 0], [0, 5]], head = 30 }},
            {{ name = 'right', along = [[20, 0], [20, 5]], head = 20 }},
         ]\n{more}"
    )
}

fn with_lines(text: &str, lines: &[Vec<[f64; 2]>], z: Option<[f64; 2]>) -> Solution {
    let named = lines.iter().enumerate().map(|(index, along)| Line {
        name: index.to_string(),
        along: along.clone(),
        z,
    });
    let model = model(text)
        .edited(|parts| parts.checks.lines = named.collect())
        .unwrap();
    analysis::solve(&model, &Options::unstated(1.0)).unwrap()
}

fn figures(line: &LineReading) -> [f64; 2] {
    [line.flow.unwrap(), line.force.unwrap()]
}

#[test]
fn uniform_flow_is_exact_across_any_line() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut point = || {
        [
            random.random_range(0.1..19.9),
            random.random_range(0.1..4.9),
        ]
    };
    let mut lines =
        Vec::from_iter((0..30).map(|index| Vec::from_iter((0..2 + index % 3).map(|_| point()))));
    lines.extend([
        vec![[7.0, 0.0], [7.0, 5.0]],
        vec![[7.0, 0.0], [9.0, 2.0]],
        vec![[0.0, 1.0], [0.0, 3.3]],
        vec![[20.0, 4.1], [20.0, 0.0]],
        vec![[0.0, 2.2], [11.0, 5.0]],
        vec![[3.0, 0.0], [20.0, 0.0], [20.0, 5.0]],
    ]);
    for (more, z, width) in [
        ("", None, 1.0),
        ("section.length = 40", None, 40.0),
        ("section.length = 40", Some([3.0, 10.0]), 7.0),
    ] {
        let solution = with_lines(&block(more), &lines, z);
        for (along, line) in lines.iter().zip(&solution.safety().lines) {
            let [flow, force] = figures(line).map(|own| own / width);
            let rise = along[along.len() - 1][1] - along[0][1];
            assert!(
                (flow / 5e-6 - rise).abs() < 2e-3,
                "{along:?} {more}: {} for {rise}",
                flow / 5e-6
            );
            let exact = along.array_windows().map(|[a, b]| {
                9.81 * (b[0] - a[0]).hypot(b[1] - a[1])
                    * (30.0 - (a[0] + b[0]) / 4.0 - (a[1] + b[1]) / 2.0)
            });
            assert_near(force, exact.sum(), 3e-4);
        }
    }
}

#[test]
fn a_line_through_a_whole_dam_carries_its_discharge() {
    let upright = |x| vec![[x, -100.0], [x, 100.0]];
    let solution = with_lines(
        Dam::STARTER,
        &[upright(85.0), upright(95.0), upright(101.0)],
        None,
    );
    for line in &solution.safety().lines {
        assert_near(line.flow.unwrap(), solution.flow.discharge(), 1e-5);
    }
}

#[test]
fn a_line_along_a_drain_carries_its_outflow() {
    let text = example("fredlund-drain.toml");
    let drain = model(text)
        .boundaries
        .iter()
        .find(|own| own.name == "drain")
        .unwrap()
        .along[0]
        .clone();
    let solution = with_lines(text, &[drain], None);
    assert_near(
        solution.safety().lines[0].flow.unwrap().abs(),
        solution.flow.outflow("drain").unwrap(),
        1e-5,
    );
}

#[test]
fn the_face_between_a_core_and_its_drain_carries_the_cores_flow() {
    let text = "zone = [
            { name = 'core', outline = [[0, 0], [5, 0], [5, 20], [0, 20]], soil = { preset = 'clay', ks = 1e-8 } },
            { name = 'drain', outline = [[5, 0], [8, 0], [8, 20], [5, 20]], soil = { preset = 'sand', ks = 1e-3 } },
        ]
        boundary = [
            { name = 'pool', along = [[0, 0], [0, 20]], water_level = 18 },
            { name = 'outlet', along = [[8, 0], [8, 20]], water_level = 0 },
        ]";
    let solution = with_lines(
        text,
        &[vec![[5.0, 0.0], [5.0, 20.0]], vec![[5.0, 20.0], [5.0, 0.0]]],
        None,
    );
    for (line, way) in solution.safety().lines.iter().zip([1.0, -1.0]) {
        assert_near(line.flow.unwrap(), way * solution.flow.discharge(), 1e-5);
    }
}

#[test]
fn suction_pushes_on_nothing_and_air_has_no_figures() {
    let still = block("")
        .replace("head = 30", "head = 3")
        .replace("head = 20", "head = 3");
    let solution = with_lines(
        &still,
        &[vec![[4.0, 0.0], [4.0, 9.0]], vec![[4.0, 6.0], [8.0, 6.0]]],
        None,
    );
    let [upright, above] = &solution.safety().lines[..] else {
        panic!()
    };
    assert_near(upright.force.unwrap(), 9.81 * 4.5, 1e-6);
    assert_near(upright.profile[0].last().unwrap().distance, 5.0, 1e-6);
    assert_eq!((above.flow, above.force), (None, None));
}
