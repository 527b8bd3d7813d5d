//! Derivatives against central differences, against each other, and against what scaling implies.

use fem3d::{Boundary, Flow, Parameter, Point, Problem, Quantity, SensitivityError, Soil, Start};

use crate::extruded::{SIDE, planes, square};
use crate::models::{Model, meshes, roughened};

/// Two under the water table, and one above it.
const PIEZOMETERS: [Point; 3] = [[1.3, 2.2, 0.4], [7.4, 0.6, 0.7], [5.4, 9.6, 0.5]];

fn quantities() -> Vec<Quantity> {
    let flows = [Quantity::outflow("x1"), Quantity::discharge()];
    let heads = PIEZOMETERS.map(Quantity::head_at);
    heads.into_iter().chain(flows).collect()
}

fn values(flow: &Flow) -> Vec<f64> {
    let flows = [flow.outflow("x1").unwrap(), flow.discharge()];
    let heads = PIEZOMETERS.map(|at| flow.head_at(at).unwrap());
    heads.into_iter().chain(flows).collect()
}

/// Steps in a flux are in this unit, m/s.
const RAIN_UNIT: f64 = 1e-6;

/// The flow with a parameter changed by `step`.
fn changed(flow: &Flow, model: &Model, parameter: Parameter, step: f64) -> Flow {
    let (problem, factor) = (flow.problem(), step.exp());
    let (variant, mut ks) = (problem.variant(), problem.element_conductivities());
    let variant = match parameter {
        Parameter::Zone(name) => {
            let members = &problem.mesh().region(name).unwrap().tetrahedra;
            let logarithms = members.iter().map(|&t| flow.soil(t as usize).ks.ln());
            let mean = logarithms.sum::<f64>() / members.len() as f64;
            variant.conductivity(name, mean.exp() * factor)
        }
        Parameter::Element(element) => {
            ks[element] *= factor;
            variant.element_conductivities(ks)
        }
        Parameter::Contact(name) => variant.contact(name, model.contact * factor),
        Parameter::Boundary(name @ "crest") => {
            variant.boundary(name, Boundary::Flux(model.rain.unwrap() + step * RAIN_UNIT))
        }
        Parameter::Boundary(name) => {
            let level = model.levels[usize::from(name == "x1")];
            variant.boundary(name, Boundary::WaterLevel(level + step))
        }
        Parameter::Sources(_) => unreachable!("no problem has any"),
    };
    let problem = variant.build().unwrap();
    problem.solve_steady_from(flow.heads()).unwrap()
}

fn check(name: &str, model: &Model, problem: &Problem) {
    let flow = problem.solve_steady().unwrap();
    assert!(!flow.seeping_nodes("x1").unwrap().is_empty(), "{name}");
    assert!(
        flow.pressure_head_at(PIEZOMETERS[2]).unwrap() < 0.0,
        "{name}"
    );
    let mut linear = flow.linearise().unwrap();
    let quantities = quantities();
    let adjoints = quantities.iter().map(|q| linear.sensitivities(q).unwrap());
    let adjoints: Vec<_> = adjoints.collect();
    let cycles = linear.linear_iterations() / quantities.len();
    assert!(cycles <= 20, "{name}: {cycles}");

    let element = |at| problem.element_of(flow.mesh().locate(at).unwrap().tetrahedron);
    let mut parameters = vec![
        Parameter::Zone("left"),
        Parameter::Zone("right"),
        Parameter::Contact("contact"),
        Parameter::Boundary("x0"),
        Parameter::Boundary("x1"),
        Parameter::Element(element([1.6, 0.1, 0.5])),
        Parameter::Element(element([6.4, 6.3, 0.5])),
    ];
    parameters.extend(model.rain.map(|_| Parameter::Boundary("crest")));
    for parameter in parameters {
        let response = linear.response(parameter).unwrap();
        let forward: Vec<_> = quantities.iter().map(|q| response.of(q).unwrap()).collect();
        let worst_error = |others: Vec<f64>| {
            let errors = others
                .iter()
                .zip(&forward)
                .map(|(a, b)| (a / b - 1.0).abs());
            errors.max_by(f64::total_cmp).unwrap()
        };
        let error = worst_error(
            adjoints
                .iter()
                .map(|by| by.to(parameter).unwrap())
                .collect(),
        );
        assert!(error < 1e-9, "{name}, {parameter:?}: {error}");

        let unit = if parameter == Parameter::Boundary("crest") {
            RAIN_UNIT
        } else {
            1.0
        };
        let differences = |step: f64| {
            let [up, down] =
                [step, -step].map(|step| values(&changed(&flow, model, parameter, step)));
            let pairs = up.into_iter().zip(down);
            pairs
                .map(|(up, down)| (up - down) / (2.0 * step * unit))
                .collect()
        };
        // A long step may cross a kink in a link's flow, and a short one is lost in rounding.
        let errors = [1e-3, 1e-4, 1e-5, 1e-6].map(differences).map(worst_error);
        assert!(
            errors.iter().any(|&error| error < 1e-4),
            "{name}, {parameter:?}: {errors:?}"
        );
    }
    assert!(linear.linear_iterations() <= 20 * 13, "{name}");
}

fn check_on_every_mesh(model: &Model) {
    for (name, mesh) in meshes() {
        let problem = model.on(&mesh);
        check(name, model, &problem);
        check(&format!("rough {name}"), model, &roughened(&problem));
    }
}

#[test]
fn derivatives_are_right_in_van_genuchtens_soils() {
    check_on_every_mesh(&Model::loams());
}

#[test]
fn derivatives_are_right_under_rain() {
    check_on_every_mesh(&Model::loams().in_rain());
}

#[test]
fn derivatives_are_right_at_a_sharp_water_table() {
    check_on_every_mesh(&Model::sharp());
}

#[test]
fn derivatives_are_right_where_sharp_soil_meets_rain_on_loam() {
    let mut model = Model::loams().in_rain();
    model.soils[0] = Model::sharp().soils[0].clone();
    check_on_every_mesh(&model);
}

/// Scaling every conductivity scales the flows and moves no head. Here sand lies behind a clay a
/// million times tighter.
#[test]
fn the_zones_sensitivities_add_up_to_what_scaling_gives() {
    let mut model = Model::loams();
    model.soils = [
        Soil {
            ks: 1e-10,
            ..Soil::CLAY
        },
        Soil::SAND,
    ];
    for (name, mesh) in meshes() {
        let flow = model
            .builder(&mesh)
            .build()
            .unwrap()
            .solve_steady()
            .unwrap();
        let mut linear = flow.linearise().unwrap();
        for (k, (quantity, value)) in quantities().iter().zip(values(&flow)).enumerate() {
            let by = linear.sensitivities(quantity).unwrap();
            let zones = ["left", "right"].map(|zone| by.to(Parameter::Zone(zone)).unwrap());
            let (exact, scale) = if k < 3 { (0.0, SIDE) } else { (value, value) };
            for sum in [zones.iter().sum::<f64>(), by.to_elements().iter().sum()] {
                assert!(
                    (sum - exact).abs() < 1e-6 * scale,
                    "{name} {k}: {sum} {exact}"
                );
            }
        }
    }
}

/// A sheet of sources at x = a in a bar whose ends are held raises the head there by
/// a (L - a) / (k A L), and the share a / L leaves by the far end.
#[test]
fn sources_raise_the_heads_of_a_bar_exactly() {
    let mesh = square(10, 0.0).extrude(&planes(9), |_, _| true).build();
    let flow = Problem::builder(&mesh.unwrap())
        .soil("left", Soil::saturated(1e-9))
        .soil("right", Soil::saturated(1e-9))
        .boundary("x0", Boundary::Head(3.0))
        .head_field("x1", |_| 1.0)
        .build()
        .unwrap()
        .solve_steady()
        .unwrap();
    let mut linear = flow.linearise().unwrap();
    let far_end = linear.sensitivities(&Quantity::outflow("x1")).unwrap();
    let rise = linear.response(Parameter::Boundary("x1")).unwrap().heads();
    let nodes = flow.mesh().nodes();
    for (node, at) in nodes.iter().enumerate() {
        assert!((far_end.to_sources()[node] - at[0] / SIDE).abs() < 1e-11);
        assert!((rise[node] - at[0] / SIDE).abs() < 1e-11);
    }

    // Each node of the sheet has the share of the area that its twin on x = 0 has.
    let mut sheet = vec![0.0; nodes.len()];
    for node in (0..nodes.len()).filter(|&node| nodes[node][0] == 0.0) {
        sheet[node + 3 * 11] = flow.node_inflows()[node] / flow.discharge();
    }
    let (head, exact) = (
        Quantity::node_head(3 * 11),
        3.0 * 7.0 / (1e-9 * SIDE.powi(3)),
    );
    let forward = linear.response(Parameter::Sources(&sheet)).unwrap();
    let adjoint = linear.sensitivities(&head).unwrap();
    for found in [forward.of(&head), adjoint.to(Parameter::Sources(&sheet))] {
        assert!((found.unwrap() / exact - 1.0).abs() < 1e-6);
    }
}

#[test]
fn what_has_no_derivative_is_refused() {
    let [(_, mesh), ..] = meshes();
    let builder = Model::loams().builder(&mesh);
    let problem = builder.boundary("crest", Boundary::SeepageFace).build();
    let problem = problem.unwrap();
    let start = problem.transient(Start::Steady).unwrap().advance_to(0.0);
    let refusal = start.unwrap().linearise().err();
    assert_eq!(refusal, Some(SensitivityError::NotSteady { time: 0.0 }));

    let flow = problem.solve_steady().unwrap();
    let mut linear = flow.linearise().unwrap();
    let by = linear.sensitivities(&Quantity::discharge()).unwrap();
    for (parameter, words) in [
        (Parameter::Zone("core"), "no zone named"),
        (Parameter::Contact("x0"), "no contact named"),
        (Parameter::Element(200), "no element 200"),
        (Parameter::Boundary("crest"), "no value to vary"),
        (Parameter::Sources(&[1.0]), "242 finite numbers"),
    ] {
        let error = linear.response(parameter).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(by.to(parameter), Err(error));
    }
    for (quantity, words) in [
        (Quantity::head_at([-1.0; 3]), "outside the mesh"),
        (Quantity::node_head(242), "no node 242"),
        (Quantity::inflow("x2"), "no boundary named"),
        (Quantity::discharge() * f64::NAN, "weight NaN"),
    ] {
        let error = linear.sensitivities(&quantity).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_nearby_flow_gives_the_derivative_by_anything() {
    let model = Model::loams();
    let changes: [fn(&mut Model, f64); 3] = [
        |model, step| model.soils[0].anisotropy *= step.exp(),
        |model, step| model.levels[0] += step,
        |model, step| match &mut model.soils[1].curve {
            fem3d::Curve::VanGenuchten { alpha, .. } => *alpha *= step.exp(),
            other => panic!("{other:?}"),
        },
    ];
    for (name, mesh) in meshes() {
        let flow = model.on(&mesh).tightened(1e4).solve_steady().unwrap();
        let (here, mut linear) = (values(&flow), flow.linearise().unwrap());
        for change in changes {
            let variant = |step: f64| {
                let mut other = model.clone();
                change(&mut other, step);
                let [left, right] = other.soils;
                let variant = flow
                    .problem()
                    .variant()
                    .soil("left", left)
                    .soil("right", right);
                (variant
                    .boundary("x0", Boundary::WaterLevel(other.levels[0]))
                    .build())
                .unwrap()
            };
            let near = values(&linear.nearby(&variant(1e-4)).unwrap());
            let solved = values(&variant(1e-4).solve_steady_from(flow.heads()).unwrap());
            for ((near, solved), here) in near.iter().zip(solved).zip(&here) {
                let ratio = (near - here) / (solved - here);
                assert!((ratio - 1.0).abs() < 1e-3, "{name}: {ratio}");
            }
        }
    }
}
