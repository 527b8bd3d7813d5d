use fem3d::{Boundary, Problem, Soil};
use fenris::assembly::global::CsrAssembler;
use fenris::assembly::local::ElementEllipticAssemblerBuilder;
use fenris::assembly::operators::LaplaceOperator;
use fenris::nalgebra::{DMatrix, DVector};

use crate::{cube, in_fenris, quadrature};

#[test]
fn the_stiffness_matrix_and_the_flows_equal_those_of_fenris() {
    for (jitter, anisotropy) in [(0.0, 1.0_f64), (0.25, 1.0), (0.25, 9.0)] {
        let mesh = cube(3.0, 4, jitter);
        // Stretching the vertical makes anisotropic soil isotropic.
        let stretched = in_fenris(&mesh, [1.0, 1.0, anisotropy.sqrt()]);
        let (rule, zeros) = (quadrature(1), DVector::zeros(mesh.nodes().len()));
        let elements = ElementEllipticAssemblerBuilder::new()
            .with_finite_element_space(&stretched)
            .with_operator(&LaplaceOperator)
            .with_quadrature_table(&rule)
            .with_u(&zeros)
            .build();
        let laplacian = CsrAssembler::default().assemble(&elements).unwrap();
        let expected = DMatrix::from(&laplacian) * (2.0 / anisotropy.sqrt());

        let problem = Problem::builder(&mesh)
            .soil(
                "soil",
                Soil {
                    anisotropy,
                    ..Soil::saturated(2.0)
                },
            )
            .boundary("x0", Boundary::Head(7.0))
            .boundary("z1", Boundary::Head(5.0))
            .build()
            .unwrap();
        let mut difference = expected.clone();
        for (row, column, value) in problem.saturated_stiffness().triplet_iter() {
            difference[(row, column)] -= value;
        }
        assert!(difference.amax() < 1e-12 * expected.amax());

        let flow = problem.solve_steady().unwrap();
        let reactions = expected * DVector::from_column_slice(flow.heads());
        let ours = DVector::from_column_slice(flow.node_inflows());
        assert!((reactions - ours).amax() < 1e-7 * flow.discharge());
    }
}
