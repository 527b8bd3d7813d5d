//! The readings at the probes.

use analysis::state::{ProbeState, State};
use scenarios::Model;

use crate::page::Listing;
use crate::page::number::{fixed, optional, plain, significant};

/// Beside a spillway wall, each probe's gradient and its reduction; elsewhere, its pressure too.
pub fn table(model: &Model, state: &State) -> Listing {
    let axes = if model.is_plane() { 2 } else { 3 };
    let readings: &[&str] = match state.baseline_discharge {
        Some(_) => &["Head (m)", "Gradient", "Baseline", "Rg", ""],
        None => &[
            "Head (m)",
            "Pressure head (m)",
            "Pore pressure (kPa)",
            "Saturation",
            "Gradient",
        ],
    };
    let mut table =
        Listing::new([&["Probe"], &["X (m)", "Y (m)", "Z (m)"][..axes], readings].concat());
    let three = |value: Option<f64>| optional(value, |value| fixed(value, 3));
    let gradient = |value: Option<f64>| optional(value, |value| significant(value, 3));
    for probe @ &ProbeState { x, y, z, .. } in &state.probes {
        let (decimals, readings) = match probe.comparison {
            Some(own) => (
                2,
                [
                    gradient(probe.gradient),
                    gradient(own.baseline_gradient),
                    three(own.reduction),
                    probe.reason.clone().unwrap_or_default(),
                ],
            ),
            None => (
                3,
                [
                    three(probe.pressure_head),
                    three(probe.pore_pressure),
                    three(probe.saturation),
                    gradient(probe.gradient),
                ],
            ),
        };
        let place = [x, y, z]
            .into_iter()
            .take(axes)
            .map(|own| fixed(own, decimals));
        let start = [probe.name.clone()].into_iter().chain(place);
        table.row(start.chain([three(probe.head)]).chain(readings));
    }
    table
}

/// How the table's gradients were read.
pub fn method(model: &Model) -> String {
    let gauge = |probe: &scenarios::model::Probe| {
        probe
            .gauge
            .map_or(model.gauge(), |own| own[0].max(own[1]).max(own[2]))
    };
    let mut text = match meshing::extent(model.probes.iter().map(gauge)) {
        [least, most] if least == most => {
            format!("Gradients are read over ±{} m.", plain(most / 2.0))
        }
        _ => "Gradients are read over each probe's own gauge.".to_owned(),
    };
    if model.wraparound.is_some() {
        text += " The baseline is the same dam without the wraparound, and Rg = 1 − gradient / baseline.";
    }
    text
}
