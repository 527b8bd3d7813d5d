//! Extruded meshes, which are assembled and solved by planes, against the same tetrahedra taken as any
//! other mesh.

use fem3d::{Axis, Boundary, Mesh, Problem, ProblemError, Section, Soil, Start};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const SIDE: f64 = 10.0;

/// A square whose inner points are moved at random by up to `jitter` cells. Its regions are "left" and
/// "right", and its sides "x0" and "x1".
pub fn square(cells: u32, jitter: f64) -> Section {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let point = |i: u32, j: u32| i * (cells + 1) + j;
    let mut section = Section {
        regions: vec![("left".into(), Vec::new()), ("right".into(), Vec::new())],
        ..Section::default()
    };
    for (i, j) in (0..=cells).flat_map(|i| (0..=cells).map(move |j| (i, j))) {
        let is_inner = [i, j].iter().all(|k| (1..cells).contains(k)) && 2 * i != cells;
        let reach = if is_inner { jitter } else { 0.0 };
        let moved = |k: u32| f64::from(k) + reach * random.random_range(-1.0..1.0);
        section
            .points
            .push([i, j].map(moved).map(|x| x * SIDE / f64::from(cells)));
        if i < cells && j < cells {
            for middle in [point(i + 1, j), point(i, j + 1)] {
                let triangle = section.triangles.len() as u32;
                section.regions[usize::from(2 * i >= cells)]
                    .1
                    .push(triangle);
                section
                    .triangles
                    .push([point(i, j), middle, point(i + 1, j + 1)]);
            }
        }
    }
    for (name, i) in [("x0", 0), ("x1", cells)] {
        let edges = (0..cells).map(|j| [point(i, j), point(i, j + 1)]);
        section.edges.push((name.into(), edges.collect()));
    }
    section
}

/// From 0 to `SIDE`, ever further apart.
pub fn planes(count: usize) -> Vec<f64> {
    let plane = |k| SIDE * (k as f64 / (count - 1) as f64).powi(2);
    (0..count).map(plane).collect()
}

/// The square, extruded round a wall that stands in its middle for the first half of the layers.
fn walled(cells: u32, count: usize, jitter: f64) -> Mesh {
    let in_wall = |triangle: usize| triangle as u32 / (2 * cells) == cells / 2;
    let keep = |triangle, layer| layer >= count / 2 || !in_wall(triangle);
    square(cells, jitter)
        .extrude(&planes(count), keep)
        .build()
        .unwrap()
}

pub fn as_any_other(mesh: &Mesh) -> Mesh {
    let mut builder = Mesh::builder(mesh.nodes().to_vec(), mesh.tetrahedra().to_vec()).up(Axis::Y);
    for region in mesh.regions() {
        builder = builder.region(&region.name, region.tetrahedra.clone());
    }
    for surface in mesh.surfaces() {
        builder = builder.surface(&surface.name, surface.triangles.clone());
    }
    builder.build().unwrap()
}

pub fn dam(mesh: &Mesh, [left, right]: [Soil; 2]) -> Problem {
    Problem::builder(mesh)
        .soil("left", left)
        .soil("right", right)
        .boundary("x0", Boundary::WaterLevel(9.0))
        .boundary("x1", Boundary::WaterLevel(2.0))
        .build()
        .unwrap()
}

#[test]
fn the_mesh_and_its_points_are_those_of_its_tetrahedra() {
    let mesh = walled(6, 7, 0.3);
    let other = as_any_other(&mesh);
    assert_eq!(
        (mesh.nodes(), mesh.tetrahedra()),
        (other.nodes(), other.tetrahedra())
    );
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..500 {
        let point = [(); 3].map(|()| random.random_range(-0.5..SIDE + 0.5));
        assert_eq!(mesh.locate(point), other.locate(point), "{point:?}");
    }
}

#[test]
fn lumping_keeps_the_energy_of_heads_that_vary_across_or_along_the_extrusion() {
    let soils = || {
        [1.0, 30.0].map(|ks| Soil {
            anisotropy: 4.0,
            ..Soil::saturated(ks)
        })
    };
    let mesh = walled(6, 7, 0.3);
    let stiffnesses =
        [&mesh, &as_any_other(&mesh)].map(|mesh| dam(mesh, soils()).saturated_stiffness());
    let fields: [fn([f64; 3]) -> f64; 3] = [
        |[x, y, _]| (x * y).sin(),
        |[_, _, z]| z.cos(),
        |[x, y, z]| x - 2.0 * y + 3.0 * z,
    ];
    for field in fields {
        let head = |node: usize| field(mesh.nodes()[node]);
        let [lumped, exact]: [f64; 2] = stiffnesses.each_ref().map(|matrix| {
            matrix
                .triplet_iter()
                .map(|(a, b, value)| head(a) * value * head(b))
                .sum()
        });
        assert!((lumped / exact - 1.0).abs() < 1e-10, "{lumped} {exact}");
    }
}

/// Slanting edges would carry the water that trickles out of the clay along the extrusion.
#[test]
fn a_flow_that_is_the_same_on_every_plane_is_that_of_the_section() {
    let (section, soils) = (square(12, 0.3), || [Soil::CLAY, Soil::SAND]);
    let plane = dam(&section.plane_mesh().unwrap(), soils())
        .solve_steady()
        .unwrap();
    for count in [3, 8, 9, 16, 17, 33, 40] {
        let mesh = section
            .extrude(&planes(count), |_, _| true)
            .build()
            .unwrap();
        let flow = dam(&mesh, soils()).solve_steady().unwrap();
        assert!((flow.discharge() / (SIDE * plane.discharge()) - 1.0).abs() < 1e-6);
        for (head, expected) in flow.heads().iter().zip(plane.heads().iter().cycle()) {
            assert!(
                (head - expected).abs() < 1e-4,
                "{count} planes: {head} {expected}"
            );
        }
    }
}

#[test]
fn a_transient_flow_stays_the_same_on_every_plane() {
    let section = square(8, 0.3);
    let meshes = [
        section.plane_mesh(),
        section.extrude(&planes(11), |_, _| true).build(),
    ];
    let [plane, flow] = meshes.map(|mesh| {
        let problem = dam(&mesh.unwrap(), [Soil::LOAM, Soil::SANDY_LOAM]);
        let mut run = problem.transient(Start::Hydrostatic(2.0)).unwrap();
        run.advance_to(2e5).unwrap()
    });
    let first = &flow.heads()[..section.points.len()];
    for (head, expected) in flow.heads().iter().zip(first.iter().cycle()) {
        assert!((head - expected).abs() < 1e-4, "{head} {expected}");
    }
    assert!((flow.stored() / (SIDE * plane.stored()) - 1.0).abs() < 1e-3);
}

#[test]
fn steady_and_transient_flows_round_a_wall_agree() {
    let mesh = walled(12, 14, 0.0);
    let [by_planes, other] = [&mesh, &as_any_other(&mesh)].map(|mesh| {
        let problem = dam(mesh, [Soil::LOAM, Soil::SANDY_LOAM]);
        let filling = problem
            .transient(Start::Hydrostatic(2.0))
            .unwrap()
            .advance_to(2e5)
            .unwrap();
        [
            problem.solve_steady().unwrap().discharge(),
            filling.stored(),
        ]
    });
    assert!(
        (0..2).all(|k| (by_planes[k] / other[k] - 1.0).abs() < 2e-3),
        "{by_planes:?} {other:?}"
    );
}

#[test]
fn soils_that_differ_by_ten_orders_carry_darcys_flow() {
    let mesh = square(8, 0.3)
        .extrude(&planes(20), |_, _| true)
        .build()
        .unwrap();
    let flow = Problem::builder(&mesh)
        .soil("left", Soil::saturated(1e-12))
        .soil("right", Soil::saturated(1e-2))
        .boundary("x0", Boundary::Head(7.0))
        .boundary("x1", Boundary::Head(0.0))
        .build()
        .unwrap()
        .solve_steady()
        .unwrap();
    let darcy = 1e-12 * SIDE * SIDE * 7.0 / (SIDE / 2.0);
    assert!((flow.discharge() / darcy - 1.0).abs() < 1e-7);
}

#[test]
fn prisms_may_be_left_out_anywhere_but_not_cut_the_mesh_in_two() {
    let (section, z) = (square(4, 0.0), planes(6));
    let holed = section.extrude(&z, |triangle, layer| (triangle, layer) != (10, 2));
    assert!(
        dam(&holed.build().unwrap(), [Soil::LOAM, Soil::SAND])
            .solve_steady()
            .is_ok()
    );
    let halves = section.extrude(&z, |_, layer| layer != 2).build().unwrap();
    let problem = Problem::builder(&halves)
        .soil("left", Soil::LOAM)
        .soil("right", Soil::LOAM);
    assert!(matches!(
        problem.build(),
        Err(ProblemError::Disconnected { .. })
    ));
}

#[test]
fn work_hardly_grows_with_the_mesh_and_threads_change_no_bit() {
    let solve = |cells, count, threads| {
        let problem = dam(&walled(cells, count, 0.0), [Soil::LOAM, Soil::LOAM]);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| problem.solve_steady()).unwrap()
    };
    let (small, large) = (solve(8, 10, 1), solve(32, 40, 1));
    for work in [small.work(), large.work()] {
        assert!(
            work.newton_steps <= 14 && work.linear_iterations <= 45,
            "{work:?}"
        );
    }
    assert_eq!(large.heads(), solve(32, 40, 3).heads());
}
