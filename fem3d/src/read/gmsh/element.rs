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

impl ElementType {
    pub fn from_code(code: i64) -> Result<Self, ReadFault> {
        use Shape::*;
        let refuse = |shape| Err(ReadFault::Element { shape, code });
        let (shape, nodes) = match code {
            15 => (PointOrLine, 1),
            1 => (PointOrLine, 2),
            8 => (PointOrLine, 3),
            26 => (PointOrLine, 4),
            2 => (Triangle, 3),
            9 => (Triangle, 6),
            20 => (Triangle, 9),
            21 => (Triangle, 10),
            3 => (Quadrangle, 4),
            16 => (Quadrangle, 8),
            10 => (Quadrangle, 9),
            4 => (Tetrahedron, 4),
            11 => (Tetrahedron, 10),
            29 => (Tetrahedron, 20),
            5 | 12 | 17 | 92 | 93 => return refuse("hexahedra"),
            6 | 13 | 18 | 90 | 91 => return refuse("prisms, also called wedges"),
            7 | 14 | 19 | 118 | 119 => return refuse("pyramids"),
            _ => return refuse("elements of an unsupported shape or order"),
        };
        Ok(Self { code, shape, nodes })
    }
}
