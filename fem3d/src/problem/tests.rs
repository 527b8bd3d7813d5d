use crate::{Boundary, Parameter, Problem, Quantity, Section, Soil};

/// A leaning block, every one of whose triangles is obtuse.
fn leaning_block() -> Problem {
    const SIDE: u32 = 7;
    let point = |i: u32, j: u32| i * SIDE + j;
    let face = |i| (1..SIDE).map(|j| [point(i, j - 1), point(i, j)]).collect();
    let place = |point: u32| [point / SIDE, point % SIDE].map(f64::from);
    let corners = (0..point(SIDE - 1, 0)).filter(|corner| corner % SIDE < SIDE - 1);
    let halves = |a: u32| [1, SIDE].map(|side| [a, a + side, a + SIDE + 1]);
    let triangles: Vec<_> = corners.flat_map(halves).collect();
    let section = Section {
        points: (0..SIDE * SIDE)
            .map(place)
            .map(|[x, y]| [x + 0.4 * y, y])
            .collect(),
        regions: vec![("soil".into(), (0..triangles.len() as u32).collect())],
        triangles,
        edges: vec![("in".into(), face(0)), ("out".into(), face(SIDE - 1))],
    };
    Problem::builder(&section.plane_mesh().unwrap())
        .soil("soil", Soil::LOAM)
        .boundary("in", Boundary::WaterLevel(4.6))
        .boundary("out", Boundary::WaterLevel(0.5))
        .build()
        .unwrap()
        .tightened(1e5)
}

#[test]
fn a_retried_solve_is_linearised_and_varied_as_it_was_solved() {
    let first = leaning_block();
    let slopes = [first.with_other_reading(), first].map(|problem| {
        let flow = problem.solve_steady().unwrap();
        let mut linear = flow.linearise().unwrap();
        let by = linear.sensitivities(&Quantity::discharge()).unwrap();
        let slope = by.to(Parameter::Boundary("in")).unwrap();
        let [up, down] = [1e-5, -1e-5].map(|step| {
            let level = Boundary::WaterLevel(4.6 + step);
            let problem = flow.problem().variant().boundary("in", level).build();
            problem.unwrap().solve_steady().unwrap().discharge()
        });
        assert!(((up - down) / 2e-5 / slope - 1.0).abs() < 1e-5);
        slope
    });
    assert!((slopes[0] / slopes[1] - 1.0).abs() > 1e-3, "{slopes:?}");
}
