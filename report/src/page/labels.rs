//! Places labels inside a figure so that none covers another, a marker or a wall.

use std::f64::consts::TAU;

use super::canvas::{FONT_SIZE, Rect, Role, Shape, Text, shorten, text_width};
use super::{Color, Pen, Xy, distance};

/// Pixels between the points of a line at which a label is tried.
const SAMPLE_SPACING: f64 = 3.0;
/// A label with no room at its place moves away in steps of so many pixels.
const RING_SPACING: f64 = 11.0;
/// How many of those steps with room are compared.
const DETOUR: usize = 3;

/// The room left in a figure's frame.
pub(super) struct Labels {
    frame: Rect,
    taken: Vec<Rect>,
    /// The outlines of filled walls.
    solids: Vec<Vec<Xy>>,
    /// Points along the lines, which a marker's label covers as few of as it can.
    ink: Vec<Xy>,
    pub placed: Vec<Text>,
    /// From each label that had to move away, back to its place.
    pub leaders: Vec<Shape>,
}

impl Labels {
    pub fn new(frame: Rect) -> Self {
        Self {
            frame,
            taken: Vec::new(),
            solids: Vec::new(),
            ink: Vec::new(),
            placed: Vec::new(),
            leaders: Vec::new(),
        }
    }

    /// Keeps labels off a marker.
    pub fn avoid(&mut self, point: Xy) {
        self.taken.push(Rect::around(point, 5.0, 5.0));
    }

    /// Keeps labels off a line.
    pub fn avoid_line(&mut self, line: &[Xy]) {
        let dots = self.visible(line).into_iter();
        (self.taken).extend(dots.map(|dot| Rect::around(dot, 1.0, 1.0)));
    }

    /// Keeps labels off a polygon.
    pub fn avoid_area(&mut self, outline: &[Xy]) {
        self.avoid_line(&[outline, &outline[..outline.len().min(1)]].concat());
        self.solids.push(outline.to_vec());
    }

    /// Keeps markers' labels off a line, where they have the choice.
    pub fn mind(&mut self, line: &[Xy]) {
        self.ink.extend(self.visible(line));
    }

    /// Puts a label next to a point or, failing that, as near as there is room, with a line to it.
    pub fn beside(&mut self, text: &str, point: Xy, color: Color) {
        let text = shorten(text, 0.6 * self.frame.width);
        let rings = (self.frame.width.hypot(self.frame.height) / RING_SPACING) as usize;
        let best = |ring| {
            let free = around(&text, point, ring).filter(|&at| self.is_free(&text, at));
            let rated = free.map(|at| (self.clutter(&text, at, point), ring, at));
            rated.min_by_key(|&(clutter, ..)| clutter)
        };
        // It goes a little further to keep its line off other labels.
        let nearest = (0..rings).filter_map(best).take(DETOUR);
        let found = nearest.min_by_key(|&([crossed, _], ..)| crossed);
        let Some((_, ring, at)) = found else { return };
        if ring > 0 {
            let leader = [point, room(&text, at).nearest(point)];
            self.leaders
                .push(Shape::line(&leader, Pen::thin(color).width(0.6)));
            self.avoid_line(&leader);
        }
        self.put(text, at, color);
    }

    /// Puts a label on a line, as near the middle of its visible part as there is room.
    pub fn along(&mut self, text: &str, line: &[Xy], color: Color) {
        let visible = self.visible(line);
        if (visible.len() as f64) < 2.0 * FONT_SIZE / SAMPLE_SPACING {
            return;
        }
        let mut order = Vec::from_iter(0..visible.len());
        order.sort_by_key(|index| index.abs_diff(visible.len() / 2));
        let mut places = order.into_iter().map(|index| visible[index]);
        if let Some(at) = places.find(|&at| self.is_free(text, at)) {
            self.put(text.to_owned(), at, color);
        }
    }

    /// Points to a line from beside it, unless its label stands somewhere already.
    pub fn point_to(&mut self, text: &str, line: &[Xy], color: Color) {
        let visible = self.visible(line);
        if !visible.is_empty() && self.placed.iter().all(|own| own.text != text) {
            let point = visible[visible.len() / 2];
            // With no marker to stand by, it must be far enough away to get its line.
            let clearing = Rect::around(point, 2.0 * RING_SPACING, 2.0 * RING_SPACING);
            self.taken.push(clearing);
            let index = self.taken.len() - 1;
            self.beside(text, point, color);
            self.taken.remove(index);
        }
    }

    fn is_free(&self, text: &str, centre: Xy) -> bool {
        let room = room(text, centre);
        self.frame.holds(&room)
            && !self.taken.iter().any(|own| own.overlaps(&room))
            && !self.solids.iter().any(|own| meshing::contains(own, centre))
    }

    /// How many labels a label's line to `point` would cross, and how much ink it would cover.
    fn clutter(&self, text: &str, centre: Xy, point: Xy) -> [usize; 2] {
        let room = room(text, centre);
        let is_crossed =
            |own: &&Text| resample(point, room.nearest(point)).any(|dot| own.plate().contains(dot));
        let covered = self.ink.iter().filter(|&&dot| room.contains(dot));
        [
            self.placed.iter().filter(is_crossed).count(),
            covered.count(),
        ]
    }

    fn put(&mut self, text: String, at: Xy, color: Color) {
        self.taken.push(room(&text, at));
        let role = Role::Label;
        self.placed.push(Text {
            text,
            at,
            role,
            color,
        });
    }

    /// Evenly spaced points along the part of a line that is in the frame.
    fn visible(&self, line: &[Xy]) -> Vec<Xy> {
        let dots = line
            .array_windows()
            .flat_map(|&[from, to]| resample(from, to));
        let mut dots = Vec::from_iter(dots.filter(|&dot| self.frame.contains(dot)));
        dots.dedup_by(|dot, last| distance(*dot, *last) < 0.7 * SAMPLE_SPACING);
        dots
    }
}

fn room(text: &str, centre: Xy) -> Rect {
    Rect::around(centre, text_width(text) + 5.0, FONT_SIZE + 3.0)
}

/// Centres for a label round `point`: touching it in ring 0, and further off in each later one.
fn around(text: &str, [x, y]: Xy, ring: usize) -> impl Iterator<Item = Xy> + use<> {
    let (half, count) = (room(text, [0.0; 2]), 8 * (1 + ring.min(5)));
    let reach = 3.0 + RING_SPACING * ring as f64;
    (0..count).map(move |step| {
        let (right, up) = (TAU * step as f64 / count as f64).sin_cos();
        // The label's own size counts in full at the corners too.
        let [across, upward] = [right, up].map(|way| way / right.abs().max(up.abs()));
        [
            x + across * half.width / 2.0 + right * reach,
            y - upward * half.height / 2.0 - up * reach,
        ]
    })
}

fn resample(from: Xy, to: Xy) -> impl Iterator<Item = Xy> {
    let steps = (distance(from, to) / SAMPLE_SPACING)
        .ceil()
        .clamp(0.0, 5000.0);
    (0..steps as usize).map(move |i| [0, 1].map(|c| from[c] + (to[c] - from[c]) * i as f64 / steps))
}

#[cfg(test)]
mod tests {
    use super::super::rectangle;
    use super::*;

    #[test]
    fn a_marker_on_a_line_is_labelled_beside_the_line() {
        let mut labels = Labels::new(Rect::around([50.0, 50.0], 100.0, 100.0));
        labels.mind(&[[50.0, 0.0], [50.0, 100.0]]);
        labels.avoid([50.0, 50.0]);
        labels.beside("tip", [50.0, 50.0], Color::INK);
        assert!(labels.placed[0].at[0] > 55.0 && labels.leaders.is_empty());
    }

    #[test]
    fn a_crowd_of_markers_on_a_wall_keeps_every_label_and_the_wall_clear() {
        let mut labels = Labels::new(Rect::around([200.0, 100.0], 400.0, 200.0));
        labels.avoid_area(&rectangle([170.0, 0.0], [230.0, 200.0]));
        for probe in 0..30 {
            labels.beside(&format!("PZ{probe}"), [228.0, 100.0], Color::INK);
        }
        let rooms = Vec::from_iter(labels.placed.iter().map(|own| room(&own.text, own.at)));
        assert_eq!(rooms.len(), 30);
        for (index, own) in rooms.iter().enumerate() {
            assert!(own.left >= 230.0 || own.right() <= 170.0);
            assert!(rooms[..index].iter().all(|other| !other.overlaps(own)));
        }
    }

    #[test]
    fn contours_with_no_room_on_them_are_pointed_to() {
        let mut labels = Labels::new(Rect::around([100.0, 50.0], 200.0, 100.0));
        let line = [[100.0, -500.0], [100.0, 100.0]];
        let heads = Vec::from_iter((10..22).map(|head| head.to_string()));
        heads
            .iter()
            .for_each(|head| labels.along(head, &line, Color::INK));
        let on_line = labels.placed.len();
        heads
            .iter()
            .for_each(|head| labels.point_to(head, &line, Color::INK));
        assert!((3..12).contains(&on_line));
        assert_eq!(
            [labels.placed.len(), labels.leaders.len()],
            [12, 12 - on_line]
        );
    }
}
