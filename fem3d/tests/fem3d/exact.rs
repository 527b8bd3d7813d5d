use std::f64::consts::PI;

use fem3d::{Boundary, Curve, Flow, Point, Problem, Series, Soil, Start};
use nalgebra::{Matrix3, Vector3};

use crate::cube;

/// The steady head in Tracy's (2006) cube of Gardner soil. It is only moderately dry, so that the
/// head is smooth enough at the walls for the full order of convergence.
fn tracy([x, y, z]: Point) -> f64 {
    let (side, alpha) = (TRACY_SIDE, TRACY_ALPHA);
    let driest = (-3.0 * alpha).exp();
    let beta = (alpha * alpha / 4.0 + 2.0 * (PI / side).powi(2)).sqrt();
    let across = (PI * x / side).sin() * (PI * y / side).sin();
    let down = (alpha * (side - z) / 2.0).exp() * (beta * z).sinh() / (beta * side).sinh();
    z + (driest + (1.0 - driest) * across * down).ln() / alpha
}

const TRACY_SIDE: f64 = 15.24;
const TRACY_ALPHA: f64 = 0.328;

fn tracy_error(cells: u32, jitter: f64) -> f64 {
    let mesh = cube(TRACY_SIDE, cells, jitter);
    let curve = Curve::Gardner { alpha: TRACY_ALPHA };
    let problem = Problem::builder(&mesh)
        .soil(
            "soil",
            Soil {
                curve,
                ..Soil::saturated(1e-5)
            },
        )
        .head_field("all", tracy);
    l2_error(&problem.build().unwrap().solve_steady().unwrap(), tracy)
}

/// By the four-point rule, which integrates quadratics exactly.
fn l2_error(flow: &Flow, exact: fn(Point) -> f64) -> f64 {
    let far = (5.0 - 5.0_f64.sqrt()) / 20.0;
    let mut sum = 0.0;
    for corners in flow.mesh().tetrahedra() {
        let heads = corners.map(|node| flow.heads()[node as usize]);
        let at = corners.map(|node| Vector3::from(flow.mesh().nodes()[node as usize]));
        let volume = Matrix3::from_columns(&[1, 2, 3].map(|k| at[k] - at[0])).determinant() / 6.0;
        for near in 0..4 {
            let weight = |k: usize| if k == near { 1.0 - 3.0 * far } else { far };
            let head: f64 = (0..4).map(|k| heads[k] * weight(k)).sum();
            let point: Vector3<f64> = (0..4).map(|k| at[k] * weight(k)).sum();
            sum += volume / 4.0 * (head - exact(point.into())).powi(2);
        }
    }
    sum.sqrt()
}

#[test]
fn tracy_converges_at_second_order() {
    for jitter in [0.0, 0.2] {
        let errors = [8, 16, 32].map(|cells| tracy_error(cells, jitter));
        for pair in errors.windows(2) {
            let order = (pair[0] / pair[1]).log2();
            assert!(order > 1.85, "order {order} from {errors:?}");
        }
    }
}

#[test]
fn a_linear_head_is_exact_on_a_distorted_mesh() {
    let mesh = cube(10.0, 12, 0.25);
    let problem = Problem::builder(&mesh)
        .soil(
            "soil",
            Soil {
                anisotropy: 25.0,
                ..Soil::CLAY
            },
        )
        .boundary("x0", Boundary::Head(40.0))
        .boundary("x1", Boundary::Head(20.0));
    let flow = problem.build().unwrap().solve_steady().unwrap();
    for (node, head) in mesh.nodes().iter().zip(flow.heads()) {
        assert!((head - (40.0 - 2.0 * node[0])).abs() < 1e-7);
    }
    let discharge = Soil::CLAY.ks * 2.0 * 100.0;
    assert!((flow.outflow("x1").unwrap() / discharge - 1.0).abs() < 1e-7);
    assert!((flow.head_at([3.3, 1.0, 7.7]).unwrap() - 33.4).abs() < 1e-7);
    assert_eq!(flow.head_at([-0.1, 1.0, 1.0]), None);
}

#[test]
fn a_contact_adds_its_own_thickness_of_soil() {
    let mesh = cube(2.0, 3, 0.2);
    let problem = Problem::builder(&mesh)
        .soil("soil", Soil::saturated(1e-4))
        .contact("y0", 4.5)
        .boundary("x0", Boundary::Head(3.0))
        .boundary("x1", Boundary::Head(2.0));
    let flow = problem.build().unwrap().solve_steady().unwrap();
    assert!((flow.discharge() / (1e-4 * 0.5 * 2.0 * (2.0 + 4.5)) - 1.0).abs() < 1e-7);
}

#[test]
fn still_water_stays_still_across_a_water_table() {
    let mesh = cube(10.0, 5, 0.25);
    let problem = Problem::builder(&mesh)
        .soil("soil", Soil::SAND)
        .boundary("all", Boundary::WaterLevel(4.7))
        .build()
        .unwrap();
    let later = problem
        .transient(Start::Hydrostatic(4.7))
        .unwrap()
        .advance_to(1e6);
    for flow in [problem.solve_steady().unwrap(), later.unwrap()] {
        assert!(flow.heads().iter().all(|head| (head - 4.7).abs() < 1e-12));
        assert!(flow.discharge() < 1e-15 && flow.mass_balance() < 1e-9);
    }
}

#[test]
fn rain_into_a_closed_box_is_all_stored() {
    let mesh = cube(1.0, 6, 0.2);
    let problem = Problem::builder(&mesh)
        .soil("soil", Soil::LOAM)
        .boundary("z1", Boundary::Flux(1e-6))
        .build()
        .unwrap();
    let flow = problem
        .transient(Start::PressureHead(-5.0))
        .unwrap()
        .advance_to(3e4)
        .unwrap();
    assert!((flow.stored() / 0.03 - 1.0).abs() < 1e-5);
}

#[test]
fn times_may_be_as_close_to_the_end_of_the_rain_as_they_like() {
    let (mesh, end) = (cube(1.0, 3, 0.2), 3e4);
    let rain = |end| Series::new(vec![[end, 1e-6], [end, 0.0]]).unwrap();
    for gap in [2e-16, 1e-14, 1e-12, 1e-10, 2e-9, 1e-8, 1e-6] {
        let [before, after] = [1.0 - gap, 1.0 + gap].map(|share| share * end);
        let problem = Problem::builder(&mesh)
            .soil("soil", Soil::LOAM)
            .varying_boundary("z1", Boundary::Flux(rain(end)))
            .varying_boundary("x1", Boundary::Flux(rain(after)))
            .build()
            .unwrap();
        let mut run = problem.transient(Start::PressureHead(-5.0)).unwrap();
        for time in [before, end, after, 2.0 * end, 2.0 * after] {
            let stored = run.advance_to(time).unwrap().stored();
            assert!((stored / 0.06 - 1.0).abs() < 1e-5, "{gap}: {stored}");
        }
    }
}
