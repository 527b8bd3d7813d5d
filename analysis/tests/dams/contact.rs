//! The contact, read from flows whose heads on the concrete are known.

use analysis::contact::Contact;
use analysis::{Options, Solution};
use fem3d::{Problem, Soil};
use scenarios::Model;
use scenarios::dam::Dam;

use super::{assert_close, parse_dam, solver};

/// Its axis is at 80, its drain's tip at 120 and its toe at 145, and its wraparound is 2 m wide.
fn starter() -> Dam {
    parse_dam(Dam::STARTER)
}

/// With a wraparound 10 m long, and a head on the concrete that is linear between `points` of the
/// unrolled distance.
fn with_heads(model: &Model, points: &[[f64; 2]]) -> Contact {
    let model = model
        .edited(|parts| parts.wraparound.as_mut().unwrap().length = 10.0)
        .unwrap();
    let series = fem3d::Series::new(points.to_vec()).unwrap();
    let head = |[x, _, z]: [f64; 3]| series.at(if x < 80.0 { x + z } else { x + 20.0 - z });
    let posed = analysis::problem(&model, &Options::refined(0.5)).unwrap();
    let mut problem = Problem::builder(posed.mesh());
    for zone in &model.zones {
        problem = problem.soil(&zone.name, Soil::saturated(1.0));
    }
    for concrete in model.concrete() {
        problem = problem.head_field(concrete.surface, head);
    }
    Contact::read(&model, &problem.build().unwrap().solve_steady().unwrap()).unwrap()
}

/// Slopes of 0.1 on the wall, 0.02 on the wraparound's faces, 0.6 on its tip, and 0.05 beyond it.
const HEADS: [[f64; 2]; 6] = [
    [0., 27.9],
    [79., 20.],
    [89., 19.8],
    [91., 18.6],
    [101., 18.4],
    [201., 13.4],
];

#[test]
fn each_gradient_is_read_on_its_own_part_of_the_path() {
    let contact = with_heads(&starter().model().unwrap(), &HEADS);
    let (paths, found) = (contact.unrolled.as_ref().unwrap(), contact.measures);
    let corners = [paths.detours(), paths.tips()].concat().into_flattened();
    assert_eq!(
        Vec::from_iter(corners.into_iter().map(f64::round)),
        [79.0, 101.0, 89.0, 91.0]
    );
    assert_close(found.contact_gradient.unwrap(), 0.1, 1e-9);
    assert_close(found.tip_gradient.unwrap(), (2.0 * 0.6 + 0.02) / 3.0, 1e-9);
    assert_close(found.exit_gradient.unwrap(), 0.05, 1e-9);
    assert_close(
        found.creep_ratio.unwrap(),
        (120.0 - 65.0 + 20.0) / 26.0,
        1e-9,
    );
    let largest = paths
        .envelope()
        .into_iter()
        .map(|point| point[1])
        .fold(0.0, f64::max);
    assert_close(largest, found.tip_gradient.unwrap(), 1e-9);
}

#[test]
fn a_gauge_counts_only_where_all_of_it_is_wet() {
    let on_rock = Dam {
        foundation: None,
        ..starter()
    };
    // Beyond the wraparound, the head falls steeply, but from ground level.
    let heads = [[0.0, 7.9], [79.0, 0.0], [101.0, 0.0], [201.0, -100.0]];
    let found = with_heads(&on_rock.model().unwrap(), &heads).measures;
    assert_close(found.contact_gradient.unwrap(), 0.1, 1e-5);
}

#[test]
fn the_loads_are_those_of_hydrostatics() {
    let heads = [[0.0, 20.0], [89.0, 20.0], [91.0, 5.0], [140.0, 5.0]];
    let measures = with_heads(&starter().model().unwrap(), &heads).measures;
    let (upstream, downstream) = (45.0_f64, 30.0_f64);
    let force = 9.81 * 10.0 * (upstream.powi(2) - downstream.powi(2)) / 2.0;
    assert_close(measures.force, force, 1e-9);
    assert_close(measures.root_moment, force * 5.0, 1e-9);
    assert_close(
        measures.base_moment,
        9.81 * 10.0 * (upstream.powi(3) - downstream.powi(3)) / 6.0,
        1e-9,
    );
}

#[test]
fn a_blocked_drain_moves_the_exit_to_the_toe() {
    let mut dam = starter();
    dam.drain.rockfill_width = 0.0;
    let contact = with_heads(&dam.model().unwrap().with_drains_blocked().unwrap(), &HEADS);
    assert_close(contact.unrolled.unwrap().exit(), 145.0 + 20.0, 1e-9);
    assert_close(
        contact.measures.creep_ratio.unwrap(),
        (145.0 - 65.0 + 20.0) / 26.0,
        1e-9,
    );
}

fn solved(dam: &Dam, length: f64, refine: f64) -> Solution {
    solver(dam, refine).solve(length).unwrap()
}

#[test]
fn the_unrolled_heads_are_those_of_the_flow() {
    let solution = solved(&starter(), 40.0, 0.7);
    let paths = solution.contact().unwrap().unrolled.as_ref().unwrap();
    for elevation in [-25.0, 0.0, 3.0] {
        let heads = paths.heads(elevation);
        let wet = heads.iter().filter(|point| point[1].is_finite());
        assert!(wet.clone().count() > 40);
        for &[distance, head] in wet {
            let (x, z) = match distance {
                ..79.0 => (distance, 0.0),
                ..119.0 => (79.0, distance - 79.0),
                ..121.0 => (distance - 40.0, 40.0),
                ..161.0 => (81.0, 161.0 - distance),
                _ => (distance - 80.0, 0.0),
            };
            assert!((head - solution.flow.head_at([x, elevation, z]).unwrap()).abs() < 1e-6);
        }
    }
}

#[test]
fn every_measure_converges_under_refinement() {
    let dam = Dam {
        foundation: None,
        ..starter()
    };
    let [coarse, usual, fine] = [0.5, 1.0, 2.0].map(|refine| {
        let solution = solved(&dam, 40.0, refine);
        let (flow, m) = (&solution.flow, super::measures(&solution));
        let gradients = [m.contact_gradient, m.tip_gradient, m.exit_gradient].map(Option::unwrap);
        [
            &gradients[..],
            &[m.force, m.root_moment, m.base_moment, flow.discharge()],
        ]
        .concat()
    });
    for (index, ((coarse, usual), fine)) in coarse.iter().zip(&usual).zip(&fine).enumerate() {
        let [first, second] = [coarse, usual].map(|value| (value / fine - 1.0).abs());
        let is_settling = second < 0.6 * first || second < 0.01;
        assert!(
            is_settling && second < 0.05,
            "measure {index}: {coarse}, {usual}, {fine}"
        );
    }
}
