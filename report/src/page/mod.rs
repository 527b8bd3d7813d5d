//! The one look of every report: a printable calculation note in a single HTML file.
//!
//! A [`Report`] is a run of sections holding paragraphs, [`Listing`]s, [`Facts`] and [`Figure`]s.
//! Tables and facts also print as plain text, so a command builds them once for both.
//! All text passes through the templates' escaping: none of it is ever markup.

mod axis;
mod canvas;
mod document;
mod extent;
mod figure;
mod labels;
mod layout;
mod listing;
pub mod number;
mod style;

pub use axis::{Axis, multiples, round_step};
pub use document::{Report, Verdict};
pub use extent::Extent;
pub use figure::{Bar, Figure, rectangle};
pub use listing::{Facts, Listing};
pub use style::{Color, Pen};

/// A point of a figure, across and up.
pub type Xy = [f64; 2];

/// How far apart two points are.
pub fn distance(a: Xy, b: Xy) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
