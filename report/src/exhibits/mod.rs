//! The drawings and tables of a solved flow that more than one report shows.

pub mod checks;
pub mod contact;
mod drawings;
pub mod inputs;
pub mod probes;
mod soils;

use fem3d::Flow;

pub use drawings::{Drawings, Plane, concrete, cutoffs};
use soils::add_soils;

use crate::page::Listing;
use crate::page::number::significant;

/// The unit of a flow through this mesh.
pub fn flow_unit(flow: &Flow) -> &'static str {
    match flow.mesh().is_plane() {
        true => "m³/s per m",
        false => "m³/s",
    }
}

/// The unit of a volume of water in this mesh.
pub fn volume_unit(flow: &Flow) -> &'static str {
    match flow.mesh().is_plane() {
        true => "m³ per m",
        false => "m³",
    }
}

/// The net flow through each boundary, as inflow or outflow.
pub fn water_balance(boundaries: &[(String, f64)], unit: &str) -> Listing {
    let header = ["Inflow", "Outflow"].map(|way| format!("{way} ({unit})"));
    let mut table = Listing::new(["Boundary", &header[0], &header[1]]);
    for (name, inflow) in boundaries {
        let size = significant(inflow.abs(), 4);
        match *inflow >= 0.0 {
            true => table.row([name.as_str(), &size, ""]),
            false => table.row([name.as_str(), "", &size]),
        };
    }
    let totals = analysis::state::in_and_out(boundaries);
    let [entering, leaving] = totals.map(|total| significant(total, 4));
    table.row(["Total", &entering, &leaving]);
    table
}
