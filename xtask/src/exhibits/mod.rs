//! The drawings and tables of a solved flow that more than one report shows.

pub mod contact;
pub mod dam;
mod flow_net;
mod soils;

use fem3d::Flow;

pub use flow_net::FlowNet;
pub use soils::add_soils;

use report::page::Table;
use report::page::number::significant;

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

/// The sum of the net inflows that enter, and of those that leave.
pub fn in_and_out(inflows: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    [1.0, -1.0].map(|way| inflows.clone().map(|q| f64::max(way * q, 0.0)).sum())
}

/// The net flow through each boundary, as inflow or outflow.
pub fn water_balance(flow: &Flow) -> Table {
    let unit = flow_unit(flow);
    let header = ["Inflow", "Outflow"].map(|way| format!("{way} ({unit})"));
    let mut table = Table::new(["Boundary", &header[0], &header[1]]);
    for (name, inflow) in flow.boundary_inflows() {
        let size = significant(inflow.abs(), 4);
        match inflow >= 0.0 {
            true => table.row([name, &size, ""]),
            false => table.row([name, "", &size]),
        };
    }
    let totals = in_and_out(flow.boundary_inflows().map(|(_, inflow)| inflow));
    let [entering, leaving] = totals.map(|total| significant(total, 4));
    table.row(["Total", &entering, &leaving]);
    table
}
