//! Places labels inside a figure so that none covers another, or a marker.

use super::canvas::{FONT_SIZE, Rect, Text, text_width};
use super::{Color, Xy, distance};

/// The room left in a figure's frame. A label that finds none is left out.
pub(super) struct Labels {
    frame: Rect,
    taken: Vec<Rect>,
    /// Points along the lines, which a marker's label covers as few of as it can.
    ink: Vec<Xy>,
    pub placed: Vec<Text>,
}

impl Labels {
    pub fn new(frame: Rect) -> Self {
        Self {
            frame,
            taken: Vec::new(),
            ink: Vec::new(),
            placed: Vec::new(),
        }
    }

    /// Keeps labels off a marker.
    pub fn avoid(&mut self, point: Xy) {
        self.taken.push(Rect::around(point, 5.0, 5.0));
    }

    /// Keeps markers' labels off a line, where they have the choice.
    pub fn mind(&mut self, line: &[Xy]) {
        self.ink.extend(self.visible(line));
    }

    /// Puts a label next to a marker.
    pub fn beside(&mut self, text: &str, [x, y]: Xy, color: Color) {
        let (dx, dy) = (text_width(text) / 2.0 + 7.0, FONT_SIZE / 2.0 + 5.0);
        let sides = [[0., -1.], [0., 1.], [1., 0.], [-1., 0.]];
        let corners = [[1., -1.], [-1., -1.], [1., 1.], [-1., 1.]];
        let offsets = sides.into_iter().chain(corners);
        let mut centres: Vec<Xy> = offsets.map(|[i, j]| [x + i * dx, y + j * dy]).collect();
        centres.sort_by_cached_key(|&centre| {
            let room = room(text, centre);
            self.ink.iter().filter(|&&dot| room.contains(dot)).count()
        });
        self.place(text, centres, color);
    }

    /// Puts a label on a line, as near the middle of its visible part as there is room.
    pub fn along(&mut self, text: &str, line: &[Xy], color: Color) {
        let visible = self.visible(line);
        let mut reach = vec![0.0];
        for pair in visible.windows(2) {
            reach.push(reach[reach.len() - 1] + distance(pair[0], pair[1]).min(SAMPLE_SPACING));
        }
        let length = reach[reach.len() - 1];
        if length < 2.0 * FONT_SIZE {
            return;
        }
        let centres = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92]
            .map(|fraction| visible[reach.partition_point(|&r| r < fraction * length)]);
        self.place(text, centres, color);
    }

    /// Puts a label at the first of `centres` that has room for it.
    fn place(&mut self, text: &str, centres: impl IntoIterator<Item = Xy>, color: Color) {
        let room = |centre| room(text, centre);
        let is_free =
            |room: Rect| self.frame.holds(&room) && !self.taken.iter().any(|t| t.overlaps(&room));
        if let Some(at) = centres.into_iter().find(|&centre| is_free(room(centre))) {
            self.taken.push(room(at));
            self.placed.push(Text {
                text: text.to_owned(),
                at,
                class: "label",
                color,
            });
        }
    }

    /// Points close together along the part of a line that is in the frame.
    fn visible(&self, line: &[Xy]) -> Vec<Xy> {
        (line.windows(2))
            .flat_map(|ends| resample(ends[0], ends[1]))
            .filter(|&point| self.frame.contains(point))
            .collect()
    }
}

fn room(text: &str, centre: Xy) -> Rect {
    Rect::around(centre, text_width(text) + 7.0, FONT_SIZE + 4.0)
}

/// Pixels between the points of a line at which a label is tried.
const SAMPLE_SPACING: f64 = 3.0;

fn resample(from: Xy, to: Xy) -> impl Iterator<Item = Xy> {
    let steps = (distance(from, to) / SAMPLE_SPACING).ceil().min(1000.0);
    (0..steps as usize).map(move |i| [0, 1].map(|c| from[c] + (to[c] - from[c]) * i as f64 / steps))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_on_a_line_is_labelled_beside_the_line() {
        let mut labels = Labels::new(Rect::around([50.0, 50.0], 100.0, 100.0));
        labels.mind(&[[50.0, 0.0], [50.0, 100.0]]);
        labels.avoid([50.0, 50.0]);
        labels.beside("tip", [50.0, 50.0], Color::INK);
        assert!(labels.placed[0].at[0] > 55.0);
    }

    #[test]
    fn crowded_labels_move_apart_and_then_give_up() {
        let mut labels = Labels::new(Rect::around([50.0, 50.0], 100.0, 100.0));
        for _ in 0..20 {
            labels.along("12.5", &[[50.0, -500.0], [50.0, 100.0]], Color::INK);
        }
        let mut heights: Vec<f64> = labels.placed.iter().map(|text| text.at[1]).collect();
        heights.sort_by(f64::total_cmp);
        assert!((3..20).contains(&heights.len()));
        assert!(heights.windows(2).all(|h| h[1] - h[0] >= FONT_SIZE));
    }
}
