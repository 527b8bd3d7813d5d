//! The lines that a user draws.

use fem3d::{Fence, Flow, Station};
use scenarios::Model;
use scenarios::model::Line;
use serde::Serialize;

use crate::Frame;

/// What is read on one line: totals in 3D, and per metre of width in plane flow. A figure is `None`
/// if the line meets no soil.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LineReading {
    /// The line's name.
    pub name: String,
    /// Across it from its left to its right, m³/s.
    pub flow: Option<f64>,
    /// The pore pressure summed over it, kN.
    pub force: Option<f64>,
    /// Each part of it that lies in the soil; in 3D, half-way along its `z`.
    #[serde(skip)]
    pub profile: Vec<Vec<Station>>,
}

impl LineReading {
    pub(super) fn new(line: &Line, model: &Model, flow: &Flow) -> Self {
        let Frame { along, up, across } = Frame::of(model);
        let reading = flow.read_fence(&Fence {
            axes: [along, up, across],
            along: line.along.clone(),
            range: line.z,
        });
        // Along a closed side, the links' flows cancel only to the solver's tolerance.
        let tidy = |across: f64| {
            if across.abs() < 1e-7 * flow.discharge() {
                0.0
            } else {
                across
            }
        };
        Self {
            name: line.name.clone(),
            flow: reading.as_ref().map(|own| tidy(own.flow)),
            force: reading.as_ref().map(|own| own.force),
            profile: reading.map_or_default(|own| own.profile),
        }
    }
}
