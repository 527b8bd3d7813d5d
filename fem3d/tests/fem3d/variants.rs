//! Problems that share another's set-up, against those built afresh.

use fem3d::{Boundary, Flow, Mesh, Problem, ProblemError, Soil, Start};

use crate::extruded::{SIDE, planes, square};
use crate::models::{Model, meshes, roughened};

/// In dry soil too, whose heads the floor under its conductivity decides.
fn assert_alike(flow: &Flow, fresh: &Flow, tolerance: f64, name: &str) {
    let difference = (flow.discharge() / fresh.discharge() - 1.0).abs();
    assert!(difference <= tolerance, "{name}: {difference}");
    for (head, expected) in flow.heads().iter().zip(fresh.heads()) {
        let difference = (head - expected).abs() / SIDE;
        assert!(difference <= tolerance, "{name}: {head} {expected}");
    }
    let fastest = flow.discharge() / flow.mesh().volume() * SIDE;
    let [ours, theirs] = [flow, fresh].map(Flow::velocities);
    for (ours, theirs) in ours.as_flattened().iter().zip(theirs.as_flattened()) {
        assert!((ours - theirs).abs() <= 1e3 * tolerance * fastest, "{name}");
    }
    for tetrahedron in 0..ours.len() {
        assert_eq!(flow.soil(tetrahedron), fresh.soil(tetrahedron));
    }
}

/// From equal soils, and then so that the contact between them changes sides.
#[test]
fn new_conductivities_give_the_flow_of_a_problem_built_with_them() {
    for (name, mesh) in meshes() {
        let mut model = Model::sharp();
        model.soils[1] = model.soils[0].clone();
        let mut problem = model.on(&mesh);
        for ks in [[2e-5, 1e-7], [1e-6, 4e-6]] {
            let variant = problem.variant().conductivity("left", ks[0]);
            problem = variant.conductivity("right", ks[1]).build().unwrap();
            [model.soils[0].ks, model.soils[1].ks] = ks;
            let [flow, fresh] = [&problem, &model.on(&mesh)].map(|p| p.solve_steady().unwrap());
            assert_alike(&flow, &fresh, 1e-9, name);
        }
    }
}

#[test]
fn soils_contacts_and_boundaries_can_all_change() {
    for (name, mesh) in meshes() {
        let before = Model {
            soils: [Soil::saturated(1e-5), Soil::LOAM],
            levels: [5.0, 4.0],
            contact: 0.0,
            rain: Some(0.0),
        };
        let after = Model::loams().in_rain();
        let soils = (before.on(&mesh).variant())
            .soil("left", after.soils[0].clone())
            .contact("contact", after.contact)
            .boundary("x0", Boundary::WaterLevel(after.levels[0]))
            .build()
            .unwrap();
        let rained_on = (soils.variant())
            .boundary("crest", Boundary::Flux(after.rain.unwrap()))
            .build()
            .unwrap();
        let drained = (rained_on.variant())
            .boundary("x1", Boundary::WaterLevel(after.levels[1]))
            .build()
            .unwrap();
        let [flow, fresh] = [&drained, &after.on(&mesh)].map(|p| p.solve_steady().unwrap());
        assert_alike(&flow, &fresh, 1e-9, name);
    }
}

#[test]
fn elements_that_are_alike_within_each_zone_are_that_zone() {
    for (name, mesh) in meshes() {
        let (problem, mut model) = (Model::sharp().on(&mesh), Model::sharp());
        [model.soils[0].ks, model.soils[1].ks] = [3e-5, 1e-7];
        let zone = |centre: &[f64; 3]| usize::from(centre[0] > SIDE / 2.0);
        let centres = problem.element_centres();
        let ks = centres.iter().map(|centre| model.soils[zone(centre)].ks);
        let variant = problem.variant().element_conductivities(ks.collect());
        let problems = [variant.build().unwrap(), model.on(&mesh)];
        let [flow, fresh] = problems.each_ref().map(|p| p.solve_steady().unwrap());
        assert_alike(&flow, &fresh, 1e-9, name);

        let [flow, fresh] = problems.map(|problem| {
            let run = problem.tightened(1.0).transient(Start::Hydrostatic(0.4));
            run.unwrap().advance_to(300.0).unwrap()
        });
        assert!(
            (flow.stored() / fresh.stored() - 1.0).abs() < 1e-5,
            "{name}"
        );
    }
}

fn confined(mesh: &Mesh, [inlet, outlet]: [&str; 2]) -> Problem {
    Problem::builder(mesh)
        .soil("left", Soil::saturated(1.0))
        .soil("right", Soil::saturated(1.0))
        .boundary(inlet, Boundary::Head(SIDE))
        .boundary(outlet, Boundary::Head(0.0))
        .build()
        .unwrap()
}

#[test]
fn layers_of_prisms_give_the_arithmetic_and_the_harmonic_mean() {
    let (section, z) = (square(6, 0.3), planes(20));
    let mut builder = section.extrude(&z, |_, _| true);
    for (name, plane) in [("z0", 0), ("z1", 19)] {
        let face = |corners: &[u32; 3]| corners.map(|point| section.node(point, plane));
        builder = builder.surface(name, section.triangles.iter().map(face).collect());
    }
    let mesh = builder.build().unwrap();
    let of_layer = |layer: usize| 1e-6 * (4.5 * (2.1 * layer as f64).sin()).exp();
    let mean = |power: i32| -> f64 {
        let part = |k: usize| of_layer(k).powi(power) * (z[k + 1] - z[k]) / SIDE;
        (0..19).map(part).sum::<f64>().powi(power)
    };
    for (ends, power) in [(["x0", "x1"], 1), (["z0", "z1"], -1)] {
        let problem = confined(&mesh, ends);
        let layers = (0..problem.element_count()).map(|prism| prism / section.triangles.len());
        let ks = layers.map(of_layer).collect();
        let layered = problem.variant().element_conductivities(ks).build();
        let flow = layered.unwrap().solve_steady().unwrap();
        assert!((flow.discharge() / (mean(power) * SIDE * SIDE) - 1.0).abs() < 1e-7);
        assert!(flow.work().linear_iterations <= 50, "{:?}", flow.work());
    }
}

#[test]
fn a_zones_conductivity_scales_its_elements() {
    let [.., (_, mesh)] = meshes();
    let rough = roughened(&Model::loams().on(&mesh));
    let variant = rough.variant().conductivity("right", 1e-3);
    let after = variant.build().unwrap().element_conductivities();
    let (mut logarithms, before) = (Vec::new(), rough.element_conductivities());
    let last = after.len() - 1;
    for (element, centre) in rough.element_centres().iter().enumerate() {
        if centre[0] < SIDE / 2.0 {
            assert_eq!(after[element], before[element]);
        } else {
            let factor = after[element] / before[element];
            assert!((factor / (after[last] / before[last]) - 1.0).abs() < 1e-14);
            logarithms.push((after[element] / 1e-3).ln());
        }
    }
    assert!(logarithms.iter().sum::<f64>().abs() < 1e-9);
}

#[test]
fn bad_changes_are_refused_by_name() {
    let [(_, mesh), ..] = meshes();
    let problem = Model::loams().on(&mesh);
    let mut ks = problem.element_conductivities();
    ks[7] = f64::NAN;
    let variant = || problem.variant();
    for (variant, words) in [
        (
            variant().conductivity("lfet", 1.0),
            "no zone named \"lfet\"",
        ),
        (variant().conductivity("left", 0.0), "\"left\": ks is 0"),
        (variant().contact("crest", 1.0), "no contact named"),
        (variant().contact("contact", -1.0), "\"contact\" is -1"),
        (variant().boundary("x2", Boundary::Head(1.0)), "no boundary"),
        (variant().boundary("x0", Boundary::Head(1e10)), "\"x0\" is"),
        (variant().element_conductivities(ks), "element 7 (from 0)"),
        (variant().element_conductivities(vec![1.0]), "200 elements"),
    ] {
        let error: ProblemError = variant.conductivity("right", 1.0).build().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
