//! Model files: any section or mesh, with its soils, boundaries and probes.
//!
//! ```
//! use scenarios::input::Document;
//! use scenarios::model::Model;
//!
//! let text = r#"
//!     zone = [{ name = "sand", outline = [[0, 0], [4, 0], [4, 2], [0, 2]], soil = { ks = 1e-4 } }]
//!     boundary = [
//!         { name = "left", along = [[0, 0], [0, 2]], head = 5 },
//!         { name = "right", along = [[4, 0], [4, 2]], head = 3 },
//!     ]
//! "#;
//! let model = Model::from_document(&Document::parse("block.toml", text)?)?;
//! let flow = model.problem(1.0)?.solve_steady()?;
//! assert!((flow.outflow("right")? - 1e-4).abs() < 1e-10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drawing;
mod parse;
mod problem;
mod up;

use std::path::{Path, PathBuf};

use fem3d::{Axis, Boundary, Series, Soil};

pub use crate::dam::Probe;
use crate::input::{Document, InputError, Place, Transient};

/// What a model file describes.
#[derive(Clone, Debug)]
pub struct Model {
    /// Where the mesh comes from.
    pub geometry: Geometry,
    /// The soils.
    pub zones: Vec<Zone>,
    /// The boundaries that are not closed.
    pub boundaries: Vec<ModelBoundary>,
    /// Walls without thickness, as polylines. A section's mesh is slit along them.
    pub cutoffs: Vec<Vec<[f64; 2]>>,
    /// The points to report heads at. In a section, z is 0.5: the middle of the slab.
    pub probes: Vec<Probe>,
    /// The start and output times, unless the flow is steady.
    pub transient: Option<Transient>,
    places: Places,
}

/// Where a model's mesh comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// The zones' outlines, with x across and y up. Flows are per metre of width.
    Section {
        /// The largest element, in metres, if it is not to be chosen.
        element_size: Option<f64>,
    },
    /// A Gmsh or TetGen file.
    Mesh {
        /// The file.
        file: PathBuf,
        /// The axis that points against gravity. Unless stated it is z, if the model leaves no doubt.
        up: Option<Axis>,
        /// The length of the file's unit, in metres.
        unit: f64,
    },
}

/// A part of the model with one soil.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Its region's name.
    pub name: String,
    /// Its soil.
    pub soil: Soil,
    /// Its outline in a section; empty with a mesh file.
    pub outline: Vec<[f64; 2]>,
}

/// A part of the boundary with one condition.
#[derive(Clone, Debug)]
pub struct ModelBoundary {
    /// Its surface's name.
    pub name: String,
    /// What holds there.
    pub condition: Boundary<Series>,
    /// Its polyline in a section; empty with a mesh file.
    pub along: Vec<[f64; 2]>,
}

/// Where each part was written, for faults that show only once there is a mesh.
#[derive(Clone, Debug)]
struct Places {
    geometry: Place,
    zones: Vec<Place>,
    boundaries: Vec<Place>,
    cutoffs: Vec<Place>,
    probes: Vec<Place>,
}

impl Model {
    /// A commented model file to start from.
    pub const STARTER: &str = include_str!("../../models/starter.toml");

    /// Reads the model file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::from_document(&Document::read(path)?)
    }

    /// The mesh file that the model names, if any.
    pub fn mesh_file(&self) -> Option<&Path> {
        match &self.geometry {
            Geometry::Mesh { file, .. } => Some(file),
            Geometry::Section { .. } => None,
        }
    }

    /// Whether the model is a 2D section.
    pub fn is_section(&self) -> bool {
        matches!(self.geometry, Geometry::Section { .. })
    }
}
