//! Why a mesh file cannot be read.

use std::fmt;
use std::path::PathBuf;

use super::{MAX_FILE_BYTES, MAX_ITEMS};
use crate::{MeshError, Point};

/// A mesh file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{position}: {fault}", path.display())]
pub struct ReadError {
    /// The file.
    pub path: PathBuf,
    /// Where in the file.
    pub position: Position,
    /// What is wrong there.
    pub fault: ReadFault,
}

/// A place in a mesh file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The file as a whole.
    File,
    /// A line of text, counted from 1.
    Line(usize),
    /// An offset into binary data.
    Byte(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => Ok(()),
            Self::Line(line) => write!(f, ":{line}"),
            Self::Byte(offset) => write!(f, ", byte {offset}"),
        }
    }
}

/// What is wrong with a mesh file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadFault {
    /// The file cannot be opened or read.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The file is past [`MAX_FILE_BYTES`].
    #[error("the file is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)]
    TooLarge,
    /// A count is past [`MAX_ITEMS`].
    #[error("the count {0} is past the limit of {MAX_ITEMS} nodes or elements; use a coarser mesh")]
    TooMany(u64),
    /// The file does not start as a Gmsh mesh does.
    #[error("this is not a Gmsh mesh, which has a $MeshFormat section; mesh it with `gmsh -3`")]
    NotGmsh,
    /// A Gmsh format other than 2.2, 4.1 and 4.2.
    #[error(
        "Gmsh format {0} is not supported; save the mesh with `-format msh41` or `-format msh22`"
    )]
    Version(String),
    /// Binary data of another byte order or word size.
    #[error("the binary data has an unsupported byte order or word size; save the mesh as ASCII")]
    Encoding,
    /// A mesh split up for a parallel solver.
    #[error("the mesh is partitioned; save it without partitions")]
    Partitioned,
    /// Physical groups are named, but no element is in one.
    #[error(
        "no element is in a physical group, because Mesh.SaveAll drops physical tags in format 2.2; save the mesh without Mesh.SaveAll (-save_all), or with `-format msh41`"
    )]
    SavedAll,
    /// A word that does not belong where it stands.
    #[error("expected {expected} but found \"{found}\"")]
    Unexpected {
        /// What the format has here.
        expected: &'static str,
        /// What the file has.
        found: String,
    },
    /// The data stops early.
    #[error("expected {0} but found nothing more; the file is incomplete, so save it again")]
    Truncated(&'static str),
    /// Polygons, polyhedra and the like, by Gmsh's number for them.
    #[error(
        "Gmsh element type {0} is not supported; mesh with triangles, quadrangles, tetrahedra, prisms, hexahedra or pyramids"
    )]
    Element(i64),
    /// A prism, hexahedron or pyramid with a corner here is too far from convex.
    #[error("the element at {0:.3?} is too twisted to be cut into tetrahedra; remesh that place")]
    Distorted(Point),
    /// A plane mesh, and an `up` that is square to it.
    #[error(
        "the mesh is flat, and `up` is square to it; a 2D mesh is an upright section, so make `up` {0:?}"
    )]
    NotUpright(char),
    /// A 3D mesh that is to be axisymmetric.
    #[error("only a 2D mesh can be axisymmetric, and this one has volumes")]
    NotPlane,
    /// A curve of a plane mesh that does not follow its elements' sides.
    #[error(
        "curve \"{0}\" is not all along the elements' sides; make it part of a surface's outline, or embed it with `Curve In Surface`"
    )]
    LooseCurve(String),
    /// An element that uses a node which the file does not have.
    #[error("an element uses node {0}, which is not among the nodes")]
    UnknownNode(u64),
    /// Two nodes with one number.
    #[error("node {0} is defined twice")]
    RepeatedNode(u64),
    /// A mesh of lines, or of surfaces that are not in one plane.
    #[error(
        "the mesh has no volume elements, and is no flat section either; mesh it with `gmsh -3` or `gmsh -2`, and put every volume or surface of soil in a physical group"
    )]
    NoTetrahedra,
    /// Two volumes touch at this point, in metres, but each has a node of its own there.
    #[error(
        "the mesh has a gap near {0:.3?}: two volumes or surfaces touch but share no nodes, so no water can cross; fuse them before meshing (in Gmsh, `Coherence` or `BooleanFragments`)"
    )]
    OpenSeam(Point),
    /// The file is well formed but its mesh is not.
    #[error("{0}")]
    Mesh(#[from] MeshError),
}
