//! Halved meshes, and what quadratic elements would change.

use fem3d::{Boundary, Flow, Mesh, Problem, Soil};

use super::cube;

fn solved(mesh: &Mesh, boundaries: &[(&str, Boundary)]) -> Flow {
    let mut builder = Problem::builder(mesh).soil("soil", Soil::saturated(1.0));
    for &(surface, boundary) in boundaries {
        builder = builder.boundary(surface, boundary);
    }
    builder.build().unwrap().solve_steady().unwrap()
}

#[test]
fn a_halved_mesh_has_the_same_shape_and_names() {
    let mesh = cube(2.0, 3, 0.2);
    let halved = mesh.halved().unwrap();
    assert_eq!(halved.nodes().len(), 7 * 7 * 7);
    assert_eq!(halved.nodes()[..64], *mesh.nodes());
    assert!((halved.volume() - 8.0).abs() < 1e-12);
    let flow = solved(
        &halved,
        &[("x0", Boundary::Flux(3.0)), ("x1", Boundary::Head(0.0))],
    );
    assert!((flow.discharge() - 12.0).abs() < 1e-9);
    assert!((flow.head_at([0.5, 0.3, 1.7]).unwrap() - 4.5).abs() < 1e-8);
}

#[test]
fn quadratic_elements_change_nothing_in_uniform_flow() {
    let boundaries = [("x0", Boundary::Flux(3.0)), ("x1", Boundary::Head(0.0))];
    let change = solved(&cube(2.0, 4, 0.2), &boundaries)
        .quadratic_change()
        .unwrap();
    assert!(change.discharge.abs() < 1e-6 && change.at_water_table == 0.0);
    assert!(change.head_at([0.1, 0.6, 1.3]).unwrap().abs() < 1e-6);
    assert_eq!(change.head_at([3.0; 3]), None);
}

/// A unit flux enters the top of a unit square, and leaves by one side.
#[test]
fn they_remove_most_of_the_error_where_flow_turns() {
    let exact = |x: f64, z: f64| -> f64 {
        let waves = (0..20).map(|k| (f64::from(k) + 0.5) * std::f64::consts::PI);
        waves
            .map(|k| 2.0 * (k * x).sin() * (k * z).cosh() / (k * k * k.sinh()))
            .sum()
    };
    let boundaries = [("z1", Boundary::Flux(1.0)), ("x0", Boundary::Head(0.0))];
    let flow = solved(&cube(1.0, 5, 0.2), &boundaries);
    let change = flow.quadratic_change().unwrap();
    let (mut before, mut after) = (0.0, 0.0);
    for index in 0..64 {
        let at @ [x, _, z] =
            [index % 4, index / 4 % 4, index / 16].map(|k| 0.11 + 0.23 * f64::from(k));
        let error = flow.head_at(at).unwrap() - exact(x, z);
        before += error.abs();
        after += (error + change.head_at(at).unwrap()).abs();
    }
    assert!(after < 0.35 * before, "{before}, then {after}");
}
