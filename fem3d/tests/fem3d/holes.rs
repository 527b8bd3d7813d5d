//! Extruded meshes with prisms left out anywhere, and soils that change along the extrusion.

use fem3d::{Boundary, Flow, Mesh, Problem, ProblemBuilder, Section, Soil, Start};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::extruded::{SIDE, as_any_other, planes, square};

/// Which of two soils a prism has, from its centre; `None` if it is left out.
type Layout = fn([f64; 3]) -> Option<usize>;

const ZONES: [&str; 2] = ["first", "second"];

fn within(value: f64, low: f64, high: f64) -> bool {
    (low..high).contains(&value)
}

fn unless(is_concrete: bool) -> Option<usize> {
    (!is_concrete).then_some(0)
}

const HOLES: [(&str, Layout); 6] = [
    ("conduit with collars", |[x, y, z]| {
        let is_collar = within(x % 5.0, 1.25, 2.5) && y < 5.0 && within(z, 2.0, 8.0);
        unless(is_collar || (within(y, 1.25, 2.5) && within(z, 4.0, 6.0)))
    }),
    ("wall at the far end", |[x, _, z]| {
        unless(within(x, 3.75, 6.25) && z > 4.0)
    }),
    ("berm", |[x, y, z]| {
        unless(within(x, 5.0, 8.75) && y > 2.5 && !within(z, 3.0, 6.0))
    }),
    ("wall with a window", |[x, y, z]| {
        unless(within(x, 5.0, 6.25) && !(y < 2.5 && within(z, 4.0, 5.5)))
    }),
    ("staggered walls along the flow", |[x, y, z]| {
        unless((within(z, 2.0, 3.5) && x < 7.5) || (within(z, 6.0, 7.5) && x > 2.5 && y < 7.5))
    }),
    ("tunnel throughout", |[x, y, _]| {
        unless(within(x, 2.5, 7.5) && within(y, 2.5, 5.0))
    }),
];

const CONTRASTS: [(&str, Layout); 4] = [
    ("halves", |[_, _, z]| Some(usize::from(z > 4.0))),
    ("stripes", |[_, _, z]| Some((z / 1.5) as usize % 2)),
    ("block", |[x, _, z]| {
        Some(usize::from(within(x, 2.5, 7.5) && within(z, 3.0, 7.0)))
    }),
    ("chequers", |[x, y, z]| {
        Some([x, y, z].map(|v| (v / 2.5) as usize).iter().sum::<usize>() % 2)
    }),
];

/// Its regions are [`ZONES`], and the soil on its first and last planes is "z0" and "z1".
fn laid_out(section: &Section, z: &[f64], layout: impl Fn([f64; 3]) -> Option<usize>) -> Mesh {
    let zone = |triangle: usize, layer: usize| {
        let corners = section.triangles[triangle].map(|point| section.points[point as usize]);
        let [x, y] = [0, 1].map(|k| corners.iter().map(|corner| corner[k]).sum::<f64>() / 3.0);
        layout([x, y, 0.5 * (z[layer] + z[layer + 1])])
    };
    let mut builder = section.extrude(z, |triangle, layer| zone(triangle, layer).is_some());
    let (triangles, layers) = (0..section.triangles.len(), z.len() - 1);
    let zones = (0..layers).flat_map(|layer| triangles.clone().filter_map(move |t| zone(t, layer)));
    let mut members = [Vec::new(), Vec::new()];
    for (prism, zone) in (0..).zip(zones) {
        members[zone].extend(3 * prism..3 * prism + 3);
    }
    for (name, tetrahedra) in ZONES.into_iter().zip(members) {
        builder = builder.region(name, tetrahedra);
    }
    for (name, layer, plane) in [("z0", 0, 0), ("z1", layers - 1, layers)] {
        let kept = triangles.clone().filter(|&t| zone(t, layer).is_some());
        let face = |t: usize| section.triangles[t].map(|point| section.node(point, plane));
        builder = builder.surface(name, kept.map(face).collect());
    }
    builder.build().unwrap()
}

fn filled(mesh: &Mesh, [first, second]: [Soil; 2]) -> ProblemBuilder<'static> {
    let builder = Problem::builder(mesh);
    builder.soil(ZONES[0], first).soil(ZONES[1], second)
}

fn between_levels(builder: ProblemBuilder) -> Problem {
    builder
        .boundary("x0", Boundary::WaterLevel(9.0))
        .boundary("x1", Boundary::WaterLevel(2.0))
        .build()
        .unwrap()
}

fn confined(builder: ProblemBuilder, [inlet, outlet]: [&str; 2]) -> Flow {
    let problem = builder
        .boundary(inlet, Boundary::Head(7.0))
        .boundary(outlet, Boundary::Head(0.0))
        .build()
        .unwrap();
    assert!(problem.is_solved_by_planes());
    problem.solve_steady().unwrap()
}

fn even_planes(layers: u32) -> Vec<f64> {
    let plane = |k| SIDE * f64::from(k) / f64::from(layers);
    (0..=layers).map(plane).collect()
}

#[test]
fn any_prisms_have_the_nodes_and_points_of_their_tetrahedra() {
    let (section, z) = (square(8, 0.3), planes(12));
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for (name, layout) in HOLES {
        let mesh = laid_out(&section, &z, layout);
        assert!(between_levels(filled(&mesh, [Soil::LOAM, Soil::LOAM])).is_solved_by_planes());
        let other = as_any_other(&mesh);
        assert_eq!(mesh.nodes(), other.nodes(), "{name}");
        assert_eq!(mesh.tetrahedra(), other.tetrahedra(), "{name}");
        assert!(mesh.nodes().is_sorted_by_key(|node| node[2]));
        for _ in 0..300 {
            let point = [(); 3].map(|()| random.random_range(-0.5..SIDE + 0.5));
            assert_eq!(mesh.locate(point), other.locate(point), "{name} {point:?}");
        }
    }
}

#[test]
fn soils_along_the_extrusion_conduct_in_series_and_in_parallel() {
    let (section, z) = (square(8, 0.3), planes(21));
    let split = z[13];
    let mesh = laid_out(&section, &z, |[_, _, z]| Some(usize::from(z > split)));
    for ks in [[1e-3, 1e-7], [1e-7, 1e-3]] {
        let soils = || filled(&mesh, ks.map(Soil::saturated));
        let series = 7.0 * SIDE * SIDE / (split / ks[0] + (SIDE - split) / ks[1]);
        let along = confined(soils(), ["z0", "z1"]);
        assert!((along.discharge() / series - 1.0).abs() < 1e-7);

        let parallel = 7.0 * (split * ks[0] + (SIDE - split) * ks[1]);
        let across = confined(soils(), ["x0", "x1"]);
        assert!((across.discharge() / parallel - 1.0).abs() < 1e-7);
        for (node, head) in mesh.nodes().iter().zip(across.heads()) {
            assert!((head - 7.0 * (1.0 - node[0] / SIDE)).abs() < 1e-7);
        }
    }
}

#[test]
fn a_contact_takes_the_soil_beside_it_on_each_layer() {
    let mut section = square(4, 0.0);
    let floor = (0..4).map(|i| [5 * i, 5 * i + 5]).collect();
    section.edges.push(("floor".into(), floor));
    let mesh = laid_out(&section, &even_planes(10), |[_, _, z]| match z {
        ..3.0 => Some(0),
        ..8.0 => Some(1),
        _ => None,
    });
    let soils = filled(&mesh, [2e-5, 1e-5].map(Soil::saturated));
    let flow = confined(soils.contact("floor", 4.0), ["x0", "x1"]);
    let exact = 0.7 * (SIDE + 4.0) * (3.0 * 2e-5 + 5.0 * 1e-5);
    assert!((flow.discharge() / exact - 1.0).abs() < 1e-8);
}

/// The strip is 3 cm thick, and has no node within it.
#[test]
fn a_sheet_pile_from_the_far_end_mirrors_one_from_the_near_end() {
    let mut section = square(10, 0.0);
    for [x, _] in section.points.iter_mut().filter(|[x, _]| *x == 6.0) {
        *x = 5.03;
    }
    let near = planes(20);
    let far: Vec<f64> = near.iter().rev().map(|z| SIDE - z).collect();
    let pile = |x, y, z| unless(within(x, 5.0, 5.03) && y > 2.0 && z < 6.0);
    let [near, far] = [
        laid_out(&section, &near, |[x, y, z]| pile(x, y, z)),
        laid_out(&section, &far, |[x, y, z]| pile(x, y, SIDE - z)),
    ]
    .map(|mesh| between_levels(filled(&mesh, [Soil::LOAM, Soil::LOAM])))
    .map(|problem| problem.tightened(100.0).solve_steady().unwrap());
    assert!((near.discharge() / far.discharge() - 1.0).abs() < 1e-8);
    for (&[x, y, z], head) in near.mesh().nodes().iter().zip(near.heads()) {
        assert!((far.head_at([x, y, SIDE - z]).unwrap() - head).abs() < 1e-6);
    }
}

#[test]
fn each_prism_stores_the_water_of_its_own_soil() {
    let layout = |centre| HOLES[2].1(centre).and(CONTRASTS[0].1(centre));
    let mesh = laid_out(&square(8, 0.0), &even_planes(10), layout);
    let soils = [1e-3, 4e-3].map(|specific_storage| Soil {
        specific_storage,
        ..Soil::saturated(1e-3)
    });
    let problem = filled(&mesh, soils).boundary("x0", Boundary::Head(22.0));
    let mut run = (problem.build().unwrap().transient(Start::Hydrostatic(20.0))).unwrap();
    let volume = |length: f64, without_berm: f64| length * SIDE * SIDE - without_berm * 3.75 * 7.5;
    let exact = 2.0 * (1e-3 * volume(4.0, 3.0) + 4e-3 * volume(6.0, 4.0));
    assert!((run.advance_to(1e5).unwrap().stored() / exact - 1.0).abs() < 1e-5);
}

#[test]
fn unconfined_flows_agree_with_the_general_solver() {
    let (section, z) = (square(16, 0.0), even_planes(20));
    for (name, layout) in HOLES.into_iter().chain(CONTRASTS) {
        let mesh = laid_out(&section, &z, layout);
        let [by_planes, other] = [&mesh, &as_any_other(&mesh)].map(|mesh| {
            let problem = between_levels(filled(mesh, [Soil::LOAM, Soil::SANDY_LOAM]));
            problem.solve_steady().unwrap()
        });
        let ratio = by_planes.discharge() / other.discharge();
        let pairs = by_planes.heads().iter().zip(other.heads());
        let wet = pairs.zip(other.pressure_heads()).filter(|(_, p)| *p > 0.5);
        let worst = wet.map(|((a, b), _)| (a - b).abs()).fold(0.0, f64::max);
        assert!((ratio - 1.0).abs() < 1e-3, "{name}: {ratio}");
        // They differ by their meshes' error at the corners of holes.
        assert!(worst < 0.01 * (9.0 - 2.0), "{name}: {worst}");
    }
}

/// The confined flows are solved to 3e-10, and the soils differ by 1e4.
#[test]
fn holes_and_contrasts_add_little_work() {
    let (section, z) = (square(16, 0.0), planes(50));
    for (name, layout) in HOLES.into_iter().chain(CONTRASTS) {
        let mesh = laid_out(&section, &z, layout);
        let orders = [[1e-3, 1e-7], [1e-7, 1e-3]];
        let has_two_soils = !mesh.region(ZONES[1]).unwrap().tetrahedra.is_empty();
        for ks in orders.into_iter().take(1 + usize::from(has_two_soils)) {
            let [across, along] = [["x0", "x1"], ["z0", "z1"]]
                .map(|ends| confined(filled(&mesh, ks.map(Soil::saturated)), ends).work());
            let loams = filled(&mesh, ks.map(|ks| Soil { ks, ..Soil::LOAM }));
            let unconfined = between_levels(loams).solve_steady().unwrap().work();
            let counts = [across, along, unconfined].map(|work| work.linear_iterations);
            assert!(
                (0..3).all(|k| counts[k] <= [30, 60, 85][k]),
                "{name}: {counts:?}"
            );
            assert!(unconfined.newton_steps <= 20, "{name}: {unconfined:?}");
        }
    }
}

/// The coarsest plane, the sixteenth, lies within the conduit, and the sand above it has no outlet there.
#[test]
fn a_conduit_that_cuts_a_plane_in_two_adds_little_work() {
    let work = |conduit: f64| {
        let mesh = laid_out(&square(16, 0.0), &even_planes(20), |[x, y, z]| {
            let is_concrete = within(y, 2.5, 5.0) && within(z, 7.0, 7.0 + conduit);
            unless(is_concrete).map(|_| usize::from(x < 3.75))
        });
        let problem = between_levels(filled(&mesh, [Soil::SAND, Soil::CLAY]));
        problem.solve_steady().unwrap().work().linear_iterations
    };
    let [without, with] = [0.0, 1.0].map(work);
    assert!(with <= 35 && 2 * with <= 3 * without, "{with}, {without}");
}
