//! Tracy's exact solution for a cube wetted from above. Its top has a head that varies from place
//! to place, which a model file cannot say.

use std::f64::consts::PI;

use fem3d::{Curve, Flow, Mesh, MeshError, Point, Problem, Section, Soil, Start};

use super::Tolerance::Absolute;
use super::{Check, Checks};

const SIDE: f64 = 15.24;
const ALPHA: f64 = 0.328;
/// The pressure head at first, and on the sides and bottom throughout.
const DRY: f64 = -SIDE;

const HEIGHTS: [f64; 4] = [3.81, 7.62, 11.43, 13.716];
const AFTER_1E5_SECONDS: [f64; 4] = [-10.13283, -5.71798, -2.39637, -0.88147];
const STEADY: [f64; 4] = [-6.05615, -3.92457, -1.96297, -0.78626];

pub(super) fn centre_line(refine: f64) -> Checks {
    let mesh = quarter_cube((20.0 * refine).clamp(2.0, 64.0) as u32)?;
    let soil = Soil {
        theta_r: 0.15,
        theta_s: 0.45,
        curve: Curve::Gardner { alpha: ALPHA },
        ..Soil::saturated(1e-5)
    };
    let problem = Problem::builder(&mesh)
        .soil("soil", soil)
        .head_field("dry", |[_, y, _]| y + DRY)
        .head_field("top", top_head)
        .build()?;
    let transient = problem
        .transient(Start::PressureHead(DRY))?
        .advance_to(1e5)?;
    let steady = problem.solve_steady()?;
    Ok([
        checks("1e5 s", &transient, AFTER_1E5_SECONDS),
        checks("steady", &steady, STEADY),
    ]
    .concat())
}

fn checks(when: &str, flow: &Flow, exact: [f64; 4]) -> Vec<Check> {
    let check = |(height, exact): (f64, f64)| {
        let computed = flow
            .pressure_head_at([0.0, height, 0.0])
            .unwrap_or(f64::NAN);
        Absolute(0.03).check(
            format!("{when}: pressure head at z = {height} (m)"),
            exact,
            computed,
        )
    };
    HEIGHTS.into_iter().zip(exact).map(check).collect()
}

fn top_head([x, y, z]: Point) -> f64 {
    let driest = (ALPHA * DRY).exp();
    let shape = (PI * x / SIDE).cos() * (PI * z / SIDE).cos();
    y + (driest + (1.0 - driest) * shape).ln() / ALPHA
}

/// The quarter from the centre line outwards, with y up and `cells` cells across.
fn quarter_cube(cells: u32) -> Result<Mesh, MeshError> {
    let (columns, rows) = (cells + 1, 2 * cells + 1);
    let step = |index: u32| f64::from(index) * SIDE / f64::from(2 * cells);
    let point = |column: u32, row: u32| row * columns + column;
    let grid = |columns, rows| {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
    };
    let halves = |(i, j)| {
        [
            [point(i, j), point(i + 1, j), point(i + 1, j + 1)],
            [point(i, j), point(i, j + 1), point(i + 1, j + 1)],
        ]
    };
    let level = |row| (0..cells).map(move |i| [point(i, row), point(i + 1, row)]);
    let side = (0..rows - 1).map(|j| [point(cells, j), point(cells, j + 1)]);
    let section = Section {
        points: grid(columns, rows)
            .map(|(i, j)| [step(i), step(j)])
            .collect(),
        triangles: grid(cells, rows - 1).flat_map(halves).collect(),
        regions: vec![("soil".to_owned(), (0..4 * cells * cells).collect())],
        edges: vec![
            ("top".to_owned(), level(rows - 1).collect()),
            ("dry".to_owned(), level(0).chain(side).collect()),
        ],
    };
    let planes: Vec<_> = (0..columns).map(step).collect();
    let far_side = section
        .triangles
        .iter()
        .map(|corners| corners.map(|corner| section.node(corner, cells as usize)));
    section
        .extrude(&planes, |_, _| true)
        .surface("dry", far_side.collect())
        .build()
}
