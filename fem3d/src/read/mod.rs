//! Meshes from Gmsh's and TetGen's files.

mod cursor;
mod error;
mod gmsh;
mod seams;
mod tags;
#[cfg(test)]
mod tests;
mod tetgen;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use error::{Position, ReadError, ReadFault};

use crate::{Axis, Mesh, Point};
use cursor::Cursor;

/// The most nodes, and the most elements, that a mesh file may have.
pub const MAX_ITEMS: usize = 30_000_000;

/// The largest mesh file that is read.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// What a mesh file holds, whatever its format.
#[derive(Debug, Default)]
struct Contents {
    nodes: Vec<Point>,
    tetrahedra: Vec<[u32; 4]>,
    regions: Vec<(String, Vec<u32>)>,
    surfaces: Vec<(String, Vec<[u32; 3]>)>,
}

/// A mesh file's contents, before it is known which way is up and what its unit of length is.
///
/// ```no_run
/// use fem3d::{Axis, MeshFile};
///
/// let mesh = MeshFile::read("drawn_in_feet.msh")?.scaled(0.3048).into_mesh(Axis::Y)?;
/// # Ok::<(), fem3d::ReadError>(())
/// ```
#[derive(Debug)]
pub struct MeshFile {
    path: PathBuf,
    contents: Contents,
}

impl MeshFile {
    /// Reads TetGen's files if `path` ends in `.node`, `.ele` or `.face`, and a Gmsh file otherwise.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let has_extension = |wanted| {
            path.extension()
                .is_some_and(|found| found.eq_ignore_ascii_case(wanted))
        };
        let is_tetgen = ["node", "ele", "face"].into_iter().any(has_extension);
        Self::read_as(path, if is_tetgen { tetgen::read } else { gmsh::read })
    }

    fn read_as(
        path: &Path,
        format: fn(&Path) -> Result<Contents, ReadError>,
    ) -> Result<Self, ReadError> {
        Ok(Self {
            path: path.to_owned(),
            contents: format(path)?,
        })
    }

    /// Multiplies every coordinate by `metres_per_unit`.
    pub fn scaled(mut self, metres_per_unit: f64) -> Self {
        self.contents
            .nodes
            .iter_mut()
            .flatten()
            .for_each(|coordinate| *coordinate *= metres_per_unit);
        self
    }

    /// Checks the mesh, with elevation measured along `up`.
    pub fn into_mesh(self, up: Axis) -> Result<Mesh, ReadError> {
        let Contents {
            nodes,
            tetrahedra,
            regions,
            surfaces,
        } = self.contents;
        if tetrahedra.is_empty() {
            return Err(in_file(&self.path, ReadFault::NoTetrahedra));
        }
        let mut builder = Mesh::builder(nodes, tetrahedra).up(up);
        for (name, tetrahedra) in regions {
            builder = builder.region(name, tetrahedra);
        }
        for (name, triangles) in surfaces {
            builder = builder.surface(name, triangles);
        }
        let mesh = builder
            .build()
            .map_err(|error| in_file(&self.path, error.into()))?;
        match seams::open_seam(&mesh) {
            Some(at) => Err(in_file(&self.path, ReadFault::OpenSeam(at))),
            None => Ok(mesh),
        }
    }
}

impl Mesh {
    /// Reads a Gmsh mesh in format 2.2, 4.1 or 4.2, ASCII or binary, with z up.
    ///
    /// Each physical volume is a region and each physical surface a surface, under both its name
    /// and its tag. Tetrahedra in no physical group are region `"0"`, and a file with no physical
    /// groups at all offers its elementary tags too. Tetrahedra of higher order are read by their
    /// corners; other volume elements are refused. See [`MeshFile`] for other axes and units.
    pub fn read_gmsh(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        MeshFile::read_as(path.as_ref(), gmsh::read)?.into_mesh(Axis::Z)
    }

    /// Reads TetGen's `.node`, `.ele` and, if it is there, `.face` file, given any of them, with z up.
    ///
    /// Regions are named by their attribute (`"0"` without one) and surfaces by their marker.
    pub fn read_tetgen(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        MeshFile::read_as(path.as_ref(), tetgen::read)?.into_mesh(Axis::Z)
    }
}

fn in_file(path: &Path, fault: ReadFault) -> ReadError {
    ReadError {
        path: path.to_owned(),
        position: Position::File,
        fault,
    }
}

/// Runs `parse` on a file's text, or on its bytes if it is binary, and places its error where the cursor stopped.
fn parse_file<T>(
    path: &Path,
    parse: impl FnOnce(&mut Cursor) -> Result<T, ReadFault>,
) -> Result<T, ReadError> {
    let bytes = load(path).map_err(|fault| in_file(path, fault))?;
    let text = (!gmsh::is_binary(&bytes)).then(|| text::decode(&bytes));
    let mut cursor = Cursor::new(text.as_deref().map_or(&bytes, str::as_bytes));
    parse(&mut cursor).map_err(|fault| ReadError {
        position: cursor.position(),
        ..in_file(path, fault)
    })
}

fn load(path: &Path) -> Result<Vec<u8>, ReadFault> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Err(ReadFault::TooLarge);
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
