//! Files with elements other than tetrahedra.

use std::collections::HashMap;

use super::tests::{area, assert_close, fixture, from_bytes, petsc, volume};
use super::*;
use crate::mesh::shape::Triangle;

/// The area of the faces that only one tetrahedron has. Any that fail to match add to it.
fn skin(mesh: &Mesh) -> f64 {
    let sorted = |mut face: [u32; 3]| {
        face.sort_unstable();
        face
    };
    let mut counts = HashMap::<_, u32>::new();
    for &[a, b, c, d] in mesh.tetrahedra() {
        for face in [[a, b, c], [a, b, d], [a, c, d], [b, c, d]] {
            *counts.entry(sorted(face)).or_default() += 1;
        }
    }
    let mut named = mesh
        .surfaces()
        .iter()
        .flat_map(|surface| &surface.triangles);
    assert!(named.all(|&face| counts.contains_key(&sorted(face))));
    counts.retain(|_, count| *count != 2);
    counts
        .keys()
        .map(|&face| Triangle::new(mesh.nodes(), face).area())
        .sum()
}

/// One element, in format 2.2.
fn element(code: u8, corners: &[Point]) -> Result<Mesh, ReadError> {
    let nodes = (1..)
        .zip(corners)
        .map(|(tag, [x, y, z])| format!("{tag} {x} {y} {z}\n"));
    let tags = (1..=corners.len()).map(|tag| format!(" {tag}"));
    let (count, nodes, tags) = (
        corners.len(),
        String::from_iter(nodes),
        String::from_iter(tags),
    );
    let text = format!(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{count}\n{nodes}$EndNodes\n\
         $Elements\n1\n1 {code} 2 1 1{tags}\n$EndElements\n"
    );
    from_bytes(text.as_bytes())
}

#[test]
fn volumes_of_every_shape_are_cut_so_that_their_faces_match() {
    for name in ["hybrid.msh", "hybrid-second-order-22.msh"] {
        let mesh = Mesh::read_gmsh(fixture(name)).unwrap();
        let regions = ["hexahedra", "prisms", "tetrahedra", "all"];
        assert_close(regions.map(|own| volume(&mesh, own)), [1.0, 1.0, 1.0, 3.0]);
        assert_close(
            [mesh.volume(), skin(&mesh), area(&mesh, "inlet")],
            [3.0, 14.0, 1.0],
        );
    }
}

#[test]
fn a_2d_mesh_is_a_plane_mesh_and_stays_one_when_halved() {
    for name in ["section.msh", "section-second-order-22.msh"] {
        let read = Mesh::read_gmsh(fixture(name)).unwrap();
        let halved = read.halved().unwrap();
        assert_eq!(halved.tetrahedra().len(), 4 * read.tetrahedra().len());
        for mesh in [read, halved] {
            assert!(mesh.is_plane() && mesh.up() == Axis::Y);
            assert_close(
                ["left", "right", "all"].map(|own| volume(&mesh, own)),
                [1.0, 1.0, 2.0],
            );
            assert_close(
                [mesh.volume(), skin(&mesh), area(&mesh, "outlet")],
                [2.0, 10.0, 1.0],
            );
        }
    }
}

#[test]
fn an_element_that_is_not_convex_keeps_its_size_or_is_refused() {
    let mut dart = [[0., 0., 0.], [4., 0., 0.], [1., 0., 1.], [0., 0., 4.]];
    for _ in 0..4 {
        dart.rotate_left(1);
        assert_close([element(3, &dart).unwrap().volume()], [4.0]);
    }
    let mut cube = [0., 1.].map(|z| [[0., 0., z], [1., 0., z], [1., 1., z], [0., 1., z]]);
    assert_close([element(5, cube.as_flattened()).unwrap().volume()], [1.0]);
    cube[1].swap(2, 3);
    let error = element(5, cube.as_flattened()).unwrap_err();
    assert!(matches!(error.fault, ReadFault::Distorted(_)), "{error}");
}

#[test]
#[ignore = "reads PETSc's meshes, which are not in the repository"]
fn shared_petsc_tetrahedra_and_prisms() {
    let mesh = petsc("hybrid_tetwedge.msh").unwrap();
    assert_eq!(mesh.tetrahedra().len(), 99 + 3 * 99);
    // The volumes of the two kinds, as Gmsh gives them.
    assert_close([mesh.volume()], [1.510_350_309_14 + 0.302_070_061_83]);
}
