//! Strokes joined wherever they meet or cross, and the faces that they enclose.

use std::collections::{BTreeMap, HashMap};

use super::ImportFault;
use super::stroke::{MAX_POINTS, Point, Stroke, area, nearest};

/// From one point to another, by their indices.
pub(super) type Side = [usize; 2];

pub(super) struct Network {
    pub points: Vec<Point>,
    /// The points that each stroke passes.
    pub paths: Vec<Vec<usize>>,
    /// The strokes along each side, whose lower point comes first.
    pub sides: BTreeMap<Side, Vec<usize>>,
    pub tolerance: f64,
    /// The points in each square of that size.
    cells: HashMap<[i64; 2], Vec<usize>>,
}

pub(super) fn ascending([a, b]: Side) -> Side {
    [a.min(b), a.max(b)]
}

impl Network {
    pub fn new(strokes: &[Stroke], tolerance: f64) -> Result<Self, ImportFault> {
        let mut network = Self {
            points: Vec::new(),
            paths: Vec::new(),
            sides: BTreeMap::new(),
            tolerance,
            cells: HashMap::new(),
        };
        for stroke in strokes {
            let mut path: Vec<_> = stroke.points.iter().map(|&own| network.add(own)).collect();
            path.dedup();
            network.paths.push(path);
        }
        network.add_crossings()?;
        network.add_junctions();
        for (stroke, path) in network.paths.iter().enumerate() {
            for &side in path.array_windows() {
                network
                    .sides
                    .entry(ascending(side))
                    .or_default()
                    .push(stroke);
            }
        }
        Ok(network)
    }

    pub fn line(&self, side: Side) -> [Point; 2] {
        side.map(|point| self.points[point])
    }

    pub fn length(&self, side: Side) -> f64 {
        let [from, to] = self.line(side);
        (to - from).norm()
    }

    pub fn places(&self, points: &[usize]) -> Vec<Point> {
        points.iter().map(|&point| self.points[point]).collect()
    }

    /// Whether a stroke closes by itself.
    pub fn is_outline(&self, stroke: usize) -> bool {
        let path = &self.paths[stroke];
        path.len() > 3 && path.first() == path.last()
    }

    /// Each point's neighbours, anticlockwise round it.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); self.points.len()];
        for &[a, b] in self.sides.keys() {
            all[a].push(b);
            all[b].push(a);
        }
        for (centre, own) in std::iter::zip(&self.points, &mut all) {
            let bearing = |other: &usize| {
                let towards = self.points[*other] - centre;
                towards.y.atan2(towards.x)
            };
            own.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
        }
        all
    }

    /// The way round each face, with the face on its left and its first point again at its end.
    /// Those that turn clockwise go round the outside of a piece of the network.
    pub fn rings(&self) -> Vec<Vec<usize>> {
        let mut onward = BTreeMap::new();
        for (point, around) in self.neighbours().iter().enumerate() {
            let before = around.last().into_iter().chain(around);
            onward.extend(std::iter::zip(around, before).map(|(&from, &to)| ([from, point], to)));
        }
        let mut rings = Vec::new();
        while let Some((&(mut side), _)) = onward.first_key_value() {
            let mut ring = vec![side[0]];
            while let Some(next) = onward.remove(&side) {
                ring.push(side[1]);
                side = [side[1], next];
            }
            rings.push(ring);
        }
        rings
    }

    /// The sides that have one face on both hands, and so bound nothing.
    pub fn loose_sides(&self) -> Vec<Side> {
        let mut loose = Vec::new();
        for ring in self.rings() {
            let mut sides: Vec<_> = ring.array_windows().map(|&side| ascending(side)).collect();
            sides.sort_unstable();
            loose.extend(
                sides
                    .array_windows()
                    .filter(|[a, b]| a == b)
                    .map(|[side, _]| *side),
            );
        }
        loose
    }

    /// The way round the outside of each piece, clockwise, largest first.
    pub fn outsides(&self) -> Vec<Vec<usize>> {
        let rings = self
            .rings()
            .into_iter()
            .map(|ring| (area(&self.places(&ring)), ring));
        let mut rings: Vec<_> = rings.filter(|(area, _)| *area < 0.0).collect();
        rings.sort_by(|a, b| a.0.total_cmp(&b.0));
        rings.into_iter().map(|(_, ring)| ring).collect()
    }

    /// The point at a place, which is new unless one is near.
    fn add(&mut self, place: Point) -> usize {
        let [x, y] = [place.x, place.y].map(|own| (own / self.tolerance).floor() as i64);
        let around =
            (-1..=1).flat_map(|i| (-1..=1).map(move |j| [x.wrapping_add(i), y.wrapping_add(j)]));
        let mut near = around.filter_map(|cell| self.cells.get(&cell)).flatten();
        if let Some(&known) = near.find(|&&own| (self.points[own] - place).norm() <= self.tolerance)
        {
            return known;
        }
        self.cells
            .entry([x, y])
            .or_default()
            .push(self.points.len());
        self.points.push(place);
        self.points.len() - 1
    }

    fn add_crossings(&mut self) -> Result<(), ImportFault> {
        let sides = self.paths.iter().flat_map(|path| path.array_windows());
        let mut sides: Vec<Side> = sides.map(|&side| ascending(side)).collect();
        sides.sort_unstable();
        sides.dedup();
        let from_left = |[a, b]: [Point; 2]| if a.x <= b.x { [a, b] } else { [b, a] };
        let mut lines: Vec<_> = sides
            .iter()
            .map(|&side| from_left(self.line(side)))
            .collect();
        lines.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
        for (index, &line) in lines.iter().enumerate() {
            for &other in lines[index + 1..]
                .iter()
                .take_while(|own| own[0].x <= line[1].x)
            {
                if let Some(place) = crossing(line, other, self.tolerance)
                    && self.add(place) > MAX_POINTS
                {
                    return Err(ImportFault::TooIntricate);
                }
            }
        }
        Ok(())
    }

    /// Takes each path through every point that lies on it.
    fn add_junctions(&mut self) {
        let Self {
            points, tolerance, ..
        } = &*self;
        let mut by_x: Vec<usize> = (0..points.len()).collect();
        by_x.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
        let passed = |side: Side| {
            let line @ [from, to] = self.line(side);
            let (low, high) = (
                from.inf(&to).add_scalar(-tolerance),
                from.sup(&to).add_scalar(*tolerance),
            );
            let near = by_x[by_x.partition_point(|&own| points[own].x < low.x)..].iter();
            let near = near.take_while(|&&own| points[own].x <= high.x);
            let on_it = near
                .filter(|&&own| (low.y..=high.y).contains(&points[own].y))
                .filter_map(|&own| {
                    let (foot, share) = nearest(line, points[own]);
                    let is_between = !side.contains(&own) && 0.0 < share && share < 1.0;
                    (is_between && (foot - points[own]).norm() <= *tolerance)
                        .then_some((share, own))
                });
            let mut on_it: Vec<_> = on_it.collect();
            on_it.sort_by(|a, b| a.0.total_cmp(&b.0));
            on_it.into_iter().map(|(_, point)| point).chain([side[1]])
        };
        let joined = |path: &Vec<usize>| {
            let rest = path.array_windows().flat_map(|&side| passed(side));
            path.first().copied().into_iter().chain(rest).collect()
        };
        let paths = self.paths.iter().map(joined).collect();
        let drawn = std::mem::replace(&mut self.paths, paths);
        self.straighten(&drawn);
    }

    /// Puts the junctions on a level or upright side exactly on it, so that it keeps no kink.
    fn straighten(&mut self, drawn: &[Vec<usize>]) {
        for (corners, path) in std::iter::zip(drawn, &self.paths) {
            let mut passed = path.iter().skip(1);
            for &[from, to] in corners.array_windows() {
                let [start, end] = [self.points[from], self.points[to]];
                let axis = (0..2).find(|&axis| start[axis] == end[axis]);
                for &point in passed.by_ref().take_while(|&&own| own != to) {
                    if let Some(axis) = axis {
                        self.points[point][axis] = start[axis];
                    }
                }
            }
        }
    }
}

/// Where two lines pass through each other, unless one ends on the other.
fn crossing(one: [Point; 2], other: [Point; 2], tolerance: f64) -> Option<Point> {
    let offsets =
        |[from, to]: [Point; 2], ends: [Point; 2]| ends.map(|end| (to - from).perp(&(end - from)));
    let ([a, b], [c, d]) = (offsets(other, one), offsets(one, other));
    let ends_on = |line, ends: [Point; 2]| {
        ends.iter()
            .any(|&end| (nearest(line, end).0 - end).norm() <= tolerance)
    };
    let crosses = a * b < 0.0 && c * d < 0.0 && !ends_on(one, other) && !ends_on(other, one);
    crosses.then(|| one[0] + (one[1] - one[0]) * a / (a - b))
}
