//! Gmsh's element types.

use crate::read::error::ReadFault;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Points and lines carry no flow, and are skipped.
    PointOrLine,
    Triangle,
    /// A face of a volume element that will be refused, by a name that says more than this one.
    Quadrangle,
    Tetrahedron,
}

#[derive(Clone, Copy)]
pub(super) struct ElementType {
    pub code: i64,
    pub shape: Shape,
    /// The corners come first among them.
    pub nodes: usize,
}

/// Each type's code and its number of nodes: by rising order, and then those without inner nodes.
#[rustfmt::skip]
const TYPES: [(Shape, &[(i64, usize)]); 4] = [
    (Shape::Tetrahedron, &[
        (4, 4), (11, 10), (29, 20), (30, 35), (31, 56), (71, 84), (72, 120), (73, 165), (74, 220), (75, 286),
        (137, 16), (32, 22), (33, 28), (79, 34), (80, 40), (81, 46), (82, 52), (83, 58),
    ]),
    (Shape::Triangle, &[
        (2, 3), (9, 6), (21, 10), (23, 15), (25, 21), (42, 28), (43, 36), (44, 45), (45, 55), (46, 66),
        (20, 9), (22, 12), (24, 15), (52, 18), (53, 21), (54, 24), (55, 27), (56, 30),
    ]),
    (Shape::PointOrLine, &[
        (15, 1), (1, 2), (8, 3), (26, 4), (27, 5), (28, 6), (62, 7), (63, 8), (64, 9), (65, 10), (66, 11),
    ]),
    (Shape::Quadrangle, &[(3, 4), (10, 9), (16, 8)]),
];

impl ElementType {
    pub fn from_code(code: i64) -> Result<Self, ReadFault> {
        let known = TYPES.iter().find_map(|&(shape, types)| {
            let &(_, nodes) = types.iter().find(|(known, _)| *known == code)?;
            Some(Self { code, shape, nodes })
        });
        known.ok_or_else(|| {
            let shape = match code {
                5 | 12 | 17 | 92 | 93 => "hexahedra",
                6 | 13 | 18 | 90 | 91 => "prisms, also called wedges",
                7 | 14 | 19 | 118 | 119 => "pyramids",
                36..=41 | 47..=51 | 57..=61 => "quadrangles",
                _ => "elements of an unsupported shape or order",
            };
            ReadFault::Element { shape, code }
        })
    }
}
