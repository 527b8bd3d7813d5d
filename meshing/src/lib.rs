//! From a drawing to a mesh: one graded section, extruded along z round the concrete.
//!
//! ```
//! use fem3d::Soil;
//! use meshing::{Drawing, Mesher, Structure, Zone};
//!
//! let block = vec![[0.0, 0.0], [20.0, 0.0], [20.0, 5.0], [0.0, 5.0]];
//! let conduit = Structure {
//!     name: "conduit".into(),
//!     outline: vec![[0.0, 1.0], [20.0, 1.0], [20.0, 3.0], [0.0, 3.0]],
//!     z: Some([4.0, 6.0]),
//! };
//! let drawing = Drawing {
//!     zones: vec![Zone::new("fill", block, Soil::CLAY)],
//!     length: Some(10.0),
//!     structures: vec![conduit],
//!     gauge: 1.0,
//!     ..Drawing::default()
//! };
//! let mesher = Mesher::new(drawing, 1.0)?;
//! let mesh = mesher.extrude(&mesher.planes(0.0))?;
//! assert!((mesh.volume() - (1000.0 - 80.0)).abs() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drawing;
mod error;
mod extrusion;
mod geometry;
mod grid;
mod leakage;
mod lines;
mod mesher;
mod planes;
mod projection;
mod quadtree;
mod ruling;
mod solids;
mod water;

pub use drawing::{
    Cutoff, Drawing, NamedBoundary, Outline, Probe, Structure, Wraparound, Zone, covers,
    soil_extent,
};
pub use error::{Culprit, DrawingError};
pub use geometry::{contains, extent, touches};
pub use grid::Embankment;
pub use mesher::{Mesher, Style};
pub use planes::Planes;
pub use projection::Projection;
pub use quadtree::check_outlines;
pub use solids::{SPILLWAY_WALL, WRAPAROUND};
pub use water::water_levels;
