//! Cuts the segments into the sides of triangles.
//!
//! A piece must be as short as the sizes ask, and no triangle on it may have an obtuse angle
//! opposite: then it conducts positively whichever soil is beside it. A node that makes such an angle
//! is answered with one straight across, so a thin wall gets matching nodes on its two faces and not
//! elements as small as it is thin.

use super::MAX_POINTS;
use super::layout::Layout;
use super::sizing::{Sizes, ZoneSizes};
use super::triangulation::ZoneTriangulation;
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Line, Vec2};

/// More rounds than any halving can take; only a ring of very thin zones could go on for ever.
const MAX_ROUNDS: usize = 200;
/// A cut passes through a stack of layers at one a round, and a few follow each other.
const ROUNDS_PER_ZONE: usize = 10;

pub(super) struct Division {
    /// The layout's points, then those on its segments.
    pub points: Vec<Vec2>,
    /// The points on each segment, from end to end.
    pub chains: Vec<Vec<usize>>,
}

/// A cut to make: the segment, the piece of it, and how far along that piece.
type Cut = (usize, usize, f64);

/// One zone's cuts opposite the nodes that make obtuse angles.
#[derive(Clone, Default)]
struct Across {
    /// Opposite those that are too close to a piece for halving to clear them.
    close: Vec<Cut>,
    /// Halving leaves some of these where sizes change fast.
    rest: Vec<Cut>,
}

impl Division {
    pub fn new(layout: &Layout, sizes: &Sizes) -> Result<Self, DrawingError> {
        let chains = layout
            .segments
            .iter()
            .map(|segment| segment.ends.to_vec())
            .collect();
        let mut division = Self {
            points: layout.points.clone(),
            chains,
        };
        // Most rounds leave most zones as they were.
        let mut across = vec![Across::default(); sizes.zones.len()];
        let mut is_changed = vec![true; across.len()];
        let most_rounds = MAX_ROUNDS + ROUNDS_PER_ZONE * sizes.zones.len();
        for round in 0.. {
            for (zone, sizes) in sizes.zones.iter().enumerate() {
                if round >= most_rounds {
                    // A few obtuse angles do far less harm than pieces that are too long.
                    across[zone] = Across::default();
                } else if std::mem::take(&mut is_changed[zone]) {
                    across[zone] = division.cuts_across(layout, zone, sizes)?;
                }
            }
            let mut cuts = Vec::from_iter(across.iter().flat_map(|own| own.close.clone()));
            if cuts.is_empty() {
                cuts = division.cuts_for_size(layout, sizes);
            }
            if cuts.is_empty() {
                cuts.extend(across.iter().flat_map(|own| &own.rest));
            }
            if cuts.is_empty() {
                break;
            }
            for &(segment, ..) in &cuts {
                for &zone in layout.segments[segment].zones.iter().flatten() {
                    is_changed[zone] = true;
                }
            }
            division.make(cuts);
            if division.points.len() > MAX_POINTS / 4 {
                return Err(Fault::TooFine { limit: MAX_POINTS }.of(Culprit::Section));
            }
        }
        Ok(division)
    }

    pub fn piece(&self, segment: usize, piece: usize) -> Line {
        let chain = &self.chains[segment];
        Line(self.points[chain[piece]], self.points[chain[piece + 1]])
    }

    fn cuts_across(
        &self,
        layout: &Layout,
        zone: usize,
        sizes: &ZoneSizes,
    ) -> Result<Across, DrawingError> {
        let (mut close, mut rest) = (Vec::new(), Vec::new());
        let triangulation = ZoneTriangulation::new(layout, self, zone, sizes.metric, &[])?;
        for (segment, piece, apex) in triangulation.apexes() {
            let line = sizes.metric.line(self.piece(segment, piece));
            let is_obtuse = (line.0 - apex).dot(&(line.1 - apex)) < -1e-6 * line.length().powi(2);
            let fraction = line.nearest_fraction(apex);
            let leaves_pieces = fraction.min(1.0 - fraction) * self.piece(segment, piece).length()
                > 10.0 * layout.tolerance;
            if is_obtuse && leaves_pieces {
                let is_close = line.distance(apex) < 0.6 * sizes.at(apex);
                let cuts = if is_close { &mut close } else { &mut rest };
                cuts.push((segment, piece, fraction));
            }
        }
        Ok(Across { close, rest })
    }

    fn cuts_for_size(&self, layout: &Layout, sizes: &Sizes) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (segment, chain) in self.chains.iter().enumerate() {
            for piece in 0..chain.len() - 1 {
                let line = self.piece(segment, piece);
                let is_too_long = |&zone: &usize| {
                    let line = sizes.zones[zone].metric.line(line);
                    line.length() > 1.000_01 * sizes.zones[zone].at(line.at(0.5))
                };
                if layout.segments[segment]
                    .zones
                    .iter()
                    .flatten()
                    .any(is_too_long)
                {
                    cuts.push((segment, piece, near_middle(line, sizes.largest)));
                }
            }
        }
        cuts
    }

    /// Makes one cut in each piece named.
    fn make(&mut self, mut cuts: Vec<Cut>) {
        cuts.sort_by_key(|&(segment, piece, _)| std::cmp::Reverse((segment, piece)));
        cuts.dedup_by_key(|&mut (segment, piece, _)| (segment, piece));
        for (segment, piece, fraction) in cuts {
            self.points.push(self.piece(segment, piece).at(fraction));
            self.chains[segment].insert(piece + 1, self.points.len() - 1);
        }
    }
}

/// Where to halve a line so that it ends up in equal pieces of about `size`. The place does not
/// depend on the line's direction, so the two faces of a wall are cut alike.
fn near_middle(line: Line, size: f64) -> f64 {
    let pieces = (line.length() / size - 1e-6).ceil().max(2.0);
    let fraction = (pieces / 2.0).floor() / pieces;
    let direction = line.direction();
    let runs_forward = if direction.y.abs() > 1e-6 * direction.x.abs() {
        direction.y > 0.0
    } else {
        direction.x > 0.0
    };
    if runs_forward {
        fraction
    } else {
        1.0 - fraction
    }
}
