//! Shapes in pixels, as the SVG template draws them.

use std::collections::BTreeSet;

use askama::Template;

use super::{Color, Pen, Xy, distance};

/// Height of the text in figures, in pixels. The style sheet has the same figure.
pub(super) const FONT_SIZE: f64 = 11.0;

/// More dots than these are a cloud.
pub(super) const MOST_BOLD_DOTS: usize = 200;

/// A generous estimate, since the reader's browser picks the font.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |c: char| match c {
        ' ' | '.' | ',' | '(' | ')' | '/' | '-' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 0.36,
        'm' | 'w' | 'A'..='Z' => 0.8,
        _ => 0.62,
    };
    FONT_SIZE * text.chars().map(ems).sum::<f64>()
}

/// A rectangle on the page, where y runs down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn around([x, y]: Xy, width: f64, height: f64) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            width,
            height,
        }
    }

    pub fn centre(&self) -> Xy {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }

    pub fn contains(&self, point: Xy) -> bool {
        self.holds(&Self::around(point, 0.0, 0.0))
    }

    pub fn holds(&self, other: &Self) -> bool {
        (self.left <= other.left && other.right() <= self.right())
            && (self.top <= other.top && other.bottom() <= self.bottom())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (self.left < other.right() && other.left < self.right())
            && (self.top < other.bottom() && other.top < self.bottom())
    }
}

/// One SVG path.
pub(super) struct Shape {
    pub path: String,
    pub pen: Option<Pen>,
    pub fill: Option<Color>,
    pub opacity: f64,
}

impl Shape {
    pub fn line(points: &[Xy], pen: Pen) -> Self {
        Self {
            path: path(points),
            pen: Some(pen),
            fill: None,
            opacity: 1.0,
        }
    }

    pub fn area(outline: &[Xy], fill: Color, pen: Option<Pen>) -> Self {
        let path = path(outline);
        Self {
            path: if path.is_empty() { path } else { path + "Z" },
            pen,
            fill: Some(fill),
            opacity: 1.0,
        }
    }

    /// Dots, one to a pixel at most, which keeps a cloud of a million points small.
    pub fn dots(points: &[Xy], color: Color) -> Self {
        let is_cloud = points.len() > MOST_BOLD_DOTS;
        let grain = if is_cloud { 1.0 } else { 10.0 };
        let spots: BTreeSet<[i32; 2]> = (points.iter().filter(|point| is_finite(point)))
            .map(|point| point.map(|c| (c * grain).round() as i32))
            .collect();
        let dot = |[x, y]: [f64; 2]| format!("M{x} {y}h0");
        let places = (spots.iter()).map(|spot| spot.map(|c| f64::from(c) / grain));
        Self {
            path: places.map(dot).collect(),
            pen: Some(Pen::solid(color).width(if is_cloud { 2.4 } else { 6.0 })),
            fill: None,
            opacity: if is_cloud { 0.6 } else { 1.0 },
        }
    }
}

fn is_finite(point: &Xy) -> bool {
    point.iter().all(|c| c.is_finite())
}

/// Path data that breaks at points that are not finite, and skips steps too small to see.
fn path(points: &[Xy]) -> String {
    let mut data = String::new();
    for run in points.split(|point| !is_finite(point)) {
        let mut last = [f64::INFINITY; 2];
        for (i, &[x, y]) in run.iter().enumerate() {
            if distance([x, y], last) >= 0.7 || i + 1 == run.len() {
                data += &format!("{}{x:.1} {y:.1}", if i == 0 { 'M' } else { 'L' });
                last = [x, y];
            }
        }
    }
    data
}

/// Text centred on its height. Its class in the style sheet gives its alignment.
pub(super) struct Text {
    pub text: String,
    pub at: Xy,
    pub class: &'static str,
    pub color: Color,
}

/// One line of a legend, with a sample drawn in a box of 26 by 12 pixels.
pub(super) struct Key {
    pub name: String,
    pub sample: Shape,
}

/// A finished figure. Its legend stands below it, where it can cover nothing.
#[derive(Template)]
#[template(path = "figure.html")]
pub(super) struct Canvas {
    pub width: f64,
    pub height: f64,
    pub frame: Rect,
    /// Cut off at the frame.
    pub shapes: Vec<Shape>,
    /// Drawn whole, even on the frame's edge.
    pub markers: Vec<Shape>,
    pub texts: Vec<Text>,
    pub legend: Vec<Key>,
}

impl askama::filters::HtmlSafe for Canvas {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_at_a_missing_value() {
        let points = [[0., 0.], [5., 5.], [6., f64::NAN], [7., 1.], [9., 1.]];
        assert_eq!(path(&points), "M0.0 0.0L5.0 5.0M7.0 1.0L9.0 1.0");
    }

    #[test]
    fn a_cloud_has_one_dot_to_a_pixel() {
        let points: Vec<Xy> = (0..1000).map(|i| [f64::from(i) / 1e4, 3.0]).collect();
        assert_eq!(Shape::dots(&points, Color::BLUE).path, "M0 3h0");
    }
}
