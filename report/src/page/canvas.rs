//! Shapes in pixels, as the SVG template draws them.

use std::collections::BTreeSet;

use askama::Template;

use super::path::{Pixels, is_finite, path};
use super::{Color, Pen, Xy};

/// Height of the text in figures, in pixels.
pub(super) const FONT_SIZE: f64 = 11.0;

/// More dots than these are a cloud.
pub(super) const MOST_BOLD_DOTS: usize = 200;

/// A generous estimate, since the reader's browser picks the font.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |c: char| match c {
        ' ' | '.' | ',' | '(' | ')' | '/' | '-' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 0.36,
        'm' | 'w' | 'A'..='Z' => 0.8,
        '\u{2e80}'.. => 1.0,
        _ => 0.62,
    };
    FONT_SIZE * text.chars().map(ems).sum::<f64>()
}

/// `text`, with an ellipsis for as much of it as does not fit in `width`.
pub(super) fn shorten(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.to_owned();
    }
    let ends = (text.char_indices()).map(|(end, _)| format!("{}…", &text[..end]));
    let fitting = ends.take_while(|short| text_width(short) <= width);
    fitting.last().unwrap_or_default()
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

    /// Its own point that is nearest to another.
    pub fn nearest(&self, [x, y]: Xy) -> Xy {
        [
            x.clamp(self.left, self.right()),
            y.clamp(self.top, self.bottom()),
        ]
    }

    /// Whether all the points lie beyond one of its sides.
    pub fn is_beside(&self, points: &[Xy]) -> bool {
        let all = |is_beyond: &dyn Fn(&Xy) -> bool| points.iter().all(is_beyond);
        all(&|at| at[0] < self.left)
            || all(&|at| at[0] > self.right())
            || all(&|at| at[1] < self.top)
            || all(&|at| at[1] > self.bottom())
    }

    /// The same with a margin all round.
    pub fn grown(&self, margin: f64) -> Self {
        let [width, height] = [self.width, self.height].map(|size| size + 2.0 * margin);
        Self::around(self.centre(), width, height)
    }

    fn view_box(&self) -> String {
        let [x, y, width, height] = [self.left, self.top, self.width, self.height].map(Pixels);
        format!("{x} {y} {width} {height}")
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
            path: path(points, ""),
            pen: Some(pen),
            fill: None,
            opacity: 1.0,
        }
    }

    pub fn area(outline: &[Xy], fill: Color, pen: Option<Pen>) -> Self {
        Self {
            path: path(outline, "Z"),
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

/// Text centred on its height.
pub(super) struct Text {
    pub text: String,
    pub at: Xy,
    pub role: Role,
    pub color: Color,
}

/// What a text is for, which gives its size and its alignment.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Label,
    Tick,
    /// It ends at its place.
    EndTick,
    Title,
    UprightTitle,
}

impl Text {
    pub fn ink(text: impl Into<String>, at: Xy, role: Role) -> Self {
        let (text, color) = (text.into(), Color::INK);
        Self {
            text,
            at,
            role,
            color,
        }
    }

    /// What keeps a label clear of the lines under it.
    pub fn plate(&self) -> Rect {
        Rect::around(
            self.at,
            0.92 * text_width(&self.text) + 3.0,
            FONT_SIZE + 1.0,
        )
    }

    /// Its attributes, none of which holds any of its words.
    fn position(&self) -> String {
        let ([x, y], drop) = (self.at, 0.35 * FONT_SIZE);
        let level = format!(r#"x="{}" y="{}""#, Pixels(x), Pixels(y + drop));
        match self.role {
            Role::Label => format!(r#"class="label" {level}"#),
            Role::Tick => level,
            Role::EndTick => format!(r#"text-anchor="end" {level}"#),
            Role::Title => format!(r#"font-size="12" {level}"#),
            Role::UprightTitle => format!(
                r#"font-size="12" transform="translate({} {}) rotate(-90)""#,
                Pixels(x + drop),
                Pixels(y)
            ),
        }
    }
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
    /// White, under the labels.
    pub plates: Vec<Rect>,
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
    fn a_long_name_is_shortened_to_fit() {
        assert_eq!(shorten("Rg", 20.0), "Rg");
        assert_eq!(shorten("α and n of the soil", 40.0), "α and…");
    }

    #[test]
    fn a_cloud_has_one_dot_to_a_pixel() {
        let points: Vec<Xy> = (0..1000).map(|i| [f64::from(i) / 1e4, 3.0]).collect();
        assert_eq!(Shape::dots(&points, Color::BLUE).path, "M0 3h0");
    }
}
