//! The scale of a figure's filled contours.

use super::canvas::{Canvas, Role, Shape, Text, text_width};
use super::number::plain;
use super::{Color, Pen, rectangle};

/// The room that a bar takes under a figure, in pixels.
const HEIGHT: f64 = 32.0;

/// Bands of colour, and the values that part them.
#[derive(Clone, Debug)]
pub struct ColorBar {
    /// The quantity, with its unit.
    pub title: String,
    /// From low to high.
    pub levels: Vec<f64>,
    /// That below each level, and then that above the last.
    pub colors: Vec<Color>,
}

impl ColorBar {
    /// Draws it under all else, and makes the canvas large enough.
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let labels = Vec::from_iter(self.levels.iter().map(|&level| plain(level)));
        let step = (labels.iter()).fold(36.0, |step, own| f64::max(step, text_width(own) + 8.0));
        let (title, bar) = (
            text_width(&self.title) + 8.0,
            step * self.colors.len() as f64,
        );
        canvas.width = canvas.width.max(title + bar + 2.0);
        let centred = canvas.frame.centre()[0] + (title - bar) / 2.0;
        let (left, top) = (
            centred.min(canvas.width - bar - 1.0).max(title),
            canvas.height + 2.0,
        );
        let edge = |index: usize| left + step * index as f64;
        for (index, &color) in self.colors.iter().enumerate() {
            let band = rectangle([edge(index), top], [edge(index + 1), top + 10.0]);
            let pen = Pen::thin(Color::GREY).width(0.5);
            canvas.markers.push(Shape::area(&band, color, Some(pen)));
        }
        let title = Text::ink(&self.title, [left - 8.0, top + 5.0], Role::EndTick);
        let tick = |(label, index)| Text::ink(label, [edge(index), top + 19.0], Role::Tick);
        canvas.texts.push(title);
        canvas.texts.extend(labels.into_iter().zip(1..).map(tick));
        canvas.height += HEIGHT;
    }
}
