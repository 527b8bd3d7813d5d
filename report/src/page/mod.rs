//! The one look of every report: a printable calculation note in a single HTML file.
//!
//! A [`Report`] is a run of sections holding paragraphs, [`Listing`]s, [`Facts`] and [`Figure`]s.
//! Tables and facts also print as plain text, so a command builds them once for both.
//! All text passes through the templates' escaping: none of it is ever markup.

mod axis;
mod canvas;
mod color_bar;
mod document;
mod extent;
mod figure;
mod labels;
mod layout;
mod listing;
pub mod number;
mod path;
mod style;

pub use axis::{Axis, multiples, round_step};
pub use color_bar::ColorBar;
pub use document::{Report, Verdict};
pub use extent::Extent;
pub use figure::{Bar, Figure, rectangle};
pub use listing::{Facts, Listing};
pub use path::simplified;
pub use style::{Color, Pen};

/// A point of a figure, across and up.
pub type Xy = [f64; 2];

/// Parts the pieces of one line or polygon.
pub const GAP: Xy = [f64::NAN; 2];

/// How far apart two points are.
pub fn distance(a: Xy, b: Xy) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
