//! The assembler against an independent one.

#[path = "../../tests/fem3d/cube.rs"]
mod cube;

use fem3d::{Boundary, Mesh, Point, Problem, Soil};
use fenris::assembly::global::CsrAssembler;
use fenris::assembly::local::ElementEllipticAssemblerBuilder;
use fenris::assembly::operators::LaplaceOperator;
use fenris::nalgebra::{DMatrix, DVector};

use cube::cube;

/// The same nodes and tetrahedra in fenris, with each coordinate multiplied by `stretch`.
fn in_fenris(mesh: &Mesh, stretch: Point) -> fenris::mesh::Tet4Mesh<f64> {
    let vertices = mesh
        .nodes()
        .iter()
        .map(|node| [0, 1, 2].map(|k| node[k] * stretch[k]).into());
    let corners = mesh
        .tetrahedra()
        .iter()
        .map(|corners| corners.map(|node| node as usize));
    let connectivity = corners
        .map(fenris::connectivity::Tet4Connectivity)
        .collect();
    fenris::mesh::Tet4Mesh::from_vertices_and_connectivity(vertices.collect(), connectivity)
}

fn quadrature(
    strength: usize,
) -> fenris::assembly::local::UniformQuadratureTable<f64, fenris::nalgebra::U3> {
    let (weights, points) = fenris::quadrature::total_order::tetrahedron(strength).unwrap();
    fenris::assembly::local::UniformQuadratureTable::from_points_and_weights(points, weights)
}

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
