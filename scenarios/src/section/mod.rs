//! Two-dimensional sections: checking their outlines and meshing them.

mod error;
mod geometry;
mod layout;
#[cfg(test)]
mod outline_tests;

pub(crate) use error::{Culprit, SectionError};
use geometry::{Polygon, Vec2};
use layout::Layout;

/// Refuses named outlines that overlap, cross themselves or have no area. They need not touch.
pub(crate) fn check_outlines(zones: &[(&str, &[[f64; 2]])]) -> Result<(), SectionError> {
    Layout::new(zones).map(drop)
}

/// Whether `point` is inside `outline`. A point on the outline may count either way.
pub(crate) fn contains(outline: &[[f64; 2]], point: [f64; 2]) -> bool {
    Polygon(outline.iter().map(|&corner| Vec2::from(corner)).collect()).contains(point.into())
}
