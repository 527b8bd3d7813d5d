//! The one description of a seepage problem: any section or mesh, with its soils, boundaries,
//! concrete and probes.
//!
//! ```
//! use fem3d::{Boundary, Soil};
//! use scenarios::model::{Model, NamedBoundary, Parts, Zone};
//!
//! let outline = vec![[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [0.0, 2.0]];
//! let end = |name, x, head| NamedBoundary::new(name, vec![[x, 0.0], [x, 2.0]], Boundary::Head(head));
//! let model = Model::new(Parts {
//!     zones: vec![Zone::new("sand", outline, Soil::SAND)],
//!     boundaries: vec![end("left", 0.0, 5.0), end("right", 4.0, 3.0)],
//!     ..Parts::default()
//! })?;
//! assert_eq!(model.gauge(), 0.2);
//!
//! let error = model.edited(|parts| parts.zones[0].outline.swap(0, 1)).unwrap_err();
//! assert!(error.to_string().contains("crosses itself at (2, 1)"));
//! # Ok::<(), scenarios::input::InputError>(())
//! ```

mod boundary;
mod check;
pub(crate) mod clogging;
mod mesh_file;
mod parse;
mod safety;
mod turned;
mod up;

use std::fmt::Display;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use fem3d::{Mesh, Series};
pub use mesh_file::MeshSource;
use meshing::{Culprit, Drawing, SPILLWAY_WALL, WRAPAROUND, extent, soil_extent, water_levels};
pub use meshing::{Cutoff, NamedBoundary, Outline, Probe, Structure, Wraparound, Zone};
pub use safety::{Gap, Line, Piping, SafetyChecks};

use crate::input::{Document, InputError, Place, Transient};

/// [`Parts`] that have been checked, and so can be solved. Clones share their data.
#[derive(Clone, Debug)]
pub struct Model {
    parts: Arc<Parts>,
    origin: Origin,
    /// A tenth of the net head.
    usual_gauge: f64,
}

/// What a model is made of. Lengths are metres.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    /// Where the mesh comes from.
    pub geometry: Geometry,
    /// The soils.
    pub zones: Vec<Zone>,
    /// The boundaries that are not closed.
    pub boundaries: Vec<NamedBoundary>,
    /// Walls without thickness, in a section.
    pub cutoffs: Vec<Cutoff>,
    /// With one, z = 0 is a concrete spillway wall, even if its length is 0.
    pub wraparound: Option<Wraparound>,
    /// Any other concrete in an extruded section.
    pub structures: Vec<Structure>,
    /// The soil against all concrete, and how it is read.
    pub contact: ContactSettings,
    /// The points at which the flow is read.
    pub probes: Vec<Probe>,
    /// What is checked besides heave.
    pub checks: SafetyChecks,
    /// The start and output times, unless the flow is steady.
    pub transient: Option<Transient>,
}

/// Where a model's mesh comes from.
#[derive(Clone, Debug)]
pub enum Geometry {
    /// The zones' outlines, with x across and y up.
    Section {
        /// How far it is extruded along z. With `None`, flows are per metre of width.
        length: Option<f64>,
        /// The largest element, if it is not to be chosen.
        element_size: Option<f64>,
        /// Whether it is turned about x = 0 instead, so that flows are totals.
        axisymmetric: bool,
    },
    /// A mesh whose regions and surfaces have the zones' and the boundaries' names.
    Mesh {
        /// The mesh.
        mesh: Mesh,
        /// The file that it was read from, if any.
        source: Option<MeshSource>,
    },
}

impl Default for Geometry {
    fn default() -> Self {
        Self::Section {
            length: None,
            element_size: None,
            axisymmetric: false,
        }
    }
}

/// A layer of soil against concrete that conducts better than the rest. `None` is the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContactSettings {
    /// Its conductivity over that of the soil.
    pub factor: Option<f64>,
    /// Its thickness.
    pub thickness: Option<f64>,
    /// The length over which gradients are read.
    pub gauge: Option<f64>,
    /// The surfaces of a ready-made mesh that are concrete.
    pub surfaces: Vec<String>,
    /// The probes whose gradient reduction is limited; by default, those on the spillway wall.
    pub probes: Option<Vec<String>>,
}

/// A surface on which soil meets concrete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Concrete {
    /// Its name in results.
    pub name: String,
    /// Its name in the mesh.
    pub surface: String,
}

/// Where errors are said to be.
#[derive(Clone, Debug)]
enum Origin {
    File(Arc<Document>),
    Place(Place),
}

impl Deref for Model {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

impl Model {
    /// A commented model file to start from.
    pub const STARTER: &str = include_str!("../../starters/model.toml");

    /// Checks the parts, and that they fit together.
    pub fn new(parts: Parts) -> Result<Self, InputError> {
        Self::at(parts, Place::named("the model"))
    }

    pub(crate) fn at(parts: Parts, place: Place) -> Result<Self, InputError> {
        Self::checked(parts, Origin::Place(place))
    }

    /// The model with some of its parts changed, checked again.
    pub fn edited(&self, edit: impl FnOnce(&mut Parts)) -> Result<Self, InputError> {
        let mut parts = Parts::clone(self);
        edit(&mut parts);
        Self::checked(parts, Origin::Place(self.place()))
    }

    /// The model with its boundaries held as they are at time zero.
    pub fn steady(&self) -> Self {
        let mut steady = self.clone();
        if self.transient.is_some() {
            let parts = Arc::make_mut(&mut steady.parts);
            parts.transient = None;
            for NamedBoundary { condition, .. } in &mut parts.boundaries {
                *condition = condition.map(|series| Series::constant(series.at(0.0)));
            }
            steady.usual_gauge = steady.usual_gauge();
        }
        steady
    }

    /// Gives it the default gauge and contact layer of `other`, whatever its own net head.
    pub(crate) fn read_like(&mut self, other: &Self) {
        self.usual_gauge = other.usual_gauge;
    }

    /// What is to be meshed; `None` if the mesh is ready-made.
    pub fn drawing(&self) -> Option<Drawing> {
        let Geometry::Section {
            length,
            element_size,
            axisymmetric,
        } = self.geometry
        else {
            return None;
        };
        Some(Drawing {
            zones: self.zones.clone(),
            boundaries: self.boundaries.clone(),
            cutoffs: self.cutoffs.clone(),
            length,
            axisymmetric,
            wraparound: self.wraparound,
            structures: self.structures.clone(),
            element_size,
            gauge: self.gauge(),
            contact_layer: self.added_thickness(),
            probes: self.probes.clone(),
            start: self.transient.as_ref().map(|run| run.start.clone()),
        })
    }

    /// The length over which gradients are read: by default, a tenth of the net head.
    pub fn gauge(&self) -> f64 {
        self.contact.gauge.unwrap_or(self.usual_gauge)
    }

    /// The contact layer's conductivity over the soil's.
    pub fn contact_factor(&self) -> f64 {
        self.contact.factor.unwrap_or(10.0)
    }

    /// The contact layer's thickness: by default 0.5 m, or a twentieth of the net head if less.
    pub fn contact_thickness(&self) -> f64 {
        (self.contact.thickness).unwrap_or(f64::min(0.5, self.usual_gauge / 2.0))
    }

    /// The thickness of soil that would conduct as much as the contact layer adds.
    pub fn added_thickness(&self) -> f64 {
        (self.contact_factor() - 1.0) * self.contact_thickness()
    }

    /// An error about one of the parts, at the place where it was written.
    pub fn error(&self, culprit: Culprit, problem: impl Display) -> InputError {
        self.origin
            .place_of(check::Entry::of(culprit, self))
            .error(problem)
    }

    fn place(&self) -> Place {
        match &self.origin {
            Origin::File(document) => document.place(),
            Origin::Place(place) => place.clone(),
        }
    }
}

impl Parts {
    /// How far the section is extruded, if it is.
    pub fn length(&self) -> Option<f64> {
        match self.geometry {
            Geometry::Section { length, .. } => length,
            Geometry::Mesh { .. } => None,
        }
    }

    /// Whether the flow is in the plane of a section: per metre of width, unless it is axisymmetric.
    pub fn is_plane(&self) -> bool {
        match &self.geometry {
            Geometry::Section { length, .. } => length.is_none(),
            Geometry::Mesh { mesh, .. } => mesh.is_plane(),
        }
    }

    /// Whether that section is turned about x = 0, so that flows are totals.
    pub fn is_axisymmetric(&self) -> bool {
        match &self.geometry {
            Geometry::Section { axisymmetric, .. } => *axisymmetric,
            Geometry::Mesh { mesh, .. } => mesh.is_axisymmetric(),
        }
    }

    /// The file that the mesh was read from, if any.
    pub fn mesh_file(&self) -> Option<&Path> {
        match &self.geometry {
            Geometry::Mesh { source, .. } => Some(&source.as_ref()?.file),
            Geometry::Section { .. } => None,
        }
    }

    /// All that may be concrete: the spillway wall and the wraparound first, if there is one.
    pub fn concrete(&self) -> Vec<Concrete> {
        let walls = [("spillway wall", SPILLWAY_WALL), ("wraparound", WRAPAROUND)];
        let walls = (walls.into_iter().filter(|_| self.wraparound.is_some()))
            .map(|(name, surface)| (name.to_owned(), surface.to_owned()));
        let structures = self
            .structures
            .iter()
            .map(|own| (own.name.clone(), own.surface()));
        let named = self
            .contact
            .surfaces
            .iter()
            .map(|own| (own.clone(), own.clone()));
        let all = walls.chain(structures).chain(named);
        all.map(|(name, surface)| Concrete { name, surface })
            .collect()
    }

    /// Whether a probe is one of those whose gradient reduction is limited.
    pub fn is_wall_probe(&self, probe: &Probe) -> bool {
        match &self.contact.probes {
            Some(names) => names.contains(&probe.name),
            None => probe.at[2] == 0.0,
        }
    }

    /// The highest water less the lowest level that it can drain to, at `time`; 0 if there are no
    /// two such levels.
    pub fn net_head(&self, time: f64) -> f64 {
        self.fall(|level| [level.at(time); 2])
    }

    /// The same between the highest and the lowest level of any time.
    pub fn greatest_net_head(&self) -> f64 {
        self.fall(Series::range)
    }

    fn fall(&self, range: impl Fn(&Series) -> [f64; 2]) -> f64 {
        let lowest = |boundary: &NamedBoundary| match &self.geometry {
            Geometry::Section { .. } => boundary.lowest(),
            Geometry::Mesh { mesh, .. } => {
                let faces = mesh
                    .surface(&boundary.name)
                    .map_or(&[][..], |own| &own.triangles);
                let nodes = faces
                    .as_flattened()
                    .iter()
                    .map(|&node| mesh.nodes()[node as usize]);
                extent(nodes.map(|node| node[mesh.up() as usize]))[0]
            }
        };
        let [low, high] = water_levels(&self.boundaries, lowest, range);
        (high - low).max(0.0)
    }

    /// A tenth of the greatest net head, or of the soil's depth where there is next to none.
    fn usual_gauge(&self) -> f64 {
        let (fall, depth) = (self.greatest_net_head(), self.depth());
        (if fall > 1e-3 * depth { fall } else { depth }) / 10.0
    }

    /// From the lowest soil to the highest.
    fn depth(&self) -> f64 {
        let [low, high] = match &self.geometry {
            Geometry::Mesh { mesh, .. } => mesh.extent(mesh.up()),
            Geometry::Section { .. } => soil_extent(&self.zones)[1],
        };
        high - low
    }
}
