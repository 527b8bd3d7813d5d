//! A plain embankment's section, on a graded grid.
//!
//! Long cells follow the ground and the slopes, and level rows keep a water table's error smooth, so
//! that it cancels in Rg. The grid serves the drawings that [`Embankment`] makes, which sweeps solve
//! by the thousand, with any overlays that do not crowd it.

mod embankment;
mod gauges;
mod plain_dam;
mod sides;
mod spacing;
mod strips;
mod swing;
mod zones;

pub use embankment::Embankment;
pub(crate) use plain_dam::PlainDam;
