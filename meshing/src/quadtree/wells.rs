//! Small elements beside the wells of an axisymmetric section, where head changes as the logarithm
//! of the radius.

use super::sizing::Feature;
use super::survey::Survey;
use crate::geometry::Line;

/// The size on a well's face as a share of its radius, and the most elements along it.
const OF_RADIUS: f64 = 0.25;
const MOST_ALONG: f64 = 1500.0;

/// Each steep piece of a boundary, with the element size on it; none unless the section is turned.
pub(super) fn wells(survey: &Survey) -> Vec<(Feature, f64)> {
    let (drawing, layout) = (survey.drawing, survey.layout);
    let is_steep = |line: &Line| line.direction().y.abs() > line.direction().x.abs();
    let faces = (0..drawing.boundaries.len()).flat_map(|boundary| {
        let least = survey.boundary_lengths[boundary] / MOST_ALONG;
        layout.lines_of(boundary).filter(is_steep).map(move |line| {
            let radius = line.0.x.max(line.1.x) + layout.origin.x;
            (Feature::Inlet(line), least.max(OF_RADIUS * radius))
        })
    });
    faces.filter(|_| drawing.axisymmetric).collect()
}
