//! The nodes inside a zone: the corners of a graded quadtree, kept clear of the segments.
//!
//! Level rows and upright columns suit gravity: water falling through unsaturated soil follows an
//! edge instead of spreading sideways.

use rayon::prelude::*;

use super::FEWEST_SHARED;
use super::boxes::{BoxedPolygon, Boxes};
use super::division::Division;
use super::layout::Layout;
use super::sizing::ZoneSizes;
use crate::geometry::{Bounds, Line, Vec2};

/// The finest cell is the zone's largest halved this many times.
const DEPTH: u32 = 24;

/// Nodes keep this share of the element size from a segment. Above a half, they cannot make an
/// obtuse angle on it.
const CLEARANCE: f64 = 0.55;

/// The nodes inside `zone`, in its metric, or `None` if there are more than `limit`.
pub(super) fn interior_points(
    layout: &Layout,
    division: &Division,
    zone: usize,
    sizes: &ZoneSizes,
    limit: usize,
) -> Option<Vec<Vec2>> {
    let outline = BoxedPolygon::new(&sizes.metric.polygon(&layout.outlines[zone]));
    let borders: Vec<_> = (0..layout.segments.len())
        .filter(|&segment| layout.segments[segment].zones.contains(&Some(zone)))
        .map(|segment| Border::new(layout, division, segment, sizes))
        .collect();
    let near_borders = Boxes::new(borders.iter().map(Border::surroundings));

    // Cells are counted in units of the finest, from the middle of the zone's floor.
    let bounds = outline.bounds();
    let unit = sizes.largest / f64::from(1 << DEPTH);
    let place = |[i, j]: [i64; 2]| {
        Vec2::new(
            bounds.low.x + bounds.extent().x / 2.0 + i as f64 * unit,
            bounds.low.y + j as f64 * unit,
        )
    };
    let root = ((bounds.extent().max() / unit) as u64)
        .next_power_of_two()
        .max(1 << DEPTH) as i64;
    let mut cells = vec![([-root, 0], root), ([0, 0], root)];
    let mut corners = Vec::new();
    while let Some(([i, j], side)) = cells.pop() {
        let (centre, width) = (place([i + side / 2, j + side / 2]), side as f64 * unit);
        if !outline.contains(centre) && outline.is_clear_of(centre, 0.71 * width) {
            continue;
        }
        let quarters = |step: i64| [[i, j], [i + step, j], [i, j + step], [i + step, j + step]];
        if side > 1 && width > 1.000_01 * sizes.at(centre) {
            cells.extend(quarters(side / 2).map(|corner| (corner, side / 2)));
        } else {
            corners.extend(quarters(side).map(|corner| (corner, side)));
            for level in sizes.rows_within(place([i, j]).y, width) {
                let row = ((level - bounds.low.y) / unit) as i64;
                corners.extend([i, i + side].map(|column| ([column, row], side)));
            }
        }
        if corners.len() > 4 * limit {
            return None;
        }
    }
    corners.par_sort_unstable();
    corners.dedup_by_key(|(corner, _)| *corner);
    let is_clear = |&(corner, side): &([i64; 2], i64)| {
        let (point, cell) = (place(corner), side as f64 * unit);
        let is_clear = |border: usize| borders[border].is_clear_of(point, cell);
        outline.contains(point) && near_borders.all_meeting(Bounds::around(point, cell), is_clear)
    };
    Some(
        corners
            .into_par_iter()
            .with_min_len(FEWEST_SHARED / 2)
            .filter(is_clear)
            .map(|(corner, _)| place(corner))
            .collect(),
    )
}

/// A segment in a zone's metric, and how far along it each of its nodes lies.
struct Border {
    line: Line,
    fractions: Vec<f64>,
}

impl Border {
    fn new(layout: &Layout, division: &Division, segment: usize, sizes: &ZoneSizes) -> Self {
        let line = layout.line(layout.segments[segment].ends);
        let fractions = division.chains[segment]
            .iter()
            .map(|&node| line.nearest_fraction(division.points[node]));
        Self {
            line: sizes.metric.line(line),
            fractions: fractions.collect(),
        }
    }

    /// A box round all that is within a piece's length of it.
    fn surroundings(&self) -> Bounds {
        let pieces = self.fractions.array_windows().map(|[from, to]| to - from);
        (self.line.bounds()).grown(pieces.fold(0.0, f64::max) * self.line.length())
    }

    fn is_clear_of(&self, point: Vec2, cell: f64) -> bool {
        let fraction = self.line.nearest_fraction(point);
        let next = self
            .fractions
            .partition_point(|&node| node < fraction)
            .clamp(1, self.fractions.len() - 1);
        let piece = (self.fractions[next] - self.fractions[next - 1]) * self.line.length();
        (point - self.line.at(fraction)).norm() > CLEARANCE * piece.max(cell)
    }
}
