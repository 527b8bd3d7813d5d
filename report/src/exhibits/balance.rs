//! The water that crosses the boundaries, and its units.

use analysis::state::{State, in_and_out};
use fem3d::Flow;

use crate::page::Listing;
use crate::page::number::significant;

/// Whether flows and volumes are per metre of width, and not totals.
pub fn is_per_metre(flow: &Flow) -> bool {
    flow.mesh().is_plane() && !flow.mesh().is_axisymmetric()
}

/// The unit of a flow through this mesh.
pub fn flow_unit(flow: &Flow) -> &'static str {
    if is_per_metre(flow) {
        "m³/s per m"
    } else {
        "m³/s"
    }
}

/// The unit of a volume of water in this mesh.
pub fn volume_unit(flow: &Flow) -> &'static str {
    if is_per_metre(flow) {
        "m³ per m"
    } else {
        "m³"
    }
}

/// The net flow through each boundary, as inflow or outflow.
pub fn water_balance(boundaries: &[(String, f64)], unit: &str) -> Listing {
    ways(["Inflow", "Outflow"], boundaries, unit)
}

/// The net volume through each since the start; `None` in steady flow.
pub fn volumes(flow: &Flow, state: &State) -> Option<Listing> {
    let header = ["Volume in", "Volume out"];
    (state.moment).map(|_| ways(header, &state.volumes, volume_unit(flow)))
}

/// What becomes of the rain on each boundary: as flows or, in a transient run, as volumes since the
/// start. `None` if no boundary has any.
pub fn rain(flow: &Flow, state: &State) -> Option<Listing> {
    let (all, unit) = match state.moment {
        Some(_) => (&state.rain_volumes, volume_unit(flow)),
        None => (&state.rain, flow_unit(flow)),
    };
    let mut table = Listing::new([
        "Rain on",
        &format!("Fell ({unit})"),
        "Soaked in",
        "Ran off",
        "Evaporated",
    ]);
    for (name, own) in all {
        let amounts = [own.fell, own.soaked_in, own.ran_off, own.evaporated];
        table.row(
            [name.clone()]
                .into_iter()
                .chain(amounts.map(|own| significant(own, 4))),
        );
    }
    (!table.is_empty()).then_some(table)
}

fn ways(names: [&str; 2], boundaries: &[(String, f64)], unit: &str) -> Listing {
    let header = names.map(|way| format!("{way} ({unit})"));
    let mut table = Listing::new(["Boundary", &header[0], &header[1]]);
    for (name, inflow) in boundaries {
        let size = significant(inflow.abs(), 4);
        match *inflow >= 0.0 {
            true => table.row([name.as_str(), &size, ""]),
            false => table.row([name.as_str(), "", &size]),
        };
    }
    let [entering, leaving] = in_and_out(boundaries).map(|total| significant(total, 4));
    table.row(["Total", &entering, &leaving]);
    table
}
