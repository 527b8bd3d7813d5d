//! Errors on a mesh from a file, which has no coarser one, from what quadratic elements would change.

use fem3d::{Point, QuadraticChange};
use meshing::extent;

use super::Errors;
use crate::Solution;

/// The error over the change. Quadratic elements leave a good part of that at a sharp corner.
const DISCHARGE_OVER_CHANGE: f64 = 1.8;
const HEAD_OVER_CHANGE: f64 = 2.8;
/// The error in the discharge, and in a head over the net head, for each share of the flow's energy
/// that is spent at the water table.
const DISCHARGE_AT_WATER_TABLE: f64 = 0.25;
const HEAD_AT_WATER_TABLE: f64 = 0.09;

/// `None` unless the flow is steady.
pub(crate) fn of_given_mesh(solution: &Solution) -> Option<Errors> {
    let (change, model) = (solution.flow.quadratic_change().ok()?, &solution.model);
    let doubt = change.at_water_table;
    let at_probes = model
        .probes
        .iter()
        .filter_map(|probe| change.head_at(probe.at));
    let largest = at_probes.map(f64::abs).reduce(f64::max);
    let in_gradient = |change: f64, gradient: f64| {
        HEAD_OVER_CHANGE * change + DISCHARGE_AT_WATER_TABLE * doubt * gradient
    };
    let [contact_gradient, tip_gradient, exit_gradient] = std::array::from_fn(|which| {
        let contact = solution.contact()?;
        let [on_wall, on_tip] = [contact.contact_peak, contact.tip_peak].map(|peak| Some(peak?.at));
        let (at, gauge) = ([on_wall, on_tip, contact.exit_at][which]?, contact.gauge);
        Some(in_gradient(
            spread(&change, at, gauge) / gauge,
            contact.measures.gradients()[which]?,
        ))
    });
    let heave_gradient = solution.safety().heave.as_ref().map(|heave| {
        let mut base = [heave.x, heave.y, heave.z];
        base[solution.flow.mesh().up() as usize] -= heave.depth;
        let at_base = change.head_at(base).map_or(0.0, f64::abs);
        in_gradient(at_base / heave.depth, heave.largest_gradient)
    });
    Some(Errors {
        discharge: DISCHARGE_OVER_CHANGE * change.discharge.abs()
            + DISCHARGE_AT_WATER_TABLE * doubt * solution.flow.discharge(),
        head: largest.map(|own| {
            HEAD_OVER_CHANGE * own + HEAD_AT_WATER_TABLE * doubt * solution.head_scale()
        }),
        heave_gradient,
        reduction: None,
        contact_gradient,
        tip_gradient,
        exit_gradient,
    })
}

/// The range of the change in head, over a cube that a `gauge` about `centre` would fit in.
fn spread(change: &QuadraticChange, centre: Point, gauge: f64) -> f64 {
    let offsets = (0..125).map(|index| [index % 5, index / 5 % 5, index / 25]);
    let points = offsets
        .map(|steps| [0, 1, 2].map(|axis| centre[axis] + gauge * f64::from(steps[axis] - 2) / 4.0));
    let [low, high] = extent(points.filter_map(|point| change.head_at(point)));
    (high - low).max(0.0)
}
