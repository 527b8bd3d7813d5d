//! Cuts elements into tetrahedra and triangles, without new nodes.
//!
//! Every face is cut from its first node in one order of all the nodes, so that two elements agree
//! on the face that they share. Each element is the cone from its own first node to its other faces.

use crate::Point;
use crate::mesh::shape::Tetrahedron;

/// The corners of each face, in Gmsh's numbering and anticlockwise as seen from outside.
pub(super) type Faces = &'static [&'static [usize]];

#[rustfmt::skip]
pub(super) const HEXAHEDRON: Faces =
    &[&[0, 3, 2, 1], &[4, 5, 6, 7], &[0, 1, 5, 4], &[1, 2, 6, 5], &[2, 3, 7, 6], &[3, 0, 4, 7]];
#[rustfmt::skip]
pub(super) const PRISM: Faces = &[&[0, 2, 1], &[3, 4, 5], &[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5]];
#[rustfmt::skip]
pub(super) const PYRAMID: Faces = &[&[0, 3, 2, 1], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]];

/// The index of the first of some nodes, along a direction that no usual edge is square to. A box is
/// then cut round its diagonal, into six tetrahedra with no obtuse angle, however it is numbered.
fn first(nodes: &[Point], corners: &[u32]) -> usize {
    let rank = |index: usize| {
        let [x, y, z] = nodes[corners[index] as usize];
        x + 0.937 * y + 0.871 * z
    };
    let order =
        |&a: &usize, &b: &usize| (rank(a).total_cmp(&rank(b))).then(corners[a].cmp(&corners[b]));
    (0..corners.len()).min_by(order).unwrap_or_default()
}

/// Those with three different corners. A triangle is given with its last corner twice.
fn fan(corners: [u32; 4], from: usize) -> impl Iterator<Item = [u32; 3]> {
    let triangles = [[0, 1, 2], [0, 2, 3]].map(|own| own.map(|step| corners[(from + step) % 4]));
    triangles
        .into_iter()
        .filter(|[a, b, c]| a != b && b != c && c != a)
}

/// A face of the volume elements, cut as they are.
pub(super) fn face(nodes: &[Point], corners: [u32; 4]) -> impl Iterator<Item = [u32; 3]> {
    fan(
        corners,
        if corners[2] == corners[3] {
            0
        } else {
            first(nodes, &corners)
        },
    )
}

/// An element of a plane mesh, cut along the diagonal that Delaunay's rule picks. That is also the
/// one within it, if it is not convex.
pub(super) fn plane(points: &[[f64; 2]], corners: [u32; 4]) -> impl Iterator<Item = [u32; 3]> {
    let place = |index: usize| nalgebra::Vector2::from(points[corners[index % 4] as usize]);
    let turn = (place(2) - place(0)).perp(&(place(3) - place(1))).signum();
    let angle = |index: usize| {
        let [ahead, behind] = [index + 1, index + 3].map(|other| place(other) - place(index));
        (turn * ahead.perp(&behind))
            .atan2(ahead.dot(&behind))
            .rem_euclid(std::f64::consts::TAU)
    };
    let is_first = corners[2] == corners[3] || angle(1) + angle(3) <= angle(0) + angle(2) + 1e-9;
    fan(corners, usize::from(!is_first))
}

/// `None` if they would overlap, because the element is far from convex.
pub(super) fn volume(nodes: &[Point], corners: &[u32], faces: Faces) -> Option<Vec<[u32; 4]>> {
    let apex = corners[first(nodes, corners)];
    let faces = (faces.iter())
        .map(|own| std::array::from_fn(|index| corners[own[index.min(own.len() - 1)]]));
    let triangles = faces
        .flat_map(|own| face(nodes, own))
        .filter(|own| !own.contains(&apex));
    let tetrahedra: Vec<_> = triangles.map(|[a, b, c]| [apex, a, b, c]).collect();
    let is_positive = |own: &&[u32; 4]| Tetrahedron::new(nodes, **own).volume() > 0.0;
    let positive = tetrahedra.iter().filter(is_positive).count();
    (positive == 0 || positive == tetrahedra.len()).then_some(tetrahedra)
}
