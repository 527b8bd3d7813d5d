//! Meshes from Gmsh's and TetGen's files.

mod cursor;
mod error;
mod gmsh;
mod seams;
#[cfg(test)]
mod shape_tests;
mod tags;
#[cfg(test)]
mod tests;
mod tetgen;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use error::{Position, ReadError, ReadFault};

use crate::{Axis, Mesh, Point, Section};
use cursor::Cursor;

/// The most nodes, and the most elements, that a mesh file may have.
pub const MAX_ITEMS: usize = 30_000_000;

/// The largest mesh file that is read.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// What a mesh file holds, whatever its format.
#[derive(Debug)]
enum Contents {
    Solid(Solid),
    /// With the file's axes for the section's x and y.
    Plane {
        section: Section,
        axes: [Axis; 2],
    },
}

#[derive(Debug, Default)]
struct Solid {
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
    is_axisymmetric: bool,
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
        Self::read_as(path, if is_tetgen { read_tetgen } else { gmsh::read })
    }

    fn read_as(
        path: &Path,
        format: fn(&Path) -> Result<Contents, ReadError>,
    ) -> Result<Self, ReadError> {
        Ok(Self {
            path: path.to_owned(),
            contents: format(path)?,
            is_axisymmetric: false,
        })
    }

    /// Multiplies every coordinate by `metres_per_unit`.
    pub fn scaled(mut self, metres_per_unit: f64) -> Self {
        let coordinates = match &mut self.contents {
            Contents::Solid(solid) => solid.nodes.as_flattened_mut(),
            Contents::Plane { section, .. } => section.points.as_flattened_mut(),
        };
        coordinates
            .iter_mut()
            .for_each(|own| *own *= metres_per_unit);
        self
    }

    /// Turns a 2D mesh about its upright axis, if `is_turned`.
    pub fn axisymmetric(mut self, is_turned: bool) -> Self {
        self.is_axisymmetric = is_turned;
        self
    }

    /// The axis that is usually up: z, but y in a 2D mesh that lies in x and y.
    pub fn usual_up(&self) -> Axis {
        match self.contents {
            Contents::Solid(_) => Axis::Z,
            Contents::Plane { axes: [_, up], .. } => up,
        }
    }

    /// Checks the mesh, with elevation measured along `up`. A 2D mesh becomes a
    /// [plane mesh](Section::plane_mesh), whose y is that axis and whose x is its other one.
    pub fn into_mesh(self, up: Axis) -> Result<Mesh, ReadError> {
        let mesh = match self.contents {
            Contents::Solid(_) if self.is_axisymmetric => Err(ReadFault::NotPlane),
            Contents::Solid(solid) => solid.into_mesh(up),
            Contents::Plane { section, axes } => {
                plane_mesh(section, axes, up, self.is_axisymmetric)
            }
        };
        let checked = mesh.and_then(|mesh| match seams::open_seam(&mesh) {
            Some(at) => Err(ReadFault::OpenSeam(at)),
            None => Ok(mesh),
        });
        checked.map_err(|fault| in_file(&self.path, fault))
    }
}

impl Solid {
    fn into_mesh(self, up: Axis) -> Result<Mesh, ReadFault> {
        if self.tetrahedra.is_empty() {
            return Err(ReadFault::NoTetrahedra);
        }
        let mut builder = Mesh::builder(self.nodes, self.tetrahedra).up(up);
        for (name, tetrahedra) in self.regions {
            builder = builder.region(name, tetrahedra);
        }
        for (name, triangles) in self.surfaces {
            builder = builder.surface(name, triangles);
        }
        Ok(builder.build()?)
    }
}

fn plane_mesh(
    mut section: Section,
    axes: [Axis; 2],
    up: Axis,
    is_axisymmetric: bool,
) -> Result<Mesh, ReadFault> {
    match axes.iter().position(|&axis| axis == up) {
        Some(0) => section.points.iter_mut().for_each(|point| point.reverse()),
        Some(_) => {}
        None => return Err(ReadFault::NotUpright(['x', 'y', 'z'][axes[1] as usize])),
    }
    let mesh = section.slab(is_axisymmetric)?;
    // Extruding drops a line that is no triangle's side, which would close a boundary unseen.
    for ((name, edges), surface) in std::iter::zip(&section.edges, mesh.surfaces()) {
        if surface.triangles.len() < 2 * edges.len() {
            return Err(ReadFault::LooseCurve(name.clone()));
        }
    }
    Ok(mesh)
}

impl Mesh {
    /// Reads a Gmsh mesh in format 2.2, 4.1 or 4.2, ASCII or binary, with its [usual](MeshFile::usual_up) axis up.
    ///
    /// Each physical volume is a region and each physical surface a surface, under both its name
    /// and its tag. Tetrahedra in no physical group are region `"0"`, and a file with no physical
    /// groups at all offers its elementary tags too. In a 2D mesh, surfaces and curves take their
    /// places. Elements are read by their corners, and cut into tetrahedra. See [`MeshFile`] for other axes and units.
    pub fn read_gmsh(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let file = MeshFile::read_as(path.as_ref(), gmsh::read)?;
        let up = file.usual_up();
        file.into_mesh(up)
    }

    /// Reads TetGen's `.node`, `.ele` and, if it is there, `.face` file, given any of them, with z up.
    ///
    /// Regions are named by their attribute (`"0"` without one) and surfaces by their marker.
    pub fn read_tetgen(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        MeshFile::read_as(path.as_ref(), read_tetgen)?.into_mesh(Axis::Z)
    }
}

fn read_tetgen(path: &Path) -> Result<Contents, ReadError> {
    tetgen::read(path).map(Contents::Solid)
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
