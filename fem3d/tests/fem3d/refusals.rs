use fem3d::{Boundary, Mesh, MeshError, Problem, ProblemError, Soil, SolveError};

use crate::cube;

#[test]
fn a_misspelt_boundary_and_a_missing_soil_are_named() {
    let mesh = cube(1.0, 1, 0.0);
    let misspelt = Problem::builder(&mesh)
        .soil("soil", Soil::SAND)
        .boundary("ALL", Boundary::SeepageFace);
    assert!(
        misspelt
            .build()
            .unwrap_err()
            .to_string()
            .contains("did you mean \"all\"?")
    );
    let bare = Problem::builder(&mesh).build().unwrap_err();
    assert!(matches!(bare, ProblemError::NoSoil { region: Some(name), .. } if name == "soil"));
}

#[test]
fn a_flow_that_cannot_exist_is_an_error() {
    let mesh = cube(10.0, 4, 0.0);
    let sand = || Problem::builder(&mesh).soil("soil", Soil::SAND);
    let closed = sand().boundary("z1", Boundary::Flux(1e-7));
    assert_eq!(
        closed.build().unwrap().solve_steady().unwrap_err(),
        SolveError::NoFixedHead
    );

    // Sand cannot lift water 10 m to an evaporating surface.
    let thirsty = sand()
        .boundary("z0", Boundary::Head(0.0))
        .boundary("z1", Boundary::Flux(-1e-7));
    let outcome = thirsty.build().unwrap().solve_steady();
    assert!(
        matches!(outcome, Err(SolveError::DriedOut { .. })),
        "{:?}",
        outcome.map(|flow| flow.heads().to_vec())
    );
}

#[test]
fn broken_elements_are_refused() {
    let nodes = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let build = |corners| {
        Mesh::builder(nodes.clone(), vec![corners])
            .build()
            .unwrap_err()
    };
    assert!(matches!(build([0, 1, 2, 3]), MeshError::Flat { .. }));
    assert!(matches!(
        build([0, 1, 2, 4]),
        MeshError::Missing { index: 4, .. }
    ));
}
