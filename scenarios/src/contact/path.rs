//! The contact unrolled into a plane of distance and elevation.

use fem3d::Point;

use super::profile::{Profile, Stretch};
use crate::dam::Dam;

/// Levels per height of the dam, and the most that a deep foundation gets.
const LEVELS_PER_HEIGHT: f64 = 100.0;
const MAX_FOUNDATION_LEVELS: f64 = 200.0;

/// Levels within a gauge of the reservoir level.
const LEVELS_UNDER_WATERLINE: f64 = 40.0;

/// A node of the concrete, and its head.
type Node = (Point, f64);

/// The path along the concrete. Distance is X upstream of the wraparound, and X plus twice its
/// length downstream of it. Below the base of a hanging wall, it keeps to the spillway wall.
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

    /// The wraparound's base, if there is a wraparound and water can pass under it.
    pub fn hanging_base(&self) -> Option<f64> {
        self.dam.hanging_base().filter(|_| self.length > 0.0)
    }

    /// The shortest way along the concrete from the waterline to the exit, both taken at ground
    /// level: round the wraparound's tip, or down the spillway wall and under its base.
    pub fn creep_length(&self) -> f64 {
        let dam = self.dam;
        let (entry, exit) = (dam.upstream_slope * dam.reservoir_level, dam.outlet());
        let round = exit - entry + 2.0 * self.length;
        let under = self.hanging_base().map(|base| {
            let ([upstream, downstream], depth) = (dam.wall_faces(), (-base).max(0.0));
            depth.hypot(upstream - entry) + dam.wraparound.width + depth.hypot(exit - downstream)
        });
        under.map_or(round, |under| under.min(round))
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
        let node = |node: u32| (nodes[node as usize], heads[node as usize]);
        let edges = edges.iter().map(|edge| edge.map(node));
        let elevations = self.elevations();
        let Some(base) = self.hanging_base() else {
            return self.cut(edges, &elevations);
        };

        let (dam, at_base) = (self.dam, elevations.partition_point(|&y| y < base));
        let on_spillway_wall = |ends: &[Node; 2]| ends.iter().all(|([.., z], _)| *z == 0.0);
        let straight = Self { dam, length: 0.0 };
        let mut profiles = straight.cut(
            edges.clone().filter(on_spillway_wall),
            &elevations[..=at_base],
        );
        for profile in &mut profiles {
            profile.skipped = Some([dam.axis(), dam.axis() + 2.0 * self.length]);
        }
        let is_beneath = |[(a, _), (b, _)]: &[Node; 2]| {
            let off_axis = (0.5 * (a[0] + b[0]) - dam.axis()).abs();
            off_axis < 0.5 * dam.wraparound.width - dam.tolerance() && a[2].min(b[2]) < self.length
        };
        profiles.extend(self.cut(
            edges.filter(|ends| !is_beneath(ends)),
            &elevations[at_base..],
        ));
        profiles
    }

    /// For each plane of the mesh that cuts a hanging wall, its Z and the way down the upstream
    /// face, across the base and up again. Distance is X on the base.
    pub fn under_base(
        &self,
        nodes: &[Point],
        heads: &[f64],
        triangles: &[[u32; 3]],
    ) -> Vec<(f64, Profile)> {
        let Some(base) = self.hanging_base() else {
            return Vec::new();
        };
        let (dam, [upstream, downstream]) = (self.dam, self.dam.wall_faces());
        let on_way = |&node: &u32| {
            let ([x, y, z], head) = (nodes[node as usize], heads[node as usize]);
            let inside = f64::min(x - upstream, downstream - x).min(y - base);
            let distance = x + (y - base) * (x - dam.axis()).signum();
            (inside.abs() <= dam.tolerance() && z <= self.length).then_some((z, [distance, head]))
        };
        let mut points: Vec<_> = triangles.as_flattened().iter().filter_map(on_way).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rise = |distance: f64| f64::max(upstream - distance, distance - downstream).max(0.0);
        let way = [
            upstream - (dam.height - base),
            downstream + (dam.height - base),
        ];
        let profile = |plane: &[(f64, [f64; 2])]| {
            let points = plane.iter().map(|&(_, point)| point).collect();
            (
                plane[0].0,
                Profile::rising(base, rise, points, way, self.rounding()),
            )
        };
        points.chunk_by(|a, b| a.0 == b.0).map(profile).collect()
    }

    /// Lengths and heads that differ by less than this are equal.
    fn rounding(&self) -> f64 {
        1e-7 * self.dam.height
    }

    /// The heads where `edges` pass each of the ascending `elevations`.
    fn cut(&self, edges: impl Iterator<Item = [Node; 2]>, elevations: &[f64]) -> Vec<Profile> {
        let tolerance = self.rounding();
        let mut cuts = vec![Vec::new(); elevations.len()];
        for edge in edges {
            let [(y0, start), (y1, end)] =
                edge.map(|(point, head)| (point[1], [self.distance(point), head]));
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
            .iter()
            .zip(cuts)
            .map(|(&y, cut)| Profile::new(y, cut, self.extent(y), tolerance))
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
        elevations.extend(self.hanging_base());
        // The gradient from the upstream slope rises towards the waterline, until its gauge dries.
        let depths = steps(dam.contact.gauge, LEVELS_UNDER_WATERLINE);
        elevations.extend(depths.map(|depth| (dam.reservoir_level - depth).max(0.0)));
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
