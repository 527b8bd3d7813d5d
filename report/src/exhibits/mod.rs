//! The drawings, tables and files of a solved flow that more than one report has.

pub mod balance;
pub mod cases;
pub mod checks;
pub mod clock;
pub mod contact;
mod drawings;
mod exports;
pub mod inputs;
pub mod probes;

use fem3d::Mesh;
use scenarios::Model;

pub use balance::{flow_unit, volume_unit, water_balance};
pub use drawings::{Drawings, Plane};
pub use exports::Exports;

/// The name of each zone of a mesh, and the corners of all its elements.
fn zone_corners<'a>(model: &Model, mesh: &'a Mesh) -> impl Iterator<Item = (&'a str, Vec<u32>)> {
    let regions = model
        .zones
        .iter()
        .filter_map(|own| mesh.region(&own.name).ok());
    regions.map(|region| {
        let corners = region
            .tetrahedra
            .iter()
            .flat_map(|&own| mesh.tetrahedra()[own as usize]);
        (region.name.as_str(), corners.collect())
    })
}
