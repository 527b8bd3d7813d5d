//! The load of pore water on the wraparound.

use fem3d::{Flow, UNIT_WEIGHT_OF_WATER};
use meshing::extent;

use crate::frame::corners;

/// A corner of a face: its y, its z and its pressure head.
type Corner = [f64; 3];

/// The force along x on a wall at `centre` with these `faces`, and its moments about the root and
/// the base. Suction pulls on nothing.
pub(super) fn on_wall(flow: &Flow, faces: &[[u32; 3]], centre: f64) -> [f64; 3] {
    let (nodes, heads) = (flow.mesh().nodes(), flow.heads());
    let [base, _] = extent(corners(flow.mesh(), faces).map(|[_, y, _]| y));
    let mut loads = [0.0; 3];
    for face in faces {
        let push = (centre - nodes[face[0] as usize][0]).signum() * UNIT_WEIGHT_OF_WATER;
        let mut add = |[y, z, pressure]: Corner, area: f64| {
            for (load, arm) in loads.iter_mut().zip([1.0, z, y - base]) {
                *load += push * pressure * arm * area;
            }
        };
        let corners = face.map(|node| {
            let [_, y, z] = nodes[node as usize];
            [y, z, heads[node as usize] - y]
        });
        if corners.iter().all(|corner| corner[2] >= 0.0) {
            let centre = |own: usize| corners.iter().map(|corner| corner[own]).sum::<f64>() / 3.0;
            let bend = bend(corners, flow.mesh().corner_areas(*face));
            add([centre(0), centre(1), 1.0], bend);
        }
        let wet = wet_part(corners);
        for &[b, c] in wet.get(1..).unwrap_or_default().array_windows() {
            let a = wet[0];
            let area = 0.5 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs();
            // The middles of the sides integrate a product of two linear functions exactly.
            for [from, to] in [[a, b], [b, c], [c, a]] {
                add([0, 1, 2].map(|own| from[own].midpoint(to[own])), area / 3.0);
            }
        }
    }
    loads
}

/// What the pressure's curve along z adds to its integral over a face. The planes are graded to that
/// curve, so the `areas` of the corners' cells allow for it.
fn bend(corners @ [a, b, c]: [Corner; 3], areas: [f64; 3]) -> f64 {
    let is_along_z = |[from, to]: &[Corner; 2]| from[0] == to[0] && from[1] != to[1];
    let Some([from, to]) = [[a, b], [b, c], [c, a]].into_iter().find(is_along_z) else {
        return 0.0;
    };
    let third = areas.iter().sum::<f64>() / 3.0;
    let moments = corners
        .into_iter()
        .zip(areas)
        .map(|(corner, area)| (area - third) * (corner[1] - a[1]));
    moments.sum::<f64>() * (to[2] - from[2]) / (to[1] - from[1])
}

/// The polygon within a triangle where the pressure is at least zero.
fn wet_part([a, b, c]: [Corner; 3]) -> Vec<Corner> {
    let corners = [[a, b], [b, c], [c, a]].into_iter().flat_map(|[from, to]| {
        let share = from[2] / (from[2] - to[2]);
        let crossing = [0, 1, 2].map(|own| from[own] + share * (to[own] - from[own]));
        let is_wet = [from, to].map(|corner| corner[2] >= 0.0);
        [
            is_wet[0].then_some(from),
            (is_wet[0] != is_wet[1]).then_some(crossing),
        ]
    });
    corners.flatten().collect()
}
