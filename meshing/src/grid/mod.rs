//! A plain embankment's section, on a graded grid.
//!
//! Long cells follow the ground and the slopes, so the grid needs about half the points that the
//! quadtree does for the same error. It serves the drawings that [`Embankment`] makes, which
//! sweeps solve by the thousand.

mod embankment;
mod gauges;
mod plain_dam;
mod sides;
mod spacing;
mod strips;

pub use embankment::Embankment;
pub(crate) use plain_dam::PlainDam;
