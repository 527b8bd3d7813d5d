//! What a section must be to be turned about x = 0.

use meshing::Drawing;

use super::check::{Checked, Entry};
use crate::input::rounded;

pub(super) fn check(drawing: &Drawing) -> Checked {
    if drawing.length.is_some() {
        let problem =
            "a section is either axisymmetric or extruded; remove `axisymmetric` or `length`";
        return Err(Entry::field("section", "axisymmetric").fault(problem));
    }
    for (index, zone) in drawing
        .zones
        .iter()
        .enumerate()
        .filter(|(_, own)| !own.overlay)
    {
        if let Some(&[x, y]) = zone.outline.iter().find(|point| point[0] < 0.0) {
            return Err(Entry::item("zone", index).key("outline").fault(format!(
                "zone \"{}\" reaches ({}, {}), but x is the radius of an axisymmetric section; put the axis at x = 0, and draw one half",
                zone.name, rounded(x), rounded(y)
            )));
        }
    }
    for (index, boundary) in drawing.boundaries.iter().enumerate() {
        let mut legs = boundary.along.iter().flat_map(|line| line.array_windows());
        if legs.any(|[a, b]| a[0] == 0.0 && b[0] == 0.0 && a != b) {
            return Err(Entry::item("boundary", index).key("along").fault(format!(
                "boundary \"{}\" runs along the axis, x = 0, where it has no area; draw a well's face at its radius",
                boundary.name
            )));
        }
    }
    Ok(())
}
