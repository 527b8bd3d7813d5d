//! One line along the concrete, unrolled: the part of it that counts, and its walls and tips.

use fem3d::Point;

use super::profile::{Profile, Stretch};
use super::skin::{Cut, Skin, Station, Trace, cross, dot, minus};
use crate::landmarks::Landmarks;

/// A line bends at a corner if the cosine of its turn is below this.
const STRAIGHT: f64 = 0.75;
/// A face that goes downstream by less than this share of its length stands across the flow.
const ALONG: f64 = 0.34;

/// Distance along it starts at how far downstream its start is.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub cut: Cut,
    /// The surface that it starts on.
    pub surface: usize,
    pub profile: Profile,
    /// Of each of the profile's points.
    pub places: Vec<Point>,
    /// Where it runs with the flow, other than across a tip.
    pub walls: Vec<Stretch>,
    /// The corners that concrete points into the soil with, and the ends of walls between two.
    pub tips: Vec<Stretch>,
    /// Whether it runs on to a drain, or as far as the exit.
    pub gets_out: bool,
    pub is_closed: bool,
}

/// A straight part of a path.
struct Run {
    stretch: Stretch,
    /// The directions of its first and last piece.
    directions: [Point; 2],
    last_triangle: u32,
    is_wall: bool,
}

impl Path {
    /// `None` if no part of it counts. The `wraparound` is one of the skin's surfaces.
    pub fn new(
        skin: &Skin,
        marks: &Landmarks,
        wraparound: Option<usize>,
        trace: Trace,
    ) -> Option<Self> {
        let Trace {
            cut,
            mut stations,
            is_closed,
        } = trace;
        let downstream = |station: &Station| marks.place(station.at)[0];
        let mut gets_out = false;
        if is_closed {
            // A second lap lets a gauge pass the start.
            stations.extend_from_within(1..);
        } else {
            if downstream(stations.first()?) > downstream(stations.last()?) {
                reverse(&mut stations);
            }
            gets_out = trim(&mut stations, marks, skin.rounding);
        }
        let gap = |a: &Station, b: &Station| dot(minus(a.at, b.at), minus(a.at, b.at));
        stations.dedup_by(|next, kept| gap(next, kept) < skin.rounding.powi(2));
        let surface = skin.surface_of[stations.get(1)?.triangle as usize];

        let mut points = Vec::with_capacity(stations.len());
        points.push([downstream(&stations[0]), stations[0].head]);
        let mut runs: Vec<Run> = Vec::new();
        for [from, to] in stations.array_windows() {
            let (length, start) = (gap(from, to).sqrt(), points[points.len() - 1][0]);
            let inverse = length.recip();
            let direction = minus(to.at, from.at).map(|part| part * inverse);
            let is_wall = direction[marks.frame.along as usize].abs() >= ALONG
                && Some(skin.surface_of[to.triangle as usize]) != wraparound;
            points.push([start + length, to.head]);
            match runs.last_mut() {
                Some(run)
                    if run.is_wall == is_wall && dot(run.directions[1], direction) >= STRAIGHT =>
                {
                    (run.stretch[1], run.directions[1]) = (start + length, direction);
                    run.last_triangle = to.triangle;
                }
                _ => runs.push(Run {
                    stretch: [start, start + length],
                    directions: [direction; 2],
                    last_triangle: to.triangle,
                    is_wall,
                }),
            }
        }
        let (walls, tips) = walls_and_tips(skin, cut, &runs, wraparound);
        let places: Vec<Point> = stations.iter().map(|station| station.at).collect();
        let elevations = places.iter().map(|&at| marks.place(at)[1]);
        Some(Self {
            cut,
            surface,
            profile: Profile::new(points, elevations, skin.rounding),
            places,
            walls,
            tips,
            gets_out,
            is_closed,
        })
    }

    pub fn place_at(&self, distance: f64) -> Point {
        let (next, share) = self.profile.locate(distance);
        let [from, to] = [self.places[next - 1], self.places[next]];
        [0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis]))
    }

    /// The distance at which it first gets as far downstream as `from`, and that at which it last
    /// leaves `to`. `None` unless it runs from before the one to beyond the other.
    pub fn between(
        &self,
        marks: &Landmarks,
        [from, to]: [f64; 2],
        rounding: f64,
    ) -> Option<Stretch> {
        let downstream = |index: usize| marks.place(self.places[index])[0];
        let distance = |next: usize, at: f64| {
            let share = (at - downstream(next - 1)) / (downstream(next) - downstream(next - 1));
            let [[start, _], [end, _]] = [self.profile.points[next - 1], self.profile.points[next]];
            start + share.clamp(0.0, 1.0) * (end - start)
        };
        let count = self.places.len();
        let first = (0..count).find(|&index| downstream(index) > from - rounding)?;
        let last = (0..count).rfind(|&index| downstream(index) < to + rounding)? + 1;
        (first > 0 && last < count).then(|| [distance(first, from), distance(last, to)])
    }

    /// The stretches within which a gauge counts as on a wall. Water crowds into a drain, so a
    /// wall that is too short there for a gauge borrows the rest from what comes before it.
    pub fn wall_gauges(&self, gauge: f64) -> Vec<Stretch> {
        let (mut walls, [_, end]) = (self.walls.clone(), self.profile.ends());
        if let Some(([from, to], &[_, wet_end])) = walls.last_mut().zip(self.profile.wet.last())
            && self.gets_out
            && *to == end
            && (end - 2.0 * gauge..wet_end).contains(from)
        {
            *from = from.min(wet_end - (1.0 + 1e-9) * gauge);
        }
        walls
    }

    /// The stretches between one wall and the next.
    pub fn detours(&self) -> impl Iterator<Item = Stretch> {
        let between = self
            .walls
            .array_windows()
            .map(|[before, after]| [before[1], after[0]]);
        between.filter(|[from, to]| from < to)
    }
}

fn reverse(stations: &mut [Station]) {
    stations.reverse();
    for index in (1..stations.len()).rev() {
        stations[index].triangle = stations[index - 1].triangle;
    }
}

/// Keeps the part from under the upstream toe to the first drain or, if it meets none, to under or
/// over the exit. Says whether it gets that far.
fn trim(stations: &mut Vec<Station>, marks: &Landmarks, rounding: f64) -> bool {
    let downstream = |station: &Station| marks.place(station.at)[0];
    let passing = |stations: &[Station], next: usize, at: f64| {
        let [a, b] = [stations[next - 1], stations[next]];
        let share = ((at - downstream(&a)) / (downstream(&b) - downstream(&a))).clamp(0.0, 1.0);
        Station {
            at: [0, 1, 2].map(|axis| a.at[axis] + share * (b.at[axis] - a.at[axis])),
            head: a.head + share * (b.head - a.head),
            is_drained: false,
            triangle: b.triangle,
        }
    };
    match stations
        .iter()
        .position(|own| downstream(own) > marks.start - rounding)
    {
        None => stations.clear(),
        Some(0) => {}
        Some(next) => {
            stations[next - 1] = passing(stations, next, marks.start);
            stations.drain(..next - 1);
        }
    }
    if let Some(drain) = stations.iter().position(|station| station.is_drained) {
        stations.truncate(drain + 1);
        return true;
    }
    let exit = marks.exit.map_or(f64::INFINITY, |exit| exit[0]);
    match stations
        .iter()
        .position(|own| downstream(own) > exit + rounding)
    {
        None => {}
        Some(0) => stations.clear(),
        Some(next) => {
            stations[next] = passing(stations, next, exit);
            stations.truncate(next + 1);
        }
    }
    (stations.last()).is_some_and(|last| downstream(last) > exit - rounding)
}

fn walls_and_tips(
    skin: &Skin,
    cut: Cut,
    runs: &[Run],
    wraparound: Option<usize>,
) -> (Vec<Stretch>, Vec<Stretch>) {
    // Soil stays on one hand, so one corner tells which way the others turn.
    let mut outward = None;
    let corners = runs.array_windows().map(|[before, after]| {
        let [from, to] = [before.directions[1], after.directions[0]];
        let turn = cross(from, to)[cut.axis];
        match dot(from, to) {
            STRAIGHT.. => false,
            ..-0.999 => true,
            _ => {
                let turns_outward = || (turn > 0.0) == skin.bends_away(before.last_triangle, to);
                (turn > 0.0) == *outward.get_or_insert_with(turns_outward)
            }
        }
    });
    let is_pointed: Vec<bool> = [false].into_iter().chain(corners).chain([false]).collect();
    let length = |run: &Run| run.stretch[1] - run.stretch[0];
    let (mut walls, mut tips) = (Vec::new(), Vec::new());
    for (index, run) in runs.iter().enumerate() {
        // A wall's end is shorter than its faces, and a conduit's side is longer than its ends.
        let is_end = is_pointed[index] && is_pointed[index + 1] && {
            let is_wraparound = Some(skin.surface_of[run.last_triangle as usize]) == wraparound;
            is_wraparound || length(run) < length(&runs[index - 1]).max(length(&runs[index + 1]))
        };
        if is_end {
            tips.push(run.stretch);
        } else if run.is_wall {
            walls.push(run.stretch);
        }
        if is_pointed[index + 1] {
            tips.push([run.stretch[1]; 2]);
        }
    }
    (walls, tips)
}
