//! Changes to random zoned dams that must leave the flow as it is.

use fem3d::{Boundary, Flow, Mesh, Problem, Soil};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use scenarios::model::{Model, Parts};

use crate::{assert_near, head, model, steady};

const REFINE: f64 = 0.6;
const PROBES: [[f64; 2]; 3] = [[40.0, 2.0], [55.0, 5.0], [70.0, -5.0]];

/// The starter's dam with random soils, water levels and pile.
fn dams() -> impl Iterator<Item = Model> {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    (0..5).map(move |_| {
        let mut dam = Parts::clone(&model(Model::STARTER));
        for zone in &mut dam.zones {
            zone.soil = Soil::PRESETS[random.random_range(0..Soil::PRESETS.len())]
                .1
                .clone();
            zone.soil.anisotropy = random.random_range(1.0..9.0);
        }
        dam.cutoffs[0].along[1][1] = random.random_range(-9.0..-1.0);
        set_levels(
            &mut dam,
            [
                random.random_range(12.0..19.0),
                random.random_range(0.0..4.0),
            ],
        );
        Model::new(dam).unwrap()
    })
}

fn levels(dam: &Model) -> [f64; 2] {
    [0, 1].map(|side| dam.boundaries[side].condition.value().unwrap().at(0.0))
}

fn set_levels(dam: &mut Parts, levels: [f64; 2]) {
    for (boundary, level) in dam.boundaries.iter_mut().zip(levels) {
        boundary.condition = Boundary::WaterLevel(level.into());
    }
}

fn moved(dam: &Model, to: impl Fn([f64; 2]) -> [f64; 2]) -> Model {
    let mut moved = Parts::clone(dam);
    let outlines = moved.zones.iter_mut().map(|zone| &mut zone.outline);
    let lines = moved
        .boundaries
        .iter_mut()
        .flat_map(|boundary| &mut boundary.along);
    outlines
        .chain(lines)
        .chain(moved.cutoffs.iter_mut().map(|cutoff| &mut cutoff.along))
        .flatten()
        .for_each(|point| *point = to(*point));
    set_levels(&mut moved, levels(dam).map(|level| to([0.0, level])[1]));
    moved.probes.clear();
    Model::new(moved).unwrap()
}

#[track_caller]
fn assert_same(flow: &Flow, other: &Flow, to: impl Fn([f64; 2]) -> [f64; 2], share: f64) {
    assert_near(other.discharge(), flow.discharge(), share);
    for [x, y] in PROBES {
        let [moved_x, moved_y] = to([x, y]);
        let difference = (head(other, moved_x, moved_y) - moved_y) - (head(flow, x, y) - y);
        assert!(
            difference.abs() < 20.0 * share,
            "{difference} m at ({x}, {y})"
        );
    }
}

#[test]
fn scaling_every_conductivity_keeps_the_heads() {
    for dam in dams() {
        let flow = steady(&dam, REFINE);
        let scaled = dam.edited(|own| own.zones.iter_mut().for_each(|zone| zone.soil.ks *= 1000.0));
        let scaled = steady(&scaled.unwrap(), REFINE);
        assert_near(scaled.discharge(), 1000.0 * flow.discharge(), 1e-6);
        for [x, y] in PROBES {
            assert_near(head(&scaled, x, y), head(&flow, x, y), 1e-6);
        }
    }
}

/// The section is meshed anew, so these agree to well within the mesh's error but not to rounding.
#[test]
fn the_datum_map_coordinates_and_a_mirror_keep_the_flow() {
    type Move = fn([f64; 2]) -> [f64; 2];
    let moves: [(Move, f64); 3] = [
        (|[x, y]| [x, y + 1000.0], 1e-4),
        (|[x, y]| [x + 5_432_109.87, y + 612.3], 1e-4),
        (|[x, y]| [-x, y], 5e-3),
    ];
    for dam in dams() {
        let flow = steady(&dam, REFINE);
        for (to, share) in moves {
            assert_same(&flow, &steady(&moved(&dam, to), REFINE), to, share);
        }
    }
}

#[test]
fn renumbering_a_mesh_keeps_the_flow() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for dam in dams().take(2) {
        let mesh = crate::problem(&dam, 0.25).mesh().clone();
        let mut numbers: Vec<u32> = (0..mesh.nodes().len() as u32).collect();
        let flow = renumbered(&dam, &mesh, &numbers);
        numbers.shuffle(&mut random);
        assert_same(
            &flow,
            &renumbered(&dam, &mesh, &numbers),
            |point| point,
            1e-6,
        );
    }
}

/// The dam's flow on its slab of tetrahedra, as a 3D mesh whose node `i` is now `numbers[i]`.
fn renumbered(dam: &Model, mesh: &Mesh, numbers: &[u32]) -> Flow {
    let number = |node: u32| numbers[node as usize];
    let mut nodes = mesh.nodes().to_vec();
    numbers
        .iter()
        .zip(mesh.nodes())
        .for_each(|(&new, &node)| nodes[new as usize] = node);
    let mut builder = Mesh::builder(
        nodes,
        mesh.tetrahedra()
            .iter()
            .map(|corners| corners.map(number))
            .collect(),
    )
    .up(mesh.up());
    for region in mesh.regions() {
        builder = builder.region(&region.name, region.tetrahedra.clone());
    }
    for surface in mesh.surfaces() {
        builder = builder.surface(
            &surface.name,
            surface
                .triangles
                .iter()
                .map(|corners| corners.map(number))
                .collect(),
        );
    }
    let mut problem = Problem::builder(&builder.build().unwrap());
    // The slab's tetrahedra are obtuse in 3D, which a saturated soil does not mind.
    for zone in &dam.zones {
        problem = problem.soil(&zone.name, Soil::saturated(zone.soil.ks));
    }
    for boundary in &dam.boundaries {
        problem = problem.varying_boundary(&boundary.name, boundary.condition.clone());
    }
    problem.build().unwrap().solve_steady().unwrap()
}

#[test]
fn level_water_does_not_flow() {
    for dam in dams() {
        let [pool, _] = levels(&dam);
        let dam = dam.edited(|own| set_levels(own, [pool, pool])).unwrap();
        assert_eq!(steady(&dam, REFINE).discharge(), 0.0);
    }
}

#[test]
fn heads_stay_between_the_water_levels() {
    for dam in dams() {
        let [pool, tailwater] = levels(&dam);
        let flow = steady(&dam, REFINE);
        assert!(
            flow.heads()
                .iter()
                .all(|head| (tailwater - 1e-6..=pool + 1e-6).contains(head))
        );
        assert!(flow.mass_balance() < 1e-5);
    }
}
