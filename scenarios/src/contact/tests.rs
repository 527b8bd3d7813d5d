use super::*;
use crate::dam::tests::assert_close;
use crate::dam::{DamFile, DamSolver};
use crate::input::Document;

/// The starter dam: axis at 80, drain tip at 120, toe at 145, and a wraparound 2 m wide.
fn starter() -> Dam {
    DamFile::from_document(&Document::parse("dam", DamFile::STARTER).unwrap())
        .unwrap()
        .dam
}

/// A contact whose head is the same piecewise linear function of distance at every elevation.
fn with_heads(dam: &Dam, length: f64, points: &[[f64; 2]]) -> Contact {
    let path = Path { dam, length };
    let elevations = (-250..=300).map(|i| f64::from(i) / 10.0);
    let profiles = elevations.map(|y| Profile::new(y, points.to_vec(), path.extent(y), 1e-9));
    Contact::new(&path, profiles.collect(), &[])
}

#[test]
fn each_gradient_is_read_on_its_own_part_of_the_path() {
    // The wall is 79 to 101 unrolled, with its tip from 89 to 91; the drain's tip is at 140.
    let heads = [
        [0., 26.],
        [82., 26.],
        [85., 17.],
        [90., 17.],
        [91., 11.],
        [110., 11.],
        [111., 8.],
        [139., 8.],
        [140., 7.],
    ];
    let contact = with_heads(&starter(), 10.0, &heads);
    assert_eq!(contact.wraparound(), Some([79.0, 89.0, 91.0, 101.0]));
    let Measures {
        contact_gradient,
        tip_gradient,
        exit_gradient,
        creep_ratio,
        ..
    } = contact.measures;
    assert_close(contact_gradient.unwrap(), 1.0, 1e-12);
    assert_close(tip_gradient.unwrap(), 2.0, 1e-12);
    assert_close(exit_gradient.unwrap(), 1.0 / 3.0, 1e-12);
    assert_close(creep_ratio.unwrap(), (120.0 - 65.0 + 20.0) / 26.0, 1e-12);
    assert_close(
        contact
            .envelope()
            .iter()
            .map(|point| point[1])
            .fold(0.0, f64::max),
        3.0,
        0.05,
    );
}

#[test]
fn a_gauge_counts_only_where_all_of_it_is_wet() {
    let profile = Profile::new(
        5.0,
        vec![[0.0, 10.0], [10.0, 8.0], [14.0, 0.0]],
        [0.0, 14.0],
        0.0,
    );
    let found = peak(&[profile], &[[0.0, 14.0]], 3.0).unwrap();
    assert_close(found.distance, 10.0, 1e-12);
    assert_close(found.gradient, (8.3 - 5.0) / 3.0, 1e-12);
}

#[test]
fn the_loads_are_those_of_hydrostatics() {
    let heads = [[0.0, 20.0], [89.0, 20.0], [91.0, 5.0], [140.0, 5.0]];
    let measures = with_heads(&starter(), 10.0, &heads).measures;
    let (upstream, downstream) = (45.0_f64, 30.0_f64);
    let force = 9.81 * 10.0 * (upstream.powi(2) - downstream.powi(2)) / 2.0;
    assert_close(measures.force, force, 1e-9);
    assert_close(measures.root_moment, force * 5.0, 1e-9);
    assert_close(
        measures.base_moment,
        9.81 * 10.0 * (upstream.powi(3) - downstream.powi(3)) / 6.0,
        1e-5,
    );
}

#[test]
fn a_blocked_drain_moves_the_exit_to_the_toe() {
    let mut dam = starter();
    dam.drain.blocked = true;
    let measures = with_heads(&dam, 0.0, &[[0.0, 26.0], [142.0, 6.0], [145.0, 0.0]]).measures;
    assert_close(measures.exit_gradient.unwrap(), 2.0, 1e-12);
    assert_close(measures.creep_ratio.unwrap(), 80.0 / 26.0, 1e-12);
    assert_eq!((measures.tip_gradient, measures.force), (None, 0.0));
}

fn solved(dam: &Dam, length: f64, refine: f64) -> (Flow, Contact) {
    let flow = DamSolver::new(dam, refine)
        .unwrap()
        .solve(length)
        .unwrap()
        .flow;
    let contact = Contact::read(dam, length, &flow);
    (flow, contact)
}

#[test]
fn the_unrolled_heads_are_those_of_the_flow() {
    let (flow, contact) = solved(&starter(), 40.0, 0.7);
    let places = [
        (30.0, 30.0, 0.0),
        (99.0, 79.0, 20.0),
        (120.5, 80.5, 40.0),
        (151.0, 81.0, 10.0),
        (190.0, 110.0, 0.0),
    ];
    for elevation in [-20.0, 0.0, 3.0] {
        let profile = contact.nearest(elevation);
        for (distance, x, z) in places {
            assert_close(
                profile.head(distance),
                flow.head_at([x, profile.elevation, z]).unwrap(),
                1e-9,
            );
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
        let (flow, Contact { measures: m, .. }) = solved(&dam, 40.0, refine);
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
