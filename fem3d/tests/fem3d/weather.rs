//! Rain, free drainage and dipping soils on every kind of mesh, and their derivatives.

use fem3d::{Boundary, Curve, Flow, Mesh, Parameter, Problem, Quantity, Soil};

use crate::cube;
use crate::models::meshes;

#[test]
fn dipping_soil_on_any_tetrahedra_carries_uniform_flow_exactly() {
    let soil = Soil {
        anisotropy: 10.0,
        angle: 30.0,
        ..Soil::saturated(1.0)
    };
    let builder = Problem::builder(&cube(2.0, 4, 0.2)).soil("soil", soil);
    let flow = builder
        .head_field("all", |[x, y, _]| 9.0 - x - y)
        .build()
        .unwrap()
        .solve_steady()
        .unwrap();
    // The bedding rises towards +x, and z is up.
    let exact = [0.775, 1.0, 0.45 * 0.75_f64.sqrt()];
    for velocity in flow.velocities() {
        assert!(
            (0..3).all(|k| (velocity[k] - exact[k]).abs() < 1e-7),
            "{velocity:?}"
        );
    }
}

#[test]
fn rain_falls_through_any_tetrahedra_at_unit_gradient() {
    let soil = Soil {
        curve: Curve::Gardner { alpha: 2.0 },
        ..Soil::saturated(1e-5)
    };
    for (rate, soaked) in [(1e-6, 1e-6), (1e-4, 1e-5)] {
        let problem = Problem::builder(&cube(2.0, 4, 0.2))
            .soil("soil", soil.clone())
            .boundary("z1", Boundary::rain(rate))
            .boundary("z0", Boundary::FreeDrainage);
        let flow = problem.build().unwrap().solve_steady().unwrap();
        assert!((flow.outflow("z0").unwrap() / (4.0 * soaked) - 1.0).abs() < 1e-6);
        let exact = f64::ln(soaked / 1e-5) / 2.0;
        assert!(
            flow.pressure_heads()
                .iter()
                .all(|own| (own - exact).abs() < 1e-3)
        );
        assert!(flow.quadratic_change().unwrap().discharge.abs() < 1e-5 * soaked);
    }
}

/// Water enters at "x0", and "contact" covers the floor.
fn posed(mesh: &Mesh, crest: Boundary, floor: Option<Boundary>) -> Problem {
    let builder = Problem::builder(mesh)
        .soil("left", Soil::LOAM)
        .soil(
            "right",
            Soil {
                anisotropy: 2.0,
                angle: 20.0,
                ..Soil::SILT
            },
        )
        .boundary("x0", Boundary::WaterLevel(8.3))
        .boundary("x1", Boundary::WaterLevel(1.7))
        .boundary("crest", crest);
    let builder = match floor {
        Some(floor) => builder.boundary("contact", floor),
        None => builder,
    };
    builder.build().unwrap()
}

fn check_derivatives(name: &str, problem: &Problem, crest: Boundary) {
    let flow = problem.solve_steady().unwrap();
    let names = Vec::from_iter(flow.boundary_inflows().map(|own| own.0));
    let mut quantities = Vec::from_iter(names.iter().map(|&own| Quantity::inflow(own)));
    quantities.extend([
        Quantity::discharge(),
        Quantity::head_at([7.4, 0.6, 0.7]) * flow.discharge(),
    ]);
    let values = |own: Flow| {
        let rest = [
            own.discharge(),
            own.head_at([7.4, 0.6, 0.7]).unwrap() * flow.discharge(),
        ];
        Vec::from_iter(own.boundary_inflows().map(|own| own.1).chain(rest))
    };
    let mut linear = flow.linearise().unwrap();
    let rate = *crest.value().unwrap();
    for (parameter, unit) in [
        (Parameter::Zone("right"), 1.0),
        (Parameter::Boundary("crest"), rate),
    ] {
        const STEP: f64 = 1e-4;
        let [up, down] = [STEP, -STEP].map(|step| {
            let variant = flow.problem().variant();
            let variant = match parameter {
                Parameter::Zone(zone) => variant.conductivity(zone, Soil::SILT.ks * step.exp()),
                _ => variant.boundary("crest", crest.map(|rate| rate * (1.0 + step))),
            };
            values(
                variant
                    .build()
                    .unwrap()
                    .tightened(100.0)
                    .solve_steady()
                    .unwrap(),
            )
        });
        let response = linear.response(parameter).unwrap();
        for (index, quantity) in quantities.iter().enumerate() {
            let forward = response.of(quantity).unwrap() * unit;
            let adjoint = linear
                .sensitivities(quantity)
                .unwrap()
                .to(parameter)
                .unwrap()
                * unit;
            let difference = (up[index] - down[index]) / (2.0 * STEP);
            let errors = [adjoint, difference].map(|own| (own - forward).abs() / flow.discharge());
            assert!(
                errors[0] < 1e-8 && errors[1] < 1e-4,
                "{name}, {crest:?}, {parameter:?}, {quantity:?}: {errors:?}"
            );
        }
    }
}

#[test]
fn derivatives_are_right_with_runoff_evaporation_and_free_drainage() {
    for (name, mesh) in meshes() {
        for (crest, floor) in [
            (Boundary::rain(2e-6), None),
            (Boundary::rain(-2e-8), None),
            (Boundary::rain(3e-7), Some(Boundary::FreeDrainage)),
            (Boundary::PressureHead(-0.5), Some(Boundary::SeepageFace)),
        ] {
            check_derivatives(name, &posed(&mesh, crest, floor), crest);
        }
    }
}

#[test]
fn a_variant_may_change_the_kind_of_a_boundary() {
    let [(_, mesh), ..] = meshes();
    let fresh = posed(&mesh, Boundary::rain(2e-6), Some(Boundary::FreeDrainage));
    let other = posed(&mesh, Boundary::Flux(0.0), Some(Boundary::Flux(0.0)));
    let variant = other.variant().boundary("crest", Boundary::rain(2e-6));
    let variant = variant
        .boundary("contact", Boundary::FreeDrainage)
        .build()
        .unwrap();
    let [fresh, variant] = [fresh, variant].map(|own| own.solve_steady().unwrap());
    assert_eq!(fresh.heads(), variant.heads());
}
