//! The two flows that a link must carry exactly, on coarse meshes with and without obtuse angles.

use fem3d::{Boundary, Curve, Problem, Soil, Start};

use crate::cube;

fn soils() -> [Soil; 4] {
    let with = |curve| Soil {
        curve,
        ..Soil::SAND
    };
    [
        Soil::SAND,
        Soil::CLAY,
        with(Curve::Gardner { alpha: 8.0 }),
        with(Curve::van_genuchten(2.0, 1.3)),
    ]
}

#[test]
fn uniform_pressure_drains_at_its_conductivity() {
    for (soil, jitter) in soils()
        .into_iter()
        .flat_map(|soil| [(soil.clone(), 0.0), (soil, 0.3)])
    {
        let mesh = cube(10.0, 5, jitter);
        for suction in [0.0, 0.05, 0.2] {
            let flow = Problem::builder(&mesh)
                .soil("soil", soil.clone())
                .boundary("z1", Boundary::Head(10.0 - suction))
                .boundary("z0", Boundary::Head(-suction))
                .build()
                .unwrap()
                .solve_steady()
                .unwrap();
            let exact = 100.0 * soil.ks * soil.curve.relative_conductivity(suction);
            let error = flow.discharge() / exact - 1.0;
            assert!(error.abs() < 2e-3, "{error}: {soil:?}, {jitter}, {suction}");
        }
    }
}

#[test]
fn still_water_stays_still() {
    let mesh = cube(10.0, 5, 0.3);
    for soil in soils() {
        let problem = Problem::builder(&mesh)
            .soil("soil", soil)
            .boundary("x0", Boundary::WaterLevel(4.7))
            .build()
            .unwrap();
        let mut run = problem.transient(Start::Hydrostatic(4.7)).unwrap();
        for flow in [
            run.advance_to(1e9).unwrap(),
            problem.solve_steady().unwrap(),
        ] {
            assert!(flow.heads().iter().all(|head| (head - 4.7).abs() < 1e-9));
        }
    }
}
