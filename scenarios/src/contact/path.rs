//! The contact unrolled into a plane of distance and elevation.

use fem3d::Point;

use super::profile::{Profile, Stretch};
use crate::dam::Dam;

/// Levels per height of the dam, and the most that a deep foundation gets.
const LEVELS_PER_HEIGHT: f64 = 100.0;
const MAX_FOUNDATION_LEVELS: f64 = 200.0;

/// The path along the concrete. Distance is X upstream of the wraparound, and X plus twice its
/// length downstream of it.
pub(super) struct Path<'a> {
    pub dam: &'a Dam,
    /// The wraparound's length.
    pub length: f64,
}

impl Path<'_> {
    /// The distances of the wraparound's corners: root, tip, tip, root.
    pub fn corners(&self) -> Option<[f64; 4]> {
        let ([upstream, downstream], length) = (self.dam.wall_faces(), self.length);
        (length > 0.0).then_some([
            upstream,
            upstream + length,
            downstream + length,
            downstream + 2.0 * length,
        ])
    }

    /// Where the path starts and ends at `elevation`.
    pub fn extent(&self, elevation: f64) -> Stretch {
        let (dam, rise) = (self.dam, elevation.max(0.0));
        [
            dam.upstream_slope * rise,
            dam.outlet().min(dam.toe() - dam.downstream_slope * rise) + 2.0 * self.length,
        ]
    }

    /// The distance of a point of the concrete.
    fn distance(&self, [x, _, z]: Point) -> f64 {
        // A point of the tip has z equal to the length, so both formulas agree there.
        if x < self.dam.axis() {
            x + z
        } else {
            x + 2.0 * self.length - z
        }
    }

    /// Cuts `triangles` of the concrete at closely spaced elevations, from bedrock to crest.
    pub fn profiles(&self, nodes: &[Point], heads: &[f64], triangles: &[[u32; 3]]) -> Vec<Profile> {
        let elevations = self.elevations();
        let tolerance = 1e-7 * self.dam.height;
        let mut cuts = vec![Vec::new(); elevations.len()];
        let edges = triangles.iter().flat_map(|&[a, b, c]| {
            [
                [a.min(b), a.max(b)],
                [b.min(c), b.max(c)],
                [a.min(c), a.max(c)],
            ]
        });
        let mut edges: Vec<_> = edges.collect();
        edges.sort_unstable();
        edges.dedup();
        for edge in edges {
            let [(y0, start), (y1, end)] = edge.map(|node| {
                let point = nodes[node as usize];
                (point[1], [self.distance(point), heads[node as usize]])
            });
            let first = elevations.partition_point(|&y| y < y0.min(y1) - tolerance);
            let last = elevations.partition_point(|&y| y <= y0.max(y1) + tolerance);
            for (cut, y) in cuts[first..last].iter_mut().zip(&elevations[first..last]) {
                if (y1 - y0).abs() <= tolerance {
                    cut.extend([start, end]);
                } else {
                    let share = ((y - y0) / (y1 - y0)).clamp(0.0, 1.0);
                    cut.push([0, 1].map(|i| start[i] + share * (end[i] - start[i])));
                }
            }
        }
        elevations
            .into_iter()
            .zip(cuts)
            .map(|(y, cut)| Profile::new(y, cut, self.extent(y), tolerance))
            .collect()
    }

    /// Even steps, and the elevations at which a gradient is likely to peak.
    fn elevations(&self) -> Vec<f64> {
        let dam = self.dam;
        let steps =
            |end: f64, count: f64| (1..=count as usize).map(move |i| end * i as f64 / count);
        let below = (-dam.bedrock() / dam.height * LEVELS_PER_HEIGHT)
            .ceil()
            .min(MAX_FOUNDATION_LEVELS);
        let mut elevations = vec![0.0, dam.tailwater_level];
        elevations.extend(steps(dam.height, LEVELS_PER_HEIGHT).chain(steps(dam.bedrock(), below)));
        elevations.extend(
            dam.foundation
                .iter()
                .map(|foundation| 0.0 - foundation.cutoff_depth),
        );
        let corners = dam
            .zones
            .iter()
            .flat_map(|zone| &zone.outline)
            .map(|corner| corner[1]);
        elevations.extend(corners.filter(|y| (dam.bedrock()..dam.height).contains(y)));
        elevations.sort_by(f64::total_cmp);
        elevations.dedup();
        elevations
    }
}
