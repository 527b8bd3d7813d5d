//! Cells that meet off the middles of their edges.

use fem3d::{Boundary, Mesh, Problem, Section, Soil};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A grid with the region "soil", and an edge along each stretch of its rim that `name` names.
fn grid(x: &[f64], y: &[f64], name: impl Fn([f64; 2]) -> &'static str) -> Section {
    let (columns, rows) = (x.len() as u32, y.len() as u32);
    let mut section = Section {
        points: x
            .iter()
            .flat_map(|&x| y.iter().map(move |&y| [x, y]))
            .collect(),
        ..Section::default()
    };
    for a in (0..(columns - 1) * rows).filter(|a| a % rows < rows - 1) {
        (section.triangles).extend([1, rows].map(|side| [a, a + side, a + rows + 1]));
    }
    let sides =
        [0, (columns - 1) * rows].map(|first| (first..first + rows - 1).map(|a| [a, a + 1]));
    let ends =
        [0, rows - 1].map(|row| (0..columns - 1).map(move |k| [k, k + 1].map(|k| k * rows + row)));
    for edge in sides
        .into_iter()
        .flatten()
        .chain(ends.into_iter().flatten())
    {
        let [a, b] = edge.map(|point| section.points[point as usize]);
        let middle = [0, 1].map(|axis| a[axis].midpoint(b[axis]));
        section.edges.push((name(middle).into(), vec![edge]));
    }
    section.regions = vec![("soil".into(), (0..section.triangles.len() as u32).collect())];
    section
}

#[test]
fn uniform_flow_is_exact_whatever_the_weights() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let lines = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    let mut section = grid(&lines, &lines, |_| "rim");
    for point in section
        .points
        .iter_mut()
        .filter(|at| at.iter().all(|x| x % 5.0 != 0.0))
    {
        *point = point.map(|x| x + random.random_range(-0.2..0.2));
    }
    let mut weight = || random.random_range(-0.1..0.1);
    let weights: Vec<_> = section
        .points
        .iter()
        .map(|_| [weight(), weight()])
        .collect();
    let planes = [0.0, 1.0, 3.0, 4.0];
    let meshes = [
        section.plane().weighted(&weights, &[0.0; 2]),
        (section.extrude(&planes, |_, _| true)).weighted(&weights, &planes.map(|_| weight())),
    ];
    let exact = |[x, y, _]: [f64; 3]| 20.0 + 0.7 * x - 0.4 * y;
    for mesh in meshes.map(|builder| builder.build().unwrap()) {
        let soil = Soil {
            anisotropy: 4.0,
            ..Soil::saturated(1e-5)
        };
        let problem = Problem::builder(&mesh)
            .soil("soil", soil)
            .head_field("rim", exact);
        let flow = problem.build().unwrap().solve_steady().unwrap();
        for (&node, head) in mesh.nodes().iter().zip(flow.heads()) {
            assert!((head - exact(node)).abs() < 1e-8, "{head} at {node:?}");
        }
    }
}

/// Half of a floor 2 wide on a layer 1 deep, with lines that double their spacing from its edge.
#[test]
fn they_remove_most_of_the_error_of_a_graded_grid() {
    // K(m') / 2K(m), for m = tanh²(π/2).
    const EXACT: f64 = 0.346_952;
    let away = |count: i32| (0..=count).map(|k| (2.0_f64.powi(k) - 1.0) / 63.0);
    let y: Vec<f64> = away(6).rev().map(|depth| -depth).collect();
    let x: Vec<f64> = y.iter().copied().chain(away(8).skip(1)).collect();
    let section = grid(&x, &y, |middle| match middle {
        [-1.0, _] => "middle",
        [x, 0.0] if x > 0.0 => "drain",
        _ => "closed",
    });
    let error = |mesh: Mesh| {
        let problem = (Problem::builder(&mesh).soil("soil", Soil::saturated(1.0)))
            .boundary("middle", Boundary::Head(0.5))
            .boundary("drain", Boundary::Head(0.0));
        problem.build().unwrap().solve_steady().unwrap().discharge() / EXACT - 1.0
    };
    // The sum over the gaps of (1 - 2θ) d², with θ = 1 / (1 + √2).
    let lean = (2.0_f64.sqrt() - 1.0) / (2.0_f64.sqrt() + 1.0);
    let weight = |at: f64| lean * (at.abs() + 1.0 / 63.0).powi(2) / 3.0;
    let weights: Vec<_> = section.points.iter().map(|at| at.map(weight)).collect();
    let plain = error(section.plane_mesh().unwrap());
    let weighted = error(
        section
            .plane()
            .weighted(&weights, &[0.0; 2])
            .build()
            .unwrap(),
    );
    assert!(
        plain > 0.02 && weighted.abs() < 0.001,
        "{plain}, then {weighted}"
    );
}
